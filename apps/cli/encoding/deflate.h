/* Two fast Deflate (RFC 1951) compressors for the residuals of a PNG filter. */
#ifndef SCREE_CLI_DEFLATE_H
#define SCREE_CLI_DEFLATE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DEFLATE_HASH_BITS = 14,
    DEFLATE_MAX_TOKENS = 49152,
};

/* A compressor's scratch memory. */
typedef union DeflateTables {
    uint32_t pairs[256 * 256]; /* the codes of each two bytes in a row */
    struct {
        uint32_t positions[1 << DEFLATE_HASH_BITS]; /* where eight bytes with that hash were last seen */
        uint32_t tokens[DEFLATE_MAX_TOKENS][2];
    };
} DeflateTables;

/* Compresses the next part of a stream, of less than 4 GiB, and returns the bytes written. A part needs no other and
 * ends on a whole byte, so the stream is the parts one after the other. */
typedef size_t DeflatePart(DeflateTables *tables, const uint8_t *bytes, size_t size, bool is_last, uint8_t *out);

/* For colour: small numbers with runs of zeros and few other repeats. It searches for no matches. */
DeflatePart deflate_runs;

/* For 16-bit depth, whose steps across a plane repeat. */
DeflatePart deflate_matches;

/* The capacity that either needs in `out`. */
size_t deflate_part_bound(size_t size);

#endif
