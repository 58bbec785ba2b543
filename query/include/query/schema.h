/* The weather tables' names and keys, for those who write them and those who read them.
 * docs/tables.md says what the cells hold. */
#ifndef QUERY_SCHEMA_H
#define QUERY_SCHEMA_H

#include <inttypes.h>

#include "query/series.h"
#include "store/store.h"

/* The first four hold series, in the order of `enum query_resolution`. */
enum schema_table {
    SCHEMA_OBSERVATIONS,
    SCHEMA_DAILY,
    SCHEMA_MONTHLY,
    SCHEMA_YEARLY,
    SCHEMA_STATIONS,
    SCHEMA_SOURCES,
    SCHEMA_SET_ASIDE,
    SCHEMA_FORECASTS, /* every load empties it, so that no forecast outlives its data */
    SCHEMA_SETTINGS,
    SCHEMA_TABLE_COUNT
};

/* The definitions that a load creates them with. */
extern const struct store_table schema_tables[SCHEMA_TABLE_COUNT];

#define SCHEMA_INFO "info"
#define SCHEMA_MEASUREMENTS "measurements"
#define SCHEMA_QC "qc"

/* The row of `settings` whose info:text holds the thresholds that the tables were built with. */
#define SCHEMA_THRESHOLDS_KEY "qc"

/* What follows a variable's name in a qualifier: "", "_min", "_max" and "_days". */
extern const char *const schema_statistic_suffixes[QUERY_STATISTIC_COUNT];

/* Opens the store of the warehouse at `root`, which need not exist yet. */
struct store *schema_store_open(const char *root, const struct store_options *options);

/* Whether anything has ever been loaded. `schema_require` fails if not, saying how to. */
bool schema_exists(struct store_view *view);
int schema_require(struct store_view *view, struct error *err);
extern const char schema_empty_hint[];

/* The key of a series' row is the station's id, then a pattern filled with a time's digits. Since
 * a space, `!` and `"` sort before `#`, the rows of station "A B" come before those of "A". */
enum { SCHEMA_MAX_STATION_BYTES = 64, SCHEMA_KEY_BYTES = SCHEMA_MAX_STATION_BYTES + 32 };

/* Observations have two patterns, for minutes and for whole days; hence the stamp. */
struct slice schema_key_pattern(enum query_resolution by, wx_stamp stamp);
void schema_keys_digits(enum query_resolution by, const wx_stamp *stamps, size_t count,
                        uint64_t *out); /* all of one pattern */
struct slice schema_key(struct slice station, enum query_resolution by, wx_stamp stamp,
                        char room[SCHEMA_KEY_BYTES]);

/* The keys of the station's rows that the times touch. */
struct store_range schema_key_range(struct slice station, enum query_resolution by,
                                    struct query_range times, char room[2][SCHEMA_KEY_BYTES]);

/* Takes a key apart. False if it is not of that table's shape. */
bool schema_key_parse(struct slice key, enum query_resolution by, struct slice *station,
                      wx_stamp *stamp);

/* The stamps of a batch of one station's rows, whichever form its keys have. */
int schema_batch_stamps(const struct store_batch *batch, enum query_resolution by, wx_stamp *out,
                        struct error *err);

/* Keys of `sources` and `set_aside`, as formats for a uint32_t, and for that and a uint64_t. */
#define SCHEMA_SOURCE_KEY "%08" PRIu32
#define SCHEMA_SET_ASIDE_KEY SCHEMA_SOURCE_KEY "#%012" PRIu64

/* Whether a user could mean this row of `sources` by `text`: its number, its name, or the end of
 * its name after a slash. */
bool schema_source_matches(const struct store_row *source, const char *text);

/* The value of the row's first cell with this qualifier, or a slice without data. */
struct slice schema_cell(const struct store_row *row, const char *qualifier);

/* The number that such a cell holds, or a missing cell. */
struct query_cell schema_number(const struct store_row *row, const char *qualifier);

/* Passes each row of a range to `visit`, until that fails. `read` may be NULL. */
typedef int schema_visitor(void *context, const struct store_row *row, struct error *err);
int schema_scan(struct store_view *view, const char *table, struct store_range range,
                const struct store_read *read, schema_visitor *visit, void *context,
                struct error *err);

#endif
