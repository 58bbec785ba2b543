/* peer_mrmpi FILE OUT_PREFIX plain|compress: a word count on MR-MPI, all in memory, with or without
 * its local reduce before the shuffle. Each rank writes OUT_PREFIX.RANK, unsorted and unsynced.
 * It is C++ because Debian's build of the library has no C interface. */
#include <cstdio>
#include <cstring>
#include <string>

#include <mrmpi/keyvalue.h>
#include <mrmpi/mapreduce.h>

using MAPREDUCE_NS::KeyValue;
using MAPREDUCE_NS::MapReduce;

enum { PAGE_MEGABYTES = 1000, MAP_TASKS = 64, MAX_LINE_BYTES = 200 };

/* Keys are terminated. A value is a count, or nothing for one. */
static void map(int, char *text, int size, KeyValue *pairs, void *)
{
    for (char *word = text, *at = text; at < text + size; at++) {
        if (static_cast<unsigned char>(*at) > ' ')
            continue;
        *at = '\0';
        if (at > word)
            pairs->add(word, static_cast<int>(at - word) + 1, nullptr, 0);
        word = at + 1;
    }
}

static int total(const char *values, int count, const int *sizes)
{
    int sum = 0;
    for (int i = 0; i < count; values += sizes[i++]) {
        int value = 1;
        if (sizes[i])
            memcpy(&value, values, sizeof value);
        sum += value;
    }
    return sum;
}

static void combine(char *key, int key_size, char *values, int count, int *sizes, KeyValue *pairs,
                    void *)
{
    int sum = total(values, count, sizes);
    pairs->add(key, key_size, reinterpret_cast<char *>(&sum), sizeof sum);
}

static void print(char *key, int, char *values, int count, int *sizes, KeyValue *, void *out)
{
    fprintf(static_cast<FILE *>(out), "%s\t%d\n", key, total(values, count, sizes));
}

int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    FILE *out = fopen((std::string(argv[2]) + "." + std::to_string(rank)).c_str(), "w");
    if (!out)
        return 1;
    {
        MapReduce job(MPI_COMM_WORLD);
        job.memsize = PAGE_MEGABYTES;
        job.map(MAP_TASKS, 1, &argv[1], 0, 0, '\n', MAX_LINE_BYTES, map, nullptr);
        if (!strcmp(argv[3], "compress"))
            job.compress(combine, nullptr);
        job.collate(nullptr);
        job.reduce(print, out);
    }
    MPI_Finalize();
    return fclose(out) != 0;
}
