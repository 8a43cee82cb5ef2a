/* A terrain on which things keep coming and going at random, never more than a fixed number at a time. */
#ifndef SCREE_BENCH_SOAK_WORLD_H
#define SCREE_BENCH_SOAK_WORLD_H

#include "files.h"

#include <scree/scene.h>

enum {
    PROP_COUNT = 10,
    PLACING_COUNT = 200,
    LIGHT_COUNT = 32,
    TERRAIN_REACH = 20 /* from the origin */
};

/* A mesh, from a model or from arrays, and a material that any instance may wear. All zero while it is absent. */
typedef struct Prop {
    ScreeModel model;
    ScreeMesh mesh;
    ScreeMaterial material;
} Prop;

typedef struct Placing {
    ScreeInstance instance;
    const Prop *shape, *dress;
} Placing;

typedef struct Arrivals {
    uint64_t instances, meshes, models, materials, lights;
} Arrivals;

typedef struct World {
    ScreeScene *scene;
    uint64_t random; /* the seed */
    Files files;
    Hills hills;
    ScreeModel terrain;
    Prop props[PROP_COUNT];
    Placing placings[PLACING_COUNT];
    ScreeLight lights[LIGHT_COUNT];
    Arrivals arrivals;
} World;

/* Set the seed and leave the rest zero. Call world_close even if this fails. */
ScreeResult world_open(World *world);
void world_close(World *world);

/* One frame's changes. */
ScreeResult world_stir(World *world);

uint32_t world_random_below(World *world, uint32_t limit);

#endif
