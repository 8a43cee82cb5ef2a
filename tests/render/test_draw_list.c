/* What the draw list draws beside clusters, and how edits to a scene reach the image on both paths. */
#include "half_green.h"
#include "sheets.h"

#include "cook/cook.h"
#include "scene/puppet.h"

#define FOR_EACH_PATH(path) for (ScreePath path = SCREE_PATH_GPU; (path) <= SCREE_PATH_CPU; (path)++)

enum {
    SIZE = 64,
    CENTER = SIZE / 2 * SIZE + SIZE / 2
};

static ScreeScene *begin(Studio *studio) {
    clear_scene(studio->fixture.scene);
    return studio->fixture.scene;
}

static const CapturedImage *capture(Studio *studio, ScreeFrameDesc frame) {
    studio->path = frame.path;
    return studio_capture(studio, frame);
}

static void assert_both_show(Studio *studio, double z, double red, double green, double blue) {
    FOR_EACH_PATH(path) {
        const CapturedImage *image = capture(studio, plain_frame(SIZE, z, path));
        assert_center_is(image, red, green, blue);
    }
}

static void half_clear_sheets_blend_from_back_to_front(void **state) {
    ScreeScene *scene = begin(*state);
    ScreeTransform front = placed_at(0, 0, 1, 1);
    add_model(scene, cook_sheet(paint(0, 0, 1, 0.5F)), &front);
    add_model(scene, cook_sheet(paint(1, 0, 0, 0.5F)), NULL);
    assert_both_show(*state, 5, 0.25, 0, 0.5);
    assert_both_show(*state, -5, 0.5, 0, 0.25);
}

/* One mesh: blue at z = 1 and red at z = 0, half clear, and between them a small opaque green. */
static ScreeAsset *cook_layers(void) {
    const ScreeMaterialDesc paints[] = {paint(0, 0, 1, 0.5F), paint(0, 1, 0, 1), paint(1, 0, 0, 0.5F)};
    Vec3 positions[18];
    for (size_t i = 0; i < COUNT_OF(positions); i++) {
        size_t layer = i / 6;
        const float *corner = SHEET.positions + (size_t)3 * SHEET.indices[i % 6], size = layer == 1 ? 0.3F : 1;
        positions[i] = (Vec3){corner[0] * size + (layer == 1 ? 0.6F : 0), corner[1] * size, 1 - (float)layer / 2};
    }
    Source source;
    assert_ok(source_from_mesh(&(ScreeMeshDesc){18, 6, &positions->x}, NULL, NULL, &source));
    PlainMesh *mesh = source.meshes.items;
    free(mesh->parts);
    assert_ok(ALLOCATE(mesh->parts, 3));
    mesh->part_count = source.description.materials.count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        AssetMaterial material = asset_material_default();
        material.factors = paints[i];
        assert_ok(ARRAY_PUSH(source.description.materials, material));
        mesh->parts[mesh->part_count++] = (MeshPart){2 * i, 2, i};
    }
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, &(ScreeCookDesc){.face_ids = true}, &asset));
    return asset;
}

static void parts_of_one_mesh_sort_and_share_depth_with_its_clusters(void **state) {
    add_model(begin(*state), cook_layers(), NULL);
    assert_both_show(*state, 5, 0.25, 0, 0.5);
    assert_both_show(*state, -5, 0.5, 0, 0.25);
    FOR_EACH_PATH(path) {
        const CapturedImage *image = capture(*state, plain_frame(SIZE, 5, path));
        assert_pixel(image, SIZE / 2 + 7, SIZE / 2, 1, 0, srgb_byte(0.5), srgb_byte(0.5));
        assert_int_equal(image->stats.instances_drawn, 1);
        assert_int_equal(image->stats.triangles_drawn, 6);
        assert_int_equal(image->stats.clusters_drawn, path == SCREE_PATH_GPU);
        image = capture(*state, plain_frame(SIZE, -5, path));
        assert_float_equal(image->depth[CENTER], 5, 1e-4);
        assert_int_equal(image->ids[CENTER - 5 * SIZE][1], 5);
        assert_int_equal(image->ids[CENTER + 5 * SIZE][1], 4);
    }
}

