/* Error quadrics with attributes (Hoppe, "New Quadric Metric for Simplifying Meshes with Appearance Attributes", 1999).
 * Each is kept relative to its own vertex, so floats lose nothing to cancellation. The error is in the units of
 * meshoptimizer's: a mean squared distance, plus squared attribute errors times their area. */
#ifndef SCREE_COOK_QUADRICS_H
#define SCREE_COOK_QUADRICS_H

#include "base/maths.h"

typedef float Float4 __attribute__((vector_size(16)));

/* A quadric is QUADRIC_ROWS rows, then one for each attribute: its gradient and offset, times the area. */
enum {
    QUADRIC_PLANES = 0,  /* a symmetric 4x4 matrix */
    QUADRIC_SLOPES = 4,  /* another, for the attributes */
    QUADRIC_WEIGHTS = 8, /* of the planes, and the area */
    QUADRIC_ROWS = 9,
    QUADRIC_MAX_ATTRIBUTES = 24,
};

/* A little of the squared length, which makes flat regions lose their short edges first. */
#define QUADRIC_LENGTH_SHARE 1e-7F

static inline float float4_sum(Float4 a) {
    return (a[0] + a[2]) + (a[1] + a[3]);
}

static inline Float4 float4_of(Vec3 a, float w) {
    return (Float4){a.x, a.y, a.z, w};
}

/* The quadric of a triangle, relative to any of its corners. `to_b` and `to_c` are its edges from the first. */
static inline void quadric_from_triangle(Vec3 to_b, Vec3 to_c, const float *const corners[3], uint32_t count,
                                         Float4 *restrict out) {
    Vec3 cross = vec3_cross(to_b, to_c);
    float doubled_area = vec3_length(cross), inverse = doubled_area > 0 ? 1 / doubled_area : 0;
    float weight = sqrtf(doubled_area), area = doubled_area / 2;
    Vec3 unit = vec3_scale(cross, inverse);
    Float4 normal = float4_of(unit, 0), zero = {0};
    Float4 along_b = float4_of(vec3_cross(to_c, unit), 0) * inverse,
           along_c = float4_of(vec3_cross(unit, to_b), 0) * inverse;
    Float4 slopes[3] = {zero, zero, zero};
    for (uint32_t k = 0; k < count; k++) {
        Float4 gradient = along_b * (corners[1][k] - corners[0][k]) + along_c * (corners[2][k] - corners[0][k]);
        Float4 weighted = out[QUADRIC_ROWS + k] = gradient * area;
        for (int row = 0; row < 3; row++)
            slopes[row] += weighted * gradient[row];
    }
    for (int row = 0; row < 3; row++) {
        out[QUADRIC_PLANES + row] = normal * weight * normal[row];
        out[QUADRIC_SLOPES + row] = slopes[row];
    }
    out[QUADRIC_PLANES + 3] = out[QUADRIC_SLOPES + 3] = zero;
    out[QUADRIC_WEIGHTS] = (Float4){weight, area, 0, 0};
}

static inline Float4 quadric_apply(const Float4 *matrix, Float4 offset) {
    return (matrix[0] * offset[0] + matrix[1] * offset[1]) + (matrix[2] * offset[2] + matrix[3]);
}

/* Both matrices as one, for quadric_error. */
static inline void quadric_combine(const Float4 *quadric, Float4 matrix[4]) {
    float weight = quadric[QUADRIC_WEIGHTS][0], inverse = weight > 0 ? 1 / weight : 0;
    static const Float4 lengths[4] = {
        {QUADRIC_LENGTH_SHARE, 0, 0, 0}, {0, QUADRIC_LENGTH_SHARE, 0, 0}, {0, 0, QUADRIC_LENGTH_SHARE, 0}};
    for (int row = 0; row < 4; row++)
        matrix[row] = quadric[QUADRIC_PLANES + row] * inverse + quadric[QUADRIC_SLOPES + row] + lengths[row];
}

/* The error of moving the vertex by `offset`, whose last lane is 1, and from attributes `own` to `other`. */
static inline float quadric_error(const Float4 *quadric, const Float4 matrix[4], Float4 offset, const float *own,
                                  const float *other, uint32_t count) {
    Float4 slope = {0};
    float squares = 0;
    for (uint32_t k = 0; k < count; k++) {
        float change = other[k] - own[k];
        slope += quadric[QUADRIC_ROWS + k] * change;
        squares += change * change;
    }
    return fabsf(float4_sum((quadric_apply(matrix, offset) - (slope + slope)) * offset) +
                 squares * quadric[QUADRIC_WEIGHTS][1]);
}

/* Adds `from`, with `last` as its last row and column. */
static inline void quadric_add_matrix(const Float4 *restrict from, Float4 last, Float4 *restrict to) {
    for (int row = 0; row < 3; row++) {
        Float4 moved = from[row];
        moved[3] = last[row];
        to[row] += moved;
    }
    to[3] += last;
}

/* Adds a quadric to that of the vertex which its own moves to, given as for quadric_error. */
static inline void quadric_merge(const Float4 *restrict from, Float4 offset, const float *own, const float *other,
                                 uint32_t count, Float4 *restrict to) {
    Float4 planes = quadric_apply(from + QUADRIC_PLANES, offset), slopes = quadric_apply(from + QUADRIC_SLOPES, offset);
    planes[3] = float4_sum(planes * offset);
    slopes[3] = float4_sum(slopes * offset);
    for (uint32_t k = 0; k < count; k++) {
        Float4 gradient = from[QUADRIC_ROWS + k];
        float change = other[k] - own[k], value = float4_sum(gradient * offset);
        float rest = value - from[QUADRIC_WEIGHTS][1] * change;
        gradient[3] = value + rest;
        slopes -= gradient * change;
        gradient[3] = rest;
        to[QUADRIC_ROWS + k] += gradient;
    }
    quadric_add_matrix(from + QUADRIC_PLANES, planes, to + QUADRIC_PLANES);
    quadric_add_matrix(from + QUADRIC_SLOPES, slopes, to + QUADRIC_SLOPES);
    to[QUADRIC_WEIGHTS] += from[QUADRIC_WEIGHTS];
}

#endif
