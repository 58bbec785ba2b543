/* Row keys of the series tables. A time's digits are the nibbles of YYYYMMDDhhmm, cut short to fit
 * the pattern. */
#include <assert.h>

#include "base/memory.h"
#include "query/schema.h"

struct key_shape {
    const char *pattern;
    size_t pattern_bytes;
    int cut_bits;
    uint64_t cut_digits; /* what the digits that were cut off stand for */
};

#define PATTERN(text) text, sizeof(text) - 1
enum { WHOLE_DAY_SHAPE = QUERY_BY_YEAR + 1 };
static const struct key_shape shapes[] = {
    [QUERY_BY_OBSERVATION] = { PATTERN("#0000-00-00#0000"), 0, 0 },
    [QUERY_BY_DAY] = { PATTERN("#0000-00-00"), 16, 0x0000 },
    [QUERY_BY_MONTH] = { PATTERN("#0000-00"), 24, 0x010000 },
    [QUERY_BY_YEAR] = { PATTERN("#0000"), 32, 0x01010000 },
    [WHOLE_DAY_SHAPE] = { PATTERN("#0000-00-00#day"), 16, 0x0000 },
};

static const struct key_shape *shape_of(enum query_resolution by, wx_stamp stamp)
{
    bool whole_day = by == QUERY_BY_OBSERVATION && wx_stamp_minute(stamp) == WX_WHOLE_DAY;
    return whole_day ? &shapes[WHOLE_DAY_SHAPE] : &shapes[by];
}

static uint64_t pack_pair(int number)
{
    /* 103 / 1024 is a tenth for any number below 100, and is cheaper than dividing. */
    return (unsigned)number + ((unsigned)number * 103 >> 10) * 6;
}

static int pair_at(uint64_t digits, int bit)
{
    return (int)((digits >> (bit + 4) & 15) * 10 + (digits >> bit & 15));
}

struct slice schema_key_pattern(enum query_resolution by, wx_stamp stamp)
{
    const struct key_shape *shape = shape_of(by, stamp);
    return slice_of(shape->pattern, shape->pattern_bytes);
}

/* The month of the key before. The next is nearly always in it too, and then needs no calendar. */
struct known_month {
    uint64_t digits; /* YYYYMM */
    wx_day first_day;
    uint32_t length; /* 0 until there is one */
};

static struct known_month month_of(int year, int month)
{
    return (struct known_month){ pack_pair(year / 100) << 16 | pack_pair(year % 100) << 8 |
                                     pack_pair(month),
                                 wx_day_of_date((struct wx_date){ year, month, 1 }),
                                 (uint32_t)wx_days_in_month(year, month) };
}

void schema_keys_digits(enum query_resolution by, const wx_stamp *stamps, size_t count,
                        uint64_t *out)
{
    int cut_bits = count ? shape_of(by, stamps[0])->cut_bits : 0;
    for (size_t i = 0, end; i < count; i = end) {
        struct wx_date date = wx_date_of_day(wx_stamp_day(stamps[i]));
        struct known_month month = month_of(date.year, date.month);
        wx_stamp first = wx_stamp_of(month.first_day, 0),
                 length = wx_stamp_of((wx_day)month.length, 0);
        for (end = i; end < count && stamps[end] - first < length; end++) {
            wx_stamp since = stamps[end] - first;
            int minute = wx_stamp_minute(since), hour = (int)((unsigned)minute / 60);
            out[end] = (month.digits << 24 | pack_pair(wx_stamp_day(since) + 1) << 16 |
                        pack_pair(hour) << 8 | pack_pair(minute - hour * 60)) >>
                       cut_bits;
        }
    }
}

struct slice schema_key(struct slice station, enum query_resolution by, wx_stamp stamp,
                        char room[SCHEMA_KEY_BYTES])
{
    assert(station.size <= SCHEMA_MAX_STATION_BYTES);
    uint64_t digits;
    schema_keys_digits(by, &stamp, 1, &digits);
    struct store_keys keys = { station, schema_key_pattern(by, stamp), .digits = &digits };
    return store_key_text(&keys, 0, room);
}

struct store_range schema_key_range(struct slice station, enum query_resolution by,
                                    struct query_range times, char room[2][SCHEMA_KEY_BYTES])
{
    wx_stamp last = MIN(times.last, query_stamp_of_date(WX_LAST_YEAR, 12, 31));
    struct store_range range = { .start = schema_key(station, by, times.first, room[0]),
                                 .stop = schema_key(station, by, last, room[1]) };
    room[1][range.stop.size++] = '\0'; /* the next key that could exist */
    return range;
}

static inline bool stamp_of_digits(const struct key_shape *shape, uint64_t digits,
                                   struct known_month *month, wx_stamp *out)
{
    digits = digits << shape->cut_bits | shape->cut_digits;
    if (digits >> 24 != month->digits) {
        struct wx_date first = { pair_at(digits, 40) * 100 + pair_at(digits, 32),
                                 pair_at(digits, 24), 1 };
        if (!wx_date_valid(first))
            return false;
        *month = month_of(first.year, first.month);
    }
    int days_before = pair_at(digits, 16) - 1,
        minute = pair_at(digits, 8) * 60 + pair_at(digits, 0);
    *out = wx_stamp_of(month->first_day + days_before, shape->cut_bits ? WX_WHOLE_DAY : minute);
    return (uint32_t)days_before < month->length && minute < WX_MINUTES_PER_DAY;
}

bool schema_key_parse(struct slice key, enum query_resolution by, struct slice *station,
                      wx_stamp *stamp)
{
    wx_stamp kind = key.size && key.data[key.size - 1] == 'y' ? WX_WHOLE_DAY : 0;
    struct slice pattern = schema_key_pattern(by, kind), rest = key;
    uint64_t digits;
    *station = slice_cut(&rest, '#');
    return station->size + pattern.size == key.size && store_key_match(key, pattern, &digits) &&
           stamp_of_digits(shape_of(by, kind), digits, &(struct known_month){ 0 }, stamp);
}

/* The store may find a pattern of its own in the keys, such as one that takes in the id. */
static const struct key_shape *shape_of_batch(const struct store_keys *keys,
                                              enum query_resolution by)
{
    for (wx_stamp kind = 0; keys->digits && kind <= WX_WHOLE_DAY; kind += WX_WHOLE_DAY) {
        if (slice_equal(keys->pattern, schema_key_pattern(by, kind)))
            return shape_of(by, kind);
    }
    return NULL;
}

static bool stamp_of_text(const struct store_keys *keys, size_t row, enum query_resolution by,
                          wx_stamp *out)
{
    char room[SCHEMA_KEY_BYTES];
    struct slice station;
    if (keys->digits && keys->prefix.size + keys->pattern.size > sizeof room)
        return false;
    return schema_key_parse(store_key_text(keys, row, room), by, &station, out);
}

int schema_batch_stamps(const struct store_batch *batch, enum query_resolution by, wx_stamp *out,
                        struct error *err)
{
    const struct key_shape *shape = shape_of_batch(&batch->keys, by);
    struct known_month month = { 0 };
    for (size_t row = 0; row < batch->row_count; row++) {
        if (shape ? !stamp_of_digits(shape, batch->keys.digits[row], &month, &out[row])
                  : !stamp_of_text(&batch->keys, row, by, &out[row]))
            return error_set(err, ERR_CORRUPT, "table %s has a row key that is not a time",
                             schema_tables[by].name);
    }
    return 0;
}