static void opaque_meshes_and_clusters_hide_each_other(void **state) {
    ScreeScene *scene = begin(*state);
    add_model(scene, cook_sheet(paint(1, 0, 0, 1)), NULL);
    add_instance(scene, add_mesh(scene, &SHEET, add_material(scene, paint(0, 1, 0, 1))), placed_at(0, 0, 1, 1));
    add_instance(scene, add_mesh(scene, &SHEET, add_material(scene, paint(0, 0, 1, 0.25F))), placed_at(0, 0, 0.5, 1));
    assert_both_show(*state, 5, 0, 1, 0);
    assert_both_show(*state, -5, 1, 0, 0);
    assert_both_show(*state, 0.75, 0.75, 0, 0.25);
    assert_float_equal(capture(*state, plain_frame(SIZE, 0.75, SCREE_PATH_GPU))->depth[CENTER], 0.75, 1e-5);
    FOR_EACH_PATH(path) {
        ScreeFrameDesc frame = plain_frame(SIZE, 5, path);
        frame.show = SCREE_SHOW_OVERDRAW; /* three layers lie between the green of two and the yellow of four */
        double share = log2(3) - 1;
        const CapturedImage *image = capture(*state, frame);
        assert_center_is(image, 0.02 + 0.88 * share, 0.45 + 0.3 * share, 0.1 - 0.08 * share);
    }
}

static void edits_and_overrides_of_materials_overrule_what_was_cooked(void **state) {
    ScreeScene *scene = begin(*state);
    ScreeMaterialDesc red = paint(1, 0, 0, 1), green = paint(0, 1, 0, 1);
    red.two_sided = false;
    ScreeModel model = add_model(scene, cook_sheet(red), NULL);
    ScreeMaterial own, other = add_material(scene, green);
    ScreeInstance instance;
    assert_ok(scree_model_material(scene, model, 0, &own));
    assert_ok(scree_model_instance(scene, model, 0, &instance));
    assert_both_show(*state, -5, 0, 0, 0);
    assert_ok(scree_instance_set_material(scene, instance, other));
    assert_both_show(*state, -5, 0, 1, 0);
    green.base_color[3] = 0.25F;
    const double greens[] = {[SCREE_ALPHA_OPAQUE] = 1, [SCREE_ALPHA_MASK] = 0, [SCREE_ALPHA_BLEND] = 0.25};
    for (int step = 1; step <= 6; step++) {
        if (step == 4)
            assert_ok(scree_instance_set_material(scene, instance, (ScreeMaterial){0}));
        green.alpha_mode = (ScreeAlphaMode)(step % 3);
        assert_ok(scree_material_update(scene, step < 4 ? other : own, &green));
        assert_both_show(*state, -5, 0, greens[green.alpha_mode], 0);
    }
    assert_true(capture(*state, plain_frame(SIZE, -5, SCREE_PATH_GPU))->stats.draw_list_bytes > 0);
    assert_ok(scree_model_remove(scene, model));
    assert_both_show(*state, -5, 0, 0, 0);
    assert_int_equal(capture(*state, plain_frame(SIZE, -5, SCREE_PATH_GPU))->stats.draw_list_bytes, 0);
}

static void sides_follow_mirrors_and_the_frame(void **state) {
    ScreeScene *scene = begin(*state);
    ScreeMaterialDesc white = paint(1, 1, 1, 1);
    white.two_sided = false;
    ScreeTransform mirrored = scree_transform_compose(NULL, NULL, (double[]){-1, 1, 1});
    add_instance(scene, add_mesh(scene, &SHEET, add_material(scene, white)), mirrored);
    assert_both_show(*state, 5, 1, 1, 1);
    assert_both_show(*state, -5, 0, 0, 0);
    ScreeFrameDesc frame = plain_frame(SIZE, -5, SCREE_PATH_GPU);
    frame.sides = SCREE_SIDES_TWO;
    frame.show = SCREE_SHOW_NORMALS;
    assert_pixel(capture(*state, frame), SIZE / 2, SIZE / 2, 1, 128, 128, 0);
}

static void a_mesh_may_change_its_shape_and_size_in_every_frame(void **state) {
    Studio *studio = *state;
    ScreeScene *scene = begin(studio);
    ScreeMesh mesh = add_mesh(scene, &(ScreeMeshDesc){0}, add_material(scene, paint(1, 1, 1, 1)));
    add_instance(scene, mesh, placed_at(0, 0, 0, 1));
    ScreeFrameDesc frame = plain_frame(SIZE, 5, SCREE_PATH_GPU);
    const uint32_t counts[] = {1, 3, 0, 30000, 2, 2};
    for (size_t step = 0; step < COUNT_OF(counts); step++) {
        Vec3(*corners)[3] = test_calloc(counts[step] + 1, sizeof *corners);
        float z = (float)step / 4;
        if (counts[step])
            memcpy(corners[counts[step] - 1], (Vec3[]){{-1, -1, z}, {1, -1, z}, {0, 1, z}}, sizeof *corners);
        assert_ok(scree_mesh_update(scene, mesh, &(ScreeMeshDesc){3 * counts[step], counts[step], &corners[0]->x}));
        test_free(corners);
        const CapturedImage *image = capture(studio, frame);
        assert_float_equal(image->depth[CENTER], (counts[step] ? 5 - z : 0), 1e-4);
        assert_int_equal(image->ids[CENTER][1], counts[step] - 1);
    }
}

