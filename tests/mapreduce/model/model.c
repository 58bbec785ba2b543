/* mapreduce_model RANKS FIRST_SEED COUNT
 *
 * Runs seeded random jobs against a naive model: any line ends, sizes of block and split, budgets,
 * partitions and shapes of key. Each is first made to fail at a random place, then resumed. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "mapreduce/job.h"

#define CHECK(condition)                                                                \
    do {                                                                                \
        if (!(condition))                                                               \
            return error_set(err, ERR_INPUT, "line %d: not so: " #condition, __LINE__); \
    } while (0)

enum { MAX_INPUTS = 4, PLACE_BYTES = 16 };
enum failure { NONE, IN_MAP, IN_REDUCE };

struct trial {
    uint64_t seed;
    const char *folder;
    bool combines;
    enum failure failure;
    size_t input_count;
    struct buf inputs[MAX_INPUTS]; /* every rank makes the same */
    struct mr_job job;
};

struct totals {
    uint64_t records, checksum;
};

static uint64_t mix(uint64_t seed, uint64_t salt)
{
    return checksum64(slice_of((uint64_t[]){ seed, salt }, 16));
}

static void make_input(const struct trial *trial, uint64_t seed, struct buf *out)
{
    static const char *const ends[] = { "\n", "\r\n", "\r", "\n\n" };
    static const uint64_t key_counts[] = { 1, 7, 300, 1000000 };
    static const int prefix_widths[] = { 0, 0, 6, 300 };
    uint64_t keys = key_counts[mix(trial->seed, 1) % 4];
    size_t size = mix(seed, 0) % 5 ? mix(seed, 1) % 1200000 : mix(seed, 1) % 3;
    for (uint64_t line = 2; out->size < size; line++) {
        uint64_t dice = mix(seed, line);
        int width = dice % 9973 ? prefix_widths[mix(trial->seed, 2) % 4] : 600000;
        buf_printf(out, "%*s%" PRIu64 "%s", width, "", (dice >> 8) % keys, ends[dice >> 62]);
    }
    out->size -= out->size && mix(seed, 0) % 2; /* so that the last line may lack its end */
}

static struct slice cut_line(const struct trial *trial, struct slice *rest)
{
    size_t size = 0;
    while (size < rest->size && rest->data[size] != '\n' &&
           !(trial->job.cr_ends_lines && rest->data[size] == '\r'))
        size++;
    struct slice line = slice_of(rest->data, size);
    *rest = slice_skip(*rest, size);
    *rest = slice_skip(*rest, slice_starts_with(*rest, SLICE("\r\n")) ? 2 : MIN(rest->size, 1));
    return line;
}

/* Each line is emitted twice. Its place, big-endian, orders its values as they must arrive. */
static uint64_t make_place(uint32_t input, uint64_t offset, int copy, char *place)
{
    store_u64(place, __builtin_bswap64(input));
    store_u64(place + 8, __builtin_bswap64(2 * offset + copy));
    return checksum64(slice_of(place, PLACE_BYTES));
}

static int plan(void *state, struct mr_plan *plan, struct error *err)
{
    const struct trial *trial = state;
    int rc = 0;
    for (size_t i = 0; rc >= 0 && i < trial->input_count; i++) {
        char *path = xasprintf("%s/%" PRIu64 "-%zu.txt", trial->folder, trial->seed, i);
        if (trial->failure != NONE)
            rc = vfs_replace_file(vfs_system(), path, buf_slice(&trial->inputs[i]), err);
        if (rc >= 0)
            rc = mr_plan_add(plan, &(struct mr_input){ .path = path }, err);
        free(path);
    }
    return rc;
}

static int map(void *state, struct mr_task *task, const struct mr_block *block, struct error *err)
{
    const struct trial *trial = state;
    struct slice expected = slice_skip(buf_slice(&trial->inputs[block->input]), block->offset);
    CHECK(block->lines.size && slice_starts_with(expected, block->lines));
    for (struct slice rest = block->lines; rest.size;) {
        uint64_t offset = block->offset + (rest.data - block->lines.data);
        struct slice key = cut_line(trial, &rest);
        for (int copy = 0; copy < 2; copy++) {
            char place[PLACE_BYTES];
            struct totals one = { 1, make_place(block->input, offset, copy, place) };
            if (trial->combines) {
                mr_emit(task, key, slice_of(&one, sizeof one));
                continue;
            }
            size_t filler = one.checksum % 200003 ? one.checksum % 8 : 1500000;
            memcpy(mr_emit_begin(task, key, PLACE_BYTES + filler + 100), place, PLACE_BYTES);
            mr_emit_end(task, PLACE_BYTES + filler);
        }
    }
    if (trial->failure == IN_MAP && mix(trial->seed, block->offset + block->input) % 4 == 0)
        return error_set(err, ERR_IO, "planned failure");
    write_varint(mr_task_report(task), block->lines.size);
    mr_task_count(task, "bytes mapped", (int64_t)block->lines.size);
    return 0;
}

