#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#undef error_set
#undef error_from_errno
#undef error_prefix

/* Sets "TEXT: cause". The cause may be empty, or the old message. */
static void describe(struct error *err, const char *cause, const char *format, va_list args)
{
    struct error next;
    int used = vsnprintf(next.message, sizeof next.message, format, args);
    if (used >= 0 && (size_t)used < sizeof next.message && *cause)
        snprintf(next.message + used, sizeof next.message - (size_t)used, ": %.*s",
                 (int)sizeof next.message - used - 3, cause);
    *err = next;
}

int error_set(struct error *err, int code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    describe(err, "", format, args);
    va_end(args);
    return code;
}

int error_from_errno(struct error *err, const char *format, ...)
{
    int number = errno;
    va_list args;
    va_start(args, format);
    describe(err, strerror(number), format, args);
    va_end(args);
    return number == ENOENT ? ERR_NOT_FOUND : number == EEXIST ? ERR_EXISTS : ERR_IO;
}

int error_prefix(struct error *err, int code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    describe(err, err->message, format, args);
    va_end(args);
    return code;
}
