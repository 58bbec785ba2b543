/* Spills double as checkpoints of the map phase.
 *
 * A spill made between two splits carries a note: the log of the splits finished since the last
 * such spill. Together with any mid-split spills since then, it holds all of their records and no
 * others. That is a checkpoint, which any rank of a later run may adopt if it can see the files.
 *
 * Files are named WRITER.NUMBER. A note is: the number of the checkpoint's first file | log. */
#ifndef MAPREDUCE_CHECKPOINT_H
#define MAPREDUCE_CHECKPOINT_H

#include "runtime.h"

struct checkpoints {
    const char *folder; /* shared by the ranks of a node, at least */
    const char *writer; /* begins the names of this rank's files */
    uint32_t next_file, first_unsaved_file;
    size_t saved_log_bytes;
    double saved_s;
    bool spoiled; /* records of an unfinished split cannot be told from the rest */
};

/* Collective. Adopts what earlier runs left, or removes it if this run is to be fresh. */
int mr_checkpoints_open(struct runtime *runtime, struct error *err);

/* Collective. Takes over the sound checkpoints and marks their splits as reused. */
int mr_checkpoints_adopt(struct runtime *runtime, struct error *err);

const char *mr_checkpoint_path(struct runtime *runtime, struct slice writer, uint32_t number);

/* Whether there are finished splits that have gone unsaved for too long. */
bool mr_checkpoint_is_due(const struct runtime *runtime);

/* Adds the buffer's records to the runs as a spill. The caller then clears the buffer. */
int mr_checkpoint_spill(struct runtime *runtime, bool between_splits, struct error *err);

/* Saves the buffer if it can, for a later run only: this one goes on using it. */
void mr_checkpoint_save_copy(struct runtime *runtime);

/* Merges spills until few enough are left for every reducer to read all at once. */
int mr_checkpoints_compact(struct runtime *runtime, struct error *err);

/* Once no rank needs the files. */
void mr_checkpoints_remove(struct runtime *runtime);

#endif