/* Against the same triangles, moved by the test's own arithmetic, far from the origin. */
static void skins_and_morphs_match_a_mesh_deformed_by_arithmetic(void **state) {
    static CapturedImage posed;
    const DVec3 far = {4e6, -7e6, 1e6};
    for (uint32_t animation = 0; animation < 2; animation++) {
        ScreeScene *scene = begin(*state);
        ScreeModel model = add_model(scene, puppet_make(far), NULL);
        ScreeInstance square;
        assert_ok(scree_model_instance(scene, model, 1, &square));
        assert_ok(scree_instance_remove(scene, square));
        assert_ok(scree_model_pose(scene, model, animation, 1.5));
        ScreeFrameDesc frame = plain_frame(128, 0, SCREE_PATH_GPU);
        frame.show = SCREE_SHOW_NORMALS;
        dvec3_store(frame.camera.target, dvec3_add(far, (DVec3){1, 0.5, 0}));
        dvec3_store(frame.camera.eye, dvec3_add(far, (DVec3){2, 1, 2}));
        posed = *capture(*state, frame);

        Vec3 positions[PUPPET_VERTICES], normals[PUPPET_VERTICES];
        for (uint32_t i = 0; i < PUPPET_VERTICES; i++) {
            DVec3 at = animation ? puppet_vertex(i, 0, 0.75) : puppet_vertex(i, 0.75 * PI / 2, 0);
            positions[i] = (Vec3){(float)at.x, (float)at.y, (float)at.z};
            DVec3 normal = puppet_normal(i, animation ? 0 : 0.75 * PI / 2);
            normals[i] = (Vec3){(float)normal.x, (float)normal.y, (float)normal.z};
        }
        ScreeMeshDesc arm = {PUPPET_VERTICES, PUPPET_TRIANGLES, &positions->x, &normals->x, .indices = PUPPET_INDICES};
        clear_scene(scene);
        add_instance(scene, add_mesh(scene, &arm, (ScreeMaterial){0}), placed_at(far.x, far.y, far.z, 1));
        Likeness likeness = compare_images(&posed, capture(*state, frame));
        assert_true(posed.covered > 1000 && likeness.same_depth > 0.998 && likeness.color_difference < 0.5);
    }
}

static void the_draw_list_casts_shadows_on_clusters_and_takes_theirs(void **state) {
    ScreeTransform floor = placed_at(0, 0, 0, 3), roof = placed_at(2, 0, 2, 0.5);
    for (int round = 0; round < 4; round++) {
        ScreeScene *scene = begin(*state);
        add_model(scene, cook_sheet(scree_material_default()), round % 2 ? &floor : &roof);
        add_instance(scene, add_mesh(scene, &SHEET, (ScreeMaterial){0}), round % 2 ? roof : floor);
        ScreeFrameDesc frame = plain_frame(SIZE, 5, (ScreePath)(round / 2));
        frame.to_sun[0] = frame.to_sun[2] = 1;
        const CapturedImage *image = capture(*state, frame);
        assert_true(image->rgba[CENTER][0] + 40 < image->rgba[CENTER - 15][0]);
    }
}

static void a_users_shader_colours_and_cuts_a_cooked_mesh(void **state) {
    ScreeScene *scene = begin(*state);
    ScreeMaterialDesc masked = paint(1, 0, 0, 1);
    masked.alpha_mode = SCREE_ALPHA_MASK;
    ScreeMaterial material;
    assert_ok(scree_model_material(scene, add_model(scene, cook_sheet(masked), NULL), 0, &material));
    assert_ok(scree_material_set_shader(scene, material, HALF_GREEN));
    FOR_EACH_PATH(path) {
        ScreeFrameDesc frame = plain_frame(SIZE, 5, path);
        frame.camera.eye[0] = 1;
        const CapturedImage *image = capture(*state, frame);
        assert_pixel(image, SIZE / 2 + 2, SIZE / 2, 0, 0, 255, 0);
        assert_pixel(image, SIZE / 2 - 2, SIZE / 2, 0, 0, 0, 0);
        assert_int_equal(image->ids[CENTER - 2][0], SCREE_NO_ID);
        assert_int_equal(image->stats.draw_calls > 0, path == SCREE_PATH_CPU);
    }
    assert_ok(scree_material_set_shader(scene, material, NULL));
    assert_both_show(*state, 5, 1, 0, 0);
}

