/* Cooked geometry as shaders read it. C and GLSL both include this file.
 *
 * A mesh's positions are integers on its grid, and every length here is in steps of that grid.
 *
 * Level 0 is the source triangles, cut into clusters. Clusters form groups; a group is simplified and cut into clusters
 * of the next level, its parents. A group's LOD sphere and error describe those parents, and each parent carries a
 * bit-exact copy. The last level is one group, the root, whose error is ROOT_ERROR. A cluster is drawn when its group's
 * error is too large to allow and its own is not. */
#ifndef SCREE_ASSET_LAYOUT_H
#define SCREE_ASSET_LAYOUT_H

#include "base/shader_types.h"

#define GRID_BITS 24U /* so that a float holds a position exactly */
#define CLUSTER_MAX_TRIANGLES 128U
#define CLUSTER_MAX_VERTICES 128U
#define GROUP_MAX_CLUSTERS 32U
#define NODE_MAX_CHILDREN 32U
#define MESH_MAX_LEVELS 64U
#define PAGE_WORDS 16384U /* at most, the last of which stays zero: shaders read one word past a bit field */
#define NO_PAGE 0xFFFFFFFFU
#define ROOT_ERROR 1e30F

/* Cluster.counts: 8 bits each of vertices, triangles and material ranges; then normal bits per axis, in 4. */
#define CLUSTER_TRIANGLES_SHIFT 8U
#define CLUSTER_RANGES_SHIFT 16U
#define CLUSTER_NORMAL_BITS_SHIFT 24U

/* Cluster.data: these flags above the 16-bit distance in words from the Cluster to its data. */
#define CLUSTER_HAS_TANGENTS 0x010000U
#define CLUSTER_HAS_UV0 0x020000U
#define CLUSTER_HAS_UV1 0x040000U
#define CLUSTER_HAS_COLORS 0x080000U
#define CLUSTER_HAS_FACE_IDS 0x100000U
#define CLUSTER_ANY_MASKED 0x200000U /* these three describe the materials of its triangles */
#define CLUSTER_ANY_TWO_SIDED 0x400000U
#define CLUSTER_ANY_ONE_SIDED 0x800000U

#define CLUSTER_WORDS 16U
#define CORNER_BITS 7U
#define UV_HEADER_WORDS 3U

/* A page starts with the Clusters of its groups, side by side; their data follows. Each part of a cluster's data starts
 * on a word, and bit fields fill words from the lowest bit up:
 *
 *   ranges      a word per run of triangles with one material: material << 8 | the triangle after the run's last
 *   UV headers  per UV set: int base u, int base v, then u bits | v bits << 8 | fraction bits << 16
 *   triangles   three corners of CORNER_BITS each
 *   positions   per vertex, x, y and z above `low`, each as wide as that axis's `extent` needs (0 bits for 0)
 *   attributes  per vertex, those present of:
 *                 normal   octahedral x and y, of n = normal bits (2 to 15) each; q means q / (2^(n-1) - 1) - 1, and
 *                          z = 1 - |x| - |y|, folded over when negative
 *                 tangent  the same, then one bit that is set for a negative bitangent sign
 *                 uv0, uv1 u and v of up to 31 bits each; q means (base + q) / 2^fraction bits
 *                 colour   8 bits each of sRGB red, green and blue, and linear alpha
 *   face ids    a word per triangle: its number in the source mesh */
SHARED_STRUCT(Cluster) {
    U32 low_x, low_y, low_z; /* the tight box of its vertices is low to low + extent */
    U32 counts;
    U32 extent_x, extent_y, extent_z;
    U32 data;
    vec4 lod_sphere; /* centre and radius; at level 0, a sphere around the cluster */
    float error;     /* 0 at level 0, and above 0 on every other */
    U32 child_page;  /* of the group that it was simplified from; NO_PAGE at level 0 */
    U32 cone;        /* axis x, y, z and cutoff as signed bytes over 127. With c and r the centre and half diagonal of
                        the box, every triangle faces away if dot(c - eye, axis) >= cutoff * |c - eye| + r. */
    U32 id;          /* level << 26 | a number that no other cluster of this mesh and level has */
};
SHARED_SIZE(Cluster, 4 * CLUSTER_WORDS)

#define CLUSTER_LEVEL_SHIFT 26U

/* A node of the bounding volume tree over one level's groups. Its leaves are the groups, all at the same depth. An
 * inner node's box and LOD sphere enclose its children's, and its error is their largest. */
SHARED_STRUCT(Node) {
    vec4 lod_sphere;
    float low_x, low_y, low_z; /* a group's box encloses its own vertices and those of all its descendants */
    float error;
    float high_x, high_y, high_z;
    U32 page;  /* a group's; NO_PAGE in an inner node */
    U32 first; /* a group's first cluster, counted from the start of its page; an inner node's first child node */
    U32 count; /* of those clusters or children */
    U32 unused[2];
};
SHARED_SIZE(Node, 64)

#endif
