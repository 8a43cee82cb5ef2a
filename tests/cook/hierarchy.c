/* Every kind of mesh gives a valid cluster DAG with a small root. Loading checks the invariants. */
#include "cook/cooked.h"

static void check_cuts_closed(const Cooked *cooked) {
    Random random = {7};
    for (int i = 0; i < 12; i++) {
        /* Eyes near the surface see many levels at once. */
        DVec3 eye = {random_between(&random, -1, 1), random_between(&random, -1, 1), random_between(&random, -1, 1)};
        CutRule rule = {.slope = pow(10, random_between(&random, -2.7, -0.5)), .eye = dvec3_normalize(eye)};
        Shape cut = cooked_cut(cooked, i < 8 ? rule : (CutRule){.error = 0.02 * pow(5, i - 8)});
        assert_true(is_closed(&cut));
        shape_free(&cut);
    }
}

/* Frees the shape. */
static void check_simplifies(Shape shape, bool closed, uint32_t root_triangles) {
    Cooked cooked = cooked_shape(&shape, NULL);
    assert_int_equal(cooked.asset->levels.items[0].triangle_count, shape.triangle_count);
    assert_true(scree_asset_info(cooked.asset).root_triangles <= root_triangles);
    uint64_t total = 0;
    for (size_t i = 0; i < cooked.asset->levels.count; i++)
        total += cooked.asset->levels.items[i].triangle_count;
    assert_true(total <= 2.6 * shape.triangle_count);
    if (closed)
        check_cuts_closed(&cooked);
    cooked_free(&cooked);
    shape_free(&shape);
}

static void closed_mesh_stays_closed_down_to_a_handful(void **state) {
    check_simplifies(shape_sphere(80, 0.15F), true, 13);
    check_simplifies(shape_cube(20), true, 13);
    check_simplifies(shape_cube(1), true, 12);
}

static void large_terrain_has_full_clusters_and_pages(void **state) {
    Shape shape = shape_terrain(380);
    Cooked cooked = cooked_shape(&shape, NULL);
    ScreeAssetInfo info = scree_asset_info(cooked.asset);
    assert_int_equal(cooked.asset->levels.items[0].height, 2);
    assert_true(info.root_triangles <= 13);
    assert_true(info.clusters < 2.0 * shape.triangle_count / 115);
    assert_true(info.geometry_bytes > 0.8 * info.pages * PAGE_WORDS * sizeof(uint32_t));
    cooked_free(&cooked);
    shape_free(&shape);
}

static void unwelded_mesh_simplifies(void **state) {
    Shape shape = shape_sphere(40, 0.15F);
    shape_unweld(&shape);
    check_simplifies(shape, true, 13);
}

static void flat_shaded_mesh_simplifies(void **state) {
    Shape shape = shape_sphere(40, 0.15F);
    shape_shade_flat(&shape);
    check_simplifies(shape, true, 13);
}

static void fragmented_atlas_simplifies(void **state) {
    for (uint32_t chart_triangles = 1; chart_triangles < 100; chart_triangles *= 8) {
        Shape shape = shape_sphere(32, 0.15F);
        shape_fragment_uvs(&shape, chart_triangles);
        check_simplifies(shape, true, 13);
    }
}

static void loose_parts_simplify(void **state) {
    check_simplifies(shape_pebbles(500, 0.02F), false, 16);
    check_simplifies(shape_bush(5000, 0.03F), false, 16);
}

static void tangle_of_random_triangles_simplifies(void **state) {
    Shape shape = shape_sphere(30, 0);
    Random random = {5};
    for (uint32_t i = 0; i < 3 * shape.triangle_count; i++)
        shape.indices[i] = 3 * random_below(&random, 300) + i % 3;
    Cooked cooked = cooked_shape(&shape, NULL);
    assert_true(scree_asset_info(cooked.asset).root_triangles <= 256);
    cooked_free(&cooked);
    shape_free(&shape);
}

