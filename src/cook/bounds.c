#include "cook/bounds.h"

#include <meshoptimizer.h>

/* The GPU needs 1e-4 of the radius and 2^-20 of the centre's distance from the grid's origin; the rest covers rounding
 * the radius to a float. */
#define RADIUS_MARGIN 1.01e-4
#define CENTER_MARGIN 0x1.01p-20

Sphere sphere_around(const Sphere *spheres, uint32_t count) {
    struct meshopt_Bounds fit =
        meshopt_computeSphereBounds(&spheres->center.x, count, sizeof *spheres, &spheres->radius, sizeof *spheres);
    Vec3 center = {fit.center[0], fit.center[1], fit.center[2]};
    double radius = 0;
    for (uint32_t i = 0; i < count; i++)
        radius = fmax(radius,
                      dvec3_length(dvec3_sub(vec3_widen(spheres[i].center), vec3_widen(center))) + spheres[i].radius);
    return (Sphere){center, (float)(radius * (1 + RADIUS_MARGIN) + dvec3_length(vec3_widen(center)) * CENTER_MARGIN)};
}
