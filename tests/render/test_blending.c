/* Blended clusters, against a ray caster that composites every layer. */
#include "batch_images.h"
#include "half_green.h"
#include "layers.h"
#include "sheets.h"

#include "render/view.h"
#include "support/shapes.h"

enum {
    SIZE = 48
};

static CapturedImage image, other;
static Layers layers;

/* While they are not 0, they replace the A-buffer's limits. */
static uint64_t forced_min_capacity, forced_max_capacity;
static FragmentSetup first_setup, last_setup;

FragmentSetup __real_fragment_lists_plan(const FragmentLists *lists, const FragmentListsDesc *desc);

FragmentSetup __wrap_fragment_lists_plan(const FragmentLists *lists, const FragmentListsDesc *desc) {
    FragmentListsDesc forced = *desc;
    FragmentSetup largest = __real_fragment_lists_plan(lists, desc);
    largest.capacity = (uint32_t)forced_max_capacity;
    forced.min_capacity = forced_min_capacity ? forced_min_capacity : desc->min_capacity;
    forced.max_bytes = forced_max_capacity ? fragment_lists_bytes(&largest) : desc->max_bytes;
    last_setup = __real_fragment_lists_plan(lists, &forced);
    first_setup = first_setup.capacity ? first_setup : last_setup;
    return last_setup;
}

static void limit_fragments(Fixture *fixture, uint64_t min_capacity, uint64_t max_capacity) {
    forced_min_capacity = min_capacity;
    forced_max_capacity = max_capacity;
    first_setup = (FragmentSetup){0};
    fixture->renderer->view->readbacks.fragment_lists = (FragmentLists){0};
}

static Fixture *begin(void **state) {
    Fixture *fixture = &((Studio *)*state)->fixture;
    clear_scene(fixture->scene);
    free(layers.triangles.items);
    layers = (Layers){0};
    limit_fragments(fixture, 0, 0);
    return fixture;
}

static ScreeModel add_cooked(Fixture *fixture, const ScreeMeshDesc *mesh, ScreeMaterialDesc material,
                             ScreeTransform at) {
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_from_mesh(mesh, &material, &(ScreeCookDesc){.threads = 1, .face_ids = true}, &asset));
    ScreeModel model = add_model(fixture->scene, asset, &at);
    ScreeInstance instance;
    assert_ok(scree_model_instance(fixture->scene, model, 0, &instance));
    layers_add(&layers, mesh, &material, at, instance.slot);
    return model;
}

static void add_per_frame(Fixture *fixture, ScreeMaterialDesc material, ScreeTransform at) {
    ScreeMesh mesh = add_mesh(fixture->scene, &SHEET, add_material(fixture->scene, material));
    layers_add(&layers, &SHEET, &material, at, add_instance(fixture->scene, mesh, at).slot);
}

/* Each vertex has a random colour, and a random alpha from `min_alpha` on. */
static void add_colorful(Fixture *fixture, Shape shape, ScreeMaterialDesc material, ScreeTransform at,
                         double min_alpha) {
    Random random = {shape.vertex_count};
    uint8_t *colors = NULL;
    assert_ok(ALLOCATE(colors, 4 * (size_t)shape.vertex_count));
    for (size_t i = 0; i < 4 * (size_t)shape.vertex_count; i++)
        colors[i] = (uint8_t)random_between(&random, i % 4 == 3 ? 255 * min_alpha : 64, 255.9);
    ScreeMeshDesc mesh = shape_desc(&shape);
    mesh.colors = colors;
    add_cooked(fixture, &mesh, material, at);
    free(colors);
    shape_free(&shape);
}

/* Two bumpy balls, which overlap themselves, pass through each other, a pane and an opaque cube. */
static void add_tangle(Fixture *fixture) {
    Random random = {7};
    ScreeMaterialDesc one_sided = paint(1, 1, 0.2F, 0.9F);
    one_sided.two_sided = false;
    add_colorful(fixture, shape_sphere(6, 0.3F), paint(1, 0.4F, 1, 0.7F), placed_at(-0.4, 0, 0, 1), 0.3);
    add_colorful(fixture, shape_sphere(3, 0.3F), one_sided, placed_at(0.5, 0.2, 0.1, 0.9), 0.3);
    add_cooked(fixture, &SHEET, paint(0, 0.5F, 1, 0.5F), randomly_turned(&random, (DVec3){0}, (DVec3){9, 9, 9}));
    add_colorful(fixture, shape_cube(1), paint(1, 1, 1, 1),
                 randomly_turned(&random, (DVec3){0, -0.6, 0}, (DVec3){0.5, 0.5, 0.5}), 1);
}

