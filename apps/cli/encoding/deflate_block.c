#include "deflate_block.h"

#include "deflate.h"

/* A byte takes at most one code, and a header less than 200 bytes. */
size_t deflate_part_bound(size_t size) {
    return size / 8 * HUFFMAN_MAX_BITS + (size / DEFLATE_MAX_TOKENS + 1) * 256;
}

/* The codes' lengths take four bits each. */
BitWriter deflate_put_header(BitWriter writer, const HuffmanCode *literals, const HuffmanCode *distances,
                             bool is_last) {
    put_bits(&writer, is_last | 2U << 1, 3);
    put_bits(&writer, literals->symbols - 257, 5);
    put_bits(&writer, distances->symbols - 1, 5);
    put_bits(&writer, 19 - 4, 4);
    for (int i = 0; i < 19; i++)
        put_bits(&writer, i < 3 ? 0 : 4, 3); /* the three symbols that repeat a length come first */
    for (uint32_t symbol = 0; symbol < literals->symbols; symbol++)
        put_bits(&writer, huffman_reverse(literals->lengths[symbol], 4), 4);
    for (uint32_t symbol = 0; symbol < distances->symbols; symbol++)
        put_bits(&writer, huffman_reverse(distances->lengths[symbol], 4), 4);
    return writer;
}

/* Inside a stream, an empty stored block pads to a whole byte. */
uint8_t *deflate_end_part(BitWriter writer, bool is_last) {
    if (!is_last)
        put_bits(&writer, 0, 3);
    put_bits(&writer, 0, -writer.count % 8);
    if (!is_last)
        put_bits(&writer, 0xFFFF0000, 32);
    return writer.at;
}
