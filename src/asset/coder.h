/* The stored form of a page, before zstd: streams of byte symbols, each entropy-coded separately, and one stream of raw
 * bits for what would not compress. docs/file-format.md specifies it. */
#ifndef SCREE_ASSET_CODER_H
#define SCREE_ASSET_CODER_H

#include "asset/bits.h"
#include "asset/cluster.h"
#include "asset/compress.h"

#include <string.h>

/* A channel is one scalar per vertex or, from the face ids on, per triangle. A vertex channel uses the stream with its
 * own number, and the triangle channels share one. So do those of the deformation, which are per vertex again. */
enum {
    CHANNEL_OF_POSITIONS = 0,
    CHANNEL_OF_NORMALS = 3,
    CHANNEL_OF_TANGENTS = 5,
    CHANNEL_OF_SIGNS = 7,
    CHANNEL_OF_UVS = 8,
    CHANNEL_OF_COLORS = 12,
    CHANNEL_OF_FACE_IDS = 16,
    CHANNEL_OF_BACK_FACE_IDS = 17,
    CHANNEL_OF_NORMAL_OFFSETS = 18,
    CHANNEL_OF_CORNER_ORDERS = 20, /* of the face ids, then of the back face ids */
    CHANNEL_OF_JOINTS = 22,
    CHANNEL_OF_WEIGHTS = 26, /* all but the first */
    CHANNEL_OF_MORPH_VERTICES = 29,
    CODER_CHANNELS = 30,
    STREAM_OF_STEPS = 17,
    STREAM_OF_OPERANDS = 18,
    CODER_STREAMS = 19,
};

enum {
    CODER_FIELDS = 14,
    NEIGHBOUR_SLOTS = 2 * CLUSTER_MAX_VERTICES,
    CLUSTER_MAX_SYMBOLS = 14 * CLUSTER_MAX_TRIANGLES, /* in one stream */
    CLUSTER_MAX_BIT_BYTES = 21504, /* more than a cluster can take of the bits: 35 times 128 numbers of 37 bits */
};

/* The last values in the page, from which the next cluster's are predicted. */
typedef struct CoderHistory {
    uint32_t fields[CODER_FIELDS];
    uint32_t first_values[CODER_CHANNELS];
    uint32_t material, back_material, member, morph_reach;
} CoderHistory;

typedef struct PageEncoder {
    ByteArray streams[CODER_STREAMS];
    Array(uint32_t) bit_words;
    BitWriter bits;
    CoderHistory history;
    uint16_t half_edges[CLUSTER_MAX_VERTICES][CLUSTER_MAX_VERTICES]; /* the latest, by its two ends */
} PageEncoder;

/* Reading may overrun a stream by one cluster's worth, so CLUSTER_MAX_BIT_BYTES of readable memory follow the input. */
typedef struct PageDecoder {
    const uint8_t *streams[CODER_STREAMS], *stream_ends[CODER_STREAMS];
    const uint8_t *bits;
    size_t bits_read, bit_count;
    CoderHistory history;
    uint32_t *baked_colors; /* the latest cluster's; allocated when first needed, and for the owner to free */
} PageDecoder;

/* The vertices that predict another, as in the parallelogram rule: the ends of the edge over which it was reached, and
 * the opposite corner of the triangle behind that edge. All have lower numbers than it. */
typedef struct Neighbours {
    uint8_t left, right, behind;
} Neighbours;

static inline void encoder_put_symbol(PageEncoder *encoder, uint32_t stream, uint32_t symbol) {
    encoder->streams[stream].items[encoder->streams[stream].count++] = (uint8_t)symbol;
}

/* `bits` is at most 31. */
static inline uint32_t bits_at(const uint8_t *bytes, size_t position, uint32_t bits) {
    uint64_t window = 0;
    memcpy(&window, bytes + position / 8, sizeof window);
    return (uint32_t)(window >> position % 8) & ((1U << bits) - 1);
}

static inline uint32_t decoder_take_bits(PageDecoder *decoder, uint32_t bits) {
    decoder->bits_read += bits;
    return bits_at(decoder->bits, decoder->bits_read - bits, bits);
}

/* channel.c */

/* Delta-codes a number in the bit stream against `*previous`, which it then replaces. */
void number_encode(PageEncoder *encoder, uint32_t value, uint32_t *previous);
uint32_t number_decode(PageDecoder *decoder, uint32_t *previous);

typedef struct Channel {
    uint32_t index, count;
    const Neighbours *neighbours;
    const uint32_t *guide; /* a prediction of each value, or NULL */
} Channel;

void channel_encode(PageEncoder *encoder, Channel channel, const uint32_t *values);

/* False if the input asks for a guide that the channel lacks. */
bool channel_decode(PageDecoder *decoder, Channel channel, uint32_t *values);

/* connectivity.c. `neighbours` has NEIGHBOUR_SLOTS items, of which the first half is filled in. */

/* Predicts each item from the one before. */
void neighbours_in_sequence(Neighbours *neighbours);

void connectivity_encode(PageEncoder *encoder, const UnpackedCluster *cluster, Neighbours *neighbours);

/* False if a triangle refers to a vertex or an earlier triangle that does not exist. */
bool connectivity_decode(PageDecoder *decoder, UnpackedCluster *cluster, Neighbours *neighbours);

/* baked_coder.c, for clusters that have baked colours */

void baked_encode(PageEncoder *encoder, const UnpackedCluster *cluster);
ScreeResult baked_decode(PageDecoder *decoder, UnpackedCluster *cluster);

/* cluster_coder.c */

/* Each stream needs spare capacity for CLUSTER_MAX_SYMBOLS, and the bit stream for CLUSTER_MAX_BIT_BYTES and the words
 * of the baked colours. */
void cluster_encode(PageEncoder *encoder, const UnpackedCluster *cluster);

/* On success the cluster keeps to the limits that UnpackedCluster states. */
ScreeResult cluster_decode(PageDecoder *decoder, UnpackedCluster *cluster);

#endif