static ScreeFrameDesc frame_from(double z) {
    ScreeFrameDesc frame = plain_frame(SIZE, z, SCREE_PATH_GPU);
    frame.camera.fov_degrees = 50;
    return frame;
}

static uint32_t assert_capture_matches(Fixture *fixture, const ScreeFrameDesc *frame) {
    fixture_capture(fixture, frame, &image);
    return assert_matches_layers(&layers, (LayerImage){&frame->camera, SIZE, SIZE, (const uint8_t (*)[4])image.rgba,
                                                       (const uint32_t (*)[2])image.ids});
}

static void meshes_that_cross_blend_in_order_at_each_pixel(void **state) {
    Fixture *fixture = begin(state);
    add_tangle(fixture);
    ScreeFrameDesc frame = frame_from(3.5);
    assert_true(assert_capture_matches(fixture, &frame) >= 6);
    assert_int_equal(image.stats.draw_calls, 0);

    frame.camera = (ScreeCamera){
        .eye = {-0.3, 0.2, 0.4}, .target = {1, 0, 0}, .fov_degrees = 90}; /* inside, so triangles are clipped */
    assert_true(assert_capture_matches(fixture, &frame) >= 3);
    frame.raster = SCREE_RASTER_HARDWARE;
    assert_true(assert_capture_matches(fixture, &frame) >= 3);
}

static void ids_without_colours_are_of_the_nearest_solid_layer(void **state) {
    Fixture *fixture = begin(state);
    add_tangle(fixture);
    ScreeFrameDesc frame = frame_from(3.5);
    fixture_capture(fixture, &frame, &image);
    assert_ok(
        scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){.depth = other.depth, .ids = other.ids[0]}));
    assert_matches_layers(&layers, (LayerImage){&frame.camera, SIZE, SIZE, .ids = (const uint32_t (*)[2])other.ids});
    for (uint32_t i = 0; i < SIZE * SIZE; i++)
        assert_true(other.ids[i][0] != image.ids[i][0] || fabsf(other.depth[i] - image.depth[i]) < 1e-4F);
}

static void per_frame_meshes_take_their_place_among_clusters(void **state) {
    Fixture *fixture = begin(state);
    Random random = {3};
    add_tangle(fixture);
    add_per_frame(fixture, paint(0, 1, 0, 0.625F),
                  randomly_turned(&random, (DVec3){0.2, 0, 0}, (DVec3){1.5, 1.5, 1.5}));
    add_per_frame(fixture, paint(1, 0, 0, 0.25F), randomly_turned(&random, (DVec3){0, 0.2, 0}, (DVec3){1.5, 1.5, 1.5}));
    add_per_frame(fixture, paint(0, 0, 1, 1), placed_at(-0.6, 0.6, 0, 0.4));
    ScreeFrameDesc frame = frame_from(3.5);
    assert_true(assert_capture_matches(fixture, &frame) >= 8);

    frame.width = frame.height = 3 * SIZE; /* and in slices */
    fixture_capture(fixture, &frame, &other);
    limit_fragments(fixture, 1, 1024);
    fixture_capture(fixture, &frame, &image);
    assert_true(last_setup.slice_count > 1);
    assert_memory_equal(image.rgba, other.rgba, sizeof *image.rgba * frame.width * frame.height);
    assert_memory_equal(image.ids, other.ids, sizeof *image.ids * frame.width * frame.height);
}

