/* Usage: bench-store FOLDER PHASE...     where FOLDER/isobar is a loaded warehouse. */
#include <fcntl.h>
#include <ftw.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/vfs.h"
#include "engine.h"

#define NAME(text)             \
    {                          \
        text, sizeof(text) - 1 \
    }
const struct slice variables[VARIABLE_COUNT] = {
    NAME("cloud_cover"),     NAME("evaporation"),        NAME("humidity"),
    NAME("max_temp"),        NAME("mean_humidity"),      NAME("mean_temp"),
    NAME("mean_wind_speed"), NAME("min_temp"),           NAME("precipitation"),
    NAME("pressure"),        NAME("sea_level_pressure"), NAME("sunshine"),
    NAME("temperature"),     NAME("wet_bulb_temp"),      NAME("wind_calm"),
    NAME("wind_direction"),  NAME("wind_speed"),
};

/* The last is the first again, read as cells of text. */
enum { ISOBAR, LMDB, ROCKSDB, SQLITE, WRITERS, READERS = WRITERS + 1, ROUNDS = 3 };
static const struct engine *const engines[READERS] = {
    &isobar_engine, &lmdb_engine, &rocksdb_engine, &sqlite_engine, &isobar_cells_engine,
};

struct pairs {
    struct arena arena;
    struct pair *items;
    size_t count, capacity;
};

struct bench {
    const char *folder;
    enum content content;
    size_t engine_count;
    void *dbs[READERS];
    struct pairs sample; /* rows of the weather table, in random order */
    uint64_t random;
};

static uint64_t next_random(struct bench *bench)
{
    uint64_t x = bench->random += 0x9E3779B97F4A7C15U;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    return x ^ x >> 27;
}

static void pairs_add(struct pairs *pairs, struct pair pair)
{
    ARRAY_RESERVE(pairs->items, pairs->capacity, pairs->count + 1);
    pairs->items[pairs->count++] =
        (struct pair){ arena_copy(&pairs->arena, pair.key), arena_copy(&pairs->arena, pair.value) };
}

static void pairs_release(struct pairs *pairs)
{
    arena_release(&pairs->arena);
    free(pairs->items);
    *pairs = (struct pairs){ 0 };
}

static void shuffle(struct bench *bench, struct pairs *pairs)
{
    for (size_t i = pairs->count; i > 1; i--) {
        struct pair *other = &pairs->items[next_random(bench) % i], swapped = *other;
        *other = pairs->items[i - 1];
        pairs->items[i - 1] = swapped;
    }
}

static char *engine_folder(const struct bench *bench, size_t engine)
{
    return xasprintf("%s/%s%s", bench->folder, engines[engine]->name,
                     bench->content == OPAQUE ? "-opaque" : "");
}

/* Opaque tables start out empty. */
static void open_all(struct bench *bench, enum content content, size_t engine_count)
{
    struct error err;
    bench->content = content;
    bench->engine_count = engine_count;
    for (size_t e = 0; e < WRITERS; e++) {
        char *folder = engine_folder(bench, e);
        if ((content == OPAQUE && vfs_remove_tree(vfs_system(), folder, &err) < 0) ||
            vfs_make_folders(vfs_system(), folder, &err) < 0)
            die("bench-store", err.message);
        bench->dbs[e] = engines[e]->open(folder, content);
        free(folder);
    }
    bench->dbs[WRITERS] = bench->dbs[ISOBAR];
}

static void close_all(struct bench *bench)
{
    for (size_t e = 0; e < WRITERS; e++)
        engines[e]->close(bench->dbs[e]);
}

