#include "asset/texture_table.h"

#include "asset/check.h"
#include "asset/texture.h"

enum {
    TEXTURE_RECORD_BYTES = 20, /* at least */
};

uint32_t texture_mip_count(const AssetTexture *texture) {
    return bit_width(MAX(texture->width, texture->height));
}

uint32_t texture_tail(const AssetTexture *texture) {
    return MAX(texture_mip_count(texture), TAIL_MAX_MIPS) - TAIL_MAX_MIPS;
}

uint32_t texture_mip_top(const AssetTexture *texture, uint32_t mip) {
    uint32_t top = 0;
    for (uint32_t above = texture_tail(texture); above < mip; above++)
        top += texture_mip_size(texture->height, above);
    return top;
}

TileGrid texture_grid(const AssetTexture *texture, uint32_t grid) {
    TileGrid out = {.width = texture_mip_size(texture->width, grid), .height = texture_mip_size(texture->height, grid)};
    if (grid == texture_tail(texture))
        out.height = texture_mip_top(texture, texture_mip_count(texture));
    out.columns = DIVIDE_UP(out.width, STORED_TILE_SIZE);
    out.rows = DIVIDE_UP(out.height, STORED_TILE_SIZE);
    for (uint32_t finer = 0; finer < grid; finer++)
        out.first_row += DIVIDE_UP(texture_mip_size(texture->height, finer), STORED_TILE_SIZE);
    return out;
}

uint32_t texture_row_count(const AssetTexture *texture) {
    return texture_grid(texture, texture_tail(texture)).first_row + 1;
}

ScreeResult texture_table_visit(const TextureTable *table, GridVisitor *visit, void *user) {
    for (uint32_t before_tail = 0; before_tail < TEXTURE_MAX_GRIDS; before_tail++) {
        for (uint32_t i = 0; i < table->list.count; i++) {
            uint32_t tail = texture_tail(&table->list.items[i]);
            if (before_tail <= tail)
                TRY(visit(user, i, tail - before_tail));
        }
    }
    return SCREE_OK;
}

static ScreeResult number_grid(void *user, uint32_t index, uint32_t grid) {
    TextureTable *table = user;
    AssetTexture *texture = &table->list.items[index];
    TileGrid tiles = texture_grid(texture, grid);
    if (tiles.columns * tiles.rows > UINT32_MAX - table->tile_count)
        return FAIL(SCREE_ERROR_LIMIT, "the textures have more than %u tiles", UINT32_MAX);
    texture->first_tiles[grid] = table->tile_count;
    table->tile_count += tiles.columns * tiles.rows;
    return SCREE_OK;
}

ScreeResult texture_table_number(TextureTable *table) {
    table->tile_count = 0;
    return texture_table_visit(table, number_grid, table);
}

void texture_table_transfer(Archive *archive, ScreeAsset *asset) {
    TextureTable *table = &asset->textures;
    ARCHIVE_COUNT(archive, table->list, TEXTURE_RECORD_BYTES);
    for (size_t i = 0; i < table->list.count && archive_ok(archive); i++) {
        AssetTexture *texture = &table->list.items[i];
        archive_file_name(archive, &texture->name);
        archive_u32(archive, &texture->width);
        archive_u32(archive, &texture->height);
        archive_bool(archive, &texture->is_srgb);
        archive_bool(archive, &texture->is_mask);
    }
    ARCHIVE_COUNT(archive, table->materials, sizeof(MaterialTextures));
    archive_bytes(archive, table->materials.items, table->materials.count * sizeof(MaterialTextures));
}

ScreeResult texture_table_check(const ScreeAsset *asset) {
    const TextureTable *table = &asset->textures;
    for (size_t i = 0; i < table->list.count; i++) {
        uint32_t width = table->list.items[i].width, height = table->list.items[i].height;
        REQUIRE(width && height && MAX(width, height) <= TEXTURE_MAX_SIZE, "texture %zu is %u by %u", i, width, height);
    }
    REQUIRE(table->materials.count <= asset->description.materials.count,
            "there are textures for a material that does not exist");
    for (size_t i = 0; i < table->materials.count; i++) {
        for (int kind = 0; kind < MAP_KIND_COUNT; kind++) {
            uint32_t texture = table->materials.items[i].of_map[kind];
            REQUIRE(texture == NO_INDEX || texture < table->list.count,
                    "material %zu has a texture that does not exist", i);
        }
    }
    return SCREE_OK;
}

void texture_drop_rows(AssetTexture *texture, Spill *spill) {
    for (uint32_t i = 0, count = texture->rows ? texture_row_count(texture) : 0; i < count; i++)
        spill_drop(spill, &texture->rows[i]);
    free(texture->rows);
    texture->rows = NULL;
}

void texture_table_free(TextureTable *table, Spill *spill) {
    for (size_t i = 0; i < table->list.count; i++)
        texture_drop_rows(&table->list.items[i], spill);
    free(table->list.items);
    free(table->materials.items);
    arena_free(&table->names);
    *table = (TextureTable){0};
}

uint32_t asset_texture_count(const ScreeAsset *asset) {
    return (uint32_t)asset->textures.list.count;
}

TextureInfo asset_texture_info(const ScreeAsset *asset, uint32_t texture) {
    const AssetTexture *found = &asset->textures.list.items[texture];
    return (TextureInfo){.name = found->name,
                         .width = found->width,
                         .height = found->height,
                         .mip_count = texture_mip_count(found),
                         .is_srgb = found->is_srgb,
                         .is_mask = found->is_mask};
}

uint32_t asset_map_texture(const ScreeAsset *asset, uint32_t material, MapKind kind) {
    const TextureTable *table = &asset->textures;
    return material < table->materials.count ? table->materials.items[material].of_map[kind] : NO_INDEX;
}