/* One mesh of panes in a random order, each leaning through its neighbours. */
static void add_stack(Fixture *fixture, uint32_t count) {
    Random random = {count};
    Shape stack = {.vertex_count = 4 * count, .triangle_count = 2 * count};
    assert_ok(ALLOCATE(stack.positions, stack.vertex_count));
    assert_ok(ALLOCATE(stack.indices, 3 * (size_t)stack.triangle_count));
    for (uint32_t pane = 0; pane < count; pane++) {
        DVec3 lean = random_point(&random, 0.5);
        for (size_t corner = 0; corner < 4; corner++) {
            float x = SHEET.positions[3 * corner], y = SHEET.positions[3 * corner + 1];
            stack.positions[4 * (size_t)pane + corner] =
                (Vec3){x, y, (float)(2 * lean.z + (x * lean.x + y * lean.y) / 4)};
        }
        for (uint32_t i = 0; i < 6; i++)
            stack.indices[6 * pane + i] = 4 * pane + SHEET.indices[i];
    }
    add_colorful(fixture, stack, paint(1, 1, 1, 8.0F / (float)count), placed_at(0.01, 0.02, 0, 1), 0.5);
}

static void hundreds_of_layers_survive_any_capacity(void **state) {
    Fixture *fixture = begin(state);
    add_stack(fixture, 300);
    add_cooked(fixture, &SHEET, paint(1, 0, 0, 0.75F), placed_at(0.5, 0, -1.5, 1)); /* solid, behind them all */
    ScreeFrameDesc frame = frame_from(4);
    assert_true(assert_capture_matches(fixture, &frame) >= 300);
    other = image;

    limit_fragments(fixture, 1, 0);
    fixture->renderer->view->lists[VIEW_SET_CAMERAS].capacities.items[LIST_BLENDED_LARGE] = 1;
    fixture_capture(fixture, &frame, &image);
    assert_int_equal(first_setup.capacity, 1);
    assert_int_equal(last_setup.slice_count, 1);
    assert_memory_equal(image.rgba, other.rgba, sizeof *image.rgba * SIZE * SIZE);

    limit_fragments(fixture, 1, 1);
    assert_int_equal(
        scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){.rgba = image.rgba[0], .depth = image.depth}),
        SCREE_ERROR_LIMIT);
    assert_non_null(strstr(scree_error_message(), "blended layers"));
}

/* Vertices and edges lie on pixel centres, where a careless rasterizer blends twice or not at all. */
static void shared_edges_blend_once(void **state) {
    for (uint32_t cells = 2; cells <= 32; cells *= 4) {
        Fixture *fixture = begin(state);
        Card card = card_make(cells);
        card.material->factors = paint(1, 1, 1, 0.5F);
        ScreeTransform half_a_pixel = placed_at(1.0 / 32, 1.0 / 32, 0, 2);
        studio_show(*state, card, &half_a_pixel);
        ScreeFrameDesc frame = plain_frame(32, 3, SCREE_PATH_GPU);
        frame.camera = studio_frame(32, SCREE_SHOW_SHADED).camera;
        fixture_capture(fixture, &frame, &image);
        for (uint32_t i = 0; i < 32 * 32; i++)
            assert_int_equal(image.rgba[i][0], srgb_byte(0.5));
        ((Studio *)*state)->model = (ScreeModel){0};
    }
}

static void equal_depths_put_the_later_instance_in_front(void **state) {
    Fixture *fixture = begin(state);
    add_cooked(fixture, &SHEET, paint(0, 0, 1, 1), placed_at(0, 0, 0, 1));
    add_cooked(fixture, &SHEET, paint(1, 0, 0, 0.5F), placed_at(0, 0, 0, 1));
    add_cooked(fixture, &SHEET, paint(0, 1, 0, 0.5F), placed_at(0, 0, 0, 1));
    bool is_green_later = layers.triangles.items[4].instance > layers.triangles.items[2].instance;
    ScreeFrameDesc frame = frame_from(3);
    fixture_capture(fixture, &frame, &image);
    assert_center_is(&image, is_green_later ? 0.25 : 0.5, is_green_later ? 0.5 : 0.25, 0.25);
}

/* The cooker may drop or merge an opaque face's copies, but each blended one shows. */
static void doubled_faces_all_blend(void **state) {
    static const uint32_t SAME_WAY[] = {0, 1, 2, 0, 2, 3, 0, 1, 2, 0, 2, 3},
                          BACK_TO_BACK[] = {0, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0};
    for (uint32_t i = 0; i < 4; i++) {
        Fixture *fixture = begin(state);
        ScreeMaterialDesc material = paint(1, 1, 1, 0.5F);
        material.two_sided = i / 2;
        add_cooked(fixture, &(ScreeMeshDesc){4, 4, SHEET.positions, .indices = i % 2 ? BACK_TO_BACK : SAME_WAY},
                   material, placed_at(0.01, 0, 0, 1));
        for (int side = -1; side <= 1; side += 2) {
            ScreeFrameDesc frame = frame_from(3 * side);
            assert_capture_matches(fixture, &frame);
            frame.path = SCREE_PATH_CPU;
            if (material.two_sided) /* each culled side would be another pipeline */
                assert_capture_matches(fixture, &frame);
        }
    }
}

