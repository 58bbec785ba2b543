#include "record/decoder.h"

#include "base/memory.h"

static const wx_value NORTH = 360 * WX_ONE;

static bool read_written(const char *text, wx_value *out)
{
    struct decimal number;
    return text && decimal_parse(slice_from(text), &number) &&
           decimal_rescale(number, WX_SCALE, out);
}

/* The words among the texts are the parser's business. */
static void add_sentinels(struct decoder *decoder, struct list texts, enum meaning meaning)
{
    for (int i = 0; i < texts.count; i++) {
        struct sentinel *sentinel = &decoder->sentinels[decoder->sentinel_count];
        sentinel->meaning = meaning;
        decoder->sentinel_count += read_written(texts.items[i], &sentinel->written);
    }
}

/* Narrows the usual range until every value in it is just what it seems. */
static bool find_usual_range(struct decoder *decoder)
{
    wx_value low = decoder->limits->min, high = decoder->limits->max;
    bool zero_is_north = decoder->variable == WX_WIND_DIRECTION;
    for (int i = 0; i < decoder->sentinel_count; i++) {
        const struct sentinel *sentinel = &decoder->sentinels[i];
        wx_value value;
        if (sentinel->meaning == MEANS_CALM && sentinel->written == 0)
            zero_is_north = false;
        else if (!conversion_apply(&decoder->conversion,
                                   (struct decimal){ sentinel->written, WX_SCALE }, &value) ||
                 value < low || value > high)
            continue;
        else if (value <= 0)
            low = value + 1;
        else
            high = value - 1;
    }
    decoder->low = zero_is_north ? MAX(low, 1) : low;
    decoder->width = (uint64_t)high - (uint64_t)decoder->low;
    return decoder->low <= high && !decoder->add_1000_below && decoder->variable == decoder->series;
}

void decoder_init(struct decoder *decoder, const struct slot *slot, const struct format *format,
                  const struct wx_thresholds *thresholds)
{
    const struct variable_definition *definition = &format->variables[slot->variable];
    *decoder = (struct decoder){
        .variable = slot->variable,
        .series = slot->variable == WX_WIND_CALM ? WX_WIND_DIRECTION : slot->variable,
        .conversion = slot->conversion,
        .limits = &thresholds->of[slot->variable],
    };
    read_written(definition->add_1000_below, &decoder->add_1000_below);
    add_sentinels(decoder, definition->trace, MEANS_TRACE);
    add_sentinels(decoder, definition->calm, MEANS_CALM);
    add_sentinels(decoder, definition->missing, MEANS_MISSING);
    if (find_usual_range(decoder))
        for (int scale = 0; scale <= CELL_MAX_SCALE; scale++)
            decoder->factors[scale] = conversion_factor(&decoder->conversion, scale);
}

bool decoder_read(const struct decoder *decoder, struct decimal written, wx_value *value,
                  enum wx_mark *mark)
{
    *value = *mark == WX_REJECTED ? WX_NO_VALUE : 0;
    if (*mark == WX_REJECTED)
        return true;
    if (decoder->variable == WX_WIND_CALM)
        return written.digits != 0;

    wx_value scaled;
    bool fits = decimal_rescale(written, WX_SCALE, &scaled);
    for (int i = 0; fits && i < decoder->sentinel_count; i++) {
        if (decoder->sentinels[i].written != scaled)
            continue;
        if (decoder->sentinels[i].meaning == MEANS_TRACE && *mark == WX_PLAIN)
            *mark = WX_TRACE;
        return decoder->sentinels[i].meaning != MEANS_MISSING;
    }
    if (fits && scaled >= 0 && scaled < MIN(decoder->add_1000_below, 1000 * WX_ONE))
        written = (struct decimal){ scaled + 1000 * WX_ONE, WX_SCALE };

    if (!conversion_apply(&decoder->conversion, written, value))
        *value = WX_NO_VALUE;
    if (*value == 0 && decoder->variable == WX_WIND_DIRECTION)
        *value = NORTH;
    if ((*value < decoder->limits->min || *value > decoder->limits->max) &&
        *mark != WX_AGENCY_FAILED)
        *mark = WX_OUT_OF_RANGE;
    return true;
}
