/* Rows are numbered station by station, and each is a function of its number and the seed. An
 * order is therefore just a way to count through the numbers. */
#include "weather/sample.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "base/memory.h"
#include "sample/noise.h"
#include "sample/station.h"
#include "weather/calendar.h"

enum { ROWS_PER_REPEAT = 1000, SHUFFLE_ROUNDS = 4 };
enum { CHANNEL_START = 1000, CHANNEL_REPEAT, CHANNEL_SHUFFLE };

struct site {
    struct sample_station station;
    uint64_t first_slot;
};

struct writer {
    FILE *out;
    uint64_t key;
    wx_day first_day;
    uint64_t slots; /* in all the years */
    uint64_t rows, rows_per_site, site_count;
    struct site *sites;
};

static char *print_padded(char *at, int number, int width, char after)
{
    for (int i = width; i-- > 0; number /= 10)
        at[i] = (char)('0' + number % 10);
    at[width] = after;
    return at + width + 1;
}

static char *print_value(char *at, double value, int decimals)
{
    struct decimal rounded = { llrint(value * (double)decimal_powers[decimals]), decimals };
    return at + decimal_print(rounded, at);
}

static void write_row(const struct writer *writer, uint64_t row)
{
    static const int hours[SLOTS_PER_DAY] = { 0, 1200, 1800 };
    uint64_t index = row / writer->rows_per_site;
    const struct site *site = &writer->sites[index];
    uint64_t slot = site->first_slot + row % writer->rows_per_site;
    struct wx_date date = wx_date_of_day(writer->first_day + (wx_day)(slot / SLOTS_PER_DAY));
    struct sample_report report;
    wx_sample_report(&site->station, slot, &report);

    char line[(COLUMN_COUNT + 3) * DECIMAL_TEXT_BYTES];
    char *at = print_value(line, (double)(WX_SAMPLE_FIRST_STATION + index), 0);
    *at++ = ';';
    at = print_padded(at, date.day, 2, '/');
    at = print_padded(at, date.month, 2, '/');
    at = print_padded(at, date.year, 4, ';');
    at = print_padded(at, hours[slot % SLOTS_PER_DAY], 4, ';');
    for (int column = 0; column < COLUMN_COUNT; column++) {
        if (report.present >> column & 1)
            at = print_value(at, report.values[column], wx_sample_columns[column].decimals);
        *at++ = ';';
    }
    *at++ = '\n';
    fwrite_unlocked(line, 1, (size_t)(at - line), writer->out);
}

/* The row that is written twice, of each whole group of ROWS_PER_REPEAT. */
static uint64_t repeated_row(const struct writer *writer, uint64_t group)
{
    return group * ROWS_PER_REPEAT +
           noise_bits(writer->key, CHANNEL_REPEAT, group) % ROWS_PER_REPEAT;
}

static void write_row_and_repeat(const struct writer *writer, uint64_t row)
{
    uint64_t group = row / ROWS_PER_REPEAT;
    write_row(writer, row);
    if (group < writer->rows / ROWS_PER_REPEAT && row == repeated_row(writer, group))
        write_row(writer, row);
}

static void write_by_station(const struct writer *writer)
{
    for (uint64_t row = 0; row < writer->rows && !ferror_unlocked(writer->out); row++)
        write_row_and_repeat(writer, row);
}

static void write_by_time(const struct writer *writer)
{
    for (uint64_t slot = 0; slot < writer->slots && !ferror_unlocked(writer->out); slot++)
        for (uint64_t index = 0; index < writer->site_count; index++) {
            uint64_t offset = slot - writer->sites[index].first_slot; /* huge before the first */
            uint64_t row = index * writer->rows_per_site + offset;
            if (offset < writer->rows_per_site && row < writer->rows)
                write_row_and_repeat(writer, row);
        }
}

/* Permutes the numbers below `count`: a Feistel network over twice `half_bits`, applied again
 * until the result is in range. */
