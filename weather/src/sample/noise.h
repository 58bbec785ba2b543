/* Random numbers that are addressed, not drawn in turn: a value depends only on its key, its
 * channel and its index, so rows can be made in any order. */
#ifndef WEATHER_SAMPLE_NOISE_H
#define WEATHER_SAMPLE_NOISE_H

#include <stdint.h>

/* The finalizer of SplitMix64. */
static inline uint64_t noise_mix(uint64_t x)
{
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

static inline uint64_t noise_bits(uint64_t key, int channel, uint64_t index)
{
    return noise_mix(key + ((uint64_t)channel << 48 ^ index) * 0x9e3779b97f4a7c15);
}

/* In [0, 1). */
static inline double noise_uniform(uint64_t key, int channel, uint64_t index)
{
    return (double)(noise_bits(key, channel, index) >> 11) * 0x1p-53;
}

/* Nearly a standard normal: four uniforms added, which never stray past 3.5. */
static inline double noise_normal(uint64_t key, int channel, uint64_t index)
{
    uint64_t bits = noise_bits(key, channel, index);
    uint64_t sum = (bits & 0xffff) + (bits >> 16 & 0xffff) + (bits >> 32 & 0xffff) + (bits >> 48);
    return ((double)sum / 0x10000 - 2) * 1.732;
}

/* Wanders smoothly, through independent normals that are `period` indexes apart. */
static inline double noise_drift(uint64_t key, int channel, uint64_t index, unsigned period)
{
    uint64_t knot = index / period;
    double past = (double)(index % period) / period;
    return (1 - past) * noise_normal(key, channel, knot) +
           past * noise_normal(key, channel, knot + 1);
}

#endif
