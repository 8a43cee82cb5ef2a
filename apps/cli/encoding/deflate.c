#include "deflate.h"

#include "huffman.h"

#include <string.h>

enum {
    UNIT = 8, /* runs are found in whole units of this many bytes */
    MAX_MATCH = 258,
    END_OF_BLOCK = 256,
    LENGTH_BITS = 5, /* an entry of the table is a code above its length */
    /* The code is fitted to about an eighth of the bytes, in at most this many samples. */
    SAMPLE_BYTES = 32 * UNIT,
    SAMPLE_STRIDE = 8 * SAMPLE_BYTES,
    MAX_SAMPLES = 1024,
};

_Static_assert(2 * HUFFMAN_MAX_BITS + LENGTH_BITS <= 32, "a pair's entry has 32 bits");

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

static inline bool is_zero_unit(const uint8_t *bytes) {
    uint64_t unit;
    memcpy(&unit, bytes, UNIT);
    return unit == 0;
}

static inline size_t measure_run(const uint8_t *bytes, const uint8_t *end) {
    const uint8_t *at = bytes;
    while (at < end && is_zero_unit(at))
        at += UNIT;
    return (size_t)(at - bytes);
}

/* A match's length, from 3 to 258, as a symbol and its extra bits. */
typedef struct Match {
    uint32_t symbol, extra, extra_bits;
} Match;

static inline Match match_of(uint32_t length) {
    if (length == MAX_MATCH)
        return (Match){285, 0, 0};
    uint32_t above = length - 3, extra_bits = 29 - (uint32_t)__builtin_clz(above | 4);
    return (Match){257 + 4 * extra_bits + (above >> extra_bits), above & ((1U << extra_bits) - 1), extra_bits};
}

/* A run is a literal zero and then matches at distance 1. No match may be shorter than 3. */
static inline uint32_t next_match_length(size_t left) {
    return left <= MAX_MATCH ? (uint32_t)left : left < MAX_MATCH + 3 ? MAX_MATCH - 3 : MAX_MATCH;
}

static void count_symbols(const uint8_t *at, const uint8_t *end, uint32_t counts[HUFFMAN_SYMBOLS]) {
    while (at < end) {
        size_t run = measure_run(at, end);
        if (run) {
            counts[0]++;
            counts[match_of(run == SAMPLE_BYTES ? MAX_MATCH : (uint32_t)run - 1).symbol]++;
            at += run;
        } else {
            for (int i = 0; i < UNIT; i++)
                counts[*at++]++;
        }
    }
}

/* The samples lie an odd number of units apart, so that they seldom keep to the same columns. */
static void fit_code(const uint8_t *bytes, size_t size, HuffmanCode *code) {
    uint32_t counts[HUFFMAN_SYMBOLS] = {0};
    size_t stride = size / MAX_SAMPLES > SAMPLE_STRIDE ? size / MAX_SAMPLES : SAMPLE_STRIDE;
    for (size_t at = 0; at < size; at += (stride / UNIT | 1) * UNIT)
        count_symbols(bytes + at, bytes + (size - at < SAMPLE_BYTES ? size : at + SAMPLE_BYTES), counts);
    for (uint32_t symbol = 0; symbol < HUFFMAN_SYMBOLS; symbol++)
        counts[symbol] *= SAMPLE_STRIDE / SAMPLE_BYTES;
    huffman_build(counts, code);
}

static void fill_table(const HuffmanCode *restrict code, DeflateTable *restrict table) {
    for (uint32_t first = 0; first < 256; first++) {
        uint32_t entry = code->bits[first] << LENGTH_BITS | code->lengths[first];
        uint32_t shift = LENGTH_BITS + code->lengths[first], *row = table->pairs + 256 * (size_t)first;
        for (uint32_t second = 0; second < 256; second++)
            row[second] = entry + (code->bits[second] << shift) + code->lengths[second];
    }
}

/* A block with dynamic codes. Their lengths take four bits each, and the one distance has a code of one bit. */
static void put_header(BitWriter *writer, const HuffmanCode *code, bool is_last) {
    put_bits(writer, is_last | 2U << 1, 3);
    put_bits(writer, HUFFMAN_SYMBOLS - 257, 5);
    put_bits(writer, 0, 5);
    put_bits(writer, 19 - 4, 4);
    for (int i = 0; i < 19; i++)
        put_bits(writer, i < 3 ? 0 : 4, 3); /* the three symbols that repeat a length come first */
    for (uint32_t symbol = 0; symbol < HUFFMAN_SYMBOLS; symbol++)
        put_bits(writer, huffman_reverse(code->lengths[symbol], 4), 4);
    put_bits(writer, huffman_reverse(1, 4), 4);
}

static inline void put_symbol(BitWriter *writer, const HuffmanCode *code, uint32_t symbol) {
    put_bits(writer, code->bits[symbol], code->lengths[symbol]);
}

static inline void put_run(BitWriter *writer, const HuffmanCode *code, size_t run) {
    put_symbol(writer, code, 0);
    for (size_t left = run - 1; left;) {
        uint32_t length = next_match_length(left);
        Match match = match_of(length);
        uint32_t symbol_bits = code->lengths[match.symbol];
        put_bits(writer, code->bits[match.symbol] | match.extra << symbol_bits, symbol_bits + match.extra_bits + 1);
        left -= length;
    }
}

static inline void put_four_literals(BitWriter *writer, const DeflateTable *table, const uint8_t *bytes) {
    const uint32_t length_mask = (1U << LENGTH_BITS) - 1;
    uint32_t first = table->pairs[bytes[0] << 8 | bytes[1]], second = table->pairs[bytes[2] << 8 | bytes[3]];
    put_bits(writer, first >> LENGTH_BITS | (uint64_t)(second >> LENGTH_BITS) << (first & length_mask),
             (first & length_mask) + (second & length_mask));
}

size_t deflate_part_bound(size_t size) {
    return size / 8 * HUFFMAN_MAX_BITS + 256;
}

size_t deflate_part(DeflateTable *table, const uint8_t *bytes, size_t size, bool is_last, uint8_t *out) {
    const uint8_t *at = bytes, *units_end = bytes + size / UNIT * UNIT;
    HuffmanCode code;
    fit_code(bytes, size / UNIT * UNIT, &code);
    fill_table(&code, table);
    BitWriter writer = {.at = out};
    put_header(&writer, &code, is_last);
    while (at < units_end) {
        if (is_zero_unit(at)) {
            size_t run = measure_run(at, units_end);
            put_run(&writer, &code, run);
            at += run;
        } else {
            for (int i = 0; i < UNIT / 4; i++, at += 4)
                put_four_literals(&writer, table, at);
        }
    }
    for (; at < bytes + size; at++)
        put_symbol(&writer, &code, *at);
    put_symbol(&writer, &code, END_OF_BLOCK);
    /* An empty stored block pads to a whole byte. */
    if (!is_last)
        put_bits(&writer, 0, 3);
    put_bits(&writer, 0, -writer.count % 8);
    if (!is_last)
        put_bits(&writer, 0xFFFF0000, 32);
    return (size_t)(writer.at - out);
}
