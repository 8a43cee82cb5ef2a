#include "rig.h"

#include "cook/cook.h"
#include "support/live_frame.h"
#include "support/shapes.h"

#include <stdio.h>

static ScreeAsset *cook_wall(void) {
    static const Texel texels[] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {255, 255, 0, 255}};
    Card card = card_make(1);
    card_add_map(&card, MAP_BASE_COLOR, 2, 2, texels);
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&card.source, &(ScreeCookDesc){.threads = 1}, &asset));
    return asset;
}

static ScreeMesh add_blob(ScreeScene *scene) {
    Shape shape = shape_sphere(8, 0.2F);
    ScreeMeshDesc source = shape_desc(&shape);
    ScreeAsset *asset = NULL;
    ScreeModel model;
    ScreeMesh mesh;
    assert_ok(scree_asset_from_mesh(&source, NULL, &(ScreeCookDesc){.threads = 1, .face_ids = true}, &asset));
    assert_ok(scree_model_add(scene, &(ScreeModelDesc){.asset = asset, .meshes_only = true}, &model));
    assert_ok(scree_model_mesh(scene, model, 0, &mesh));
    scree_asset_destroy(asset);
    shape_free(&shape);
    return mesh;
}

int rig_setup(void **state) {
    Rig *rig = *state = test_calloc(1, sizeof *rig);
    assert_ok(scree_scene_create(&rig->scene));
    ScreeScene *scene = rig->scene;
    add_model(scene, cook_wall(), NULL);
    rig->blob = add_instance(scene, add_blob(scene), placed_at(-0.3, 0.3, 0.4, 0.3));
    add_instance(scene, add_mesh(scene, &SHEET, add_material(scene, paint(1, 0, 1, 0.6F))),
                 placed_at(0.4, -0.4, 0.8, 0.2));
    return 0;
}

int rig_teardown(void **state) {
    Rig *rig = *state;
    scree_scene_destroy(rig->scene);
    test_free(rig);
    return 0;
}

static void count_warning(void *user, const char *message) {
    ((Rig *)user)->warning_count++;
    fprintf(stderr, "%s\n", message);
}

/* Of one thread, so that the calls come in the same order each time. */
void rig_renew_renderer(Rig *rig) {
    scree_renderer_destroy(rig->renderer);
    ScreeRendererDesc desc = {.device = rig->device, .scene = rig->scene, .threads = 1, .logger = {count_warning, rig}};
    assert_ok(scree_renderer_create(&desc, &rig->renderer));
}

ScreeDeviceDesc rig_device_desc(Rig *rig, ScreeBackend backend, ScreeCapabilities disabled) {
    setenv("VK_ADD_LAYER_PATH", LAYER_PATH, true);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_SCREE_faults", true);
    return (ScreeDeviceDesc){
        .backend = backend, .disabled = disabled, .validate = true, .logger = {count_warning, rig}};
}

/* A real device gets fewer pipelines, as it compiles them slowly. */
static ScreeFrameDesc frame_for(ScreeBackend backend) {
    bool is_real = backend != SCREE_BACKEND_NULL;
    return (ScreeFrameDesc){.width = RIG_SIZE,
                            .height = RIG_SIZE,
                            .camera.eye = {0, 0, 2.5},
                            .full_detail = true,
                            .raster = is_real ? SCREE_RASTER_COMPUTE : SCREE_RASTER_AUTO,
                            .no_occlusion = is_real,
                            .no_bloom = is_real};
}

void rig_open(Rig *rig, ScreeBackend backend, ScreeCapabilities disabled) {
    rig->frame = frame_for(backend);
    faults_set_rule(NULL);
    ScreeDeviceDesc desc = rig_device_desc(rig, backend, disabled);
    rig->renderer = NULL;
    rig->warning_count = 0;
    assert_ok(scree_device_create(&desc, &rig->device));
    rig_renew_renderer(rig);
}

void rig_close(Rig *rig) {
    scree_renderer_destroy(rig->renderer);
    scree_device_destroy(rig->device);
    assert_int_equal(rig->warning_count, 0);
}

ScreeResult rig_draw(Rig *rig) {
    TRY(scree_renderer_prepare(rig->renderer, &rig->frame, NULL));
    TRY(draw_live_frame(rig->device, rig->renderer, &rig->frame, NULL));
    Shot *shot = &rig->shot;
    memset(shot, 0, sizeof *shot);
    return scree_renderer_capture(rig->renderer, &rig->frame,
                                  &(ScreePicture){.rgba = *shot->rgba, .depth = shot->depth, .ids = *shot->ids});
}

Shot rig_reference(Rig *rig) {
    assert_ok(rig_draw(rig));
    uint32_t seen = 0;
    for (size_t i = 0; i < RIG_PIXELS; i++)
        seen |= rig->shot.depth[i] > 0 ? 1U << rig->shot.ids[i][0] : 0;
    assert_int_equal(seen, 7);
    return rig->shot;
}
