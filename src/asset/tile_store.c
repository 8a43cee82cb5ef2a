#include "asset/tile_store.h"

#include "asset/check.h"
#include "asset/tile_codec.h"

#include <string.h>

enum {
    MAX_COLUMNS = TEXTURE_MAX_SIZE / STORED_TILE_SIZE
};

/* A tile's bytes end where the next entry's begin, so a list of these closes with one more. A row in the spill is such
 * a list and then the bytes. */
typedef struct TileEntry {
    uint64_t offset, checksum;
} TileEntry;

static uint64_t entry_bytes(uint64_t tile_count) {
    return (tile_count + 1) * sizeof(TileEntry);
}

uint64_t tile_index_bytes(const TextureTable *table) {
    return table->tile_count ? entry_bytes(table->tile_count) : 0;
}

ScreeResult tile_row_put(Spill *spill, const ByteArray *tiles, uint32_t count, Blob *out) {
    size_t size = entry_bytes(count);
    for (uint32_t i = 0; i < count; i++)
        size += tiles[i].count;
    TileEntry *entries = memory_allocate(size, 1);
    if (!entries)
        return SCREE_ERROR_MEMORY;
    for (uint32_t i = 0; i < count; i++) {
        memcpy((uint8_t *)entries + entry_bytes(count) + entries[i].offset, tiles[i].items, tiles[i].count);
        entries[i].checksum = bytes_checksum(tiles[i].items, tiles[i].count);
        entries[i + 1].offset = entries[i].offset + tiles[i].count;
    }
    ScreeResult result = spill_put(spill, entries, size, out);
    free(entries);
    return result;
}

static ScreeResult add_grid_bytes(void *user, uint32_t index, uint32_t grid) {
    TextureTable *table = user;
    const AssetTexture *texture = &table->list.items[index];
    TileGrid tiles = texture_grid(texture, grid);
    for (uint32_t row = 0; row < tiles.rows; row++)
        table->data_bytes += texture->rows[tiles.first_row + row].size - entry_bytes(tiles.columns);
    return SCREE_OK;
}

ScreeResult tiles_finish(TextureTable *table) {
    TRY(texture_table_number(table));
    return texture_table_visit(table, add_grid_bytes, table);
}

ScreeResult tiles_locate(ScreeAsset *asset, const Section *index, const Section *data) {
    TextureTable *table = &asset->textures;
    TRY(texture_table_check(asset));
    TRY(texture_table_number(table));
    if (!table->tile_count)
        return SCREE_OK;
    REQUIRE(index && data, "section '%s' is missing", index ? TILE_DATA_SECTION : TILE_INDEX_SECTION);
    REQUIRE(index->size == tile_index_bytes(table), "the textures' tiles do not add up to their index");
    table->index_offset = index->offset;
    table->data_offset = data->offset;
    table->data_bytes = data->size;
    return SCREE_OK;
}

/* Consecutive tiles of one row. */
typedef struct TileRun {
    const ScreeAsset *asset;
    TileAddress first;
    uint32_t count;
    TileEntry *entries; /* count + 1 */
} TileRun;

static ScreeResult name_tile(const TileRun *run, uint32_t index, ScreeResult result) {
    const ScreeAsset *asset = run->asset;
    if (result != SCREE_OK)
        error_prefix("%s: texture %u, mip %u, tile (%u, %u)", asset->path ? asset->path : "cooked asset",
                     run->first.texture, run->first.grid, run->first.column + index, run->first.row);
    return result;
}

static ScreeResult check_entry(const TileEntry *entry, uint64_t data_bytes) {
    uint64_t start = entry[0].offset, end = entry[1].offset;
    REQUIRE(start < end && end <= data_bytes && end - start <= TILE_MAX_STORED_BYTES,
            "it is damaged: its entry in the index is out of range");
    return SCREE_OK;
}

static ScreeResult read_entries(const TileRun *run) {
    const TextureTable *table = &run->asset->textures;
    const AssetTexture *texture = &table->list.items[run->first.texture];
    TileAddress first = run->first;
    TileGrid grid = texture_grid(texture, first.grid);
    size_t size = entry_bytes(run->count);
    if (texture->rows)
        return name_tile(run, 0,
                         spill_read(run->asset->spill, texture->rows[grid.first_row + first.row],
                                    first.column * sizeof(TileEntry), run->entries, size));
    uint64_t number = texture->first_tiles[first.grid] + first.row * grid.columns + first.column;
    uint64_t offset = table->index_offset + number * sizeof(TileEntry);
    TRY(name_tile(run, 0, file_reader_read(run->asset->file, offset, run->entries, size)));
    if (number + run->count == table->tile_count && run->entries[run->count].checksum)
        return name_tile(run, run->count - 1, FAIL(SCREE_ERROR_FORMAT, "it is damaged: the index does not close"));
    for (uint32_t i = 0; i < run->count; i++)
        TRY(name_tile(run, i, check_entry(&run->entries[i], table->data_bytes)));
    return SCREE_OK;
}

