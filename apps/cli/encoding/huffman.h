/* Length-limited canonical Huffman codes, as Deflate (RFC 1951) defines them. */
#ifndef SCREE_CLI_HUFFMAN_H
#define SCREE_CLI_HUFFMAN_H

#include <stdint.h>

enum {
    HUFFMAN_MAX_SYMBOLS = 286,
    HUFFMAN_MAX_BITS = 13,
};

typedef struct HuffmanCode {
    uint32_t symbols;
    uint32_t bits[HUFFMAN_MAX_SYMBOLS]; /* the first bit is the lowest */
    uint32_t lengths[HUFFMAN_MAX_SYMBOLS];
} HuffmanCode;

/* For two symbols or more, whose counts are below 2^22. Even a count of 0 gets a code, so they may be of a sample. */
void huffman_build(const uint32_t *counts, uint32_t symbols, HuffmanCode *out);

/* The lowest `length` bits in the opposite order. Deflate stores a code from its highest bit down. */
uint32_t huffman_reverse(uint32_t bits, uint32_t length);

#endif
