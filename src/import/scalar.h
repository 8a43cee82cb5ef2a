/* Numbers in binary rows, as PLY has them. */
#ifndef SCREE_IMPORT_SCALAR_H
#define SCREE_IMPORT_SCALAR_H

#include <scree/core.h>

#include <string.h>

typedef enum ScalarType {
    SCALAR_NONE,
    SCALAR_INT8,
    SCALAR_UINT8,
    SCALAR_INT16,
    SCALAR_UINT16,
    SCALAR_INT32,
    SCALAR_UINT32,
    SCALAR_INT64,
    SCALAR_UINT64,
    SCALAR_FLOAT32,
    SCALAR_FLOAT64,
} ScalarType;

static inline size_t scalar_bytes(ScalarType type) {
    static const uint8_t bytes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    return bytes[type];
}

/* Scree runs on little-endian machines. */
static inline double scalar_decode(const uint8_t *bytes, ScalarType type, bool swapped) {
    uint64_t wide = 0;
    uint32_t word = 0;
    uint16_t half = 0;
    float single = 0;
    double real = 0;
    switch (scalar_bytes(type)) {
    case 1:
        return type == SCALAR_INT8 ? (int8_t)*bytes : *bytes;
    case 2:
        memcpy(&half, bytes, sizeof half);
        half = swapped ? __builtin_bswap16(half) : half;
        return type == SCALAR_INT16 ? (int16_t)half : half;
    case 4:
        memcpy(&word, bytes, sizeof word);
        word = swapped ? __builtin_bswap32(word) : word;
        memcpy(&single, &word, sizeof word);
        if (type == SCALAR_FLOAT32)
            return single;
        return type == SCALAR_INT32 ? (double)(int32_t)word : (double)word;
    default:
        memcpy(&wide, bytes, sizeof wide);
        wide = swapped ? __builtin_bswap64(wide) : wide;
        memcpy(&real, &wide, sizeof wide);
        if (type == SCALAR_FLOAT64)
            return real;
        return type == SCALAR_INT64 ? (double)(int64_t)wide : (double)wide;
    }
}

#endif
