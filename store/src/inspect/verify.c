#include "inspect/verify.h"

#include <inttypes.h>

#include "hfile/general.h"
#include "hfile/packed.h"
#include "state.h"

struct walk {
    struct hfile *file;
    struct store_check_totals *totals;
    struct general_decoder decoder;
    struct buf first_row, row, indexed_row;
    /* The previous entry, if it was in a general block. */
    bool in_row;
    struct entry entry;
    struct buf qualifier;
};

static bool enter_row(struct walk *walk, struct slice row)
{
    bool ascends = slice_compare(buf_slice(&walk->row), row) < 0;
    if (walk->first_row.size == 0)
        buf_set(&walk->first_row, row);
    buf_set(&walk->row, row);
    return ascends;
}

static bool packed_is_in_order(struct walk *walk, struct slice bytes)
{
    const struct vocabulary *words = &walk->file->words;
    struct packed_block block;
    struct key_position at;
    char room[KEYS_ROOM_BYTES];
    packed_open(&block, bytes.data, words);
    walk->in_row = false;
    for (keys_seek(&block.keys, SLICE(""), &at); at.row < block.keys.count;
         keys_step(&block.keys, &at))
        if (!enter_row(walk, keys_text(&block.keys, &at, room)))
            return false;

    struct packed_column column = { .end = block.bodies };
    for (size_t i = 0; i < block.column_count; i++) {
        struct slice previous = words->names[column.name];
        struct rowset present;
        column = packed_column_open(&block, i, column.end);
        if (i && slice_compare(previous, words->names[column.name]) >= 0)
            return false;
        packed_presence(&block, &column, &present);
        walk->totals->cells += rowset_count(&present);
    }
    return true;
}

static bool general_is_in_order(struct walk *walk, struct slice bytes)
{
    struct reader in = { 0 };
    if (!general_open(&walk->decoder, bytes, &in.rest))
        return false;
    for (struct entry entry = { 0 }; in.rest.size; walk->totals->cells++) {
        entry_read(&in, &entry);
        bool same_row = walk->in_row && slice_equal(entry.row, buf_slice(&walk->row));
        if (in.overrun || !(same_row ? entry_compare_in_row(&walk->entry, &entry) <= 0
                                     : enter_row(walk, entry.row)))
            return false;
        buf_set(&walk->qualifier, entry.qualifier);
        walk->entry = entry;
        walk->entry.qualifier = buf_slice(&walk->qualifier);
        walk->in_row = true;
    }
    return true;
}

static int walk_blocks(struct walk *walk, const struct file_ref *ref, struct error *err)
{
    struct hfile *file = walk->file;
    TRY(hfile_load(file, err));
    for (size_t i = 0; i < file->block_count; i++, walk->totals->blocks++) {
        struct slice block;
        TRY(hfile_read_block(file, i, &block, err));
        TRY(hfile_last_row(file, i, &walk->indexed_row, err));
        bool ordered = block_is_packed(block) ? packed_is_in_order(walk, block)
                                              : general_is_in_order(walk, block);
        if (!ordered || !slice_equal(buf_slice(&walk->row), buf_slice(&walk->indexed_row)))
            return hfile_block_damaged(file, i, err);
    }
    if (file->bytes.size != ref->size_bytes ||
        !slice_equal(buf_slice(&walk->first_row), ref->first_row) ||
        !slice_equal(buf_slice(&walk->row), ref->last_row))
        return format_damaged(err, file->path, "it is not the file that the manifest describes");
    return 0;
}

int verify_file(const struct file_ref *file, struct store_check_totals *totals, struct error *err)
{
    struct walk walk = { .file = file->hfile, .totals = totals };
    int rc = walk_blocks(&walk, file, err);
    totals->files++;
    totals->bytes += file->hfile->bytes.size;
    general_decoder_release(&walk.decoder);
    buf_release(&walk.first_row);
    buf_release(&walk.row);
    buf_release(&walk.indexed_row);
    buf_release(&walk.qualifier);
    return rc;
}

int store_check(struct store *store, store_damage_handler *report, void *context,
                struct store_check_totals *totals, struct error *err)
{
    /* A state of its own, since the store's remembers what it has verified before. */
    struct state state = { 0 };
    *totals = (struct store_check_totals){ 0 };
    int rc = state_refresh(store, &state, err);
    if (rc == ERR_CORRUPT || rc == ERR_VERSION) {
        totals->damaged_files++;
        report(context, err->message);
        rc = 0;
    }
    if (rc == 0 && state.manifest) {
        totals->files += (state.manifest->bytes.size > 0) + (state.log.id != 0);
        totals->bytes += state.manifest->bytes.size + state.log.offset;
        totals->cells += state.memstore_count;
        for (size_t i = 0; i < state.manifest->file_count; i++) {
            if (verify_file(&state.manifest->files[i], totals, err) < 0) {
                totals->damaged_files++;
                report(context, err->message);
            }
        }
    }
    state_release(&state);
    return rc;
}
