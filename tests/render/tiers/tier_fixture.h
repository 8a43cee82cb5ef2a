/* The scene that every tier and back end must draw alike, put together from the files in TIER_FILES. */
#ifndef SCREE_TESTS_RENDER_TIERS_TIER_FIXTURE_H
#define SCREE_TESTS_RENDER_TIERS_TIER_FIXTURE_H

#include "render/fixture.h"

enum {
    POOL_BYTES = 2 << 20, /* too little for all of the cave */
    MAX_MODELS = 64,
    SHOT_COUNT = 6
};

typedef struct TierFixture {
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    uint32_t model_count;
    ScreeModel models[MAX_MODELS];
} TierFixture;

/* `extension` has its dot. */
TestPath tier_file(const char *name, const char *extension);

void tier_fixture_open(TierFixture *fixture, const ScreeDeviceDesc *device);
void tier_fixture_close(TierFixture *fixture);
void tier_fixture_clear(TierFixture *fixture);
ScreeModel tier_fixture_add(TierFixture *fixture, const char *name, ScreeTransform transform);
void tier_fixture_capture(TierFixture *fixture, const ScreeFrameDesc *frame, CapturedImage *out);

ScreeTransform standing_at(double x, double y, double z, double scale);

/* Textured, shadowed, masked, blended and skinned things, some of them at one depth. */
void tier_fixture_add_scene(TierFixture *fixture);

typedef struct Shot {
    const char *name;
    ScreeFrameDesc frame;
} Shot;

/* The ways in which the scene is drawn. */
Shot tier_shot(uint32_t index);

/* Call it for each shot in order. A lens gets the scene without its blended and skinned things, whose shaders take
 * minutes to compile for Direct3D; test_lens_shading draws those. */
void tier_fixture_shoot(TierFixture *fixture, const Shot *shot, CapturedImage *out);

#endif
