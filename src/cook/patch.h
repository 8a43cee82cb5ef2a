/* A piece of a mesh, small enough for one job, with its own quantized vertices. */
#ifndef SCREE_COOK_PATCH_H
#define SCREE_COOK_PATCH_H

#include "asset/baked_colors.h"
#include "asset/cluster.h"
#include "base/memory.h"
#include "cook/guarded.h"

#include <string.h>

#define QUANTA_PER_FEATURE 32.0F
#define FINEST_QUANTUM 0x1p-30F /* in steps */

/* Has no padding, and absent attributes are zero, so equal vertices have equal bytes. */
typedef struct Vertex {
    Vec3 position; /* in grid steps */
    uint16_t normal[2], tangent[2];
    int32_t uvs[CLUSTER_UV_SETS][2];
    uint8_t color[4];
    uint16_t negative_bitangent;
    uint16_t origin;      /* zero unless the patch is being baked: then its position id from before simplifying */
    uint32_t deformation; /* its record; see deformation/deformed.h */
    uint32_t material;    /* zero except while the patch is being simplified */
} Vertex;

/* For two vertices at one position. */
static inline bool vertices_are_seam(const Vertex *a, const Vertex *b) {
    return a->material != b->material || memcmp(a->uvs, b->uvs, sizeof a->uvs) != 0;
}

/* Its arrays live in the job's arena. */
typedef struct Patch {
    uint32_t vertex_count, triangle_count;
    Vertex *vertices;
    uint32_t *indices;
    uint32_t *materials;         /* per triangle, the key of its face state */
    uint32_t *sources;           /* per triangle, its number in the piece, if face ids are kept; else NULL */
    int8_t (*normal_offsets)[2]; /* per triangle, or NULL; set last, just before clustering */
    BakedTriangle *baked;        /* likewise */
} Patch;

static inline Vec3 patch_corner(const Patch *patch, uint32_t triangle, uint32_t corner) {
    return patch->vertices[patch->indices[3 * triangle + corner]].position;
}

static inline MeshoptTriangles patch_triangles(const Patch *patch) {
    return (MeshoptTriangles){patch->indices,
                              3 * (size_t)patch->triangle_count,
                              {&patch->vertices->position.x, patch->vertex_count, sizeof(Vertex)}};
}

/* The front face's normal, with a length of twice the area. */
static inline Vec3 patch_triangle_cross(const Patch *patch, uint32_t triangle) {
    Vec3 a = patch_corner(patch, triangle, 0);
    return vec3_cross(vec3_sub(patch_corner(patch, triangle, 1), a), vec3_sub(patch_corner(patch, triangle, 2), a));
}

/* The corner that is `steps` further around the same triangle. */
static inline uint32_t corner_after(uint32_t corner, uint32_t steps) {
    return corner - corner % 3 + (corner % 3 + steps) % 3;
}

static inline bool vec3_equal(Vec3 a, Vec3 b) {
    return (a.x == b.x) & (a.y == b.y) & (a.z == b.z); /* one branch: on a grid, single axes are often equal */
}

/* The quantization step for a feature of this size, both in grid steps. It is a power of two, and at most 1. */
static inline float grid_quantum(float size) {
    return size >= QUANTA_PER_FEATURE ? 1 : ldexpf(1, ilogbf(fmaxf(size / QUANTA_PER_FEATURE, FINEST_QUANTUM)));
}

static inline Vec3 grid_round(Vec3 position, float size) {
    float quantum = grid_quantum(size);
    position = vec3_scale(position, 1 / quantum);
    position = vec3_scale((Vec3){rintf(position.x), rintf(position.y), rintf(position.z)}, quantum);
    return vec3_add(position, (Vec3){0}); /* no negative zeros: equal vertices have equal bytes */
}

static inline float patch_triangle_area(const Patch *patch, uint32_t triangle) {
    return vec3_length(patch_triangle_cross(patch, triangle)) / 2;
}

bool patch_has_one_material(const Patch *patch);

/* Drops triangles with two corners at one position, which leaves a closed surface closed. */
void patch_drop_collapsed(Patch *patch);

/* Finds the first vertex at the position of each. */
ScreeResult patch_position_ids(Arena *arena, const Patch *patch, uint32_t *ids);

/* Merges equal vertices and drops unused ones. */
ScreeResult patch_weld(Arena *arena, Patch *patch);

/* Concatenates the triangles of two patches, without welding. `materials` is allocated but not filled. */
ScreeResult patch_concatenate(Arena *arena, const Patch *first, const Patch *second, Patch *out);

/* Adds a triangle's edges to `boundary`, which starts as a zero word per vertex. The hashes of opposite half-edges
 * cancel, so after all triangles the nonzero words mark the boundary vertices. */
void boundary_add_triangle(uint64_t *boundary, uint32_t a, uint32_t b, uint32_t c);

#endif