static void copies_of_one_triangle_simplify(void **state) {
    Shape shape = shape_terrain(50);
    for (uint32_t i = 3; i < 3 * shape.triangle_count; i++)
        shape.indices[i] = shape.indices[i % 3];
    Cooked cooked = cooked_shape(&shape, &(ScreeCookDesc){.face_ids = true});
    assert_true(scree_asset_info(cooked.asset).root_triangles <= 256);
    cooked_free(&cooked);
    shape_free(&shape);
}

static void small_meshes_share_root_pages(void **state) {
    Shape shape = shape_sphere(4, 0.1F);
    ScreeMeshDesc desc = shape_desc(&shape);
    Source source;
    assert_ok(source_from_mesh(&desc, NULL, NULL, &source));
    assert_ok(ARRAY_PUSH(source.meshes, (PlainMesh){0}));
    for (int i = 0; i < 99; i++) {
        Source other;
        assert_ok(source_from_mesh(&desc, NULL, NULL, &other));
        assert_ok(ARRAY_PUSH(source.meshes, other.meshes.items[--other.meshes.count]));
        other.meshes.count = 0;
        source_free(&other);
    }
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, NULL, &asset));
    Cooked cooked = cooked_load(asset);
    assert_int_equal(asset->meshes.items[1].level_count, 0);
    assert_true(asset->root_page_count >= 2 && asset->pages.count <= 10);
    cooked_free(&cooked);
    shape_free(&shape);
}

static void a_mesh_starts_from_the_root_pages_alone(void **state) {
    Source source = {0};
    for (uint32_t i = 0; i < 5; i++) {
        Shape shape = shape_sphere(i % 2 ? 12 : 36, 0.1F);
        ScreeMeshDesc desc = shape_desc(&shape);
        Source other;
        assert_ok(source_from_mesh(&desc, NULL, NULL, i ? &other : &source));
        shape_free(&shape);
        if (!i)
            continue;
        assert_ok(ARRAY_PUSH(source.meshes, other.meshes.items[--other.meshes.count]));
        source_free(&other);
    }
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, NULL, &asset));
    Cooked cooked = cooked_load(asset);
    uint32_t first_pages[] = {NO_PAGE, NO_PAGE, NO_PAGE, NO_PAGE, NO_PAGE};
    for (const LoadedCluster *c = cooked.clusters.items; c < cooked.clusters.items + cooked.clusters.count; c++)
        if (c->group->page >= asset->root_page_count)
            first_pages[c->mesh] = MIN(first_pages[c->mesh], c->group->page);
    for (size_t mesh = 0; mesh < COUNT_OF(first_pages); mesh++) {
        const AssetPage *page = &asset->pages.items[first_pages[mesh]];
        assert_true(asset->page_parents.items[page->first_parent + page->parent_count - 1] < asset->root_page_count);
    }
    cooked_free(&cooked);
}

static void thread_count_changes_nothing(void **state) {
    Shape shape = shape_sphere(76, 0.3F);
    shape_unweld(&shape);
    ScreeMeshDesc desc = shape_desc(&shape);
    ScreeAsset *one = NULL;
    ScreeAsset *many = NULL;
    assert_ok(scree_asset_from_mesh(&desc, NULL, &(ScreeCookDesc){.threads = 1, .face_ids = true}, &one));
    assert_ok(scree_asset_from_mesh(&desc, NULL, &(ScreeCookDesc){.threads = 7, .face_ids = true}, &many));
    assert_int_equal(one->nodes.count, many->nodes.count);
    assert_memory_equal(one->nodes.items, many->nodes.items, one->nodes.count * sizeof(Node));
    assert_int_equal(one->pages.count, many->pages.count);
    for (size_t i = 0; i < one->pages.count; i++) {
        assert_int_equal(one->pages.items[i].stored_bytes, many->pages.items[i].stored_bytes);
        assert_memory_equal(one->pages.items[i].stored.bytes, many->pages.items[i].stored.bytes,
                            one->pages.items[i].stored_bytes);
    }
    scree_asset_destroy(one);
    scree_asset_destroy(many);
    shape_free(&shape);
}

typedef struct Watcher {
    double last, cancel_at;
    bool went_back;
} Watcher;

