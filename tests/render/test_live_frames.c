/* Frame after frame: threads, frames in flight, pipelines and the heap. */
#include "sheets.h"

#include "scene/puppet.h"
#include "support/heap.h"
#include "support/shapes.h"

/* Something of every kind, with enough different meshes that several threads record. */
typedef struct Show {
    Fixture fixture;
    ScreeModel puppet;
    ScreeMesh flag;
    ScreeMaterial glass;
    ScreeInstance mover;
} Show;

static void open_show(Show *show, ScreeDeviceDesc device, uint32_t threads, uint32_t sheet_count) {
    Fixture *fixture = &show->fixture;
    assert_ok(scree_device_create(&device, &fixture->device));
    assert_ok(scree_scene_create(&fixture->scene));
    ScreeScene *scene = fixture->scene;
    assert_ok(
        scree_renderer_create(&(ScreeRendererDesc){fixture->device, scene, .threads = threads}, &fixture->renderer));
    show->puppet = add_model(scene, puppet_make((DVec3){-1, 0, 2}), NULL);
    show->glass = add_material(scene, paint(1, 1, 0, 0.3F));
    show->flag = add_mesh(scene, &SHEET, show->glass);
    show->mover = add_instance(scene, show->flag, placed_at(0, 0, 0, 1));
    Random random = {5};
    for (uint32_t i = 0; i < sheet_count; i++) {
        ScreeMaterial material =
            add_material(scene, paint((float)(i % 7) / 6, (float)(i % 5) / 4, 0.5F, i % 2 ? 1 : 0.6F));
        DVec3 at = random_point(&random, 2);
        /* Blended sheets share their depths, so that the order of ties shows too. */
        add_instance(scene, add_mesh(scene, &SHEET, material),
                     placed_at(at.x, at.y, i % 2 ? at.z - 2 : round(at.z), 0.15));
    }
}

static void close_show(Show *show) {
    scree_renderer_destroy(show->fixture.renderer);
    assert_ok(scree_device_wait_idle(show->fixture.device));
    scree_device_destroy(show->fixture.device);
    scree_scene_destroy(show->fixture.scene);
}

static void animate(Show *show, int step) {
    ScreeScene *scene = show->fixture.scene;
    float t = (float)(step % 8) / 8;
    const float corners[] = {-1, -1, t, 1, -1, 0, 1, 1, 0, -1, 1 + t, 0};
    ScreeTransform transform = placed_at(t, 0, 2.5, 0.5);
    ScreeMaterialDesc glass = paint(1, t, 0, 0.3F);
    assert_ok(scree_mesh_update(scene, show->flag, &(ScreeMeshDesc){4, 2, corners, .indices = SHEET.indices}));
    assert_ok(scree_instance_move(scene, show->mover, &transform));
    assert_ok(scree_material_update(scene, show->glass, &glass));
    assert_ok(scree_model_pose(scene, show->puppet, 0, 2 * t));
}

static void the_image_owes_nothing_to_threads_or_frames_in_flight(void **state) {
    static Show show;
    static CapturedImage first, image;
    const uint32_t threads[] = {1, 2, 7};
    ScreeFrameDesc frame = plain_frame(96, 6, SCREE_PATH_CPU);
    for (uint32_t round = 0; round < 3; round++) {
        open_show(&show, (ScreeDeviceDesc){.frames_in_flight = round + 1, .validate = true}, threads[round], 1601);
        for (int step = 0; step < 4; step++) {
            animate(&show, step);
            assert_ok(fixture_submit(&show.fixture, &frame));
        }
        fixture_capture(&show.fixture, &frame, round ? &image : &first);
        close_show(&show);
        assert_true(first.stats.draw_calls > 3 * 800);
        if (round) {
            assert_memory_equal(image.rgba, first.rgba, sizeof first.rgba);
            assert_memory_equal(image.ids, first.ids, sizeof first.ids);
            assert_same_depth(&image, &first);
        }
    }
}

static void a_steady_frame_neither_compiles_nor_allocates(void **state) {
    static Show show;
    for (ScreePath path = SCREE_PATH_GPU; path <= SCREE_PATH_CPU; path++) {
        open_show(&show, (ScreeDeviceDesc){0}, 3, 1100);
        ScreeFrameDesc frame = {48, 48, {.eye = {0, 0, 6}, .target = {0, 0, 12}}, .path = path};
        fixture_prepare(&show.fixture, &frame, NULL); /* while it looks away */
        frame.camera.target[2] = 0;
        uint64_t before = 0;
        for (int step = 0; step < 32; step++) {
            before = step == 16 ? allocation_count : before;
            animate(&show, step);
            assert_int_equal(fixture_draw(&show.fixture, &frame).pipelines_compiled, 0);
        }
        assert_int_equal(allocation_count, before);
        frame.show = SCREE_SHOW_ALBEDO;
        assert_true(fixture_draw(&show.fixture, &frame).pipelines_compiled > 0);
        close_show(&show);
    }
}

