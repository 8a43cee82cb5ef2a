/* The demo: a generated mountain slope of loose rock, above a wooded valley. */
#ifndef SCREE_CLI_DEMO_H
#define SCREE_CLI_DEMO_H

#include "../console.h"

#include <scree/scene.h>

/* The FILE argument that selects the demo. */
#define DEMO_NAME "demo"

enum {
    DEMO_ASSETS = 13
};

typedef struct Demo {
    ScreeAsset *assets[DEMO_ASSETS];
    ScreeCamera camera;
    double to_sun[3];
    float fog_density;
    uint64_t triangles; /* as instanced */
    uint32_t instances;
} Demo;

/* `demo` starts zeroed. Destroy it after the scene, even if this fails. Only `progress`, `face_ids` and `jobs` of
 * `cook` are used. */
Status demo_build(ScreeScene *scene, const ScreeCookDesc *cook, Demo *demo);
void demo_destroy(Demo *demo);

#endif
