/* make_text lines|words BYTES: writes seeded text to stdout.
 *
 * Lines are 99 random printable characters. Words come from a vocabulary of a million, each about
 * as often as the inverse of its rank, as in a natural language. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 100, VOCABULARY = 1000000 };

/* SplitMix64 */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static size_t random_line(uint64_t *state, char *line)
{
    uint64_t bits = 0;
    for (int i = 0; i < LINE_BYTES; i++, bits >>= 16) {
        bits = i % 4 ? bits : next_random(state);
        line[i] = (char)(' ' + (bits & 0xffff) * 95 / 0x10000);
    }
    return LINE_BYTES;
}

static size_t random_words(uint64_t *state, char *line)
{
    size_t size = 0;
    while (size < 70) {
        uint64_t rank = (uint64_t)pow(VOCABULARY, (double)next_random(state) / 0x1p64);
        size_t length = 2 + (size_t)log((double)rank) / 2;
        uint64_t letters = next_random(&rank);
        for (length += letters >> 62; length > 0; length--, letters /= 26)
            line[size++] = (char)('a' + letters % 26);
        line[size++] = ' ';
    }
    return size;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    size_t (*make)(uint64_t *, char *) = strcmp(argv[1], "lines") ? random_words : random_line;
    uint64_t state = 1;
    char line[LINE_BYTES];
    for (int64_t left = strtoll(argv[2], NULL, 10); left > 0;) {
        size_t size = make(&state, line);
        line[size - 1] = '\n';
        if (fwrite(line, 1, size, stdout) != size)
            return 1;
        left -= (int64_t)size;
    }
    return fflush(stdout) != 0;
}
