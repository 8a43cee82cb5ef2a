/* One small scene with something of every kind, and devices that draw it while faults.h makes their calls fail. */
#ifndef SCREE_TESTS_FAULTS_RIG_H
#define SCREE_TESTS_FAULTS_RIG_H

#include "faults.h"

#include "render/sheets.h"

enum {
    RIG_SIZE = 24,
    RIG_PIXELS = RIG_SIZE * RIG_SIZE
};

typedef struct Shot {
    uint8_t rgba[RIG_PIXELS][4];
    float depth[RIG_PIXELS];
    uint32_t ids[RIG_PIXELS][2];
} Shot;

typedef struct Rig {
    ScreeScene *scene; /* a blob of clusters that casts a shadow on a textured wall, behind a blended sheet */
    ScreeInstance blob;
    ScreeFrameDesc frame;
    ScreeDevice *device;
    ScreeRenderer *renderer;
    _Atomic uint32_t warning_count;
    Shot shot;
} Rig;

/* For RUN_TESTS: a rig with no device. */
int rig_setup(void **state);
int rig_teardown(void **state);

/* Validating, with warnings counted. */
ScreeDeviceDesc rig_device_desc(Rig *rig, ScreeBackend backend, ScreeCapabilities disabled);
/* Ends any rule of faults, and creates such a device and a renderer. */
void rig_open(Rig *rig, ScreeBackend backend, ScreeCapabilities disabled);
/* Fails the test if anything warned, as validation does of objects that outlive their device. */
void rig_close(Rig *rig);
void rig_renew_renderer(Rig *rig);

/* Prepares, draws a live frame, and captures `shot`. */
ScreeResult rig_draw(Rig *rig);

/* Draws, and checks that all three objects show. */
Shot rig_reference(Rig *rig);

#endif
