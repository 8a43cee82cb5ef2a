#include "render/drawlist/blocks.h"

#include "base/maths.h"

/* A new block doubles the memory, within these bounds, unless one mesh needs more. */
enum {
    LEAST_BLOCK_BYTES = 1 << 20,
    USUAL_BLOCK_BYTES = 64 << 20,
};

static ScreeResult add_block(Blocks *blocks, ScreeDevice *device, uint64_t size_bytes, uint32_t *index) {
    *index = 0;
    while (*index < blocks->count && blocks->items[*index].buffer.size_bytes)
        ++*index;
    if (*index == blocks->count)
        TRY(ARRAY_PUSH(*blocks, (Block){.buffer = {"draw list geometry", SCREE_BUFFER_STORAGE | SCREE_BUFFER_INDEX}}));
    uint64_t total = blocks_size_bytes(blocks), usual = CLAMP(total, LEAST_BLOCK_BYTES, USUAL_BLOCK_BYTES);
    TRY(ranges_reserve(&blocks->items[*index].words, 1));
    return gpu_buffer_reserve(&blocks->items[*index].buffer, device, MAX(size_bytes, usual));
}

ScreeResult blocks_take(Blocks *blocks, ScreeDevice *device, uint64_t word_count, BlockPlace *out) {
    if (word_count > INT32_MAX / 2)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh that is skinned, morphed, blended or not cooked needs over 4 GiB");
    for (out->block = 0; out->block < blocks->count; out->block++) {
        Block *block = &blocks->items[out->block];
        TRY(ranges_reserve(&block->words, 1));
        out->words =
            ranges_take_below(&block->words, (uint32_t)word_count, block->buffer.size_bytes / sizeof(uint32_t));
        if (out->words.count)
            return SCREE_OK;
    }
    TRY(add_block(blocks, device, word_count * sizeof(uint32_t), &out->block));
    out->words = ranges_take(&blocks->items[out->block].words, (uint32_t)word_count);
    return SCREE_OK;
}

void blocks_give(Blocks *blocks, BlockPlace *place) {
    if (place->words.count)
        ranges_give(&blocks->items[place->block].words, place->words);
    *place = (BlockPlace){0};
}

static void empty_block(Block *block, ScreeDevice *device) {
    gpu_buffer_free(&block->buffer, device);
    ranges_free(&block->words);
}

void blocks_trim(Blocks *blocks, ScreeDevice *device) {
    for (size_t i = 0; i < blocks->count; i++)
        if (blocks->items[i].buffer.size_bytes && !blocks->items[i].words.taken)
            empty_block(&blocks->items[i], device);
}

uint64_t blocks_size_bytes(const Blocks *blocks) {
    uint64_t total = 0;
    for (size_t i = 0; i < blocks->count; i++)
        total += blocks->items[i].buffer.size_bytes;
    return total;
}

void blocks_free(Blocks *blocks, ScreeDevice *device) {
    for (size_t i = 0; i < blocks->count; i++)
        empty_block(&blocks->items[i], device);
    free(blocks->items);
}
