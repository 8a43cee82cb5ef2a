/* Measures how much of each triangle of a set shows past the others, with a small orthographic rasterizer. */
#ifndef SCREE_COOK_FOLIAGE_VISIBILITY_H
#define SCREE_COOK_FOLIAGE_VISIBILITY_H

#include "cook/foliage/elements.h"

enum {
    FOLIAGE_VIEWS = 32 /* in opposite pairs, spread evenly over the sphere */
};

typedef struct FoliageViews {
    Vec3 toward_eye[FOLIAGE_VIEWS];
    Box box; /* what lies beyond it may go unseen */
    float pixel;
    struct FoliagePixel *pixels;
} FoliageViews;

/* `samples` is about how many pixels `area` should cover. Each seed gives other directions. */
ScreeResult foliage_views_create(Arena *arena, Box box, float area, uint32_t samples, uint64_t seed, FoliageViews *out);

/* Areas are projected, in square steps. */
typedef struct Visibility {
    float (*of_element)[FOLIAGE_VIEWS];
    float total[FOLIAGE_VIEWS]; /* less noisy than the sum of those */
    float share;                /* of the projected area that shows */
    uint32_t (*tallies)[FOLIAGE_VIEWS][2];
} Visibility;

ScreeResult visibility_create(Arena *arena, uint32_t count, Visibility *out);

/* Reads only the elements' geometry and sides. */
void visibility_measure(const FoliageViews *views, const Element *elements, uint32_t count, Visibility *out);

static inline float views_sum(const float values[FOLIAGE_VIEWS]) {
    float sum = 0;
    for (int view = 0; view < FOLIAGE_VIEWS; view++)
        sum += values[view];
    return sum;
}

#endif
