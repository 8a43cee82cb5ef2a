/* Deflate (RFC 1951) for the residuals of a PNG filter. Those are small numbers with runs of zeros and few other
 * repeats, so it uses Huffman codes and runs, and searches for no matches. */
#ifndef SCREE_CLI_DEFLATE_H
#define SCREE_CLI_DEFLATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Scratch memory: the codes of each two bytes in a row. */
typedef struct DeflateTable {
    uint32_t pairs[256 * 256];
} DeflateTable;

/* The capacity that deflate_part needs in `out`. */
size_t deflate_part_bound(size_t size);

/* Compresses the next part of a stream with a code of its own, and returns the bytes written. A part ends on a whole
 * byte, so the stream is the parts one after the other. */
size_t deflate_part(DeflateTable *table, const uint8_t *bytes, size_t size, bool is_last, uint8_t *out);

#endif
