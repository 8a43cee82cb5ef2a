/* Bit fields that fill 32-bit words from the lowest bit up. */
#ifndef SCREE_ASSET_BITS_H
#define SCREE_ASSET_BITS_H

#include <stdint.h>

typedef struct BitWriter {
    uint32_t *next;
    uint64_t pending;
    uint32_t pending_bits;
} BitWriter;

/* `value` fits in `bits`, which is at most 32. */
static inline void bits_put(BitWriter *writer, uint32_t value, uint32_t bits) {
    writer->pending |= (uint64_t)value << writer->pending_bits;
    writer->pending_bits += bits;
    if (writer->pending_bits >= 32) {
        *writer->next++ = (uint32_t)writer->pending;
        writer->pending >>= 32;
        writer->pending_bits -= 32;
    }
}

/* Fills the word with zeros, and returns the next one. */
static inline uint32_t *bits_flush(BitWriter *writer) {
    bits_put(writer, 0, (32 - writer->pending_bits) % 32);
    return writer->next;
}

/* It touches only the words that hold bits taken, so `next` is always the first word past them. */
typedef struct BitReader {
    const uint32_t *next;
    uint64_t pending;
    uint32_t pending_bits;
} BitReader;

static inline uint32_t bits_take(BitReader *reader, uint32_t bits) {
    if (reader->pending_bits < bits) {
        reader->pending |= (uint64_t)*reader->next++ << reader->pending_bits;
        reader->pending_bits += 32;
    }
    uint32_t value = (uint32_t)(reader->pending & ((UINT64_C(1) << bits) - 1));
    reader->pending >>= bits;
    reader->pending_bits -= bits;
    return value;
}

#endif