/* The sun throws a sheet's shadow two units to its left, on a wall. A mask cuts the sheet's left half, and any material
 * loses what the shader discards. */
static void what_a_shader_cuts_casts_no_shadow(void **state) {
    const uint32_t PX = SIZE / 8, MIDDLE = SIZE / 2;
    ScreeScene *scene = begin(*state);
    ScreeTransform wall = placed_at(0, 1, -2, 4), raised = placed_at(0, 1, 0, 1);
    ScreeMaterial material;
    ScreeMaterialDesc desc = paint(1, 0, 0, 1);
    add_model(scene, cook_sheet(scree_material_default()), &wall);
    assert_ok(scree_model_material(scene, add_model(scene, cook_sheet(desc), &raised), 0, &material));
    assert_ok(scree_material_set_shader(scene, material, HALF_GREEN));
    for (int round = 0; round < 4; round++) {
        desc.alpha_mode = round < 2 ? SCREE_ALPHA_MASK : SCREE_ALPHA_OPAQUE;
        assert_ok(scree_material_update(scene, material, &desc));
        ScreeFrameDesc frame = plain_frame(SIZE, 5, (ScreePath)(round % 2));
        frame.camera.ortho_height = 8;
        frame.camera.eye[1] = frame.camera.target[1] = 1;
        frame.to_sun[0] = frame.to_sun[2] = 1;
        const CapturedImage *image = capture(*state, frame);
        for (uint32_t corner = 0; corner < 4; corner++) {
            uint32_t x = corner % 2 ? MIDDLE + PX / 2 : MIDDLE - PX / 2, y = corner / 2 ? MIDDLE + 2 : MIDDLE - PX + 1;
            bool is_solid = corner / 2 && (corner % 2 || desc.alpha_mode == SCREE_ALPHA_OPAQUE);
            assert_true(fabsf(image->depth[y * SIZE + x] - (is_solid ? 5.0F : 7.0F)) < 1e-3F);
            assert_int_equal(pixel_at(image, x - 2 * PX, y).r + 40 < pixel_at(image, SIZE - 4, y).r, is_solid);
        }
    }
}

typedef struct DepthReader {
    ScreeBuffer buffer;
    ScreeAccess state;
    ScreeResource depth;
} DepthReader;

static ScreeResult copy_depth(ScreeGraph *graph, ScreeCommands *commands, void *user) {
    const DepthReader *reader = user;
    ScreeTextureRegion center = {scree_pass_texture(graph, reader->depth), .rect = {SIZE / 2, SIZE / 2, 1, 1}};
    scree_cmd_copy_texture_to_buffer(commands, reader->buffer, 0, &center);
    return SCREE_OK;
}

static ScreeResult add_depth_reader(ScreeGraph *graph, ScreeFrameImages *images, void *user) {
    DepthReader *reader = user;
    ScreeGraphImportDesc import = {reader->buffer, .state = &reader->state, .final_access = SCREE_ACCESS_HOST_READ};
    ScreePass pass = scree_graph_add_pass(graph, &(ScreePassDesc){"read depth", .record = copy_depth, .user = user});
    scree_pass_read(graph, pass, reader->depth = images->depth, SCREE_ACCESS_COPY_READ);
    scree_pass_write(graph, pass, scree_graph_import(graph, &import), SCREE_ACCESS_COPY_WRITE);
    return SCREE_OK;
}

static void a_users_pass_sees_the_nearest_of_both_depths(void **state) {
    ScreeDevice *device = ((Studio *)*state)->fixture.device;
    ScreeScene *scene = begin(*state);
    add_model(scene, cook_sheet(paint(1, 0, 0, 1)), NULL);
    add_instance(scene, add_mesh(scene, &SHEET, add_material(scene, paint(0, 1, 0, 1))), placed_at(0, 0, 1, 1));
    DepthReader reader = {0};
    assert_ok(scree_buffer_create(device, &(ScreeBufferDesc){"depth", 512, SCREE_BUFFER_READBACK}, &reader.buffer));
    for (int round = 0; round < 4; round++) {
        ScreeFrameDesc frame = plain_frame(SIZE, round % 2 ? 5 : -5, (ScreePath)(round / 2));
        frame.passes = (ScreeUserPasses){add_depth_reader, &reader};
        capture(*state, frame);
        const void *bytes = NULL;
        assert_ok(scree_buffer_read(device, reader.buffer, &bytes));
        assert_float_equal(*(const float *)bytes, (round % 2 ? 4 : 5), 1e-4);
    }
    assert_ok(scree_buffer_destroy(device, reader.buffer));
}

