#include "cook/baking/texels.h"

#include "cook/hash.h"

enum {
    BLOCK_SIZE = 16,
    BLOCK_COUNT = 256, /* direct-mapped */
};

#define MAX_UV 0x1p30

typedef struct TexelBlock {
    uint64_t key; /* 0 if empty */
    uint8_t texels[BLOCK_SIZE][BLOCK_SIZE][4];
} TexelBlock;

ScreeResult bake_context_create(const ScreeAsset *asset, uint64_t cache_bytes, BakeContext *out) {
    out->asset = asset;
    for (int i = 0; i < 256; i++)
        out->linear[i] = (float)(i <= 10 ? i / (255 * 12.92) : pow((i / 255.0 + 0.055) / 1.055, 2.4));
    return asset_texture_count(asset) ? texel_cache_create(cache_bytes, &out->cache) : SCREE_OK;
}

void bake_context_free(BakeContext *context) {
    texel_cache_destroy(context->cache);
    context->cache = NULL;
}

void map_transform(const AssetMap *map, double u, double v, float out[2]) {
    for (int axis = 0; axis < 2; axis++) {
        const float *row = map->transform[axis];
        double value = row[0] * u + row[1] * v + row[2];
        out[axis] = (float)CLAMP(value, -MAX_UV, MAX_UV);
    }
}

ScreeResult texel_reader_create(Arena *arena, const BakeContext *context, TexelReader *out) {
    *out = (TexelReader){.context = context};
    return ARENA_ALLOCATE(arena, out->blocks, BLOCK_COUNT);
}

static const TexelBlock *find_block(TexelReader *reader, const MapMip *map, uint32_t column, uint32_t row) {
    uint64_t key = (uint64_t)(map->texture + 1) << 32 | map->mip << 28 | row << 14 | column;
    TexelBlock *block = &reader->blocks[(hash_mix(map->texture) + 23 * row + column) % BLOCK_COUNT];
    if (block->key == key || reader->result != SCREE_OK)
        return block;
    TexelRect rect = {.mip = map->mip, .x = column * BLOCK_SIZE, .y = row * BLOCK_SIZE};
    rect.width = MIN(map->size[0] - rect.x, (uint32_t)BLOCK_SIZE);
    rect.height = MIN(map->size[1] - rect.y, (uint32_t)BLOCK_SIZE);
    block->key = key;
    reader->result = texel_cache_read(reader->context->cache, reader->context->asset, map->texture, rect,
                                      block->texels[0][0], sizeof block->texels[0]);
    return block;
}

static uint32_t wrap_texel(int64_t texel, int64_t size, MapWrap wrap) {
    if ((texel >= 0 && texel < size) || wrap == MAP_WRAP_CLAMP)
        return (uint32_t)CLAMP(texel, 0, size - 1);
    int64_t period = wrap == MAP_WRAP_MIRROR ? 2 * size : size;
    texel = (texel % period + period) % period;
    return (uint32_t)(texel < size ? texel : period - 1 - texel);
}

Vec3 texel_reader_sample_alpha(TexelReader *reader, const MapMip *map, const float uv[2], float *alpha) {
    uint32_t texels[2][2];
    float weights[2][2];
    for (int axis = 0; axis < 2; axis++) {
        float place = uv[axis] * (float)map->size[axis] - 0.5F;
        int64_t first = (int64_t)place;
        first -= (float)first > place;
        weights[axis][1] = place - (float)first;
        weights[axis][0] = 1 - weights[axis][1];
        for (int i = 0; i < 2; i++)
            texels[axis][i] = wrap_texel(first + i, map->size[axis], map->wraps[axis]);
    }
    bool is_one_block = texels[0][0] / BLOCK_SIZE == texels[0][1] / BLOCK_SIZE &&
                        texels[1][0] / BLOCK_SIZE == texels[1][1] / BLOCK_SIZE;
    const float *linear = reader->context->linear;
    const TexelBlock *block = NULL;
    Vec3 sum = {0};
    *alpha = 0;
    for (int i = 0; i < 4; i++) {
        uint32_t x = texels[0][i % 2], y = texels[1][i / 2];
        if (!block || !is_one_block)
            block = find_block(reader, map, x / BLOCK_SIZE, y / BLOCK_SIZE);
        const uint8_t *texel = block->texels[y % BLOCK_SIZE][x % BLOCK_SIZE];
        Vec3 color = {linear[texel[0]], linear[texel[1]], linear[texel[2]]};
        sum = vec3_add(sum, vec3_scale(color, weights[0][i % 2] * weights[1][i / 2]));
        *alpha += weights[0][i % 2] * weights[1][i / 2] * (float)texel[3] * (1.0F / 255);
    }
    return sum;
}

Vec3 texel_reader_sample(TexelReader *reader, const MapMip *map, const float uv[2]) {
    return texel_reader_sample_alpha(reader, map, uv, &(float){0});
}
