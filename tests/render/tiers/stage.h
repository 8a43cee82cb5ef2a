/* The scene that every tier and back end must draw alike, put together from the files in TIER_FILES. */
#ifndef SCREE_TESTS_RENDER_TIERS_STAGE_H
#define SCREE_TESTS_RENDER_TIERS_STAGE_H

#include "render/fixture.h"

enum {
    POOL_BYTES = 2 << 20, /* too little for all of the cave */
    MAX_MODELS = 64,
    SHOT_COUNT = 5
};

typedef struct Theatre {
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    uint32_t model_count;
    ScreeModel models[MAX_MODELS];
} Theatre;

/* `extension` has its dot. */
TestPath tier_file(const char *name, const char *extension);

void theatre_open(Theatre *theatre, const ScreeDeviceDesc *device);
void theatre_close(Theatre *theatre);
void theatre_clear(Theatre *theatre);
ScreeModel theatre_add(Theatre *theatre, const char *name, ScreeTransform transform);
void theatre_capture(Theatre *theatre, const ScreeFrameDesc *frame, Picture *out);

ScreeTransform standing_at(double x, double y, double z, double scale);

/* Textured, shadowed, masked, blended and skinned things, some of them at one depth. */
void theatre_set_stage(Theatre *theatre);

typedef struct Shot {
    const char *name;
    ScreeFrameDesc frame;
} Shot;

/* The ways in which the stage is drawn. */
Shot stage_shot(uint32_t index);

#endif
