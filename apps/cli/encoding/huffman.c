#include "huffman.h"

#include <stdlib.h>

enum {
    SYMBOL_BITS = 9, /* a sort key is a count above a symbol */
    MAX_NODES = 2 * HUFFMAN_MAX_SYMBOLS - 1,
};

uint32_t huffman_reverse(uint32_t bits, uint32_t length) {
    uint32_t reversed = 0;
    for (uint32_t i = 0; i < length; i++)
        reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

static int compare_keys(const void *first, const void *second) {
    uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

/* Counts the leaves at each depth of the Huffman tree, with those that are too deep at the limit. Inner nodes are made
 * in the order of their weights, so two queues stand in for a heap. */
static void count_depths(const uint32_t *sorted_keys, uint32_t symbols, uint32_t at_depth[HUFFMAN_MAX_BITS + 1]) {
    uint32_t weights[MAX_NODES] = {0}, parents[MAX_NODES] = {0}, depths[MAX_NODES] = {0}, root = 2 * symbols - 2;
    for (uint32_t i = 0; i < symbols; i++)
        weights[i] = sorted_keys[i] >> SYMBOL_BITS;
    for (uint32_t leaf = 0, inner = symbols, node = symbols; node <= root; node++) {
        for (int side = 0; side < 2; side++) {
            uint32_t child = leaf < symbols && (inner == node || weights[leaf] <= weights[inner]) ? leaf++ : inner++;
            weights[node] += weights[child];
            parents[child] = node;
        }
    }
    for (uint32_t node = root; node-- > 0;)
        depths[node] = depths[parents[node]] + 1;
    for (uint32_t i = 0; i < symbols; i++)
        at_depth[depths[i] < HUFFMAN_MAX_BITS ? depths[i] : HUFFMAN_MAX_BITS]++;
}

/* Restores Kraft's equality. Each step moves a leaf from the last level to beside the deepest leaf above that. */
static void make_complete(uint32_t at_depth[HUFFMAN_MAX_BITS + 1]) {
    uint32_t used = 0;
    for (uint32_t depth = 1; depth <= HUFFMAN_MAX_BITS; depth++)
        used += at_depth[depth] << (HUFFMAN_MAX_BITS - depth);
    for (; used > 1U << HUFFMAN_MAX_BITS; used--) {
        uint32_t depth = HUFFMAN_MAX_BITS - 1;
        while (!at_depth[depth])
            depth--;
        at_depth[HUFFMAN_MAX_BITS]--;
        at_depth[depth]--;
        at_depth[depth + 1] += 2;
    }
}

void huffman_build(const uint32_t *counts, uint32_t symbols, HuffmanCode *out) {
    uint32_t keys[HUFFMAN_MAX_SYMBOLS], at_depth[HUFFMAN_MAX_BITS + 1] = {0}, next_code[HUFFMAN_MAX_BITS + 1] = {0};
    for (uint32_t symbol = 0; symbol < symbols; symbol++)
        keys[symbol] = (counts[symbol] + 1) << SYMBOL_BITS | symbol;
    qsort(keys, symbols, sizeof *keys, compare_keys);
    count_depths(keys, symbols, at_depth);
    make_complete(at_depth);

    out->symbols = symbols;
    for (uint32_t depth = 1; depth <= HUFFMAN_MAX_BITS; depth++)
        next_code[depth] = (next_code[depth - 1] + at_depth[depth - 1]) << 1;
    for (uint32_t rank = 0, depth = HUFFMAN_MAX_BITS; rank < symbols; rank++) {
        while (depth > 1 && !at_depth[depth])
            depth--;
        at_depth[depth]--;
        out->lengths[keys[rank] & ((1U << SYMBOL_BITS) - 1)] = depth;
    }
    for (uint32_t symbol = 0; symbol < symbols; symbol++)
        out->bits[symbol] = huffman_reverse(next_code[out->lengths[symbol]]++, out->lengths[symbol]);
}