static void start_reading(struct bench *bench)
{
    for (size_t e = 0; e < WRITERS; e++)
        engines[e]->start_reading(bench->dbs[e]);
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double percentile(double *times, size_t count, size_t percent)
{
    qsort(times, count, sizeof *times, compare_times);
    return times[count * percent / 100];
}

static void print_row(const char *work, const double *means, const double *p99s, size_t count)
{
    printf("| %s |", work);
    for (size_t e = 0; e < READERS; e++)
        if (e < count)
            printf(means[e] < 1e-4 ? " %.2f (%.2f) |" : " %.0f (%.0f) |", means[e] * 1e6,
                   p99s[e] * 1e6);
        else
            printf(" |");
    printf(" %.1fx | %.1fx |\n", means[LMDB] / means[ISOBAR], means[ROCKSDB] / means[ISOBAR]);
    fflush(stdout);
}

enum reach { ROW, MONTH, STATION };

/* The keys lie in the order of their use, so that fetching them is no part of the time. */
static void choose_keys(const struct pairs *rows, enum reach reach, size_t count, struct pairs *out)
{
    for (size_t i = 0; i < count; i++) {
        struct slice key = rows->items[i % rows->count].key;
        key.size -= reach == ROW ? 0 : strlen(reach == MONTH ? "-00#0000" : "0000-00-00#0000");
        pairs_add(out, (struct pair){ .key = key });
    }
}

/* Returns the mean time. Each read is timed by itself only if there is a place for the times. */
static double read_keys(struct bench *bench, size_t engine, const struct pairs *keys,
                        enum reach reach, struct totals *totals, double *times)
{
    void (*read)(void *, struct slice, struct totals *) =
        reach == ROW ? engines[engine]->get : engines[engine]->scan;
    double start = clock_monotonic_s(), previous = start;
    for (size_t i = 0; i < keys->count; i++) {
        read(bench->dbs[engine], keys->items[i].key, totals);
        if (times) {
            double now = clock_monotonic_s();
            times[i] = now - previous;
            previous = now;
        }
    }
    return (clock_monotonic_s() - start) / (double)keys->count;
}

/* With `warm`, after a pass to fill the caches, the engines take turns and the median counts. */
static void time_reads(struct bench *bench, const char *work, const struct pairs *rows,
                       enum reach reach, size_t count, bool warm)
{
    struct pairs keys = { 0 };
    struct totals totals[READERS] = { 0 };
    double means[READERS], p99s[READERS], rounds[READERS][ROUNDS];
    double *times = xmalloc(count * sizeof *times);
    choose_keys(rows, reach, count, &keys);
    for (size_t round = 0; warm && round <= ROUNDS; round++)
        for (size_t e = 0; e < bench->engine_count; e++)
            rounds[e][round ? round - 1 : 0] = read_keys(bench, e, &keys, reach, &totals[e], NULL);
    for (size_t e = 0; e < bench->engine_count; e++) {
        double mean = read_keys(bench, e, &keys, reach, &totals[e], times);
        means[e] = warm ? percentile(rounds[e], ROUNDS, 50) : mean;
        p99s[e] = percentile(times, count, 99);
        if (totals[e].rows < count || memcmp(&totals[e], &totals[0], sizeof *totals) != 0)
            die(engines[e]->name, "its answers differ");
    }
    print_row(work, means, p99s, bench->engine_count);
    pairs_release(&keys);
    free(times);
}

static void sample_row(void *context, struct pair pair)
{
    struct bench *bench = context;
    if (next_random(bench) % 40 == 0)
        pairs_add(&bench->sample, pair);
}

static void export_weather(struct bench *bench, void (*visit)(void *, struct pair))
{
    char *folder = xasprintf("%s/%s", bench->folder, isobar_engine.name);
    isobar_export(folder, visit, bench);
    free(folder);
}

static void take_sample(struct bench *bench)
{
    if (bench->sample.count == 0)
        export_weather(bench, sample_row);
    shuffle(bench, &bench->sample);
}

static void write_sample_to_peers(struct bench *bench)
{
    for (size_t e = LMDB; e < WRITERS; e++)
        engines[e]->write(bench->dbs[e], bench->sample.items, bench->sample.count);
    pairs_release(&bench->sample);
}

static void copy_row(void *context, struct pair pair)
{
    struct bench *bench = context;
    pairs_add(&bench->sample, pair);
    if (bench->sample.count == 200000)
        write_sample_to_peers(bench);
}

static void copy_phase(struct bench *bench)
{
    open_all(bench, WEATHER, WRITERS);
    export_weather(bench, copy_row);
    write_sample_to_peers(bench);
    rocksdb_engine.flush(bench->dbs[ROCKSDB], true);
    close_all(bench);
}

static void time_weather_reads(struct bench *bench, const char *const works[3])
{
    start_reading(bench);
    time_reads(bench, works[ROW], &bench->sample, ROW, 100000, true);
    time_reads(bench, works[MONTH], &bench->sample, MONTH, 10000, true);
    time_reads(bench, works[STATION], &bench->sample, STATION, 30, true);
    close_all(bench);
}

static void warm_phase(struct bench *bench)
{
    take_sample(bench);
    open_all(bench, WEATHER, READERS);
    time_weather_reads(bench, (const char *[]){ "Get", "Station-month", "Whole station" });
}

static int evict(const char *path, const struct stat *info, int type)
{
    int fd = type == FTW_F ? open(path, O_RDONLY) : -1;
    (void)info;
    if (fd >= 0) {
        fdatasync(fd);
        posix_fadvise(fd, 0, 0, POSIX_FADV_DONTNEED);
        close(fd);
    }
    return 0;
}

static void cold_phase(struct bench *bench)
{
    static const char *const works[] = { "Cold get", "Cold station-month", "Cold whole station" };
    take_sample(bench);
    for (enum reach reach = ROW; reach <= STATION; reach++) {
        ftw(bench->folder, evict, 16);
        open_all(bench, WEATHER, WRITERS);
        start_reading(bench);
        time_reads(bench, works[reach], &bench->sample, reach, reach == STATION ? 10 : 100, false);
        close_all(bench);
    }
}

/* Rows from all over the table are written again: two files' worth, and as many left in memory. */
static void live_phase(struct bench *bench)
{
    enum { WRITES = 3, ROWS = 10000 };
    take_sample(bench);
    size_t rows = MIN(ROWS, bench->sample.count / WRITES);
    open_all(bench, WEATHER, READERS);
    for (size_t i = 0; i < WRITES * WRITERS; i++) {
        size_t e = i % WRITERS, write = i / WRITERS;
        if (engines[e]->flush)
            engines[e]->flush(bench->dbs[e], false);
        engines[e]->write(bench->dbs[e], bench->sample.items + write * rows, rows);
    }
    shuffle(bench, &bench->sample);
    time_weather_reads(bench,
                       (const char *[]){ "Live get", "Live station-month", "Live whole station" });
}

static void make_random_pairs(struct bench *bench, size_t count, size_t value_bytes,
                              struct pairs *out)
{
    uint64_t words[2 + 128];
    for (size_t i = 0; i < count; i++) {
        for (size_t word = 0; word < 2 + value_bytes / 8; word++)
            words[word] = next_random(bench);
        pairs_add(out, (struct pair){ slice_of(words, 16), slice_of(words + 2, value_bytes) });
    }
}

/* Times are for a whole batch. */
static void time_writes(struct bench *bench, const char *work, const struct pairs *pairs,
                        size_t batch)
{
    size_t count = pairs->count / batch;
    double means[WRITERS], p99s[WRITERS], *times = xmalloc(count * sizeof *times);
    for (size_t e = 0; e < WRITERS; e++) {
        sync();
        means[e] = 0;
        for (size_t i = 0; i < count; i++) {
            double start = clock_monotonic_s();
            engines[e]->write(bench->dbs[e], pairs->items + i * batch, batch);
            times[i] = clock_monotonic_s() - start;
            means[e] += times[i] / (double)count;
        }
        p99s[e] = percentile(times, count, 99);
    }
    print_row(work, means, p99s, WRITERS);
    free(times);
}

static void write_then_read(struct bench *bench, const char *writing, const char *reading,
                            size_t count, size_t value_bytes, size_t batch)
{
    struct pairs pairs = { 0 };
    make_random_pairs(bench, count, value_bytes, &pairs);
    open_all(bench, OPAQUE, WRITERS);
    time_writes(bench, writing, &pairs, batch);
    shuffle(bench, &pairs);
    start_reading(bench);
    time_reads(bench, reading, &pairs, ROW, MIN(count, 50000), true);
    close_all(bench);
    pairs_release(&pairs);
}

static void opaque_phase(struct bench *bench)
{
    write_then_read(bench, "1,000 puts of 1 KB", "Get of 1 KB", 100000, 1024, 1000);
}

static void puts_phase(struct bench *bench)
{
    write_then_read(bench, "One put of 100 B", "Get from memory", 2000, 100, 1);
    write_then_read(bench, "1,000 puts of 100 B", "Get of 100 B", 300000, 100, 1000);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(struct bench *bench);
    } phases[] = {
        { "copy", copy_phase }, { "warm", warm_phase },     { "cold", cold_phase },
        { "live", live_phase }, { "opaque", opaque_phase }, { "puts", puts_phase },
    };
    struct bench bench = { .folder = argv[1] };
    puts("| Mean (p99), in microseconds | Isobar | LMDB | RocksDB | SQLite | Isobar, as text | vs "
         "LMDB | vs RocksDB |");
    puts("|---|--:|--:|--:|--:|--:|--:|--:|");
    for (int i = 2; i < argc; i++) {
        size_t phase = 0;
        while (strcmp(phases[phase].name, argv[i]) != 0)
            if (++phase == COUNT_OF(phases))
                die(argv[i], "no such phase");
        phases[phase].run(&bench);
    }
    pairs_release(&bench.sample);
    return 0;
}
