/* A namespace in a temporary folder, and a cluster of three nodes within one process. */
#ifndef TESTS_DFS_FIXTURE_H
#define TESTS_DFS_FIXTURE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"
#include "dfs/edit.h"
#include "dfs/health.h"
#include "dfs/network.h"
#include "dfs/read.h"

enum { NODES = 3 };

/* Every node has this path to itself: it leads into the working folder, which a call changes. */
#define PRIVATE_FOLDER "/proc/self/cwd/disk"

struct fixture {
    struct arena arena;
    const char *root, *folder;
    struct dfs *dfs; /* node 0's */
    struct dfs_network network;
    int calls;
};

extern struct error failure;

#define MUST(call)                           \
    do {                                     \
        if ((call) < 0)                      \
            fail_msg("%s", failure.message); \
    } while (0)
#define FAILS(call, code, text)                                 \
    do {                                                        \
        assert_int_equal(call, code);                           \
        if (!strstr(failure.message, text))                     \
            fail_msg("no '%s' in '%s'", text, failure.message); \
    } while (0)

int fixture_setup(void **state);
int fixture_teardown(void **state);
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_setup, fixture_teardown)

/* Sets one data folder, the same path on every node. */
void configure(struct dfs *dfs, const char *folder, int replicas);

/* Seeded digits and separators. */
struct slice sample_bytes(struct arena *arena, size_t size, uint64_t seed);

/* Writes and publishes one file, in place of any at that path, in containers of about 100 KB. */
int try_put(struct dfs *dfs, const char *path, struct slice bytes);
int try_remove(struct dfs *dfs, const char *path);

/* Reads a whole file and, unless that fails, asserts that it holds `bytes`. */
int try_match(const struct dfs *dfs, const char *path, struct slice bytes);

/* Flushes the writer, and has `drafts` receive its receipt. */
int try_deliver(struct dfs_writer *writer, struct dfs_drafts *drafts);

/* The number of replicas, whole or not, under the root. */
size_t count_replicas(const struct fixture *fixture);

void flip_bit(const char *path, uint64_t offset);

#endif
