/* Four-wide arithmetic for posing, in the vector extension of GCC and Clang. No operation is fused, so every processor
 * gives the same bits. */
#ifndef SCREE_SCENE_SIMD_H
#define SCREE_SCENE_SIMD_H

#include "base/maths.h"

#include <float.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

/* Each may stand for four scalars at any address that suits the scalar. */
typedef double Double4 __attribute__((vector_size(32), aligned(8), may_alias));
typedef float Float4 __attribute__((vector_size(16), aligned(4), may_alias));

/* For functions that take or return a Double4, whose calling convention differs with AVX. */
#define SIMD_INLINE static inline __attribute__((always_inline))

/* Defines `void name parameters`, which runs a SIMD_INLINE `body` with AVX2 if the processor has it. Not on Windows,
 * where GCC cannot align the stack for those registers. */
#if defined(__x86_64__) && !defined(_WIN32)
#define SIMD_FUNCTION(name, body, parameters, arguments)                                                               \
    __attribute__((target("avx2"))) static void name##_with_avx2 parameters {                                          \
        body arguments;                                                                                                \
    }                                                                                                                  \
    void name parameters {                                                                                             \
        if (__builtin_cpu_supports("avx2"))                                                                            \
            name##_with_avx2 arguments;                                                                                \
        else                                                                                                           \
            body arguments;                                                                                            \
    }
#else
#define SIMD_FUNCTION(name, body, parameters, arguments)                                                               \
    void name parameters {                                                                                             \
        body arguments;                                                                                                \
    }
#endif

SIMD_INLINE Double4 double4_widen(Float4 a) {
    return (Double4){a[0], a[1], a[2], a[3]};
}

SIMD_INLINE Float4 double4_narrow(Double4 a) {
    return __builtin_convertvector(a, Float4);
}

/* Finite for a zero, so that zero vectors scale to zero. */
SIMD_INLINE Double4 double4_inverse_sqrt(Double4 a) {
    a += DBL_MIN;
    return 1 / (Double4){sqrt(a[0]), sqrt(a[1]), sqrt(a[2]), sqrt(a[3])};
}

/* Each lane of `magnitude`, negated where that of `sign` has its sign bit set. */
SIMD_INLINE Double4 double4_flip(Double4 magnitude, Double4 sign) {
    typedef int64_t Bits __attribute__((vector_size(32)));
    return (Double4)((Bits)magnitude ^ ((Bits)sign & INT64_MIN));
}

SIMD_INLINE void double4_transpose(const Double4 in[4], Double4 out[4]) {
    Double4 a = __builtin_shufflevector(in[0], in[1], 0, 4, 2, 6),
            b = __builtin_shufflevector(in[0], in[1], 1, 5, 3, 7);
    Double4 c = __builtin_shufflevector(in[2], in[3], 0, 4, 2, 6),
            d = __builtin_shufflevector(in[2], in[3], 1, 5, 3, 7);
    out[0] = __builtin_shufflevector(a, c, 0, 1, 4, 5);
    out[1] = __builtin_shufflevector(b, d, 0, 1, 4, 5);
    out[2] = __builtin_shufflevector(a, c, 2, 3, 6, 7);
    out[3] = __builtin_shufflevector(b, d, 2, 3, 6, 7);
}

/* Lane i is the dot product of a[i] and b[i]. */
SIMD_INLINE Double4 double4_dots(const Double4 a[4], const Double4 b[4]) {
    Double4 p = a[0] * b[0], q = a[1] * b[1], r = a[2] * b[2], s = a[3] * b[3];
    Double4 pq = __builtin_shufflevector(p, q, 0, 4, 2, 6) + __builtin_shufflevector(p, q, 1, 5, 3, 7);
    Double4 rs = __builtin_shufflevector(r, s, 0, 4, 2, 6) + __builtin_shufflevector(r, s, 1, 5, 3, 7);
    return __builtin_shufflevector(pq, rs, 0, 1, 4, 5) + __builtin_shufflevector(pq, rs, 2, 3, 6, 7);
}

SIMD_INLINE Float4 float4_abs(Float4 a) {
    typedef int32_t Bits __attribute__((vector_size(16)));
    return (Float4)((Bits)a & INT32_MAX);
}

SIMD_INLINE Float4 float4_max(Float4 a, Float4 b) {
#ifdef __SSE__
    return _mm_max_ps(a, b);
#else
    return (Float4){MAX(a[0], b[0]), MAX(a[1], b[1]), MAX(a[2], b[2]), MAX(a[3], b[3])};
#endif
}

#endif
