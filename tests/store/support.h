/* What the store's tests share. */
#ifndef TESTS_STORE_SUPPORT_H
#define TESTS_STORE_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/memory.h"
#include "store/store.h"

extern _Thread_local struct error test_error;
#define ERR (&test_error)

/* Gives the call's result, and fails the test with its message if that is an error. */
#define OK(call) check_ok(call, __FILE__, __LINE__)
int check_ok(int rc, const char *file, int line);

/* The call must fail with `code` and a message that holds `text`. */
#define FAILS(call, code, text) check_fails(call, code, text, __FILE__, __LINE__)
void check_fails(int rc, int code, const char *text, const char *file, int line);

uint64_t random_next(uint64_t *state);
size_t random_below(uint64_t *state, size_t limit);

/* How many times more work the randomised tests do: ISOBAR_TEST_EFFORT, or 1. */
size_t test_effort(void);

/* A new folder on the real file system, and its removal. */
char *temporary_folder(void);
void remove_folder(char *folder);

/* The table `name` with the families f and g. */
void create_table(struct store *store, const char *name, uint32_t versions);
int put(struct store *store, const char *table, const char *row, const char *column,
        const char *value);

/* Commits one batch to the family f. */
int bulk_load(struct store *store, const char *table, const struct store_batch *batch,
              enum store_bulk_mode mode);

/* Appends "row family:qualifier=value " for each cell of a table. */
int scan_as_text(struct store *store, const char *table, const struct store_read *read,
                 struct buf *out);
void assert_table(struct store *store, const char *table, const char *expected);

/* The files in the store's data folder whose names end so. */
size_t count_files(struct vfs *fs, const char *folder, const char *ending);

/* Runs store_check, and leaves its last report in `test_error`. */
uint64_t count_damaged_files(struct store *store);

#endif
