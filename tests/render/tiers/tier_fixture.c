#include "tier_fixture.h"

#include <stdio.h>

TestPath tier_file(const char *name, const char *extension) {
    TestPath path;
    assert_true(snprintf(path.text, sizeof path.text, "%s/%s%s", TIER_FILES, name, extension) < (int)sizeof path.text);
    return path;
}

void tier_fixture_open(TierFixture *fixture, const ScreeDeviceDesc *device) {
    *fixture = (TierFixture){0};
    assert_ok(scree_device_create(device, &fixture->device));
    assert_ok(scree_scene_create(&fixture->scene));
    ScreeRendererDesc desc = {fixture->device, fixture->scene, .pool_bytes = POOL_BYTES};
    assert_ok(scree_renderer_create(&desc, &fixture->renderer));
}

void tier_fixture_close(TierFixture *fixture) {
    scree_renderer_destroy(fixture->renderer);
    assert_ok(scree_device_wait_idle(fixture->device));
    scree_device_destroy(fixture->device);
    scree_scene_destroy(fixture->scene);
}

void tier_fixture_clear(TierFixture *fixture) {
    while (fixture->model_count)
        assert_ok(scree_model_remove(fixture->scene, fixture->models[--fixture->model_count]));
}

ScreeModel tier_fixture_add(TierFixture *fixture, const char *name, ScreeTransform transform) {
    ScreeAsset *asset = NULL;
    ScreeModel model;

    assert_ok(scree_asset_open(tier_file(name, ".scree").text, NULL, &asset));
    assert_ok(scree_model_add(fixture->scene, &(ScreeModelDesc){asset, .transform = &transform}, &model));
    scree_asset_destroy(asset);
    if (fixture->model_count < MAX_MODELS)
        fixture->models[fixture->model_count++] = model;
    else
        fail_msg("too many models");
    return model;
}

void tier_fixture_capture(TierFixture *fixture, const ScreeFrameDesc *frame, CapturedImage *out) {
    assert_ok(scree_renderer_capture(fixture->renderer, frame, &(ScreePicture){*out->rgba, out->depth, *out->ids}));
    out->width = frame->width;
    out->height = frame->height;
    out->stats = scree_renderer_stats(fixture->renderer);
    out->covered = 0;
    for (uint32_t i = 0; i < out->width * out->height; i++)
        out->covered += out->depth[i] > 0;
}

ScreeTransform standing_at(double x, double y, double z, double scale) {
    return scree_transform_compose((double[]){x, y, z}, NULL, (double[]){scale, scale, scale});
}

void tier_fixture_add_scene(TierFixture *fixture) {
    tier_fixture_add(fixture, "tiles", (ScreeTransform){{{9, 0, 0, 0}, {0, 0, 9, -1}, {0, -9, 0, 0}}});
    tier_fixture_add(fixture, "blob", standing_at(0.3, 0, -2, 1));
    tier_fixture_add(fixture, "fine lattice", standing_at(-2, 0, 0, 1));
    tier_fixture_add(fixture, "coarse lattice", standing_at(2, 0, 0, 1));
    tier_fixture_add(fixture, "tiles", standing_at(2, 0, 0, 1)); /* seen through the holes, and tied elsewhere */
    tier_fixture_add(fixture, "glass", standing_at(-1, -0.3, 1.3, 0.6));
    ScreeModel puppet = tier_fixture_add(fixture, "puppet", standing_at(-0.3, -0.8, 1.6, 0.8));
    assert_ok(scree_model_pose(fixture->scene, puppet, 0, 1.5));
}

void tier_fixture_shoot(TierFixture *fixture, const Shot *shot, CapturedImage *out) {
    for (int i = 0; i < 2 && shot->frame.camera.lens; i++)
        assert_ok(scree_model_remove(fixture->scene, fixture->models[--fixture->model_count]));
    tier_fixture_capture(fixture, &shot->frame, out);
}

Shot tier_shot(uint32_t index) {
    static const Shot SHOTS[SHOT_COUNT] = {
        {"compute path", {.raster = SCREE_RASTER_COMPUTE}},
        {"hardware raster path", {.raster = SCREE_RASTER_HARDWARE}},
        {"CPU path", {.path = SCREE_PATH_CPU}},
        {"two samples", {.raster = SCREE_RASTER_COMPUTE, .samples = 2}},
        {"normals", {.raster = SCREE_RASTER_COMPUTE, .show = SCREE_SHOW_NORMALS}},
        {"fisheye", {.camera = {.lens = SCREE_LENS_FISHEYE, {-0.3F, 0.1F}}}},
    };
    Shot shot = SHOTS[index];
    shot.frame.width = 203;
    shot.frame.height = 131;
    dvec3_store(shot.frame.camera.eye, (DVec3){0.4, 1.2, 5});
    shot.frame.camera.fov_degrees = 50;
    shot.frame.to_sun[0] = -0.4, shot.frame.to_sun[1] = 0.7, shot.frame.to_sun[2] = 0.6;
    return shot;
}
