/* A plain indexed triangle mesh: what importers produce, and what an asset keeps of meshes that clusters cannot
 * draw. */
#ifndef SCREE_ASSET_MESH_H
#define SCREE_ASSET_MESH_H

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

enum {
    MESH_MAX_INFLUENCES = 4
};

/* Consecutive triangles with one material. A mesh's parts cover its triangles in order, and may repeat a material. */
typedef struct MeshPart {
    uint32_t first_triangle, triangle_count;
    uint32_t material;
} MeshPart;

/* Per-vertex displacements; any may be NULL. */
typedef struct MorphTarget {
    Vec3 *positions, *normals, *tangents;
} MorphTarget;

/* All arrays but positions, indices and parts may be NULL. plain_mesh_free takes each for a heap block. */
typedef struct PlainMesh {
    DVec3 origin; /* source coordinates are origin + position, so that floats keep survey coordinates sharp */
    uint32_t vertex_count, triangle_count;
    uint32_t source_triangle_count; /* before any were dropped */
    uint32_t part_count, morph_count;
    Vec3 *positions;
    Vec3 *normals;        /* unit length; a zero vector stands for a missing one */
    float (*tangents)[4]; /* with the bitangent's sign last; a zero vector stands for a missing one */
    float (*uvs[2])[2];
    uint8_t (*colors)[4]; /* sRGB, with linear alpha */
    uint16_t (*joints)[MESH_MAX_INFLUENCES];
    float (*weights)[MESH_MAX_INFLUENCES]; /* they sum to 1 */
    MorphTarget *morphs;
    uint32_t *indices;
    uint32_t *face_ids;      /* see face_id.h; NULL if each triangle's is its own index */
    uint32_t *back_face_ids; /* only in the cooker: those of twins' backs */
    uint32_t *deformations;  /* only in the cooker: each vertex's deformation record */
    MeshPart *parts;
} PlainMesh;

static inline const MeshPart *plain_mesh_part(const PlainMesh *mesh, uint32_t triangle) {
    uint32_t low = 0;
    for (uint32_t high = mesh->part_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(mesh->parts[middle].first_triangle <= triangle ? &low : &high) = middle;
    }
    return &mesh->parts[low];
}

/* In source coordinates; empty for no triangles. */
DBox plain_mesh_bounds(const PlainMesh *mesh, uint32_t first_triangle, uint32_t triangle_count);

/* The minimum number of joints in a skin for the mesh; 0 for a mesh without joints. */
uint32_t plain_mesh_joint_count(const PlainMesh *mesh);

/* Boxes that bound a skinned or morphed mesh in any pose without visiting its vertices, in source coordinates. */
typedef struct PoseBounds {
    uint32_t joint_count, morph_count;
    DBox *joint_boxes; /* around the vertices that each joint influences; empty if there are none */
    DBox *morph_boxes; /* around each target's displacements, and zero */
} PoseBounds;

ScreeResult plain_mesh_pose_bounds(const PlainMesh *mesh, Arena *arena, PoseBounds *out);

/* Around the displacements that one target gives at this weight. */
DBox pose_bounds_morph(const PoseBounds *pose_bounds, uint32_t target, double weight);

void plain_mesh_free(PlainMesh *mesh);

#endif