/* In perspective, interpolating a constant rounds it. */
static void an_alpha_of_one_half_is_solid_on_both_paths(void **state) {
    Fixture *fixture = begin(state);
    Random random = {5};
    for (int i = 0; i < 3; i++)
        add_cooked(fixture, &SHEET, paint(1, 1, 1, 0.5F), randomly_turned(&random, (DVec3){0}, (DVec3){1, 1, 1}));
    ScreeFrameDesc frame = frame_from(3);
    assert_capture_matches(fixture, &frame);
    frame.path = SCREE_PATH_CPU;
    assert_capture_matches(fixture, &frame);
}

/* One mesh of `count` copies of the shape, each `gap` above the last. */
static Shape repeat_shape(Shape one, uint32_t count, float gap) {
    Shape all = {.vertex_count = count * one.vertex_count, .triangle_count = count * one.triangle_count};
    assert_ok(ALLOCATE(all.positions, all.vertex_count));
    assert_ok(ALLOCATE(all.indices, 3 * (size_t)all.triangle_count));
    for (uint32_t i = 0, corner = 0; i < count; i++) {
        for (uint32_t v = 0; v < one.vertex_count; v++)
            all.positions[i * one.vertex_count + v] = vec3_add(one.positions[v], (Vec3){0, gap * (float)i, 0});
        for (uint32_t k = 0; k < 3 * one.triangle_count; k++)
            all.indices[corner++] = i * one.vertex_count + one.indices[k];
    }
    shape_free(&one);
    return all;
}

/* To the geometric error, layers that are far closer than a pixel are one surface. */
static void simplifying_keeps_close_layers(void **state) {
    static const struct {
        uint32_t cells, count;
        float gap;
    } STACKS[] = {{1, 100, 1e-4F}, {8, 8, 1e-3F}, {24, 2, 0}};
    for (size_t i = 0; i < COUNT_OF(STACKS); i++) {
        Fixture *fixture = begin(state);
        Shape stack = repeat_shape(shape_terrain(STACKS[i].cells), STACKS[i].count, STACKS[i].gap);
        ScreeMeshDesc mesh = shape_desc(&stack);
        float alpha = 1 - powf(0.5F, 1 / (float)STACKS[i].count);
        add_cooked(fixture, &mesh, paint(1, 1, 1, alpha), placed_at(0, 0, 0, 1));
        ScreeFrameDesc frame = frame_from(0.1);
        frame.camera.eye[1] = 4;
        frame.full_detail = false;
        frame.error_px = 2;
        fixture_capture(fixture, &frame, &image);
        for (uint32_t x = SIZE / 2 - 6; x < SIZE / 2 + 6; x++)
            assert_pixel(&image, x, SIZE / 2, 1, srgb_byte(0.5), srgb_byte(0.5), srgb_byte(0.5));
        assert_true(STACKS[i].cells == 1 || image.stats.triangles_drawn <= stack.triangle_count / 2);
        shape_free(&stack);
    }
}

