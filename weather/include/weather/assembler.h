/* Builds a station's record from the runs that parsers made of it: sorts the rows, converts the
 * units, checks the ranges and settles duplicates. */
#ifndef WEATHER_ASSEMBLER_H
#define WEATHER_ASSEMBLER_H

#include "weather/qc.h"
#include "weather/source.h"

/* An assembler belongs to one thread, and borrows all three arguments. */
struct wx_assembler;
struct wx_assembler *wx_assembler_new(const struct wx_formats *formats,
                                      const struct wx_source *sources,
                                      const struct wx_thresholds *thresholds);
void wx_assembler_free(struct wx_assembler *assembler);

/* The index of the source that a run came from. */
uint32_t wx_run_source(struct slice run);

/* Starts a station, of which `known` is what earlier loads said. It borrows both arguments, and
 * makes the record in `arena`. */
void wx_assembler_start(struct wx_assembler *assembler, struct slice station,
                        const struct wx_facts *known, struct arena *arena);

/* Copies the station's next run; they come in the order of sources, then of offsets. Eight bytes
 * after it must be readable. Fails with ERR_REFUSED if its source means another station by this id.
 */
int wx_assembler_add(struct wx_assembler *assembler, struct slice run, struct error *err);

/* Makes the record, and adds to `counts`. */
void wx_assembler_finish(struct wx_assembler *assembler, struct wx_record *out,
                         struct wx_merge_counts *counts);

#endif
