/* Compressed bytes as the file stores them: one zstd frame, padded with zeros to a minimum size. That minimum bounds
 * the memory that a small file can ask for. */
#ifndef SCREE_ASSET_COMPRESS_H
#define SCREE_ASSET_COMPRESS_H

#include "base/memory.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "The file is little-endian, and its numbers are copied as they are"
#endif

enum {
    MAX_EXPANSION = 256 /* bytes in memory per stored byte */
};

typedef struct Bytes {
    const uint8_t *start;
    size_t size;
} Bytes;

/* Compresses the pieces as one sequence, each with entropy tables of its own. The caller frees out->items, also after
 * a failure. */
ScreeResult compress_pieces(const Bytes *pieces, size_t piece_count, size_t min_bytes, ByteArray *out);

/* Expands at most `max_bytes` into `out`, followed by `spare_bytes` zeros that its count leaves out. The caller frees
 * out->items, also after a failure. */
ScreeResult compress_expand(Bytes stored, size_t max_bytes, size_t spare_bytes, ByteArray *out);

uint64_t bytes_checksum(const void *bytes, size_t size);

#endif