static bool watch(void *user, double fraction) {
    Watcher *watcher = user;
    watcher->went_back |= fraction < watcher->last;
    watcher->last = fraction;
    return fraction < watcher->cancel_at;
}

static void progress_rises_to_one_and_cancels(void **state) {
    Shape shape = shape_sphere(40, 0.1F);
    ScreeMeshDesc mesh = shape_desc(&shape);
    for (int step = 0; step <= 6; step++) {
        Watcher watcher = {.cancel_at = step / 5.0};
        ScreeCookDesc desc = {.threads = 3, .progress = {watch, &watcher}};
        ScreeAsset *asset = NULL;
        ScreeResult result = scree_asset_from_mesh(&mesh, NULL, &desc, &asset);
        assert_int_equal(result, step <= 5 ? SCREE_ERROR_CANCELLED : SCREE_OK);
        assert_int_equal(asset != NULL, result == SCREE_OK);
        assert_false(watcher.went_back);
        assert_true(watcher.last >= fmin(watcher.cancel_at, 1) && watcher.last <= fmin(watcher.cancel_at + 0.25, 1));
        scree_asset_destroy(asset);
    }
    shape_free(&shape);
}

static void file_is_described_and_opened(void **state) {
    static const char ply[] = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                              "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
                              "0 0 0\n2 0 0\n0 3 1\n3 0 1 2\n";
    TestPath path = scratch_file("one.PLY", ply, sizeof ply - 1);
    ScreeAssetInfo info;
    assert_ok(scree_asset_inspect(path.text, NULL, &info));
    assert_true(info.triangles == 1 && info.clusters == 0 && info.bounds[1][1] == 3);
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_open(path.text, NULL, &asset));
    Cooked cooked = cooked_load(asset);
    assert_ok(scree_asset_save(asset, scratch_path("one.scree").text, NULL));
    cooked_free(&cooked);
    assert_ok(scree_asset_inspect(scratch_path("one.scree").text, NULL, &info));
    assert_true(info.triangles == 1 && info.clusters == 1 && info.bounds[1][1] == 3);
    assert_ok(scree_asset_open(scratch_path("one.scree").text, NULL, &asset));
    cooked = cooked_load(asset);
    cooked_free(&cooked);

    assert_fails(scree_asset_open(scratch_path("absent.ply").text, NULL, &asset), SCREE_ERROR_IO, "absent.ply");
    assert_fails(scree_asset_open(path.text, &(ScreeCookDesc){.position_step = -1}, &asset), SCREE_ERROR_ARGUMENT,
                 "one.PLY: the position step");
    assert_fails(scree_asset_open(path.text, &(ScreeCookDesc){.position_step = 64}, &asset), SCREE_ERROR_ARGUMENT,
                 "without triangles");
    assert_null(asset);
}

static void shared_models_reach_small_roots(void **state) {
    static const char *const names[] = {"models/koala.ply", "models/motorbike_cfd.ply", "models/hotel_room.glb"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        ScreeAsset *asset = NULL;
        assert_ok(scree_asset_open(shared_path(names[i]).text, NULL, &asset));
        Cooked cooked = cooked_load(asset);
        assert_true(scree_asset_info(asset).root_triangles <= 256);
        cooked_free(&cooked);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_mesh_stays_closed_down_to_a_handful),
        cmocka_unit_test(large_terrain_has_full_clusters_and_pages),
        cmocka_unit_test(unwelded_mesh_simplifies),
        cmocka_unit_test(flat_shaded_mesh_simplifies),
        cmocka_unit_test(fragmented_atlas_simplifies),
        cmocka_unit_test(loose_parts_simplify),
        cmocka_unit_test(tangle_of_random_triangles_simplifies),
        cmocka_unit_test(copies_of_one_triangle_simplify),
        cmocka_unit_test(small_meshes_share_root_pages),
        cmocka_unit_test(a_mesh_starts_from_the_root_pages_alone),
        cmocka_unit_test(thread_count_changes_nothing),
        cmocka_unit_test(progress_rises_to_one_and_cancels),
        cmocka_unit_test(file_is_described_and_opened),
        cmocka_unit_test(shared_models_reach_small_roots),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