static void equal_neighbours_merge_and_an_idle_draw_list_adds_no_pass(void **state) {
    Fixture *fixture = fixture_begin(state);
    for (int i = 0; i < 200; i++)
        fixture_place(fixture, &fixture->cube, placed_at(i % 20 / 10.0 - 1, i / 200.0, 0, 0.02));
    ScreeFrameDesc frame = plain_frame(48, 4, SCREE_PATH_GPU);
    frame.no_shadows = true;
    fixture_draw(fixture, &frame);
    ScreeFrameStats before = fixture_draw(fixture, &frame);
    frame.path = SCREE_PATH_CPU;
    ScreeFrameStats listed = fixture_draw(fixture, &frame);
    assert_int_equal(listed.instances_drawn, 200);
    assert_int_equal(listed.draw_calls, 2);

    frame.path = SCREE_PATH_GPU;
    ScreeMesh sheet = add_mesh(fixture->scene, &SHEET, (ScreeMaterial){0});
    add_instance(fixture->scene, sheet, placed_at(0, 0, 0, 1));
    assert_int_equal(fixture_draw(fixture, &frame).draw_calls, before.draw_calls + 2);
    assert_ok(scree_mesh_remove(fixture->scene, sheet));
    fixture_draw(fixture, &frame);
    fixture_draw(fixture, &frame);
    const char *dot = NULL;
    assert_ok(scree_graph_dot(scree_renderer_graph(fixture->renderer), &dot));
    assert_true(strstr(dot, "cull instances") && !strstr(dot, "draw list") && !strstr(dot, "draw items"));
}

static void scattered_edits_of_a_long_table_all_arrive(void **state) {
    Fixture *fixture = fixture_begin(state);
    static CapturedImage image;
    ScreeMaterial materials[120];
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        materials[i] = add_material(fixture->scene, paint(0, 0, 0, 1));
        add_instance(fixture->scene, add_mesh(fixture->scene, &SHEET, materials[i]),
                     placed_at(2 * (double)i - 119, 0, 0, 1));
    }
    ScreeFrameDesc frame = plain_frame(1, 5, SCREE_PATH_CPU);
    frame.width = COUNT_OF(materials);
    frame.camera.ortho_height = 2;
    bool is_red[COUNT_OF(materials)] = {0};
    Random random = {6};
    for (int round = 0; round < 12; round++) {
        for (int edit = 0; edit < round; edit++) {
            uint32_t i = edit ? random_below(&random, COUNT_OF(materials)) : COUNT_OF(materials) - 1;
            is_red[i] = !is_red[i];
            ScreeMaterialDesc changed = paint(is_red[i], 0, 0, 1);
            assert_ok(scree_material_update(fixture->scene, materials[i], &changed));
        }
        fixture_capture(fixture, &frame, &image);
        for (size_t i = 0; i < COUNT_OF(materials); i++)
            assert_int_equal(image.rgba[i][0], is_red[i] ? 255 : 0);
    }
    clear_scene(fixture->scene);
}

static void gpu_memory_stays_flat_as_models_come_and_go(void **state) {
    Fixture *fixture = fixture_begin(state);
    ScreeFrameStats early = {0}, stats = {0};
    Shape shape = shape_sphere(20, 0.2F);
    ScreeMeshDesc mesh = shape_desc(&shape);
    ScreeAsset *asset = NULL; /* one that the scene does not have yet */
    assert_ok(scree_asset_from_mesh(&mesh, NULL, NULL, &asset));
    shape_free(&shape);
    for (int step = 0; step < 40; step++) {
        ScreeModel model;
        assert_ok(scree_model_add(fixture->scene, &(ScreeModelDesc){asset}, &model));
        ScreeFrameDesc frame = plain_frame(16, 5, (ScreePath)(step % 2));
        frame.full_detail = false;
        frame.error_px = 100; /* the roots, which need no streaming */
        frame.no_shadows = true;
        stats = fixture_draw(fixture, &frame);
        assert_int_equal(stats.instances_drawn, 1);
        early = step == 3 ? stats : early;
        assert_ok(scree_model_remove(fixture->scene, model));
    }
    assert_int_equal(stats.resident_bytes, early.resident_bytes);
    assert_int_equal(stats.draw_list_bytes, early.draw_list_bytes);
    scree_asset_destroy(asset);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_image_owes_nothing_to_threads_or_frames_in_flight),
        cmocka_unit_test(a_steady_frame_neither_compiles_nor_allocates),
        cmocka_unit_test(equal_neighbours_merge_and_an_idle_draw_list_adds_no_pass),
        cmocka_unit_test(scattered_edits_of_a_long_table_all_arrive),
        cmocka_unit_test(gpu_memory_stays_flat_as_models_come_and_go),
    };
    return RUN_TESTS(argc, argv, tests, fixture_setup, fixture_teardown);
}
