/* Cooked geometry as shaders read it. C and GLSL both include this file.
 *
 * Every position and length here is in steps of the mesh's grid. A position is a float. Each cluster stores it exactly,
 * as an integer times the cluster's own power of two, so clusters that share a vertex meet.
 *
 * The clusters form a Nanite-style DAG. Level 0 is the source triangles, split into clusters. Clusters form groups; a
 * group is simplified and split into clusters of the next level, its parents. A group's LOD sphere and error describe
 * those parents, and each parent carries a bit-exact copy. The last level is one group, the root, whose error is
 * ROOT_ERROR. A cluster is in the cut, and so drawn, if its group's projected error is above the threshold and its own
 * is not. */
#ifndef SCREE_ASSET_LAYOUT_H
#define SCREE_ASSET_LAYOUT_H

#include "base/shader_types.h"

#define POSITION_BITS 24U /* of a stored integer's magnitude, so that a float holds it exactly */
#define FLOAT_POSITION_BITS 30U
#define CLUSTER_MAX_TRIANGLES 128U
#define CLUSTER_MAX_VERTICES 128U
#define GROUP_MAX_CLUSTERS 32U
#define NODE_MAX_CHILDREN 32U
#define MESH_MAX_LEVELS 64U
#define PAGE_WORDS 16384U /* at most, the last of which stays zero: shaders read one word past a bit field */
#define NO_PAGE 0xFFFFFFFFU
#define ROOT_ERROR 1e30F

/* Cluster.counts: 8 bits each of vertices, triangles and ranges; normal bits per axis, in 4; then the low flags. */
#define CLUSTER_TRIANGLES_SHIFT 8U
#define CLUSTER_RANGES_SHIFT 16U
#define CLUSTER_NORMAL_BITS_SHIFT 24U
#define CLUSTER_LOW_FLAGS_SHIFT 28U

/* For positions that span more than POSITION_BITS: each integer is a sign and the bits of a float below 2. */
#define CLUSTER_HAS_FLOATS 0x1U
#define CLUSTER_HAS_FACE_STATES 0x2U
#define CLUSTER_HAS_TWINS 0x4U /* some face state is SIDES_TWINNED */
#define CLUSTER_HAS_NORMAL_OFFSETS 0x8U
#define CLUSTER_LOW_FLAGS 0xFU

/* Cluster.data: the distance in words from the Cluster to its data, these flags, and a signed byte: the power of two
 * that its positions are multiplied by. */
#define CLUSTER_DISTANCE_MASK 0x003FFFU
#define CLUSTER_HAS_DEFORMATION 0x004000U
#define CLUSTER_HAS_BAKED_COLORS 0x008000U /* never at level 0, nor with face ids */
#define CLUSTER_HAS_TANGENTS 0x010000U
#define CLUSTER_HAS_UV0 0x020000U
#define CLUSTER_HAS_UV1 0x040000U
#define CLUSTER_HAS_COLORS 0x080000U
#define CLUSTER_HAS_FACE_IDS 0x100000U
#define CLUSTER_ANY_MASKED 0x200000U /* or blended; these three describe the materials of its triangles */
#define CLUSTER_ANY_TWO_SIDED 0x400000U
#define CLUSTER_ANY_ONE_SIDED 0x800000U
#define CLUSTER_EXPONENT_SHIFT 24U
#define CLUSTER_MAX_EXPONENT 64

/* Which faces of a triangle are drawn. The last three are for faces that the source has twice, back to back. A blended
 * sheet does not hide the other, and so has the sides of its material. */
#define SIDES_OF_MATERIAL 0U
#define SIDES_TWINNED 1U     /* both: one triangle replaces the two, and its back has its own material */
#define SIDES_FRONT_SHEET 2U /* the front: the two differ in vertex attributes, so both are kept */
#define SIDES_BACK_SHEET 3U  /* the same, for the other of the two */
#define SIDES_BITS 2U
#define SIDES_MASK 3U

/* A normal offset is a depth bias that keeps a simplified triangle on its own side of a nearby layer. The triangle's
 * depth is that of its plane, moved toward the eye by 2^((code - NORMAL_OFFSET_CODE_BIAS) / 2) steps, or away if the
 * code is negative. Code 0 is no offset. */
#define NORMAL_OFFSET_CODE_BIAS 64

/* A face id is a source triangle's number and, in the top three bits, a code for the order of its corners. Stored
 * corner i is this corner of the source triangle, modulo 3:
 *
 *   0, 1     i. The low bit of the code is part of the number, so a bare number below 2^30 is a face id.
 *   2, 3     i + 1, i + 2
 *   4, 5, 6  0 - i, 1 - i, 2 - i
 *   7        none: the triangle is half of a quad that was split along its other diagonal. All ones is no face id.
 *
 * asset/face_id.h and shaders/face_id.glsl decode it. */
#define FACE_ORDER_SHIFT 29U
#define FACE_ORDER_ROTATED 2U  /* the first of two */
#define FACE_ORDER_REVERSED 4U /* the first of three */
#define FACE_ORDER_NONE 7U
#define FACE_NUMBER_MASK 0x1FFFFFFFU /* with a code from FACE_ORDER_ROTATED on */
#define NO_FACE_ID 0xFFFFFFFFU

