#include "read/visibility.h"

#include <stdlib.h>

#include "base/memory.h"

void visibility_reset(struct visibility *rule, const struct store_family *family,
                      enum visibility_mode mode, int64_t now_ms)
{
    rule->mode = mode;
    rule->versions = family->versions;
    rule->min_versions = family->min_versions;
    rule->expired_before = family->ttl_s ? MAX(0, now_ms - (int64_t)family->ttl_s * 1000) : 0;
}

void visibility_release(struct visibility *rule)
{
    free(rule->family_markers);
    buf_release(&rule->qualifier);
}

static void start_column(struct visibility *rule, struct slice qualifier)
{
    buf_set(&rule->qualifier, qualifier);
    rule->in_column = true;
    rule->column_serial++;
    rule->hidden_before = 0;
    rule->version_marker.timestamp = rule->last_timestamp = -1;
    rule->versions_left = rule->versions;
}

/* Returns whether a rewritten file needs the marker. All of that file will count as written at one
 * time, so of the markers "up to T" it needs only the first, which reaches furthest. */
static bool note_marker(struct visibility *rule, const struct entry *entry, uint64_t written)
{
    struct marker marker = { entry->timestamp, written };
    if (entry->type == STORE_DELETE_FAMILY) {
        size_t count = rule->family_marker_count;
        if (count && rule->family_markers[count - 1].written >= written)
            return false;
        ARRAY_RESERVE(rule->family_markers, rule->family_marker_capacity, count + 1);
        rule->family_markers[rule->family_marker_count++] = marker;
        return count == 0;
    }
    bool first = rule->hidden_before == 0;
    if (entry->type == STORE_DELETE_COLUMN) {
        rule->hidden_before = MAX(rule->hidden_before, written);
        return first;
    }
    if (rule->version_marker.timestamp == marker.timestamp)
        return false;
    rule->version_marker = marker;
    return first;
}

static bool is_hidden(const struct visibility *rule, int64_t timestamp, uint64_t written)
{
    for (size_t i = 0; i < rule->family_marker_count; i++)
        if (rule->family_markers[i].timestamp >= timestamp &&
            rule->family_markers[i].written > written)
            return true;
    return written < rule->hidden_before ||
           (timestamp == rule->version_marker.timestamp && written < rule->version_marker.written);
}

static enum visibility_verdict judge_put(struct visibility *rule, int64_t timestamp,
                                         uint64_t written)
{
    bool expired = timestamp < rule->expired_before &&
                   rule->versions - rule->versions_left >= rule->min_versions;
    if (rule->versions_left == 0 || expired)
        return rule->mode == KEEP_PUTS ? ENTRY_DROPPED_WITH_COLUMN : ENTRY_DROPPED;
    if (timestamp == rule->last_timestamp || is_hidden(rule, timestamp, written))
        return ENTRY_DROPPED;
    rule->last_timestamp = timestamp;
    rule->versions_left--;
    return ENTRY_KEPT;
}

enum visibility_verdict visibility_judge(struct visibility *rule, const struct entry *entry,
                                         uint64_t written)
{
    if (entry->type != STORE_DELETE_FAMILY &&
        !(rule->in_column && slice_equal(entry->qualifier, buf_slice(&rule->qualifier))))
        start_column(rule, entry->qualifier);
    if (rule->mode == KEEP_ALL)
        return ENTRY_KEPT;
    if (entry->type == STORE_PUT)
        return judge_put(rule, entry->timestamp, written);
    bool needed = note_marker(rule, entry, written);
    return needed && rule->mode == KEEP_PUTS_AND_MARKERS ? ENTRY_KEPT : ENTRY_DROPPED;
}