static void edited_materials_keep_levels_of_detail(void **state) {
    Fixture *fixture = begin(state);
    Shape ball = shape_sphere(24, 0);
    ScreeMeshDesc mesh = shape_desc(&ball);
    ScreeMaterialDesc opaque = paint(1, 0, 0, 1), glass = paint(0, 1, 0, 0.5F);
    ScreeFrameDesc frame = frame_from(5);
    frame.full_detail = false;
    frame.error_px = 1;
    for (int cooks_glass = 0; cooks_glass < 2; cooks_glass++) {
        clear_scene(fixture->scene);
        ScreeModel model = add_cooked(fixture, &mesh, cooks_glass ? glass : opaque, placed_at(0, 0, 0, 1));
        ScreeMaterial material;
        ScreeInstance instance;
        assert_ok(scree_model_material(fixture->scene, model, 0, &material));
        assert_ok(scree_model_instance(fixture->scene, model, 0, &instance));
        for (int step = 0; step < 4; step++) { /* edits to glass and to opaque, and then overrides */
            bool is_glass = step % 2 == 0;
            if (step < 2)
                assert_ok(scree_material_update(fixture->scene, material, is_glass ? &glass : &opaque));
            else
                assert_ok(scree_instance_set_material(fixture->scene, instance,
                                                      add_material(fixture->scene, is_glass ? glass : opaque)));
            fixture_capture(fixture, &frame, &image);
            assert_center_is(&image, !is_glass, is_glass ? 0.75 : 0, 0);
            assert_uint_in_range(image.stats.triangles_drawn, 1, ball.triangle_count / 4);
            assert_int_equal(image.stats.draw_calls, 0);
            assert_int_equal(fixture->scene->blended_count, is_glass);
        }
    }
    shape_free(&ball);
}

/* The shader's pane is green on the right and clear on the left, which the reference has as a pane of its own. */
static void a_shader_blends_among_other_layers(void **state) {
    Fixture *fixture = begin(state);
    add_tangle(fixture);
    ScreeTransform whole = placed_at(0, 0, 0.2, 1), right_half = whole;
    right_half.rows[0][0] = right_half.rows[0][3] = 0.5;
    ScreeModel model = add_model(fixture->scene, cook_sheet(paint(1, 0, 0, 0.25F)), &whole);
    ScreeMaterial material;
    ScreeInstance instance;
    assert_ok(scree_model_material(fixture->scene, model, 0, &material));
    assert_ok(scree_model_instance(fixture->scene, model, 0, &instance));
    assert_ok(scree_material_set_shader(fixture->scene, material, HALF_GREEN));
    ScreeMaterialDesc green = paint(0, 1, 0, 1);
    layers_add(&layers, &SHEET, &green, right_half, instance.slot);
    ScreeFrameDesc frame = frame_from(3.5);
    assert_capture_matches(fixture, &frame);
    assert_int_equal(image.stats.draw_calls, 0);
}

static void batches_blend_with_and_without_a_lens(void **state) {
    static Images images;
    Fixture *fixture = begin(state);
    add_tangle(fixture);
    ScreeCamera cameras[] = {{.eye = {0, 0, 3.5}}, {.eye = {3, 1, -1}}, {.eye = {0.3, 0.4, 1.4}}, {.eye = {-1, 1, -1}}};
    cameras[0].fov_degrees = cameras[1].fov_degrees = 50;
    cameras[2].lens = cameras[3].lens = SCREE_LENS_EQUIRECTANGULAR;
    ScreeFrameDesc frame = frame_from(0);
    ScreeBatch *batch = batch_open(fixture->renderer, (ScreeBatchDesc){.color = true});
    images_draw(batch, &frame, cameras, COUNT_OF(cameras), &images);
    for (size_t i = 0; i < COUNT_OF(cameras); i++)
        assert_true(
            assert_matches_layers(&layers, (LayerImage){&cameras[i], SIZE, SIZE,
                                                        (const uint8_t (*)[4])images.color + i * SIZE * SIZE}) >= 4);
    scree_batch_destroy(batch);
}

static int teardown(void **state) {
    free(layers.triangles.items);
    return studio_teardown(state);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(meshes_that_cross_blend_in_order_at_each_pixel),
        cmocka_unit_test(ids_without_colours_are_of_the_nearest_solid_layer),
        cmocka_unit_test(per_frame_meshes_take_their_place_among_clusters),
        cmocka_unit_test(hundreds_of_layers_survive_any_capacity),
        cmocka_unit_test(shared_edges_blend_once),
        cmocka_unit_test(equal_depths_put_the_later_instance_in_front),
        cmocka_unit_test(doubled_faces_all_blend),
        cmocka_unit_test(an_alpha_of_one_half_is_solid_on_both_paths),
        cmocka_unit_test(simplifying_keeps_close_layers),
        cmocka_unit_test(edited_materials_keep_levels_of_detail),
        cmocka_unit_test(a_shader_blends_among_other_layers),
        cmocka_unit_test(batches_blend_with_and_without_a_lens),
    };
    return RUN_TESTS(argc, argv, tests, studio_setup, teardown);
}
