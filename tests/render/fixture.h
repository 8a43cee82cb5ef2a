/* What the renderer's tests share: one validating device, scene and renderer to a program, as pipelines compile slowly
 * in software, and the same scene for the ray caster. */
#ifndef SCREE_TESTS_RENDER_FIXTURE_H
#define SCREE_TESTS_RENDER_FIXTURE_H

#include "base/maths.h"
#include "base/memory.h"
#include "support/raycast.h"
#include "support/test.h"

#include <scree/scree.h>

enum {
    MAX_PIXELS = 256 * 256,
    MAX_INSTANCES = 256
};

/* Cooked with face ids and the default material, which is one-sided. */
typedef struct Model {
    ScreeAsset *asset;
    ScreeMesh mesh;
    RayMesh *rays;
} Model;

typedef struct Fixture {
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    Model blob; /* closed and bumpy, of a radius near 1, with several levels of detail */
    Model cube; /* twelve triangles, from -1 to 1 */
    uint32_t instance_count;
    ScreeInstance instances[MAX_INSTANCES];
    RayInstance ray_instances[MAX_INSTANCES];
} Fixture;

typedef struct CapturedImage {
    uint32_t width, height;
    float depth[MAX_PIXELS];
    uint32_t ids[MAX_PIXELS][2];
    uint8_t rgba[MAX_PIXELS][4];
    uint32_t covered; /* pixels that are not background */
    ScreeFrameStats stats;
} CapturedImage;

/* What the portable tier does without. */
#define BEYOND_PORTABLE                                                                                                \
    (SCREE_FULL_TIER | SCREE_CAN_TABLE_STORAGE | SCREE_CAN_SUBGROUPS | SCREE_CAN_MESH_SHADERS |                        \
     SCREE_CAN_INDIRECT_COUNT | SCREE_CAN_PLACE_RESOURCES)

/* Validating, unless SCREE_TEST_NO_VALIDATION is set; held to the portable tier if SCREE_TEST_PORTABLE is set; of the
 * ScreeBackend whose number is in SCREE_TEST_BACKEND, if that is set. */
ScreeDeviceDesc fixture_device(void);

/* For RUN_TESTS. */
int fixture_setup(void **state);
int fixture_teardown(void **state);

/* The program's fixture, with no instances. */
Fixture *fixture_begin(void **state);

/* Adds the asset's first mesh, which `source` describes. Destroy the model after the scene. */
Model fixture_add_model(Fixture *fixture, ScreeAsset *asset, const ScreeMeshDesc *source);
void model_destroy(Model *model);

/* Instances are indexed in the order in which they were placed. */
void fixture_place(Fixture *fixture, const Model *model, ScreeTransform transform);
void fixture_move(Fixture *fixture, uint32_t index, ScreeTransform transform);

ScreeTransform placed_at(double x, double y, double z, double scale);
ScreeTransform randomly_turned(Random *random, DVec3 at, DVec3 scale);
DVec3 random_point(Random *random, double reach);

/* The raster paths that the device has, ending with SCREE_RASTER_AUTO. */
uint32_t fixture_raster_paths(const Fixture *fixture, ScreeRaster raster_paths[4]);

/* Prewarms, and polls until that is done. */
void fixture_prepare(const Fixture *fixture, const ScreeFrameDesc *frame, const ScreePicture *capture);

/* One live frame, which only the second waits for. */
ScreeResult fixture_submit(const Fixture *fixture, const ScreeFrameDesc *frame);
ScreeFrameStats fixture_draw(Fixture *fixture, const ScreeFrameDesc *frame);
void fixture_capture(Fixture *fixture, const ScreeFrameDesc *frame, CapturedImage *out);

RayView fixture_ray_view(const Fixture *fixture, const ScreeFrameDesc *frame);

/* Captures at full detail on every raster path. Of the pixels that the image or the ray caster covers, which must be
 * a twentieth of all, 99.8% must have the right depth, and as many the right ids. Vertices snap to 1/256 pixel, so the
 * ids may be those of any ray within 1/128 pixel of the centre, and the depth may be off by what its triangle slopes
 * over that distance, plus this share of itself. */
#define DEPTH_TOLERANCE 1e-4
void assert_matches_rays(Fixture *fixture, ScreeFrameDesc frame);

void assert_same_depth(const CapturedImage *actual, const CapturedImage *expected);

#endif
