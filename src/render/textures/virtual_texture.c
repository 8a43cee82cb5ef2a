#include "render/textures/virtual_texture.h"

#include "asset/asset.h"

#include <string.h>

static uint32_t mip_size(uint32_t size, uint32_t mip) {
    return MAX(size >> mip, 1);
}

static uint32_t tiles_across(uint32_t size, uint32_t mip) {
    return DIVIDE_UP(mip_size(size, mip), TILE_SIZE);
}

static uint32_t bits_at(uint32_t bits, uint32_t mip) {
    return bits > mip ? bits - mip : 0;
}

uint32_t tile_key(Tile tile) {
    const VirtualTexture *texture = tile.texture;
    uint32_t row = 1U << bits_at(texture->row_bits, tile.mip) | tile.row;
    return texture->first_key + texture->tail - tile.mip +
           (row << bits_at(texture->column_bits, tile.mip) | tile.column);
}

Tile tile_parent(Tile tile) {
    const TextureInfo *info = &tile.texture->info;
    uint32_t mip = tile.mip + 1;
    return (Tile){tile.texture, mip, MIN(tile.column / 2, tiles_across(info->width, mip) - 1),
                  MIN(tile.row / 2, tiles_across(info->height, mip) - 1)};
}

/* ---- Texels ---- */

/* Along one axis, with the border. */
static uint32_t tile_extent_in(uint32_t size, uint32_t index) {
    return MIN(size - index * TILE_SIZE, TILE_SIZE) + (size > TILE_SIZE / 2 ? TILE_BORDER : 1);
}

static ScreeRect bordered_rect(Tile tile) {
    const TextureInfo *info = &tile.texture->info;
    return (ScreeRect){.width = tile_extent_in(mip_size(info->width, tile.mip), tile.column),
                       .height = tile_extent_in(mip_size(info->height, tile.mip), tile.row)};
}

ScreeRect tile_rect(Tile tile) {
    return tile_is_tail(tile) ? (ScreeRect){.width = TAIL_LEFT + TAIL_STEP, .height = 3 * TAIL_STEP}
                              : bordered_rect(tile);
}

/* In up to four parts, as the border may wrap. */
static ScreeResult read_with_border(Tile tile, TexelCache *cache, uint8_t *texels, size_t row_bytes) {
    const VirtualTexture *texture = tile.texture;
    uint32_t width = mip_size(texture->info.width, tile.mip), height = mip_size(texture->info.height, tile.mip);
    ScreeRect whole = bordered_rect(tile);
    TexelRect part = {.mip = tile.mip};
    for (uint32_t y = 0; y < whole.height; y += part.height) {
        part.y = (tile.row * TILE_SIZE + y) % height;
        part.height = MIN(whole.height - y, height - part.y);
        for (uint32_t x = 0; x < whole.width; x += part.width) {
            part.x = (tile.column * TILE_SIZE + x) % width;
            part.width = MIN(whole.width - x, width - part.x);
            uint8_t *to = texels + y * row_bytes + (size_t)x * 4;
            TRY(texel_cache_read(cache, texture->asset, texture->number, part, to, row_bytes));
        }
    }
    return SCREE_OK;
}

ScreeResult tile_assemble(Tile tile, TexelCache *cache, uint8_t *texels) {
    ScreeRect rect = tile_rect(tile);
    size_t row_bytes = (size_t)rect.width * 4;
    if (!tile_is_tail(tile))
        return read_with_border(tile, cache, texels, row_bytes);
    memset(texels, 0, row_bytes * rect.height);
    TRY(read_with_border(tile, cache, texels, row_bytes));
    for (size_t top = 0; ++tile.mip < tile.texture->info.mip_count; top += TAIL_STEP)
        TRY(read_with_border(tile, cache, texels + top * row_bytes + (size_t)TAIL_LEFT * 4, row_bytes));
    return SCREE_OK;
}

/* ---- The catalog ---- */

static VirtualTexture describe_texture(const ScreeAsset *asset, uint32_t number) {
    VirtualTexture texture = {asset, number, .info = asset_texture_info(asset, number)};
    texture.column_bits = bit_width(tiles_across(texture.info.width, 0) - 1);
    texture.row_bits = bit_width(tiles_across(texture.info.height, 0) - 1);
    while (MAX(texture.info.width, texture.info.height) >> texture.tail > TAIL_SIZE)
        texture.tail++;
    return texture;
}

