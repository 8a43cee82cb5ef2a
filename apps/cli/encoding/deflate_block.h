/* The bits of a Deflate block with dynamic Huffman codes. */
#ifndef SCREE_CLI_DEFLATE_BLOCK_H
#define SCREE_CLI_DEFLATE_BLOCK_H

#include "huffman.h"

#include <stdbool.h>
#include <string.h>

enum {
    LITERAL_SYMBOLS = 286, /* the bytes, the end of the block, and match lengths */
    END_OF_BLOCK = 256,
    DISTANCE_SYMBOLS = 30,
    MAX_MATCH = 258,
    MAX_DISTANCE = 32768,
};

typedef struct BitWriter {
    uint8_t *at;
    uint64_t bits;
    uint32_t count; /* below 8 between calls */
} BitWriter;

/* Takes up to 56 bits. It stores a little-endian word every time, which costs less than a branch. */
static inline void put_bits(BitWriter *writer, uint64_t bits, uint32_t count) {
    writer->bits |= bits << writer->count;
    writer->count += count;
    memcpy(writer->at, &writer->bits, 8);
    writer->at += writer->count / 8;
    writer->bits >>= writer->count & ~7U;
    writer->count %= 8;
}

static inline void put_symbol(BitWriter *writer, const HuffmanCode *code, uint32_t symbol) {
    put_bits(writer, code->bits[symbol], code->lengths[symbol]);
}

/* A length or a distance, as a symbol and its extra bits. */
typedef struct Coded {
    uint32_t symbol, extra, extra_bits;
} Coded;

/* From 3 to MAX_MATCH. */
static inline Coded code_length(uint32_t length) {
    if (length == MAX_MATCH)
        return (Coded){285, 0, 0};
    uint32_t above = length - 3, extra_bits = 29 - (uint32_t)__builtin_clz(above | 4);
    return (Coded){257 + 4 * extra_bits + (above >> extra_bits), above & ((1U << extra_bits) - 1), extra_bits};
}

/* From 1 to MAX_DISTANCE. */
static inline Coded code_distance(uint32_t distance) {
    uint32_t above = distance - 1, extra_bits = 30 - (uint32_t)__builtin_clz(above | 2);
    return (Coded){2 * extra_bits + (above >> extra_bits), above & ((1U << extra_bits) - 1), extra_bits};
}

static inline void put_coded(BitWriter *writer, const HuffmanCode *code, Coded coded) {
    uint32_t symbol_bits = code->lengths[coded.symbol];
    put_bits(writer, code->bits[coded.symbol] | coded.extra << symbol_bits, symbol_bits + coded.extra_bits);
}

/* These pass the writer by value, so that the callers' loops keep it in registers. */
BitWriter deflate_put_header(BitWriter writer, const HuffmanCode *literals, const HuffmanCode *distances, bool is_last);
/* After a part's last block. Returns the end of the part. */
uint8_t *deflate_end_part(BitWriter writer, bool is_last);

#endif
