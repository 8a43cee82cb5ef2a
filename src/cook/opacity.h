/* Every layer of a blended material shows, so it is an error to lose one, however close the next one lies. Distances
 * between surfaces cannot see that, but the area can. */
#ifndef SCREE_COOK_OPACITY_H
#define SCREE_COOK_OPACITY_H

#include "cook/encoding.h"
#include "cook/patch.h"

/* Of a patch's blended triangles. */
typedef struct BlendedArea {
    double area;
    uint32_t triangle_count;
    Box box;
} BlendedArea;

BlendedArea opacity_measure(const Encoding *encoding, const Patch *patch);

/* The width of the area that was lost, beyond what moving the surface by `deviation` explains; or 0. */
float opacity_error(BlendedArea before, BlendedArea after, float deviation);

#endif
