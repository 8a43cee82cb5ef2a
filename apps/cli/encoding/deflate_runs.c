/* Huffman codes for the bytes, and matches only for runs of zeros. */
#include "deflate.h"
#include "deflate_block.h"

enum {
    UNIT = 8,        /* runs are found in whole units of this many bytes */
    LENGTH_BITS = 5, /* an entry of the table is a code above its length */
    /* The code is fitted to about an eighth of the bytes, in at most this many samples. */
    SAMPLE_BYTES = 32 * UNIT,
    SAMPLE_STRIDE = 8 * SAMPLE_BYTES,
    MAX_SAMPLES = 1024,
};

_Static_assert(2 * HUFFMAN_MAX_BITS + LENGTH_BITS <= 32, "a pair's entry has 32 bits");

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

/* A run is a literal zero and then matches at distance 1. No match may be shorter than 3. */
static inline uint32_t next_match_length(size_t left) {
    return left <= MAX_MATCH ? (uint32_t)left : left < MAX_MATCH + 3 ? MAX_MATCH - 3 : MAX_MATCH;
}

static void count_symbols(const uint8_t *at, const uint8_t *end, uint32_t counts[LITERAL_SYMBOLS]) {
    while (at < end) {
        size_t run = measure_run(at, end);
        if (run) {
            counts[0]++;
            counts[code_length(run == SAMPLE_BYTES ? MAX_MATCH : (uint32_t)run - 1).symbol]++;
            at += run;
        } else {
            for (int i = 0; i < UNIT; i++)
                counts[*at++]++;
        }
    }
}

/* The samples lie an odd number of units apart, so that they seldom keep to the same columns. */
static void fit_code(const uint8_t *bytes, size_t size, HuffmanCode *code) {
    uint32_t counts[LITERAL_SYMBOLS] = {0};
    size_t stride = size / MAX_SAMPLES > SAMPLE_STRIDE ? size / MAX_SAMPLES : SAMPLE_STRIDE;
    for (size_t at = 0; at < size; at += (stride / UNIT | 1) * UNIT)
        count_symbols(bytes + at, bytes + (size - at < SAMPLE_BYTES ? size : at + SAMPLE_BYTES), counts);
    for (uint32_t symbol = 0; symbol < LITERAL_SYMBOLS; symbol++)
        counts[symbol] *= SAMPLE_STRIDE / SAMPLE_BYTES;
    huffman_build(counts, LITERAL_SYMBOLS, code);
}

static void fill_table(const HuffmanCode *restrict code, DeflateTables *restrict tables) {
    for (uint32_t first = 0; first < 256; first++) {
        uint32_t entry = code->bits[first] << LENGTH_BITS | code->lengths[first];
        uint32_t shift = LENGTH_BITS + code->lengths[first], *row = tables->pairs + 256 * (size_t)first;
        for (uint32_t second = 0; second < 256; second++)
            row[second] = entry + (code->bits[second] << shift) + code->lengths[second];
    }
}

static inline void put_run(BitWriter *writer, const HuffmanCode *code, size_t run) {
    put_symbol(writer, code, 0);
    for (size_t left = run - 1; left;) {
        uint32_t length = next_match_length(left);
        put_coded(writer, code, code_length(length));
        put_bits(writer, 0, 1);
        left -= length;
    }
}

static inline void put_four_literals(BitWriter *writer, const DeflateTables *tables, const uint8_t *bytes) {
    const uint32_t length_mask = (1U << LENGTH_BITS) - 1;
    uint32_t first = tables->pairs[bytes[0] << 8 | bytes[1]], second = tables->pairs[bytes[2] << 8 | bytes[3]];
    put_bits(writer, first >> LENGTH_BITS | (uint64_t)(second >> LENGTH_BITS) << (first & length_mask),
             (first & length_mask) + (second & length_mask));
}

size_t deflate_runs(DeflateTables *tables, const uint8_t *bytes, size_t size, bool is_last, uint8_t *out) {
    const uint8_t *at = bytes, *units_end = bytes + size / UNIT * UNIT;
    HuffmanCode code;
    fit_code(bytes, size / UNIT * UNIT, &code);
    fill_table(&code, tables);
    static const HuffmanCode only_distance_1 = {.symbols = 1, .lengths = {1}};
    BitWriter writer = deflate_put_header((BitWriter){.at = out}, &code, &only_distance_1, is_last);
    while (at < units_end) {
        if (is_zero_unit(at)) {
            size_t run = measure_run(at, units_end);
            put_run(&writer, &code, run);
            at += run;
        } else {
            for (int i = 0; i < UNIT / 4; i++, at += 4)
                put_four_literals(&writer, tables, at);
        }
    }
    for (; at < bytes + size; at++)
        put_symbol(&writer, &code, *at);
    put_symbol(&writer, &code, END_OF_BLOCK);
    return (size_t)(deflate_end_part(writer, is_last) - out);
}