static void preparing_a_textured_scene_spares_its_frames_any_compiling(void **state) {
    Studio *studio = *state;
    Card card = card_make(1);
    card_add_map(&card, MAP_BASE_COLOR, 1, 1, &(Texel){255, 0, 255, 255});
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&card.source, NULL, &asset));
    add_model(begin(studio), asset, NULL);
    FOR_EACH_PATH(path) {
        ScreeFrameDesc frame = plain_frame(SIZE, 5, path);
        frame.show = SCREE_SHOW_ALBEDO;
        fixture_prepare(&studio->fixture, &frame, NULL);
        assert_int_equal(fixture_draw(&studio->fixture, &frame).pipelines_compiled, 0);
        const CapturedImage *image = capture(studio, frame);
        assert_center_is(image, 1, 0, 1);
    }
}

/* Alone, a puppet's draws take the single variant; together they merge, and take the instanced one. */
static void models_of_one_asset_share_memory_and_draws_but_not_poses_or_materials(void **state) {
    enum {
        COUNT = 3
    };
    static CapturedImage together;
    ScreeScene *scene = begin(*state);
    ScreeAsset *asset = puppet_make((DVec3){0});
    ScreeModel models[COUNT];
    ScreeFrameDesc frame = plain_frame(SIZE, 8, SCREE_PATH_CPU);
    frame.show = SCREE_SHOW_NORMALS;
    for (int i = 0; i < COUNT; i++) {
        ScreeTransform place = placed_at(-1, 2 * i - 3, 0, 1);
        models[i] = add_model(scene, asset_retain(asset), &place);
        assert_ok(scree_model_pose(scene, models[i], 0, i));
    }
    scree_asset_destroy(asset);
    together = *capture(*state, frame);
    ScreeMaterial first, last;
    ScreeMaterialDesc edited = paint(1, 0, 0, 1);
    assert_ok(scree_model_material(scene, models[0], 0, &first));
    assert_ok(scree_model_material(scene, models[COUNT - 1], 0, &last));
    assert_ok(scree_material_update(scene, first, &edited));
    assert_ok(scree_material_describe(scene, last, &edited));
    assert_false(edited.unlit);

    for (int i = 0; i < COUNT - 1; i++)
        assert_ok(scree_model_remove(scene, models[i]));
    const CapturedImage *alone = capture(*state, frame);
    assert_true(alone->covered > 20 && together.covered > 2 * alone->covered);
    for (int i = 0; i < SIZE * SIZE; i++) {
        if (alone->depth[i] == 0)
            continue;
        assert_memory_equal(alone->ids[i], together.ids[i], sizeof alone->ids[i]);
        assert_memory_equal(alone->rgba[i], together.rgba[i], sizeof alone->rgba[i]);
        assert_float_equal(alone->depth[i], together.depth[i], 1e-5);
    }
    assert_true(alone->stats.draw_calls && alone->stats.draw_list_bytes && alone->stats.resident_bytes);
    assert_int_equal(together.stats.draw_calls, alone->stats.draw_calls);
    assert_int_equal(together.stats.draw_list_bytes, alone->stats.draw_list_bytes);
    assert_int_equal(together.stats.resident_bytes, alone->stats.resident_bytes);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_clear_sheets_blend_from_back_to_front),
        cmocka_unit_test(parts_of_one_mesh_sort_and_share_depth_with_its_clusters),
        cmocka_unit_test(opaque_meshes_and_clusters_hide_each_other),
        cmocka_unit_test(edits_and_overrides_of_materials_overrule_what_was_cooked),
        cmocka_unit_test(sides_follow_mirrors_and_the_frame),
        cmocka_unit_test(a_mesh_may_change_its_shape_and_size_in_every_frame),
        cmocka_unit_test(skins_and_morphs_match_a_mesh_deformed_by_arithmetic),
        cmocka_unit_test(models_of_one_asset_share_memory_and_draws_but_not_poses_or_materials),
        cmocka_unit_test(the_draw_list_casts_shadows_on_clusters_and_takes_theirs),
        cmocka_unit_test(a_users_shader_colours_and_cuts_a_cooked_mesh),
        cmocka_unit_test(what_a_shader_cuts_casts_no_shadow),
        cmocka_unit_test(a_users_pass_sees_the_nearest_of_both_depths),
        cmocka_unit_test(preparing_a_textured_scene_spares_its_frames_any_compiling),
    };
    return RUN_TESTS(argc, argv, tests, studio_setup, studio_teardown);
}