/* A coarse triangle may have baked colours in place of its material's base colour map: a small image of its own. Its
 * rows are equally high, and run along the base edge, from corner `edge` to the next. Row 0 touches that edge. Row r
 * starts at sample (aspect * r * (2 * rows - r) + 8) >> 4, and has the samples up to the next row's start, but at least
 * one. They are the centres of cells that divide the row evenly, so `aspect` is 8 times the base over the height, in
 * cells. Colours are the square roots of linear ones. A triangle's header is two words:
 *
 *   palette  8 bits each of the mean's red, green and blue; the step codes of luma and of chroma. Code c means a step
 *            of 2^(c / 2) * BAKED_FINEST_STEP.
 *   grid     its first sample, counted within the cluster; rows, or 0 if it is not baked; aspect; edge
 *
 * A sample has the fields Y, Co and Cg. A field q means q - 16 steps. The colour is the mean plus
 * (Y + Co - Cg, Y + Cg, Y - Co - Cg), clamped to 0 and 1. */
#define BAKED_HEADER_WORDS 2U
#define BAKED_STEPS_SHIFT 24U
#define BAKED_STEP_BITS 4U
#define BAKED_FINEST_STEP 0.001953125F
#define BAKED_FIRST_BITS 15U
#define BAKED_ROWS_SHIFT 15U
#define BAKED_ROWS_BITS 6U
#define BAKED_ASPECT_SHIFT 21U
#define BAKED_ASPECT_BITS 9U
#define BAKED_ASPECT_FRACTION_BITS 4U
#define BAKED_EDGE_SHIFT 30U
#define BAKED_CHANNEL_BITS 5U
#define BAKED_SAMPLE_BITS 15U

/* Every cluster of a skinned or morphed mesh has CLUSTER_HAS_DEFORMATION. A vertex is morphed first, then skinned.
 * Positions, boxes and LOD spheres are those of the bind pose with no morph, and the cone never culls. Errors are
 * measured in poses; scale them by the largest scale of the joints' matrices, and by morph weights above 1. The
 * deformation has three parts:
 *
 *   header    the count of joints, 0 if it is not skinned, | DEFORMATION_MORPHED; then a float: the longest
 *             displacement that one morph target at weight 1 gives one of its vertices
 *   vertices  if skinned, two words of four 16-bit joints and two of four 16-bit weights, the first in the low bits.
 * The weights descend and sum to SKIN_WEIGHT_ONE; one of 0 has the first joint. Then, if morphed, a word: the vertex of
 * the mesh's plain part whose displacements it takes. joints    those with a weight, ascending, in two words: joint |
 * low x << 16 | low y << 24, and low z | high x << 8 | high y << 16 | high z << 24. That is a box around the vertices
 * that the joint moves, in fractions of JOINT_BOX_ONE from the lowest to the highest corner of the cluster's box on the
 * grid. A skinned vertex lies in the convex hull of these boxes, each under its joint.
 *
 * Loading checks joints and morph vertices against the largest counts in the asset. A damaged file can put any cluster
 * in any mesh, so shaders clamp both to the instance's counts. */
#define DEFORMATION_HEADER_WORDS 2U
#define DEFORMATION_JOINT_COUNT_MASK 0xFFFFU
#define DEFORMATION_MORPHED 0x10000U
#define DEFORMATION_SKIN_WORDS 4U
#define DEFORMATION_JOINT_WORDS 2U
#define SKIN_WEIGHT_ONE 65535U
#define JOINT_BOX_ONE 255U

#define CLUSTER_WORDS 16U
#define CORNER_BITS 7U
#define UV_HEADER_WORDS 3U

/* A page starts with the Clusters of its groups, side by side; their data follows. Each part of a cluster's data starts
 * on a word, and bit fields fill words from the lowest bit up:
 *
 *   ranges      a word per run of triangles with one face state: material << 8 | the triangle after the run's last
 *   face states two words per range: member << SIDES_BITS | sides, and the material of the back. In a joined mesh, the
 *               member is the mesh that the triangles came from.
 *   offsets     per triangle, two signed bytes: the normal offset when its front is seen, and when its back is
 *   UV headers  per UV set: int base u, int base v, then u bits | v bits << 8 | fraction bits << 16
 *   triangles   three corners of CORNER_BITS each
 *   positions   per vertex, x, y and z above `low`, each as wide as that axis's `extent` needs (0 bits for 0)
 *   deformation see above
 *   attributes  per vertex, those present of:
 *                 normal   octahedral x and y, of n = normal bits (2 to 15) each; q means q / (2^(n-1) - 1) - 1, and
 *                          z = 1 - |x| - |y|, folded over when negative
 *                 tangent  the same, then one bit that is set for a negative bitangent sign
 *                 uv0, uv1 u and v of up to 31 bits each; q means (base + q) / 2^fraction bits
 *                 colour   8 bits each of sRGB red, green and blue, and linear alpha
 *   face ids    a word per triangle; with twins, as many more for the backs
 *   baked       a header per triangle, then the triangles' samples */
SHARED_STRUCT(Cluster) {
    U32 low_x, low_y, low_z; /* signed; the tight box of its vertices' integers is low to low + extent */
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

/* A node of the BVH over one level's groups. The leaves are the groups, all at the same depth. An inner node's box and
 * LOD sphere enclose its children's, and its error is their maximum. */
SHARED_STRUCT(Node) {
    vec4 lod_sphere;
    float low_x, low_y, low_z; /* a group's box encloses its own vertices and those of all its descendants */
    float error;
    float high_x, high_y, high_z;
    U32 page;  /* that holds its clusters or children; NO_PAGE if the children are in the asset's own table */
    U32 first; /* of those, counted from the start of the page or table */
    U32 count;
    U32 is_inner; /* 0 in an asset. The renderer sets it if `page` is a node page. */
    U32 unused;
};
SHARED_SIZE(Node, 64)

#endif
