#include "weather/qc.h"

#include <stdlib.h>

#include "base/memory.h"
#include "settings.h"

/* A day of minutes at this size still adds up within a wx_value. */
static const wx_value LARGEST = 6000 * WX_ONE;

#define KEY(name)                                                   \
    {                                                               \
#name, offsetof(struct wx_limits, name),                    \
            sizeof((struct wx_limits){ 0 }.name) / sizeof(wx_value) \
    }

static const struct key {
    const char *name;
    size_t offset, count;
} keys[] = {
    KEY(min),
    KEY(max),
    KEY(flat_values),
    KEY(flat_days),
    KEY(flat_exempt_below),
    KEY(flat_exempt_above),
    KEY(spike),
    KEY(outlier_deviations),
    KEY(outlier_distance),
    KEY(outlier_alone),
    KEY(outlier_gross),
    KEY(suspect_above),
    KEY(step),
    KEY(tolerance),
};

static int set_key(struct wx_limits *limits, const char *name, struct slice text, struct error *err)
{
    const char *names[COUNT_OF(keys)];
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        names[i] = keys[i].name;
    int index = setting_choice(name, names, COUNT_OF(keys), err);
    TRY(index);

    wx_value *values = (wx_value *)((char *)limits + keys[index].offset);
    for (size_t i = 0; i < keys[index].count; i++) {
        TRY(setting_number(i + 1 < keys[index].count ? slice_cut(&text, '|') : text, &values[i],
                           err));
        if (llabs(values[i]) > LARGEST)
            return error_set(err, ERR_LIMIT, "a threshold is at most 6000 either way");
    }
    return 0;
}

/* A section names one variable or several, with spaces between. */
static int take_setting(void *context, const char *section, const char *key, const char *value,
                        struct error *err)
{
    struct wx_thresholds *thresholds = context;
    struct slice rest = slice_trim(slice_from(section));
    do {
        struct slice name = slice_cut(&rest, ' ');
        int id = wx_variable_find(name);
        if (id < 0)
            return error_set(err, ERR_INPUT, "[%.*s] is not a variable", SLICE_ARGS(name));
        TRY(set_key(&thresholds->of[id], key, slice_from(value), err));
        rest = slice_trim(rest);
    } while (rest.size);
    return 0;
}

const char *wx_thresholds_builtin(void)
{
    return builtin_thresholds[0].bytes.data;
}

int wx_thresholds_read(struct wx_thresholds *thresholds, const char *name, struct slice text,
                       struct error *err)
{
    TRY(settings_read(name, text, take_setting, thresholds, err));
    for (int id = 0; id < WX_VARIABLE_COUNT; id++)
        if (thresholds->of[id].min > thresholds->of[id].max)
            return error_set(err, ERR_INPUT, "%s: the min of %s is above its max", name,
                             wx_variables[id].name);
    return 0;
}
