#include "format/unit.h"

#include <ctype.h>

#include "base/memory.h"
#include "format/names.h"

enum dimension { TEMPERATURE, LENGTH, PRESSURE, SPEED, ANGLE, DURATION, ENERGY, SHARE, COUNT };

/* The spellings are folded names, so "°C" is "c" and "km/h" is "kmh". */
static const struct unit {
    const char *spellings;
    enum dimension dimension;
    int64_t numerator, denominator;
    wx_value offset;
} units[] = {
    { "c oc degc degreesc celsius", TEMPERATURE, 1, 1, 0 },
    { "f of degf degreesf fahrenheit", TEMPERATURE, 5, 9, -32 * WX_ONE },
    { "k kelvin", TEMPERATURE, 1, 1, -27315 * (WX_ONE / 100) },
    { "mm lm lm2", LENGTH, 1, 1, 0 },
    { "cm", LENGTH, 10, 1, 0 },
    { "m", LENGTH, 1000, 1, 0 },
    { "km", LENGTH, 1000000, 1, 0 },
    { "in inch inches", LENGTH, 254, 10, 0 },
    { "ft feet", LENGTH, 3048, 10, 0 },
    { "mi miles", LENGTH, 1609344, 1, 0 },
    { "hpa mb mbar", PRESSURE, 1, 1, 0 },
    { "kpa", PRESSURE, 10, 1, 0 },
    { "pa", PRESSURE, 1, 100, 0 },
    { "inhg", PRESSURE, 2540 * 101325, 76000 * 100, 0 },
    { "mmhg", PRESSURE, 101325, 76000, 0 },
    { "ms mps", SPEED, 1, 1, 0 },
    { "kmh kmhr kph", SPEED, 1000, 3600, 0 },
    { "kn kt kts knots", SPEED, 1852, 3600, 0 },
    { "mph", SPEED, 44704, 100000, 0 },
    { "degrees deg gr", ANGLE, 1, 1, 0 },
    { "10sdeg", ANGLE, 10, 1, 0 },
    { "h hr hrs hours", DURATION, 1, 1, 0 },
    { "min minutes", DURATION, 1, 60, 0 },
    { "s seconds", DURATION, 1, 3600, 0 },
    { "mjm mjm2", ENERGY, 1, 1, 0 },
    { "kjm kjm2", ENERGY, 1, 1000, 0 },
    { "jcm jcm2", ENERGY, 1, 100, 0 },
    { "percent rh", SHARE, 1, 1, 0 },
    { "tenths", SHARE, 10, 1, 0 },
    { "oktas", SHARE, 100, 8, 0 },
    { "count", COUNT, 1, 1, 0 },
};

static const struct unit *unit_named(struct slice text)
{
    struct name name = name_of(text);
    const char *wanted = name.text;
    if (!*wanted) /* the unit is a bare symbol, or nothing */
        wanted = !text.size ? "count" : memchr(text.data, '%', text.size) ? "percent" : "degrees";
    for (size_t i = 0; i < COUNT_OF(units); i++)
        for (struct slice rest = slice_from(units[i].spellings); rest.size;)
            if (slice_equal(slice_cut(&rest, ' '), slice_from(wanted)))
                return &units[i];
    return NULL;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Takes a leading multiple, as in "0.1 mm", off the text. */
static struct decimal take_multiple(struct slice *unit)
{
    struct slice rest = *unit;
    struct decimal multiple;
    if (!decimal_parse(slice_cut(&rest, ' '), &multiple) || multiple.digits <= 0 ||
        multiple.digits > 100000 || multiple.scale > 5)
        return (struct decimal){ 1, 0 };
    *unit = rest;
    return multiple;
}

int conversion_find(struct slice unit, enum wx_variable_id variable, struct conversion *out,
                    struct error *err)
{
    struct slice name = slice_trim(unit);
    struct decimal multiple = take_multiple(&name);
    const struct unit *from = unit_named(name);
    const struct unit *to = unit_named(slice_from(wx_variables[variable].unit));
    if (!from || !to || from->dimension != to->dimension)
        return error_set(err, ERR_INPUT, "'%.*s' is not a known unit of %s", SLICE_ARGS(unit),
                         wx_variables[variable].name);

    int64_t numerator = multiple.digits * from->numerator * to->denominator;
    int64_t denominator = decimal_powers[multiple.scale] * from->denominator * to->numerator;
    int64_t divisor = common_divisor(numerator, denominator);
    __int128 offset = (__int128)from->offset * decimal_powers[multiple.scale] / multiple.digits;
    if (offset != (wx_value)offset)
        return error_set(err, ERR_INPUT, "'%.*s' is too small a unit", SLICE_ARGS(unit));
    *out = (struct conversion){ (wx_value)offset, numerator / divisor, denominator / divisor };
    return 0;
}

const char *unit_in_us(enum wx_variable_id variable)
{
    static const char *const pairs[][2] = {
        { "°C", "°F" }, { "mm", "in" },   { "cm", "in" },
        { "km", "mi" }, { "m/s", "mph" }, { "hPa", "inHg" },
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (!strcmp(wx_variables[variable].unit, pairs[i][0]))
            return pairs[i][1];
    return NULL;
}

static bool is_exact(const struct conversion *conversion)
{
    return WX_ONE % conversion->denominator == 0;
}

bool conversion_apply(const struct conversion *conversion, struct decimal written, wx_value *out)
{
    for (; written.scale > 0 && written.digits % 10 == 0; written.scale--)
        written.digits /= 10;
    if (written.scale > WX_SCALE) {
        decimal_rescale(written, WX_SCALE, &written.digits);
        written.scale = WX_SCALE;
    }
    __int128 value = (__int128)written.digits * decimal_powers[WX_SCALE - written.scale];
    if (__builtin_mul_overflow(value + conversion->offset, conversion->numerator, &value))
        return false;

    /* Keep enough decimals to convert back: more, the smaller the written unit is. */
    int decimals = WX_SCALE;
    if (!is_exact(conversion)) {
        decimals = written.scale + 1;
        for (int64_t step = conversion->numerator * 10; step < conversion->denominator; step *= 10)
            decimals++;
        decimals = MIN(MAX(decimals, 2), WX_SCALE);
    }
    int64_t step = decimal_powers[WX_SCALE - decimals];
    __int128 divisor = (__int128)conversion->denominator * step;
    value = (value + (value < 0 ? -divisor : divisor) / 2) / divisor * step;
    *out = (wx_value)value;
    return value == *out && *out != INT64_MIN;
}

int64_t conversion_factor(const struct conversion *conversion, int scale)
{
    int64_t power = decimal_powers[WX_SCALE - scale], factor;
    if (conversion->offset || power % conversion->denominator != 0 ||
        __builtin_mul_overflow(power / conversion->denominator, conversion->numerator, &factor))
        return 0;
    return factor;
}
