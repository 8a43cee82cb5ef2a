/* Meshes of many pieces, whose triangles come in no order. */
#include "cook/cooked.h"
#include "cook/partition.h"

static void shuffle(Shape *shape, uint32_t run) {
    Random random = {7};
    uint32_t (*triangles)[3] = (uint32_t (*)[3])shape->indices;
    for (uint32_t i = shape->triangle_count / run; i > 1; i--) {
        uint32_t held[2][3], other = (uint32_t)random_between(&random, 0, i - 0.001);
        memcpy(held, triangles[run * (i - 1)], run * sizeof *held);
        memmove(triangles[run * (i - 1)], triangles[run * other], run * sizeof *held);
        memcpy(triangles[run * other], held, run * sizeof *held);
    }
}

/* Appends room for as many triangles again, and returns it. */
static uint32_t *double_triangles(Shape *shape) {
    size_t count = 3 * (size_t)shape->triangle_count;
    uint32_t *indices = NULL;
    assert_ok(ALLOCATE(indices, 2 * count));
    memcpy(indices, shape->indices, count * sizeof *indices);
    free(shape->indices);
    shape->indices = indices;
    shape->triangle_count *= 2;
    return indices + count;
}

typedef struct Corner {
    Vec3 position;
    uint16_t normal[2];
} Corner;

static int compare_positions(const void *a, const void *b) {
    return memcmp(a, b, sizeof(Vec3));
}

static void normals_are_smooth_across_pieces(void **state) {
    Shape shape = shape_sphere(70, 0);
    assert_true(shape.triangle_count > 3 * CELL_TRIANGLES);
    shuffle(&shape, 1);
    shape_unweld(&shape);
    Cooked cooked = cooked_shape(&shape, NULL);
    Array(Corner) corners = {0};
    for (const LoadedCluster *cluster = cooked.clusters.items; cluster->level == 0; cluster++) {
        for (uint32_t v = 0; v < cluster->unpacked.vertex_count; v++) {
            const uint16_t *normal = cluster->unpacked.normals[v];
            assert_ok(ARRAY_PUSH(corners, (Corner){loaded_position(cluster, v), {normal[0], normal[1]}}));
        }
    }
    assert_true(corners.count > shape.triangle_count / 2);
    if (corners.items)
        qsort(corners.items, corners.count, sizeof *corners.items, compare_positions);
    for (size_t i = 1; i < corners.count; i++)
        if (compare_positions(&corners.items[i - 1], &corners.items[i]) == 0)
            assert_memory_equal(corners.items[i - 1].normal, corners.items[i].normal, sizeof corners.items->normal);
    free(corners.items);
    cooked_free(&cooked);
    shape_free(&shape);
}

/* A closed surface stays closed only if all its pairs have their fronts on one side. */
static void check_is_one_sheet(Shape *shape) {
    assert_true(shape->triangle_count > 3 * CELL_TRIANGLES);
    Cooked cooked = cooked_shape(shape, NULL);
    assert_int_equal(cooked.asset->levels.items->triangle_count, shape->triangle_count / 2);
    Shape cut = cooked_cut(&cooked, (CutRule){0});
    assert_true(is_closed(&cut));
    shape_free(&cut);
    cooked_free(&cooked);
    shape_free(shape);
}

static void twins_pair_and_face_one_way(void **state) {
    Shape shape = shape_sphere(50, 0.1F);
    uint32_t *back = double_triangles(&shape);
    for (uint32_t i = 0; i < 3 * shape.triangle_count / 2; i++)
        back[i] = shape.indices[i - i % 3 + 2 - i % 3];
    shuffle(&shape, 1);
    check_is_one_sheet(&shape);
}

static bool has_vertex(const uint32_t *triangle, uint32_t vertex) {
    return triangle[0] == vertex || triangle[1] == vertex || triangle[2] == vertex;
}

static void doubled_quads_pair_where_borders_cut_them(void **state) {
    Shape shape = shape_sphere(50, 0);
    uint32_t *back = double_triangles(&shape);
    for (const uint32_t *quad = shape.indices; quad < shape.indices + 3 * shape.triangle_count / 2; quad += 6) {
        uint32_t tip = 0, other = 3;
        while (has_vertex(quad + 3, quad[tip]))
            tip++;
        while (has_vertex(quad, quad[other]))
            other++;
        uint32_t a = quad[tip], b = quad[(tip + 1) % 3], c = quad[other], d = quad[(tip + 2) % 3];
        memcpy(back + (quad - shape.indices), (uint32_t[]){a, c, b, a, d, c}, 6 * sizeof *back);
    }
    shuffle(&shape, 2);
    check_is_one_sheet(&shape);
}

/* Two hills of different colours, one just above the other. */
static Source layered_source(void) {
    Shape lower = shape_terrain(100), both = {.vertex_count = 2 * lower.vertex_count};
    both.triangle_count = 2 * lower.triangle_count;
    both.positions = memory_allocate(both.vertex_count, sizeof *both.positions);
    both.indices = memory_allocate(both.triangle_count, 3 * sizeof *both.indices);
    uint8_t (*colors)[4] = memory_allocate(both.vertex_count, sizeof *colors);
    for (uint32_t v = 0; v < both.vertex_count; v++) {
        uint32_t layer = v / lower.vertex_count;
        both.positions[v] = vec3_add(lower.positions[v % lower.vertex_count], (Vec3){0, 0.0005F * layer, 0});
        memcpy(colors[v], (uint8_t[]){255 * layer, 0, 0, 255}, sizeof *colors);
    }
    for (uint32_t i = 0, count = 3 * lower.triangle_count; i < 2 * count; i++)
        both.indices[i] = lower.indices[i % count] + i / count * lower.vertex_count;
    shuffle(&both, 1);
    ScreeMeshDesc desc = shape_desc(&both);
    desc.colors = (const void *)colors;
    Source source;
    assert_ok(source_from_mesh(&desc, NULL, NULL, &source));
    free(colors);
    shape_free(&lower);
    shape_free(&both);
    return source;
}

/* With no memory, every blob is on disk and the caches keep only what is in use. */
static ScreeAsset *cook_layers(uint32_t threads, bool has_memory) {
    Workspace workspace;
    assert_ok(workspace_create(&(WorkspaceDesc){.threads = threads}, &workspace));
    if (!has_memory) {
        spill_destroy(workspace.scratch);
        assert_ok(spill_create(NULL, 0, &workspace.scratch));
        workspace.working_bytes = 16 << 20;
    }
    Source source = layered_source();
    assert_ok(source_spill(&source, &workspace));
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, &(ScreeCookDesc){.face_ids = true}, &asset));
    workspace_free(&workspace);
    return asset;
}

static void memory_and_threads_change_nothing(void **state) {
    ScreeAsset *roomy = cook_layers(5, true), *tight = cook_layers(1, false);
    assert_true(roomy->has_normal_offsets);
    assert_int_equal(roomy->nodes.count, tight->nodes.count);
    assert_memory_equal(roomy->nodes.items, tight->nodes.items, roomy->nodes.count * sizeof(Node));
    assert_int_equal(roomy->pages.count, tight->pages.count);
    for (size_t i = 0; i < roomy->pages.count; i++)
        assert_int_equal(roomy->pages.items[i].checksum, tight->pages.items[i].checksum);
    scree_asset_destroy(roomy);
    scree_asset_destroy(tight);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normals_are_smooth_across_pieces),
        cmocka_unit_test(twins_pair_and_face_one_way),
        cmocka_unit_test(doubled_quads_pair_where_borders_cut_them),
        cmocka_unit_test(memory_and_threads_change_nothing),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
