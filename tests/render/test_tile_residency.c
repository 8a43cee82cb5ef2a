/* Tiles' keys, and their places in the pool, without a device or any texels. */
#include "support/test.h"

#include "render/textures/tile_residency.h"

/* Stands in for an asset. */
typedef struct Sizes {
    uint32_t count;
    uint32_t sides[30000][2];
} Sizes;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
uint32_t __wrap_asset_texture_count(const Sizes *sizes);
TextureInfo __wrap_asset_texture_info(const Sizes *sizes, uint32_t texture);
const Sizes *__wrap_asset_retain(const Sizes *sizes);
void __wrap_scree_asset_destroy(Sizes *sizes);

uint32_t __wrap_asset_texture_count(const Sizes *sizes) {
    return sizes->count;
}

TextureInfo __wrap_asset_texture_info(const Sizes *sizes, uint32_t texture) {
    const uint32_t *sides = sizes->sides[texture];
    return (TextureInfo){.width = sides[0], .height = sides[1], .mip_count = bit_width(MAX(sides[0], sides[1]))};
}

const Sizes *__wrap_asset_retain(const Sizes *sizes) {
    return sizes;
}

void __wrap_scree_asset_destroy(Sizes *sizes) {
    sizes->count = 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static Sizes sizes;

/* Each side is from `min_side` to `max_side`, and more often small. */
static TextureSet *add_set(TileResidency *residency, uint32_t count, uint32_t min_side, uint32_t max_side,
                           uint32_t max_pinned_tails) {
    Random random = {count};
    sizes.count = count;
    for (uint32_t i = 0; i < 2 * count; i++)
        sizes.sides[i / 2][i % 2] =
            min_side + (random_below(&random, max_side - min_side + 1) >> random_below(&random, 6));
    TextureSet *set = NULL;
    assert_ok(texture_catalog_add(&residency->catalog, (const ScreeAsset *)&sizes, max_pinned_tails, &set));
    return set;
}

static void close_residency(TileResidency *residency) {
    while (residency->catalog.sets)
        tile_residency_remove(residency, residency->catalog.sets);
    assert_int_equal(residency->index.count + residency->page_table.count, 0);
    assert_int_equal(tile_cells_slots_taken(&residency->cells), 0);
    tile_residency_free(residency);
}

static uint64_t interior(uint32_t extent, uint32_t size) {
    return extent - (size > 64 ? 8 : 1);
}

static void each_tile_has_one_key(void **state) {
    (void)state;
    TileResidency residency = tile_residency_init();
    add_set(&residency, 5, 1, 3, 0);
    const TextureSet *set = add_set(&residency, 300, 1, 5000, 0);
    CellCounts found = {0};
    uint64_t texels = 0, expected_texels = 0;
    for (uint32_t key = 0; key < set->keys.first + set->keys.count + 10; key++) {
        Tile tile;
        if (!texture_catalog_find(&residency.catalog, key, &tile))
            continue;
        assert_int_equal(tile_key(tile), key);
        const TextureInfo *info = &tile.texture->info;
        ScreeRect rect = tile_rect(tile);
        found.of_class[cell_class(rect)]++;
        texels += tile.mip == 0 && !tile_is_tail(tile)
                      ? interior(rect.width, info->width) * interior(rect.height, info->height)
                      : 0;
    }
    for (uint32_t i = 0; i < set->count; i++)
        expected_texels += set->textures[i].tail ? sizes.sides[i][0] * sizes.sides[i][1] : 0;
    assert_int_equal(texels, expected_texels);
    assert_memory_equal(&found, &residency.catalog.tiles, sizeof found);
    close_residency(&residency);
}

static void huge_scenes_take_memory_only_for_requested_tiles(void **state) {
    (void)state;
    TileResidency residency = tile_residency_init();
    const TextureSet *set = add_set(&residency, 30000, 16384, 16384, 30000);
    bool is_new = false;
    tile_residency_begin_ranking(&residency);
    assert_ok(tile_residency_request(&residency, tile_key((Tile){&set->textures[29999], 0, 127, 127}), &is_new));
    tile_residency_end_ranking(&residency, UINT32_MAX);
    assert_int_equal(residency.records.count, 12);
    assert_int_equal(residency.slots_needed, 8 + 1 + 1 + DIVIDE_UP(30001, 64));

    TextureSet *refused = NULL;
    for (uint32_t i = 0; i < 30000; i++)
        sizes.sides[i][0] = sizes.sides[i][1] = 32768;
    assert_fails(texture_catalog_add(&residency.catalog, (const ScreeAsset *)&sizes, 30000, &refused),
                 SCREE_ERROR_LIMIT, "more tiles than");
    close_residency(&residency);
}

/* Installs the missing targets, and returns how many there were. */
static uint32_t stream(TileResidency *residency, const uint32_t *keys, uint32_t count) {
    bool is_new = false;
    tile_residency_begin_ranking(residency);
    for (uint32_t i = 0; i < count; i++)
        assert_ok(tile_residency_request(residency, keys[i], &is_new));
    tile_residency_end_ranking(residency, pool_shape_slots(residency->cells.shape));
    uint32_t missing = 0;
    for (size_t i = 0; i < residency->ranked.count; i++) {
        TileRecord *record = &residency->records.items[residency->ranked.items[i]];
        if (record->state == PAGE_IS_RESIDENT || !tile_residency_is_target(residency, record))
            continue;
        assert_ok(key_table_reserve(&residency->page_table, residency->page_table.count + 1));
        tile_residency_install(residency, record, 1);
        assert_int_equal(record->state, PAGE_IS_RESIDENT);
        missing++;
    }
    return missing;
}

static void assert_tiles_lie_apart(const TileResidency *residency) {
    static bool is_taken[1024][1024];
    memset(is_taken, false, sizeof is_taken);
    uint32_t resident = 0;
    for (size_t i = 0; i < residency->records.count; i++) {
        const TileRecord *record = &residency->records.items[i];
        if (record->state != PAGE_IS_RESIDENT)
            continue;
        resident++;
        assert_int_equal(*key_table_find(&residency->page_table, record->key), record->place);
        ScreeRect rect = tile_rect(record->tile);
        uint32_t x = place_x(record->place), y = place_y(record->place);
        assert_true(x + rect.width <= residency->cells.shape.width && y + rect.height <= residency->cells.shape.height);
        for (uint32_t row = y; row < y + rect.height; row++) {
            assert_null(memchr(&is_taken[row][x], true, rect.width));
            memset(&is_taken[row][x], true, rect.width);
        }
    }
    assert_int_equal(resident, residency->page_table.count);
}

/* Tiles of all sizes fragment a small pool, which grows once. */
static void any_requests_settle_in_any_pool(void **state) {
    (void)state;
    Random random = {5};
    TileResidency residency = tile_residency_init();
    const TextureSet *set = add_set(&residency, 400, 1, 700, 100);
    uint32_t keys[150] = {0}, too_small = 0, defragmented = 0;
    for (int round = 0; round < 400; round++) {
        if (round % 200 == 0) {
            PoolShape shape = pool_shape_for_slots(round ? 49 : 21);
            assert_ok(tile_cells_reserve(&residency.cells, shape));
            tile_cells_grow(&residency.cells, shape);
        }
        uint32_t count = 1 + random_below(&random, COUNT_OF(keys)), passes = 0;
        for (uint32_t i = 0; i < count; i++)
            keys[i] = random_below(&random, 3) ? keys[i] : 1 + random_below(&random, set->keys.count);
        while (stream(&residency, keys, count))
            assert_true(++passes < 10);
        assert_tiles_lie_apart(&residency);
        bool fits = residency.slots_needed <= pool_shape_slots(residency.cells.shape);
        for (size_t i = 0; i < residency.ranked.count; i++) {
            const TileRecord *record = &residency.records.items[residency.ranked.items[i]];
            assert_true(record->state == PAGE_IS_RESIDENT || (!fits && record->parent_key));
        }
        too_small += !fits;
        defragmented += fits && passes > 1;
    }
    assert_true(too_small > 20 && defragmented > 0);
    close_residency(&residency);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tile_has_one_key),
        cmocka_unit_test(huge_scenes_take_memory_only_for_requested_tiles),
        cmocka_unit_test(any_requests_settle_in_any_pool),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
