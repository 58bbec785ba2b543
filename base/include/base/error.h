/* Failure is a negative code, plus a message in the caller's `struct error`. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

enum error_code {
    ERR_IO = -1,        /* the system refused: a full disk, a permission */
    ERR_NOT_FOUND = -2, /* no such file, table or station */
    ERR_EXISTS = -3,
    ERR_CORRUPT = -4, /* stored bytes are damaged */
    ERR_INPUT = -5,   /* the user's data cannot be used */
    ERR_USAGE = -6,   /* the request itself is wrong */
    ERR_LIMIT = -7,   /* past a documented limit */
    ERR_REFUSED = -8, /* well formed, but not allowed in this state */
    ERR_VERSION = -9, /* written by a newer release */
};

struct error {
    char message[1024];
};

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

/* Sets the message and returns `code`. */
int error_set(struct error *err, int code, const char *format, ...) PRINTF_LIKE(3, 4);

/* Sets "TEXT: what errno says" and returns ERR_NOT_FOUND, ERR_EXISTS or ERR_IO to match. */
int error_from_errno(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts "TEXT: " before the message and returns `code`. */
int error_prefix(struct error *err, int code, const char *format, ...) PRINTF_LIKE(3, 4);

/* The static analyzer sees one file at a time, and would assume that these can return success. */
#ifdef __clang_analyzer__
#define error_set(err, code, ...) (error_set(err, 0, __VA_ARGS__), code)
#define error_from_errno(err, ...) (error_from_errno(err, __VA_ARGS__) ? ERR_IO : ERR_NOT_FOUND)
#define error_prefix(err, code, ...) (error_prefix(err, 0, __VA_ARGS__), code)
#endif

/* Returns a failure to the caller. For use while nothing is held. */
#define TRY(call)            \
    do {                     \
        int try_rc = (call); \
        if (try_rc < 0)      \
            return try_rc;   \
    } while (0)

#endif
