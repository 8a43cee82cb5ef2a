/* Length-limited canonical Huffman codes, as Deflate (RFC 1951) defines them. */
#ifndef SCREE_CLI_HUFFMAN_H
#define SCREE_CLI_HUFFMAN_H

#include <stdint.h>

enum {
    HUFFMAN_SYMBOLS = 286, /* Deflate's literals, end of block, and match lengths */
    HUFFMAN_MAX_BITS = 13,
};

typedef struct HuffmanCode {
    uint32_t bits[HUFFMAN_SYMBOLS]; /* the first bit is the lowest */
    uint32_t lengths[HUFFMAN_SYMBOLS];
} HuffmanCode;

/* Every symbol gets a code, even if its count is 0, so the counts may come from a sample. Each is below 2^22. */
void huffman_build(const uint32_t counts[HUFFMAN_SYMBOLS], HuffmanCode *out);

/* The lowest `length` bits in the opposite order. Deflate stores a code from its highest bit down. */
uint32_t huffman_reverse(uint32_t bits, uint32_t length);

#endif
