/* Greedy LZ77 with one candidate for each hash, as in LZ4. It moves two bytes at a time, and hashes only the start of a
 * match, which is what makes it quick. */
#include "deflate.h"
#include "deflate_block.h"

enum {
    MIN_MATCH = 8,
    MAX_WORD_MATCH = MAX_MATCH / 8 * 8,
    HASHED_AHEAD = 4, /* bytes into a match */
    TAIL_BYTES = 16,  /* are left as literals, so that every word that is read lies in the part */
};

/* A token is two literals, or a length and a distance. Distance symbols are numbered after the others and all four are
 * packed alike, so that writing them takes no branch. */
enum {
    EXTRA_BITS_AT = 9,
    EXTRA_AT = 13,
};

typedef struct Block {
    uint32_t token_count;
    uint32_t counts[LITERAL_SYMBOLS + DISTANCE_SYMBOLS];
} Block;

static inline uint64_t word_at(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, 8);
    return word;
}

/* Fibonacci hashing. */
static inline uint32_t *position_of(DeflateTables *tables, const uint8_t *bytes) {
    return &tables->positions[word_at(bytes) * 0x9E3779B97F4A7C15U >> (64 - DEFLATE_HASH_BITS)];
}

/* In whole pairs of bytes. Words are little-endian. */
static inline uint32_t measure_match(const uint8_t *bytes, const uint8_t *earlier, size_t left) {
    uint32_t length = 0, limit = left < MAX_WORD_MATCH ? (uint32_t)left / 8 * 8 : MAX_WORD_MATCH;
    for (; length < limit; length += 8) {
        uint64_t difference = word_at(bytes + length) ^ word_at(earlier + length);
        if (difference)
            return length + (uint32_t)__builtin_ctzll(difference) / 16 * 2;
    }
    return length;
}

static inline uint32_t count_and_pack(Block *block, uint32_t first_symbol, Coded coded) {
    block->counts[first_symbol + coded.symbol]++;
    return (first_symbol + coded.symbol) | coded.extra_bits << EXTRA_BITS_AT | coded.extra << EXTRA_AT;
}

/* Fills the block from `at` on, and returns where it stopped. */
static size_t find_tokens(DeflateTables *tables, const uint8_t *bytes, size_t at, size_t size, Block *block) {
    uint32_t count = 0;
    for (; count < DEFLATE_MAX_TOKENS && at + TAIL_BYTES <= size; count++) {
        uint32_t *position = position_of(tables, bytes + at), distance = (uint32_t)at - *position;
        uint32_t length = distance - 1 < MAX_DISTANCE ? measure_match(bytes + at, bytes + *position, size - at) : 0;
        *position = (uint32_t)at;
        if (length < MIN_MATCH) {
            for (size_t i = 0; i < 2; i++)
                tables->tokens[count][i] = count_and_pack(block, 0, (Coded){.symbol = bytes[at + i]});
            at += 2;
            continue;
        }
        tables->tokens[count][0] = count_and_pack(block, 0, code_length(length));
        tables->tokens[count][1] = count_and_pack(block, LITERAL_SYMBOLS, code_distance(distance));
        for (size_t ahead = 2; ahead <= HASHED_AHEAD; ahead += 2)
            *position_of(tables, bytes + at + ahead) = (uint32_t)(at + ahead);
        at += length;
    }
    block->token_count = count;
    return at;
}

static BitWriter put_tokens(BitWriter writer, const DeflateTables *tables, uint32_t count, const HuffmanCode *literals,
                            const HuffmanCode *distances) {
    struct {
        uint32_t bits, length;
    } codes[LITERAL_SYMBOLS + DISTANCE_SYMBOLS];
    for (uint32_t i = 0; i < LITERAL_SYMBOLS + DISTANCE_SYMBOLS; i++) {
        const HuffmanCode *code = i < LITERAL_SYMBOLS ? literals : distances;
        codes[i].bits = code->bits[i % LITERAL_SYMBOLS];
        codes[i].length = code->lengths[i % LITERAL_SYMBOLS];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        uint32_t used = 0;
        for (int half = 0; half < 2; half++) {
            uint32_t packed = tables->tokens[i][half], symbol = packed % (1U << EXTRA_BITS_AT);
            bits |= (uint64_t)(codes[symbol].bits | packed >> EXTRA_AT << codes[symbol].length) << used;
            used += codes[symbol].length + (packed % (1U << EXTRA_AT) >> EXTRA_BITS_AT);
        }
        put_bits(&writer, bits, used);
    }
    return writer;
}

size_t deflate_matches(DeflateTables *tables, const uint8_t *bytes, size_t size, bool is_last, uint8_t *out) {
    memset(tables->positions, 0, sizeof tables->positions);
    BitWriter writer = {.at = out};
    size_t at = 0;
    do {
        Block block = {0};
        at = find_tokens(tables, bytes, at, size, &block);
        bool has_tail = at + TAIL_BYTES > size;
        HuffmanCode literals, distances;
        huffman_build(block.counts, LITERAL_SYMBOLS, &literals);
        huffman_build(block.counts + LITERAL_SYMBOLS, DISTANCE_SYMBOLS, &distances);
        writer = deflate_put_header(writer, &literals, &distances, is_last && has_tail);
        writer = put_tokens(writer, tables, block.token_count, &literals, &distances);
        for (; has_tail && at < size; at++)
            put_symbol(&writer, &literals, bytes[at]);
        put_symbol(&writer, &literals, END_OF_BLOCK);
    } while (at < size);
    return (size_t)(deflate_end_part(writer, is_last) - out);
}
