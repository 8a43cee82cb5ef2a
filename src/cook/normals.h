#ifndef SCREE_COOK_NORMALS_H
#define SCREE_COOK_NORMALS_H

#include "asset/mesh.h"

enum {
    SCAN_MIN_TRIANGLES = 1 << 13 /* a smaller mesh counts as flat everywhere */
};

/* The share of a mesh's edges that do not bend, from a sample, and the crease angle that suits it. */
ScreeResult normals_measure_flatness(PlainMesh *mesh, double *out);
float normals_crease_cosine(double flatness);

typedef struct NormalsDesc {
    float crease_cosine;
    /* Triangles around the mesh, which count toward its normals: three corners each, and their normals or zero. */
    const Vec3 *halo_corners, *halo_normals;
    uint32_t halo_count;
} NormalsDesc;

/* Gives a normal to every used vertex that lacks one. Faces that meet at a position are smoothed together, welded or
 * not, unless a crease separates them. A vertex on a crease is duplicated, with all its attributes. The mesh must have
 * fewer than 2^32 corners. After a failure it can only be freed. */
ScreeResult normals_generate_with(const NormalsDesc *desc, PlainMesh *mesh);

/* The same for a mesh that stands alone. */
ScreeResult normals_generate(PlainMesh *mesh);

#endif
