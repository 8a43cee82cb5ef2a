/* Polygon triangulation by ear clipping; see Eberly, "Triangulation by Ear Clipping". */
#ifndef SCREE_IMPORT_TRIANGULATE_H
#define SCREE_IMPORT_TRIANGULATE_H

#include "base/maths.h"
#include "base/memory.h"

/* A polygon's corner, projected to 2D so that the outline runs counter-clockwise. */
typedef struct RingCorner {
    double x, y;
    uint32_t vertex, previous, next;
} RingCorner;

/* Bounds the work on one file's polygons, so that a small file cannot take long. Threads share it. */
typedef struct TriangulationBudget {
    uint64_t corner_count; /* of all the polygons */
    _Atomic uint64_t steps_taken;
} TriangulationBudget;

/* One for each thread. Set `budget` and leave the rest zero; release it with free(ring.items). */
typedef struct Triangulator {
    TriangulationBudget *budget;
    Array(RingCorner) ring;
    uint64_t steps_taken; /* for the current polygon */
} Triangulator;

/* `indices` holds a polygon as a fan around its first corner. If the polygon is concave, rewrites them as just as many
 * triangles that stay inside it and keep its winding. It may be non-planar, and may have holes joined to its outline by
 * doubled edges. The work is quadratic in the corners, and past a limit the call fails. */
ScreeResult triangulate_fan(Triangulator *triangulator, const Vec3 *positions, uint32_t *indices,
                            uint32_t corner_count);

#endif
