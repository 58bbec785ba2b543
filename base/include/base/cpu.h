/* Choosing between a vector routine and its portable twin at run time. */
#ifndef BASE_CPU_H
#define BASE_CPU_H

#include <stdbool.h>

#ifdef __x86_64__
#define CPU_X86 1
/* Marks a function that may be called only if cpu_has_avx2(). */
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,lzcnt,pclmul")))
#else
#define CPU_X86 0
#endif

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
/* For one plain body that is compiled into both a TARGET_AVX2 and a portable caller. */
#define ALWAYS_INLINE inline __attribute__((always_inline))

/* Whether the CPU has all that TARGET_AVX2 names. ISOBAR_SIMD=off in the environment says no. */
bool cpu_has_avx2(void);

/* The cores that this process may run on. */
int cpu_count(void);

#endif
