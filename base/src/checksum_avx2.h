/* The same hashes as checksum.h's, for CPUs with AVX2. Twice as fast on long inputs. */
#ifndef BASE_CHECKSUM_AVX2_H
#define BASE_CHECKSUM_AVX2_H

#include "base/checksum.h"

uint64_t checksum64_avx2(struct slice bytes);
struct digest checksum128_avx2(struct slice bytes);

#endif
