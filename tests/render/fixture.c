#include "fixture.h"

#include "support/live_frame.h"
#include "support/shapes.h"

Model fixture_add_model(Fixture *fixture, ScreeAsset *asset, const ScreeMeshDesc *source) {
    Model model = {.asset = asset, .rays = ray_mesh_create(source)};
    ScreeModel added;
    assert_ok(scree_model_add(fixture->scene, &(ScreeModelDesc){.asset = asset, .meshes_only = true}, &added));
    assert_ok(scree_model_mesh(fixture->scene, added, 0, &model.mesh));
    return model;
}

void model_destroy(Model *model) {
    scree_asset_destroy(model->asset);
    ray_mesh_destroy(model->rays);
}

static Model cook_model(Fixture *fixture, Shape shape) {
    ScreeMeshDesc source = shape_desc(&shape);
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_from_mesh(&source, NULL, &(ScreeCookDesc){.face_ids = true}, &asset));
    Model model = fixture_add_model(fixture, asset, &source);
    shape_free(&shape);
    return model;
}

ScreeDeviceDesc fixture_device(void) {
    const char *backend = getenv("SCREE_TEST_BACKEND");
    return (ScreeDeviceDesc){.backend = backend ? (ScreeBackend)strtol(backend, NULL, 10) : SCREE_BACKEND_DEFAULT,
                             .validate = !getenv("SCREE_TEST_NO_VALIDATION"),
                             .disabled = getenv("SCREE_TEST_PORTABLE") ? BEYOND_PORTABLE : 0};
}

int fixture_setup(void **state) {
    Fixture *fixture = *state = test_calloc(1, sizeof *fixture);
    ScreeDeviceDesc device = fixture_device();
    assert_ok(scree_device_create(&device, &fixture->device));
    assert_ok(scree_scene_create(&fixture->scene));
    assert_ok(scree_renderer_create(&(ScreeRendererDesc){fixture->device, fixture->scene}, &fixture->renderer));
    fixture->blob = cook_model(fixture, shape_sphere(40, 0.2F));
    fixture->cube = cook_model(fixture, shape_cube(1));
    return 0;
}

int fixture_teardown(void **state) {
    Fixture *fixture = *state;
    scree_renderer_destroy(fixture->renderer);
    assert_ok(scree_device_wait_idle(fixture->device));
    scree_device_destroy(fixture->device);
    scree_scene_destroy(fixture->scene);
    model_destroy(&fixture->blob);
    model_destroy(&fixture->cube);
    test_free(fixture);
    return 0;
}

Fixture *fixture_begin(void **state) {
    Fixture *fixture = *state;
    while (fixture->instance_count)
        assert_ok(scree_instance_remove(fixture->scene, fixture->instances[--fixture->instance_count]));
    return fixture;
}

void fixture_place(Fixture *fixture, const Model *model, ScreeTransform transform) {
    if (fixture->instance_count >= MAX_INSTANCES)
        fail_msg("the fixture holds only %d instances", MAX_INSTANCES);
    uint32_t index = fixture->instance_count++;
    fixture->ray_instances[index] = (RayInstance){model->rays, transform};
    ScreeInstanceDesc desc = {.mesh = model->mesh, .transform = &transform};
    assert_ok(scree_instance_add(fixture->scene, &desc, &fixture->instances[index]));
}

void fixture_move(Fixture *fixture, uint32_t index, ScreeTransform transform) {
    fixture->ray_instances[index].transform = transform;
    assert_ok(scree_instance_move(fixture->scene, fixture->instances[index], &transform));
}

ScreeTransform placed_at(double x, double y, double z, double scale) {
    return (ScreeTransform){{{scale, 0, 0, x}, {0, scale, 0, y}, {0, 0, scale, z}}};
}

DVec3 random_point(Random *random, double reach) {
    double xyz[3];
    for (int i = 0; i < 3; i++)
        xyz[i] = random_between(random, -reach, reach);
    return dvec3_load(xyz);
}

ScreeTransform randomly_turned(Random *random, DVec3 at, DVec3 scale) {
    double half_angle = random_between(random, 0, PI);
    DVec3 axis = dvec3_scale(dvec3_normalize(random_point(random, 1)), sin(half_angle));
    return scree_transform_compose((double[]){at.x, at.y, at.z}, (double[]){axis.x, axis.y, axis.z, cos(half_angle)},
                                   (double[]){scale.x, scale.y, scale.z});
}

uint32_t fixture_raster_paths(const Fixture *fixture, ScreeRaster raster_paths[4]) {
    uint32_t count = 0;
    raster_paths[count++] = SCREE_RASTER_COMPUTE;
    raster_paths[count++] = SCREE_RASTER_HARDWARE;
    if (scree_device_info(fixture->device)->capabilities & SCREE_CAN_MESH_SHADERS)
        raster_paths[count++] = SCREE_RASTER_MESH;
    raster_paths[count++] = SCREE_RASTER_AUTO;
    return count;
}

void fixture_prepare(const Fixture *fixture, const ScreeFrameDesc *frame, const ScreePicture *capture) {
    assert_ok(scree_renderer_prepare(fixture->renderer, frame, capture));
    while (scree_renderer_pending_pipelines(fixture->renderer))
        continue;
}

