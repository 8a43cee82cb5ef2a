/* Boxes and LOD spheres, in grid steps. */
#ifndef SCREE_COOK_BOUNDS_H
#define SCREE_COOK_BOUNDS_H

#include "base/maths.h"

typedef struct Box {
    Vec3 low, high;
} Box;

typedef struct Sphere {
    Vec3 center;
    float radius;
} Sphere;

static inline Box box_empty(void) {
    return (Box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline Box box_union(Box a, Box b) {
    return (Box){{MIN(a.low.x, b.low.x), MIN(a.low.y, b.low.y), MIN(a.low.z, b.low.z)},
                 {MAX(a.high.x, b.high.x), MAX(a.high.y, b.high.y), MAX(a.high.z, b.high.z)}};
}

static inline Box box_with_point(Box box, Vec3 point) {
    return box_union(box, (Box){point, point});
}

/* Grows the box by `margin` on every side, and by the rounding error of its corners. */
static inline Box box_grow(Box box, float margin) {
    Vec3 size = {MAX(-box.low.x, box.high.x), MAX(-box.low.y, box.high.y), MAX(-box.low.z, box.high.z)};
    Vec3 reach = vec3_add(vec3_scale(size, 0x1p-22F), (Vec3){margin, margin, margin});
    return (Box){vec3_sub(box.low, reach), vec3_add(box.high, reach)};
}

static inline bool boxes_touch(Box a, Box b) {
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) & (b.low.y <= a.high.y) &
           (a.low.z <= b.high.z) & (b.low.z <= a.high.z);
}

static inline Vec3 box_center(Box box) {
    return vec3_add(vec3_scale(box.low, 0.5F), vec3_scale(box.high, 0.5F));
}

static inline float box_diagonal(Box box) {
    return vec3_length(vec3_sub(box.high, box.low));
}

static inline Vec3 box_nearest(Box box, Vec3 point) {
    return (Vec3){CLAMP(point.x, box.low.x, box.high.x), CLAMP(point.y, box.low.y, box.high.y),
                  CLAMP(point.z, box.low.z, box.high.z)};
}

static inline float box_distance_squared(const Box *box, Vec3 point) {
    Vec3 offset = vec3_sub(box_nearest(*box, point), point);
    return vec3_dot(offset, offset);
}

/* Whether a vertex of a coarse level may move there. Past the mesh's box, it may go 0.3 of the diagonal. */
static inline bool is_within_reach(Box mesh_box, Vec3 position) {
    Box limits = box_grow(mesh_box, 0.3F * box_diagonal(mesh_box));
    return box_distance_squared(&limits, position) == 0;
}

static inline float vec3_axis(Vec3 a, uint32_t axis) {
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

/* A bounding sphere of spheres, with the margin that keeps the GPU's LOD test monotonic under rounding. */
Sphere sphere_around(const Sphere *spheres, uint32_t count);

#endif
