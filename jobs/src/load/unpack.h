/* Reading packed bytes: compressed streams, archives, and UTF-16. Damage fails with ERR_INPUT. */
#ifndef JOBS_LOAD_UNPACK_H
#define JOBS_LOAD_UNPACK_H

#include <stdint.h>

#include "base/error.h"
#include "base/slice.h"

enum { PACKING_HEAD_BYTES = 512 };

struct packing;
struct unpacker;

/* How a file that starts with `head` is packed, or NULL if it is plain. */
const struct packing *packing_recognise(struct slice head);

/* `name` without the ending that files of this packing usually have, such as ".gz". */
struct slice packing_strip_suffix(const struct packing *packing, struct slice name);

/* `bytes`, the whole file, must outlive the unpacker. */
int unpacker_open(const struct packing *packing, struct slice bytes, struct unpacker **out,
                  struct error *err);
void unpacker_close(struct unpacker *unpacker);

/* Moves to the next file and returns 1, or 0 at the end. `name`, valid until the next call, is its
 * path in an archive, or NULL for the one file of a stream. */
int unpacker_next(struct unpacker *unpacker, const char **name, struct error *err);

/* Returns a count of that file's bytes, and 0 once all are read and their checksum has held. */
int64_t unpacker_read(struct unpacker *unpacker, char *out, size_t size, struct error *err);

#endif
