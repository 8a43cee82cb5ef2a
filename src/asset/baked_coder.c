/* Stores and loads a cluster's baked colours. They are block-compressed already, so they go into the stream of raw
 * bits. Each triangle's first sample is left out and counted on loading, so no file can make it point elsewhere. */
#include "asset/baked_colors.h"
#include "asset/check.h"
#include "asset/coder.h"

enum {
    SHAPE_BITS = 32 - BAKED_ASPECT_SHIFT, /* the aspect and the base edge */
    MAX_HEADER_BITS = BAKED_ROWS_BITS + SHAPE_BITS + 32,
};

void baked_encode(PageEncoder *encoder, const UnpackedCluster *cluster) {
    const uint32_t *words = cluster->baked_colors;
    const uint32_t *end = words + baked_colors_word_count(words, cluster->triangle_count);
    for (uint32_t t = 0; t < cluster->triangle_count; t++, words += BAKED_HEADER_WORDS) {
        uint32_t rows = baked_grid_of(words[1]).rows;
        bits_put(&encoder->bits, rows, BAKED_ROWS_BITS);
        if (!rows)
            continue;
        bits_put(&encoder->bits, words[1] >> BAKED_ASPECT_SHIFT, SHAPE_BITS);
        bits_put(&encoder->bits, words[0], 32);
    }
    while (words < end)
        bits_put(&encoder->bits, *words++, 32);
}

static uint32_t take_word(PageDecoder *decoder) {
    uint32_t low = decoder_take_bits(decoder, 16);
    return low | decoder_take_bits(decoder, 16) << 16;
}

_Static_assert(MAX_HEADER_BITS *CLUSTER_MAX_TRIANGLES < 8 * CLUSTER_MAX_BIT_BYTES, "headers may overrun the stream");

ScreeResult baked_decode(PageDecoder *decoder, UnpackedCluster *cluster) {
    REQUIRE(decoder->bits_read <= decoder->bit_count, "its clusters run past the end of its streams");
    if (!decoder->baked_colors)
        TRY(ALLOCATE(decoder->baked_colors, baked_word_count(CLUSTER_MAX_TRIANGLES, BAKED_MAX_SAMPLES)));
    uint32_t *words = decoder->baked_colors, sample_count = 0;
    for (uint32_t t = 0; t < cluster->triangle_count; t++, words += BAKED_HEADER_WORDS) {
        uint32_t rows = decoder_take_bits(decoder, BAKED_ROWS_BITS);
        uint32_t shape = rows ? decoder_take_bits(decoder, SHAPE_BITS) : 0;
        words[0] = rows ? take_word(decoder) : 0;
        words[1] = sample_count | rows << BAKED_ROWS_SHIFT | shape << BAKED_ASPECT_SHIFT;
        BakedGrid grid = baked_grid_of(words[1]);
        sample_count += baked_sample_count(grid);
        REQUIRE(grid.base_edge < 3 && sample_count <= BAKED_MAX_SAMPLES,
                "a cluster's baked colours have an impossible grid");
    }
    uint32_t word_count = baked_word_count(0, sample_count);
    REQUIRE(decoder->bits_read + 32 * (size_t)word_count <= decoder->bit_count,
            "a cluster's baked colours run past the end of its streams");
    for (uint32_t i = 0; i < word_count; i++)
        words[i] = take_word(decoder);
    cluster->baked_colors = decoder->baked_colors;
    return SCREE_OK;
}