ScreeResult fixture_submit(const Fixture *fixture, const ScreeFrameDesc *frame) {
    return draw_live_frame(fixture->device, fixture->renderer, frame, NULL);
}

ScreeFrameStats fixture_draw(Fixture *fixture, const ScreeFrameDesc *frame) {
    assert_ok(fixture_submit(fixture, frame));
    assert_ok(scree_device_wait_idle(fixture->device));
    return scree_renderer_stats(fixture->renderer);
}

void fixture_capture(Fixture *fixture, const ScreeFrameDesc *frame, CapturedImage *out) {
    assert_uint_in_range(frame->width * frame->height, 1, MAX_PIXELS);
    ScreeFrameDesc as_live = *frame; /* or asking for ids would turn levels of detail off */
    as_live.error_px = frame->error_px != 0 ? frame->error_px : 1;
    assert_ok(scree_renderer_capture(fixture->renderer, &as_live, &(ScreePicture){*out->rgba, out->depth, *out->ids}));
    out->width = frame->width;
    out->height = frame->height;
    out->stats = scree_renderer_stats(fixture->renderer);
    assert_false(out->stats.overflow);
    out->covered = 0;
    for (uint32_t i = 0; i < out->width * out->height; i++) {
        assert_int_equal(out->depth[i] > 0, out->ids[i][0] != SCREE_NO_ID);
        out->covered += out->depth[i] > 0;
    }
}

RayView fixture_ray_view(const Fixture *fixture, const ScreeFrameDesc *frame) {
    return (RayView){.instances = fixture->ray_instances,
                     .instance_count = fixture->instance_count,
                     .camera = frame->camera,
                     .width = frame->width,
                     .height = frame->height,
                     .one_sided = frame->sides != SCREE_SIDES_TWO};
}

static bool has_ids_of(const Fixture *fixture, const uint32_t ids[2], RayHit hit) {
    uint32_t instance = hit.depth > 0 ? fixture->instances[hit.instance].slot : SCREE_NO_ID;
    return ids[0] == instance && ids[1] == hit.triangle;
}

typedef struct PixelMatch {
    bool right_depth, right_ids;
} PixelMatch;

static PixelMatch judge_pixel(const Fixture *fixture, const RayView *view, const CapturedImage *image, uint32_t x,
                              uint32_t y, RayHit centre) {
    uint32_t pixel = y * image->width + x;
    double excess = fabs(image->depth[pixel] - centre.depth) - DEPTH_TOLERANCE * centre.depth;
    PixelMatch match = {excess <= 0, has_ids_of(fixture, image->ids[pixel], centre)};
    for (int i = 0; i < 8 && !(match.right_depth && match.right_ids); i++) {
        RayHit nearby = ray_cast(view, x + 0.5 + cos(i * PI / 4) / 128, y + 0.5 + sin(i * PI / 4) / 128);
        match.right_ids |= has_ids_of(fixture, image->ids[pixel], nearby);
        if (nearby.instance == centre.instance && nearby.triangle == centre.triangle)
            match.right_depth |= excess <= fabs(nearby.depth - centre.depth);
    }
    return match;
}

static void assert_raster_path_matches(Fixture *fixture, const ScreeFrameDesc *frame, const RayHit *hits) {
    static CapturedImage image;
    fixture_capture(fixture, frame, &image);
    RayView view = fixture_ray_view(fixture, frame);
    uint32_t covered = 0, wrong_depths = 0, wrong_ids = 0;
    for (uint32_t y = 0, i = 0; y < frame->height; y++) {
        for (uint32_t x = 0; x < frame->width; x++, i++) {
            covered += hits[i].depth > 0 || image.depth[i] > 0;
            PixelMatch match = judge_pixel(fixture, &view, &image, x, y, hits[i]);
            wrong_depths += !match.right_depth;
            wrong_ids += !match.right_ids;
        }
    }
    if (20 * covered < frame->width * frame->height || MAX(wrong_depths, wrong_ids) > 0.002 * covered)
        fail_msg("raster path %d: of %u covered pixels, %u have the wrong depth and %u the wrong ids", frame->raster,
                 covered, wrong_depths, wrong_ids);
}

void assert_matches_rays(Fixture *fixture, ScreeFrameDesc frame) {
    static RayHit hits[MAX_PIXELS];
    assert_uint_in_range(frame.width * frame.height, 1, MAX_PIXELS);
    RayView view = fixture_ray_view(fixture, &frame);
    for (uint32_t y = 0; y < frame.height; y++)
        for (uint32_t x = 0; x < frame.width; x++)
            hits[y * frame.width + x] = ray_cast(&view, x + 0.5, y + 0.5);
    ScreeRaster raster_paths[4];
    uint32_t raster_path_count = fixture_raster_paths(fixture, raster_paths);
    frame.full_detail = true;
    for (uint32_t i = 0; i < raster_path_count; i++) {
        frame.raster = raster_paths[i];
        assert_raster_path_matches(fixture, &frame, hits);
    }
}

void assert_same_depth(const CapturedImage *actual, const CapturedImage *expected) {
    for (uint32_t i = 0; i < expected->width * expected->height; i++)
        if (actual->depth[i] != expected->depth[i])
            fail_msg("pixel %u, %u has depth %.9g, not %.9g", i % expected->width, i / expected->width,
                     actual->depth[i], expected->depth[i]);
}