static bool combine(void *state, char *into, size_t size, struct slice value)
{
    (void)state, (void)size;
    if (load_u64(into) > 1000)
        return false;
    store_u64(into, load_u64(into) + load_u64(value.data));
    store_u64(into + 8, load_u64(into + 8) + load_u64(value.data + 8));
    return true;
}

/* The blocks must tile the inputs, in order. */
static int review(void *state, const struct mr_mapped *mapped, struct buf *verdict,
                  struct error *err)
{
    (void)verdict;
    const struct trial *trial = state;
    const struct mr_block_report *report = mapped->reports, *end = report + mapped->report_count;
    for (uint32_t input = 0; input < trial->input_count; input++) {
        for (uint64_t offset = 0; offset < trial->inputs[input].size; report++) {
            CHECK(report < end && report->input == input && report->offset == offset);
            struct reader in = reader_of(report->bytes);
            offset += read_varint(&in);
        }
    }
    CHECK(report == end);
    return 0;
}

static int reduce_key(const struct trial *trial, struct mr_task *task, struct slice key,
                      struct totals *totals, struct error *err)
{
    char previous[PLACE_BYTES];
    uint64_t key_hash = checksum64(key);
    struct slice value;
    int rc;
    for (int count = 0; (rc = mr_next_value(task, &value, err)) > 0; count++) {
        struct totals some = { load_u64(value.data), load_u64(value.data + 8) };
        if (!trial->combines) {
            CHECK(count == 0 || memcmp(previous, value.data, PLACE_BYTES) < 0);
            memcpy(previous, value.data, PLACE_BYTES);
            some = (struct totals){ 1, checksum64(slice_of(previous, PLACE_BYTES)) };
        }
        totals->records += some.records;
        totals->checksum += some.checksum * key_hash;
    }
    return rc;
}

static int reduce(void *state, struct mr_task *task, const struct mr_partition *partition,
                  struct error *err)
{
    const struct trial *trial = state;
    if (trial->failure == IN_REDUCE && partition->index == trial->seed % partition->count)
        return error_set(err, ERR_IO, "planned failure");
    static char previous[MR_MAX_LINE_BYTES];
    size_t previous_size = 0;
    struct totals totals = { 0 };
    struct slice key;
    int rc;
    while ((rc = mr_next_key(task, &key, err)) > 0) {
        CHECK(!totals.records || slice_compare(slice_of(previous, previous_size), key) < 0);
        CHECK(slice_compare(partition->start, key) <= 0);
        CHECK(!partition->end.size || slice_compare(key, partition->end) < 0);
        TRY(reduce_key(trial, task, key, &totals, err));
        memcpy(previous, key.data, previous_size = key.size);
    }
    buf_append(mr_task_report(task), &totals, sizeof totals);
    return rc;
}

static bool reuse(void *state, uint32_t partition, struct slice report)
{
    (void)state, (void)report;
    return partition % 3 != 2;
}

static int commit(void *state, const struct mr_reduced *reduced, struct error *err)
{
    const struct trial *trial = state;
    struct totals expected = { 0 }, found = { 0 };
    for (uint32_t input = 0; input < trial->input_count; input++) {
        for (struct slice rest = buf_slice(&trial->inputs[input]); rest.size;) {
            uint64_t offset = trial->inputs[input].size - rest.size;
            uint64_t key_hash = checksum64(cut_line(trial, &rest));
            char place[PLACE_BYTES];
            for (int copy = 0; copy < 2; copy++, expected.records++)
                expected.checksum += make_place(input, offset, copy, place) * key_hash;
        }
    }
    for (size_t i = 0; i < reduced->partition_count; i++) {
        found.records += load_u64(reduced->reports[i].data);
        found.checksum += load_u64(reduced->reports[i].data + 8);
    }
    CHECK(found.records == expected.records && found.checksum == expected.checksum);
    CHECK(!trial->job.partitions || reduced->partition_count <= trial->job.partitions);
    return 0;
}