static uint64_t permute(uint64_t key, uint64_t number, uint64_t count, int half_bits)
{
    uint64_t mask = (UINT64_C(1) << half_bits) - 1;
    do {
        for (int round = 0; round < SHUFFLE_ROUNDS; round++) {
            uint64_t high = number >> half_bits, low = number & mask;
            uint64_t scrambled = high ^ (noise_bits(key, CHANNEL_SHUFFLE + round, low) & mask);
            number = low << half_bits | scrambled;
        }
    } while (number >= count);
    return number;
}

static void write_shuffled(const struct writer *writer)
{
    uint64_t lines = writer->rows + writer->rows / ROWS_PER_REPEAT;
    int half_bits = 1;
    while (lines >> 2 * half_bits)
        half_bits++;
    for (uint64_t i = 0; i < lines && !ferror_unlocked(writer->out); i++) {
        uint64_t line = permute(writer->key, i, lines, half_bits);
        write_row(writer, line < writer->rows ? line : repeated_row(writer, line - writer->rows));
    }
}

static void place_sites(struct writer *writer, const struct wx_sample *sample)
{
    uint64_t spare_days = (writer->slots - writer->rows_per_site) / SLOTS_PER_DAY;
    writer->sites = xcalloc(writer->site_count, sizeof *writer->sites);
    for (int i = 0; i < sample->stations; i++) {
        uint64_t start = noise_bits(writer->key, CHANNEL_START, (uint64_t)i) % (spare_days + 1);
        writer->sites[i] = (struct site){ wx_sample_station(sample, i), start * SLOTS_PER_DAY };
    }
}

static int finish(FILE *out, struct error *err)
{
    return fflush(out) || ferror(out) ? error_from_errno(err, "cannot write the sample") : 0;
}

int wx_sample_write(const struct wx_sample *sample, FILE *out, struct error *err)
{
    static void (*const orders[])(const struct writer *) = {
        [WX_SAMPLE_BY_STATION] = write_by_station,
        [WX_SAMPLE_BY_TIME] = write_by_time,
        [WX_SAMPLE_SHUFFLED] = write_shuffled,
    };
    wx_day first = wx_day_of_date((struct wx_date){ WX_SAMPLE_FIRST_YEAR, 1, 1 });
    wx_day end = wx_day_of_date((struct wx_date){ WX_SAMPLE_FIRST_YEAR + sample->years, 1, 1 });
    struct writer writer = {
        .out = out,
        .key = noise_mix(sample->seed),
        .first_day = first,
        .slots = (uint64_t)(end - first) * SLOTS_PER_DAY,
        .site_count = (uint64_t)sample->stations,
    };
    uint64_t most_rows = writer.slots * writer.site_count;
    if (sample->rows > most_rows)
        return error_set(err, ERR_USAGE,
                         "%d stations have at most %" PRIu64 " rows in %d years; ask for more "
                         "stations or years",
                         sample->stations, most_rows, sample->years);
    writer.rows = sample->rows ? sample->rows : most_rows;
    writer.rows_per_site = (writer.rows + writer.site_count - 1) / writer.site_count;
    place_sites(&writer, sample);

    fputs("Estacao;Data;Hora;", out);
    for (int column = 0; column < COLUMN_COUNT; column++)
        fprintf(out, "%s;", wx_sample_columns[column].heading);
    fputc('\n', out);
    orders[sample->order](&writer);
    free(writer.sites);
    return finish(out, err);
}

int wx_sample_write_catalogue(const struct wx_sample *sample, FILE *out, struct error *err)
{
    fputs("name;code;latitude;longitude;altitude;status_operation;start_operation\n", out);
    for (int i = 0; i < sample->stations; i++) {
        struct sample_station station = wx_sample_station(sample, i);
        fprintf(out, "SAMPLE %d;%d;%.2f;%.2f;%.0f;Estação Operante;01/01/%d\n", i + 1,
                WX_SAMPLE_FIRST_STATION + i, station.latitude, station.longitude,
                station.altitude_m, WX_SAMPLE_FIRST_YEAR);
    }
    return finish(out, err);
}
