/* Symmetric 3x3 matrices, for covariances. */
#ifndef SCREE_COOK_FOLIAGE_TENSOR_H
#define SCREE_COOK_FOLIAGE_TENSOR_H

#include "base/maths.h"

typedef struct Tensor {
    Vec3 diagonal; /* xx, yy, zz */
    Vec3 off;      /* yz, zx, xy */
} Tensor;

static inline Tensor tensor_outer(Vec3 a) {
    return (Tensor){{a.x * a.x, a.y * a.y, a.z * a.z}, {a.y * a.z, a.z * a.x, a.x * a.y}};
}

static inline Tensor tensor_scale(Tensor a, float factor) {
    return (Tensor){vec3_scale(a.diagonal, factor), vec3_scale(a.off, factor)};
}

static inline Tensor tensor_add(Tensor a, Tensor b) {
    return (Tensor){vec3_add(a.diagonal, b.diagonal), vec3_add(a.off, b.off)};
}

static inline Tensor tensor_mix(Tensor a, Tensor b, float share) {
    return tensor_add(tensor_scale(a, 1 - share), tensor_scale(b, share));
}

static inline float tensor_trace(Tensor a) {
    return a.diagonal.x + a.diagonal.y + a.diagonal.z;
}

static inline Vec3 tensor_apply(Tensor a, Vec3 v) {
    return (Vec3){a.diagonal.x * v.x + a.off.z * v.y + a.off.y * v.z,
                  a.off.z * v.x + a.diagonal.y * v.y + a.off.x * v.z,
                  a.off.y * v.x + a.off.x * v.y + a.diagonal.z * v.z};
}

/* The variance along a unit vector. */
static inline float tensor_along(Tensor a, Vec3 v) {
    return vec3_dot(v, tensor_apply(a, v));
}

/* Of the points of a triangle whose corners are given from its centroid. */
static inline Tensor tensor_of_triangle(const Vec3 offsets[3]) {
    Tensor sum = tensor_add(tensor_outer(offsets[0]), tensor_add(tensor_outer(offsets[1]), tensor_outer(offsets[2])));
    return tensor_scale(sum, 1.0F / 12);
}

/* The largest eigenvalue minus the second (Smith, "Eigenvalues of a Symmetric 3 x 3 Matrix", 1961). */
static inline float tensor_elongation(Tensor a) {
    float trace = tensor_trace(a);
    if (!(trace > 0))
        return 0;
    Vec3 d = vec3_sub(vec3_scale(a.diagonal, 1 / trace), (Vec3){1.0F / 3, 1.0F / 3, 1.0F / 3});
    Vec3 o = vec3_scale(a.off, 1 / trace);
    float p = sqrtf((vec3_dot(d, d) + 2 * vec3_dot(o, o)) / 6);
    if (!(p > 1e-4F))
        return 0;
    float determinant = d.x * d.y * d.z + 2 * o.x * o.y * o.z - d.x * o.x * o.x - d.y * o.y * o.y - d.z * o.z * o.z;
    float cosine = determinant / (2 * p * p * p);
    return trace * p * 3.4641016F * sinf(((float)PI - acosf(CLAMP(cosine, -1, 1))) / 3);
}

/* A unit vector that is perpendicular to a unit vector. */
static inline Vec3 vec3_perpendicular(Vec3 a) {
    return vec3_normalize(vec3_cross(a, fabsf(a.x) < 0.7F ? (Vec3){1, 0, 0} : (Vec3){0, 1, 0}));
}

#endif