static ScreeResult read_data(const TileRun *run, ByteArray *out) {
    const TextureTable *table = &run->asset->textures;
    const AssetTexture *texture = &table->list.items[run->first.texture];
    uint64_t start = run->entries->offset;
    out->count = run->entries[run->count].offset - start;
    TRY(ARRAY_RESERVE(*out, out->count));
    if (!texture->rows)
        return file_reader_read(run->asset->file, table->data_offset + start, out->items, out->count);
    TileGrid grid = texture_grid(texture, run->first.grid);
    return spill_read(run->asset->spill, texture->rows[grid.first_row + run->first.row],
                      entry_bytes(grid.columns) + start, out->items, out->count);
}

/* Reads the entries and the stored bytes, and verifies them. The caller frees out->items, also after a failure. */
static ScreeResult read_run(const TileRun *run, ByteArray *out) {
    TRY(read_entries(run));
    TRY(name_tile(run, 0, read_data(run, out)));
    for (uint32_t i = 0; i < run->count; i++) {
        const TileEntry *entry = &run->entries[i];
        const uint8_t *bytes = out->items + (entry->offset - run->entries->offset);
        if (bytes_checksum(bytes, entry[1].offset - entry->offset) != entry->checksum)
            return name_tile(run, i, FAIL(SCREE_ERROR_FORMAT, "it is damaged: its checksum does not match"));
    }
    return SCREE_OK;
}

ScreeResult asset_tile_load(const ScreeAsset *asset, TileAddress tile, uint8_t *texels) {
    TileEntry entries[2];
    TileRun run = {asset, tile, 1, entries};
    TileGrid grid = texture_grid(&asset->textures.list.items[tile.texture], tile.grid);
    ByteArray stored = {0};
    ScreeResult result = read_run(&run, &stored);
    if (result == SCREE_OK) {
        Texels out = {.width = tile_extent(grid.width, tile.column), .height = tile_extent(grid.height, tile.row)};
        out.rgba = texels;
        out.row_bytes = (size_t)out.width * 4;
        result = name_tile(&run, 0, tile_decode((Bytes){stored.items, stored.count}, out));
    }
    free(stored.items);
    return result;
}

static ScreeResult verify_texture(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const ScreeAsset *asset = user;
    const AssetTexture *texture = &asset->textures.list.items[index];
    TileEntry entries[MAX_COLUMNS + 1];
    ByteArray stored = {0};
    ScreeResult result = SCREE_OK;
    for (uint32_t grid = 0; grid <= texture_tail(texture); grid++) {
        TileGrid tiles = texture_grid(texture, grid);
        for (uint32_t row = 0; row < tiles.rows && result == SCREE_OK; row++)
            result = read_run(&(TileRun){asset, {index, grid, 0, row}, tiles.columns, entries}, &stored);
    }
    free(stored.items);
    return result;
}

ScreeResult asset_tiles_verify(const ScreeAsset *asset, Jobs *jobs) {
    return jobs_for(jobs, (uint32_t)asset->textures.list.count, verify_texture, (void *)asset);
}

typedef struct TileWriter {
    const ScreeAsset *asset;
    FileWriter *file;
    TileReport *report;
    const void *user;
    uint64_t indexed_bytes, written_bytes;
    ByteArray stored;
    TileEntry entries[MAX_COLUMNS + 1];
} TileWriter;

static ScreeResult write_grid_index(void *user, uint32_t texture, uint32_t grid) {
    TileWriter *writer = user;
    TileGrid tiles = texture_grid(&writer->asset->textures.list.items[texture], grid);
    TileEntry *entries = writer->entries;
    for (uint32_t row = 0; row < tiles.rows; row++) {
        TRY(read_entries(&(TileRun){writer->asset, {texture, grid, 0, row}, tiles.columns, entries}));
        uint64_t shift = writer->indexed_bytes - entries->offset;
        for (uint32_t i = 0; i <= tiles.columns; i++)
            entries[i].offset += shift;
        writer->indexed_bytes = entries[tiles.columns].offset;
        TRY(file_writer_append(writer->file, entries, tiles.columns * sizeof *entries));
    }
    return SCREE_OK;
}

static ScreeResult write_grid_data(void *user, uint32_t texture, uint32_t grid) {
    TileWriter *writer = user;
    TileGrid tiles = texture_grid(&writer->asset->textures.list.items[texture], grid);
    for (uint32_t row = 0; row < tiles.rows; row++) {
        TRY(writer->report(writer->user, (double)writer->written_bytes / (double)writer->indexed_bytes));
        TileRun run = {writer->asset, {texture, grid, 0, row}, tiles.columns, writer->entries};
        TRY(read_run(&run, &writer->stored));
        TRY(file_writer_append(writer->file, writer->stored.items, writer->stored.count));
        writer->written_bytes += writer->stored.count;
    }
    return SCREE_OK;
}

ScreeResult asset_tiles_write(const ScreeAsset *asset, FileWriter *writer, TileReport *report, const void *user) {
    const TextureTable *table = &asset->textures;
    if (!table->tile_count)
        return SCREE_OK;
    TileWriter tiles = {.asset = asset, .file = writer, .report = report, .user = user};
    TRY(texture_table_visit(table, write_grid_index, &tiles));
    REQUIRE(tiles.indexed_bytes == table->data_bytes, "%s: the tiles' sizes do not add up to their data", asset->path);
    TRY(file_writer_append(writer, &(TileEntry){.offset = tiles.indexed_bytes}, sizeof(TileEntry)));
    ScreeResult result = texture_table_visit(table, write_grid_data, &tiles);
    free(tiles.stored.items);
    return result;
}
