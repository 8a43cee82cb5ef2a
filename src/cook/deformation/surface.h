/* A patch that is being simplified in several poses at once. Samples of the original surface are attached to the
 * current triangles, so the deviation that a collapse would cause can be measured locally. */
#ifndef SCREE_COOK_DEFORMATION_SURFACE_H
#define SCREE_COOK_DEFORMATION_SURFACE_H

#include "cook/deformation/deformed.h"
#include "cook/deformation/lanes.h"

enum {
    FAN_MAX_TRIANGLES = 48, /* a vertex with more triangles or samples around it is not changed */
    FAN_MAX_SAMPLES = 512,
};

typedef struct SurfaceSample {
    LanePoint point;
    uint32_t origin; /* the original triangle that it is on */
    uint32_t next;   /* in its current triangle's list */
} SurfaceSample;

/* Points are numbered by position id. */
typedef struct PosedSurface {
    const Patch *original;
    const uint32_t *position_ids;
    uint32_t set_count;
    LanePoint *points;
    uint32_t *first_corners;                /* per point; its list may include corners of removed triangles */
    uint32_t *corner_points, *next_corners; /* per corner */
    uint32_t *original_first_corners, *original_next_corners;
    uint32_t *first_samples; /* per triangle */
    bool *is_removed;        /* likewise */
    SurfaceSample *samples;
    uint32_t sample_count, triangle_count;
} PosedSurface;

typedef struct FanSample {
    uint32_t sample;
    uint32_t near; /* in Fan.corners: where its search starts */
} FanSample;

/* The triangles around a point and, once it has a `target`, around that too. */
typedef struct Fan {
    uint32_t point, target;
    uint32_t corners[2 * FAN_MAX_TRIANGLES]; /* at the point, then those at the target only */
    uint32_t own_count, corner_count;
    bool is_lost[2 * FAN_MAX_TRIANGLES]; /* it has both, so a collapse removes it */
    uint32_t kept_count;
    FanSample samples[FAN_MAX_SAMPLES];
    uint32_t origins[FAN_MAX_SAMPLES]; /* of the samples, once each */
    uint32_t sample_count, origin_count;
} Fan;

ScreeResult surface_create(Arena *arena, const DeformedMesh *mesh, const Patch *patch, const uint32_t *position_ids,
                           PosedSurface *out);

static inline uint32_t surface_point_after(const PosedSurface *surface, uint32_t corner, uint32_t steps) {
    return surface->corner_points[corner_after(corner, steps)];
}

/* False if the point has no triangles, or too many. */
bool fan_gather(const PosedSurface *surface, uint32_t point, Fan *out);

/* Prepares the fan for a collapse onto a neighbour, which the functions below need. */
void fan_aim(const PosedSurface *surface, uint32_t target, Fan *fan);

/* The largest deviation that the collapse causes in any lane, or INFINITY if that is at least `limit`. */
float fan_deviation(const PosedSurface *surface, Fan *fan, float limit);

/* Whether it turns a triangle over, at rest. */
bool fan_folds(const PosedSurface *surface, const Fan *fan);

void fan_collapse(PosedSurface *surface, const Fan *fan);

#endif
