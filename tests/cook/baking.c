/* Which surfaces get baked colours, and what their levels then look like. tests/render has the colours themselves. */
#include "cooked.h"
#include "scan.h"

#include "asset/baked_colors.h"
#include "base/file.h"

static const ScanDesc SMALL = {.charts = 16, .chart_cells = 3, .chart_texels = 16, .atlases = 2};

static bool is_baked(Source source) {
    ScreeAsset *asset = textured_cook(source, (ScreeCookDesc){0});
    bool has_baked_colors = asset->has_baked_colors;
    scree_asset_destroy(asset);
    return has_baked_colors;
}

/* With UVs from its positions, so that it is one chart. */
static Source unwrapped(float repeats) {
    Source source = scan_make(SMALL);
    PlainMesh *mesh = source.meshes.items;
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        mesh->uvs[0][v][0] = repeats * (mesh->positions[v].x + 1) / 2;
        mesh->uvs[0][v][1] = repeats * (mesh->positions[v].y + 1) / 2;
    }
    mesh->parts[1].material = 0;
    return source;
}

static void only_opaque_atlases_are_baked(void **state) {
    assert_true(is_baked(scan_make(SMALL)));
    assert_false(is_baked(unwrapped(1)));
    assert_false(is_baked(unwrapped(20)));
    assert_false(is_baked(scan_make((ScanDesc){.charts = 3, .chart_cells = 16, .chart_texels = 64, .atlases = 1})));

    Source tiling = scan_make(SMALL), masked = scan_make(SMALL);
    for (uint32_t i = 0; i < SMALL.atlases; i++) {
        AssetMap *map = &tiling.description.materials.items[i].maps[MAP_BASE_COLOR];
        map->transform[0][0] = map->transform[1][1] = 2;
        masked.description.materials.items[i].factors.alpha_mode = SCREE_ALPHA_MASK;
    }
    assert_false(is_baked(tiling));
    assert_false(is_baked(masked));
}

static uint32_t count_cut(Source source, double error) {
    Cooked cooked = cooked_load(textured_cook(source, (ScreeCookDesc){0}));
    Shape cut = cooked_cut(&cooked, (CutRule){.error = error});
    uint32_t count = cut.triangle_count;
    shape_free(&cut);
    cooked_free(&cooked);
    return count;
}

static void seams_and_borders_of_atlases_do_not_stall_the_levels(void **state) {
    ScanDesc desc = {.charts = 32, .chart_cells = 2, .chart_texels = 16, .atlases = 5};
    Source plain = scan_make(desc);
    free(plain.meshes.items->uvs[0]);
    plain.meshes.items->uvs[0] = NULL;
    for (uint32_t i = 0; i < desc.atlases; i++)
        plain.meshes.items->parts[i].material = 0;
    /* Pixels of 1/32 of its width. The samples of a flat triangle allow it about 6 by 6 of them. */
    assert_true(count_cut(scan_make(desc), 2.0 / 32) <= 2 * MAX(count_cut(plain, 2.0 / 32), 32 * 32 / 36));
}

/* Material 0 is plainly baked, 1 has another map too, and 2 is masked. */
static void triangles_keep_the_uvs_that_they_still_need(void **state) {
    Source source = scan_make((ScanDesc){.charts = 64, .chart_cells = 1, .chart_texels = 8, .atlases = 3});
    AssetMaterial *materials = source.description.materials.items;
    materials[1].maps[MAP_OCCLUSION].image = 0;
    materials[2].factors.alpha_mode = SCREE_ALPHA_MASK;
    Cooked cooked = cooked_load(textured_cook(source, (ScreeCookDesc){0}));
    uint32_t counts[3][2] = {0}; /* in baked clusters, by material and by whether they are baked */
    for (const LoadedCluster *c = cooked.clusters.items; c < cooked.clusters.items + cooked.clusters.count; c++) {
        const UnpackedCluster *cluster = &c->unpacked;
        for (uint32_t t = 0; t < cluster->triangle_count && (cluster->flags & CLUSTER_HAS_BAKED_COLORS); t++) {
            uint32_t material = cluster->face_states[t].material;
            counts[material][baked_colors_grid(cluster->baked_colors, t).rows > 0]++;
            for (uint32_t corner = 0; corner < 3 && material; corner++)
                assert_true(cluster_has_uvs(cluster->flags, 0) && cluster->uvs[0][cluster->corners[t][corner]][0] > 0);
        }
    }
    assert_true(counts[0][1] && counts[1][1] && counts[2][0] && !counts[2][1]);
    cooked_free(&cooked);
}

static void the_pages_do_not_depend_on_threads_or_memory(void **state) {
    ScanDesc desc = {.charts = 16, .chart_cells = 6, .chart_texels = 32, .atlases = 2};
    ScreeAsset *assets[] = {textured_cook(scan_make(desc), (ScreeCookDesc){.threads = 1}),
                            textured_cook(scan_make(desc), (ScreeCookDesc){.threads = 4, .memory_bytes = 64 << 20})};
    MappedFile files[2];
    for (int i = 0; i < 2; i++) {
        TestPath path = scratch_path(i ? "second.scree" : "first.scree");
        assert_ok(scree_asset_save(assets[i], path.text, NULL));
        scree_asset_destroy(assets[i]);
        assert_ok(scree_asset_open(path.text, NULL, &assets[i]));
        assert_true(assets[i]->has_baked_colors);
        scree_asset_destroy(assets[i]);
        assert_ok(file_map(path.text, &files[i]));
    }
    assert_int_equal(files[0].size, files[1].size);
    assert_memory_equal(files[0].bytes, files[1].bytes, files[0].size);
    file_unmap(&files[0]);
    file_unmap(&files[1]);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_opaque_atlases_are_baked),
        cmocka_unit_test(seams_and_borders_of_atlases_do_not_stall_the_levels),
        cmocka_unit_test(triangles_keep_the_uvs_that_they_still_need),
        cmocka_unit_test(the_pages_do_not_depend_on_threads_or_memory),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
