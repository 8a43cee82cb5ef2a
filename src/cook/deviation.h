/* Measures deviation: the Hausdorff distance between a surface and its simplification. */
#ifndef SCREE_COOK_DEVIATION_H
#define SCREE_COOK_DEVIATION_H

#include "cook/patch.h"

enum {
    DENSE_SAMPLING_TRIANGLES = 1024 /* smaller patches are sampled along their edges too */
};

/* A vertex of a finer level that is far from the current one. Later levels are measured against it too. Otherwise each
 * level could erode the same tip by its whole allowance, and none would measure the sum. */
typedef struct ErrorSample {
    Vec3 position;
    float limit;
} ErrorSample;

typedef Array(ErrorSample) ErrorSampleList;

#define ERROR_SAMPLE_SHARE 0.4F

/* Raises `deviation` to the largest distance from a sample of either patch to the other. Both must have triangles.
 * `limits` is NULL, or clamps the distance near each vertex of `before`. */
ScreeResult deviation_measure(Arena *arena, const Patch *before, const float *limits, const Patch *after,
                              float *deviation);

typedef struct BoundedSample {
    Vec3 position;
    float bound_squared; /* clamps its distance */
} BoundedSample;

/* Raises `deviation` to the samples' largest distance from the patch. */
ScreeResult deviation_settle(Arena *arena, const Patch *patch, const BoundedSample *samples, uint32_t count,
                             float *deviation);

/* Marks the vertices of `before` that are further than `distance` from `after`, once clamped by `limits`, and those
 * around a triangle of `after` that is as far from `before`. The patches share their vertex numbering. */
ScreeResult deviation_find_lost(Arena *arena, const Patch *before, const float *limits, const Patch *after,
                                float distance, bool *lost);

/* Adds the vertices of `before` to the error samples, and raises `deviation` to the samples' largest distance from
 * `after`. Keeps only the samples that are further than ERROR_SAMPLE_SHARE of the old `deviation`. */
ScreeResult deviation_update_error_samples(Arena *arena, const Patch *before, const float *limits, const Patch *after,
                                           ErrorSampleList *error_samples, float *deviation);

float triangle_distance_squared(Vec3 a, Vec3 b, Vec3 c, Vec3 point);

static inline float patch_distance_squared(const Patch *patch, uint32_t triangle, Vec3 point) {
    return triangle_distance_squared(patch_corner(patch, triangle, 0), patch_corner(patch, triangle, 1),
                                     patch_corner(patch, triangle, 2), point);
}

#endif