/* Only the tiles of a mip's last column and last row can be smaller than the rest. */
static void count_tiles(const VirtualTexture *texture, CellCounts *counts) {
    for (uint32_t mip = 0; mip <= texture->tail; mip++) {
        uint32_t column = tiles_across(texture->info.width, mip) - 1, row = tiles_across(texture->info.height, mip) - 1;
        counts->of_class[cell_class(tile_rect((Tile){texture, mip, column, row}))]++;
        counts->of_class[0] += (column + 1) * (row + 1) - 1;
    }
}

static ScreeResult fill_set(TextureCatalog *catalog, const ScreeAsset *asset, TextureSet *set) {
    uint64_t key_count = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        VirtualTexture *texture = &set->textures[i];
        *texture = describe_texture(asset, i);
        texture->pins_tail = i < set->pinned_tails;
        texture->first_key = (uint32_t)key_count;
        key_count += texture->tail + (2ULL << (texture->column_bits + texture->row_bits));
        count_tiles(texture, &set->tiles);
    }
    TRY(ranges_reserve(&catalog->keys, 1));
    if (key_count < UINT32_MAX)
        set->keys = ranges_allocate_below(&catalog->keys, (uint32_t)key_count, UINT32_MAX - 1);
    if (!set->keys.count)
        return FAIL(SCREE_ERROR_LIMIT, "the scene's textures have more tiles than 32 bits can number");
    for (uint32_t i = 0; i < set->count; i++)
        set->textures[i].first_key += set->keys.first + 1;
    return SCREE_OK;
}

ScreeResult texture_catalog_add(TextureCatalog *catalog, const ScreeAsset *asset, uint32_t max_pinned_tails,
                                TextureSet **out) {
    uint32_t count = asset_texture_count(asset);
    TextureSet *set = memory_allocate(1, sizeof *set + count * sizeof(VirtualTexture));
    if (!set)
        return SCREE_ERROR_MEMORY;
    set->count = count;
    set->pinned_tails = MIN(count, max_pinned_tails - catalog->pinned_tails);
    ScreeResult result = fill_set(catalog, asset, set);
    if (result != SCREE_OK) {
        free(set);
        return result;
    }
    set->asset = asset_retain(asset);
    set->next = catalog->sets;
    *out = catalog->sets = set;
    catalog->pinned_tails += set->pinned_tails;
    for (int i = 0; i < CELL_CLASS_COUNT; i++)
        catalog->tiles.of_class[i] += set->tiles.of_class[i];
    return SCREE_OK;
}

void texture_catalog_remove(TextureCatalog *catalog, TextureSet *set) {
    TextureSet **link = &catalog->sets;
    while (*link != set)
        link = &(*link)->next;
    *link = set->next;
    catalog->pinned_tails -= set->pinned_tails;
    for (int i = 0; i < CELL_CLASS_COUNT; i++)
        catalog->tiles.of_class[i] -= set->tiles.of_class[i];
    ranges_release(&catalog->keys, set->keys);
    scree_asset_destroy(set->asset);
    free(set);
}

static bool find_in_texture(const VirtualTexture *texture, uint32_t key, Tile *out) {
    for (uint32_t mip = 0; mip <= texture->tail; mip++) {
        uint32_t first = tile_key((Tile){texture, mip, 0, 0}), bits = bits_at(texture->column_bits, mip);
        if (key < first)
            continue;
        *out = (Tile){texture, mip, (key - first) & ((1U << bits) - 1), (key - first) >> bits};
        return out->column < tiles_across(texture->info.width, mip) &&
               out->row < tiles_across(texture->info.height, mip);
    }
    return false;
}

bool texture_catalog_find(const TextureCatalog *catalog, uint32_t key, Tile *out) {
    const TextureSet *set = catalog->sets;
    while (set && key - 1 - set->keys.first >= set->keys.count)
        set = set->next;
    if (!set)
        return false;
    uint32_t low = 0;
    for (uint32_t high = set->count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(set->textures[middle].first_key <= key ? &low : &high) = middle;
    }
    return find_in_texture(&set->textures[low], key, out);
}
