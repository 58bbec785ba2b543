/* peer_mrmpi FILE OUT_PREFIX plain|compress: a word count on MR-MPI, all in memory, with or without
 * its local reduce before the shuffle. Each rank writes OUT_PREFIX.RANK, unsorted and unsynced. */
#include <mrmpi/cmapreduce.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_MEGABYTES = 1500, MAP_TASKS = 64, MAX_LINE_BYTES = 200 };

/* Keys are terminated. A value is a count, or nothing for one. */
static void map(int task, char *text, int size, void *pairs, void *unused)
{
    (void)task, (void)unused;
    for (char *word = text, *at = text; at < text + size; at++) {
        if ((unsigned char)*at > ' ')
            continue;
        *at = '\0';
        if (at > word)
            MR_kv_add(pairs, word, (int)(at - word) + 1, NULL, 0);
        word = at + 1;
    }
}

static int total(const char *values, int count, const int *sizes)
{
    int sum = 0;
    for (int i = 0; i < count; values += sizes[i++]) {
        int value = 1;
        memcpy(&value, values, sizes[i]);
        sum += value;
    }
    return sum;
}

static void combine(char *key, int key_size, char *values, int count, int *sizes, void *pairs,
                    void *unused)
{
    (void)unused;
    int sum = total(values, count, sizes);
    MR_kv_add(pairs, key, key_size, (char *)&sum, sizeof sum);
}

static void print(char *key, int key_size, char *values, int count, int *sizes, void *pairs,
                  void *out)
{
    (void)key_size, (void)pairs;
    fprintf(out, "%s\t%d\n", key, total(values, count, sizes));
}

int main(int argc, char **argv)
{
    int rank;
    char path[4096];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    snprintf(path, sizeof path, "%s.%d", argv[2], rank);
    FILE *out = fopen(path, "w");
    if (!out)
        return 1;

    void *job = MR_create(MPI_COMM_WORLD);
    MR_set_memsize(job, PAGE_MEGABYTES);
    MR_map_file_char(job, MAP_TASKS, 1, &argv[1], 0, 0, '\n', MAX_LINE_BYTES, map, NULL);
    if (!strcmp(argv[3], "compress"))
        MR_compress(job, combine, NULL);
    MR_collate(job, NULL);
    MR_reduce(job, print, out);
    MR_destroy(job);
    MPI_Finalize();
    return fclose(out) != 0;
}
