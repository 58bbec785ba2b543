#include "weather/station.h"

const char *const wx_fact_names[WX_FACT_COUNT] = {
    [WX_FACT_NAME] = "name",           [WX_FACT_LATITUDE] = "latitude",
    [WX_FACT_LONGITUDE] = "longitude", [WX_FACT_ALTITUDE] = "altitude",
    [WX_FACT_AGENCY] = "agency",       [WX_FACT_CLOCK] = "clock",
    [WX_FACT_DAY_RULE] = "day_rule",
};

void wx_facts_write(struct buf *out, const struct wx_facts *facts)
{
    for (int fact = 0; fact < WX_FACT_COUNT; fact++)
        write_string(out, facts->of[fact]);
}

struct wx_facts wx_facts_read(struct reader *in)
{
    struct wx_facts facts;
    for (int fact = 0; fact < WX_FACT_COUNT; fact++)
        facts.of[fact] = read_string(in);
    return facts;
}

int wx_facts_merge(struct wx_facts *known, const struct wx_facts *later, struct error *err)
{
    for (int fact = 0; fact < WX_FACT_COUNT; fact++) {
        struct slice old = known->of[fact], new = later->of[fact];
        if (fact >= WX_FACT_AGENCY && old.size && new.size && !slice_equal(old, new))
            return error_set(err, ERR_REFUSED,
                             "its %s is %.*s here, but %.*s in an earlier file; "
                             "give --station-prefix to keep the two apart",
                             wx_fact_names[fact], SLICE_ARGS(new), SLICE_ARGS(old));
        if (new.size)
            known->of[fact] = new;
    }
    return 0;
}

const char *wx_station_id_fault(struct slice id)
{
    if (id.size == 0)
        return "is empty";
    if (id.size > WX_MAX_STATION_BYTES)
        return "is longer than 64 bytes";
    for (size_t i = 0; i < id.size; i++) {
        if (id.data[i] == '#')
            return "holds '#', which separates the parts of a row key";
        if ((unsigned char)id.data[i] < ' ' || id.data[i] == 0x7f)
            return "holds a control character";
    }
    return NULL;
}
