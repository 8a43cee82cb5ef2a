/* A bounding volume hierarchy (BVH) over triangles in doubles. It shares no code with the renderer. */
#ifndef SCREE_TESTS_RAY_TREE_H
#define SCREE_TESTS_RAY_TREE_H

#include "base/maths.h"

typedef struct RayTree RayTree;

typedef struct RayTriangle {
    DVec3 corners[3];
    uint32_t number; /* the caller's */
} RayTriangle;

/* The points origin + depth * direction, for depths between near and far. */
typedef struct Ray {
    DVec3 origin, direction;
    double near, far;
} Ray;

typedef struct RayCrossing {
    uint32_t number;
    double depth;
    double weights[3]; /* of the corners */
    bool is_front;     /* the ray sees the corners counter-clockwise */
} RayCrossing;

/* Returns the depth past which crossings no longer matter, or HUGE_VAL to ignore this one. */
typedef double RayVisitor(void *user, const RayCrossing *crossing);

/* Takes over the heap block `triangles`, also on failure. `count` is at least 1. */
ScreeResult ray_tree_create(RayTriangle *triangles, uint32_t count, RayTree **out);
void ray_tree_destroy(RayTree *tree);

DBox ray_tree_bounds(const RayTree *tree);

/* Visits the triangles that the ray crosses, roughly from near to far. An edge belongs to both its triangles. */
void ray_tree_trace(const RayTree *tree, Ray ray, RayVisitor *visit, void *user);

#endif