static void make_trial(struct trial *trial)
{
    uint64_t seed = trial->seed;
    trial->combines = mix(seed, 3) % 4 == 0;
    trial->failure = mix(seed, 4) % 2 ? IN_MAP : IN_REDUCE;
    trial->input_count = 1 + mix(seed, 5) % MAX_INPUTS;
    trial->job = (struct mr_job){ .name = "model",
                                  .state = trial,
                                  .cr_ends_lines = mix(seed, 6) % 2,
                                  .block_bytes = (uint64_t)DFS_CHUNK_BYTES << mix(seed, 7) % 2,
                                  .split_bytes = (uint64_t)DFS_CHUNK_BYTES << mix(seed, 8) % 3,
                                  .partitioning = mix(seed, 9) % 3 ? MR_BY_RANGE : MR_BY_HASH,
                                  .partitions = mix(seed, 10) % 2 ? 1 + mix(seed, 11) % 9 : 0,
                                  .min_partition_bytes = 10000,
                                  .max_partition_bytes = 1000000,
                                  .plan = plan,
                                  .map = map,
                                  .combine = trial->combines ? combine : NULL,
                                  .review = review,
                                  .reduce = reduce,
                                  .reuse = reuse,
                                  .commit = commit };
    for (size_t i = 0; i < trial->input_count; i++)
        make_input(trial, mix(seed, 100 + i), &trial->inputs[i]);
}

struct session {
    uint64_t first_seed, seed_count;
    char folder[64];
    struct mr_counters counters; /* of all the runs that succeeded */
};

static int run_trial(struct mr_world *world, struct session *session, struct trial *trial,
                     struct error *err)
{
    struct mr_options options = { .jobs_folder = session->folder,
                                  .memory_bytes = MR_MIN_MEMORY_BYTES << mix(trial->seed, 12) % 6 };
    int rc = mr_run(world, &trial->job, &options, NULL, err);
    if (rc < 0 && !strstr(err->message, "planned failure"))
        return rc;

    trial->failure = NONE;
    struct mr_summary summary;
    rc = mr_run(world, &trial->job, &options, &summary, err);
    int64_t unmapped = mr_counters_get(&summary.counters, "bytes of input") -
                       mr_counters_get(&summary.counters, "bytes mapped");
    for (size_t i = 0; i < summary.counters.count; i++)
        mr_counters_add(&session->counters, slice_from(summary.counters.items[i].name),
                        summary.counters.items[i].value);
    mr_summary_release(&summary);
    TRY(rc);
    CHECK(unmapped == 0);
    return 0;
}

/* Lest the trials pass without having tried the hard paths. */
static int check_coverage(const struct mr_counters *counters, int ranks, struct error *err)
{
    CHECK(mr_counters_get(counters, "spills") && mr_counters_get(counters, "spills merged"));
    CHECK(mr_counters_get(counters, "splits reused"));
    CHECK(mr_counters_get(counters, "partitions reused"));
    CHECK(ranks == 1 || mr_counters_get(counters, "bytes between ranks"));
    return 0;
}

static int run_trials(struct mr_world *world, void *context, struct error *err)
{
    struct session *session = context;
    snprintf(session->folder, sizeof session->folder, "%s", getenv("MODEL_FOLDER"));
    int rc = 0;
    for (uint64_t i = 0; rc >= 0 && i < session->seed_count; i++) {
        struct trial trial = { .seed = session->first_seed + i, .folder = session->folder };
        make_trial(&trial);
        rc = mr_world_agree(world, run_trial(world, session, &trial, err), err);
        if (rc < 0)
            error_prefix(err, rc, "seed %" PRIu64, trial.seed);
        for (size_t input = 0; input < trial.input_count; input++)
            buf_release(&trial.inputs[input]);
    }
    if (rc >= 0 && mr_world_rank(world) == 0)
        rc = check_coverage(&session->counters, mr_world_size(world), err);
    mr_counters_release(&session->counters);
    return rc;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    char folder[] = "/tmp/isobar-model-XXXXXX";
    bool is_launcher = !getenv("MODEL_FOLDER");
    if (is_launcher && (!mkdtemp(folder) || setenv("MODEL_FOLDER", folder, 1) < 0))
        return 1;

    struct session session = { .first_seed = strtoull(argv[2], NULL, 10),
                               .seed_count = strtoull(argv[3], NULL, 10) };
    struct mr_launch launch = { .ranks = (int)strtol(argv[1], NULL, 10),
                                .run = run_trials,
                                .context = &session };
    struct error err;
    int rc = mr_launch(&launch, &err);
    if (rc < 0)
        fprintf(stderr, "%s\n", err.message);
    if (is_launcher)
        vfs_remove_tree(vfs_system(), folder, &err);
    return rc < 0;
}
