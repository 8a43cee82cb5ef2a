/* What the instance buffer holds after its instances: poses, and their meshes' joint boxes and morph targets. C and
 * GLSL both include this file.
 *
 * Every cluster pass binds that buffer, and the portable tier has no binding to spare. It is read in rows of 16 bytes
 * and uploaded in blocks of BLOCK_ROWS, the size of an Instance. Lengths are in steps of the mesh's grid. */
#ifndef SCREE_RENDER_GPU_SCENE_LAYOUT_H
#define SCREE_RENDER_GPU_SCENE_LAYOUT_H

#include "render/core/layout.h"

/* In specialization constant 0: the scene has clusters with CLUSTER_HAS_DEFORMATION. Every shader that decodes clusters
 * needs it. */
#define VARIANT_DEFORMATION 0x400000U

#define BLOCK_ROWS 4U

/* An Instance has no spare word. So a posed one keeps its pose word in the lowest POSE_WORD_BITS of each of low_x,
 * low_y and low_z, which leaves its translation 39 bits. In any other instance, the lowest bit of low_x is clear. */
#define POSE_WORD_BITS 9U
#define POSE_EXISTS 1U
#define POSE_MIRRORS 2U /* its joints flip the winding */
#define POSE_BLOCK_SHIFT 2U
#define POSE_MAX_BLOCKS (1U << (3U * POSE_WORD_BITS - POSE_BLOCK_SHIFT))

/* A pose is one block of PoseHeader, then JOINT_ROWS for each joint, then an ActiveMorph for each target whose weight
 * is not zero. The rows of a joint transform from the grid to the grid. */
#define JOINT_ROWS 3U

SHARED_STRUCT(PoseHeader) {
    U32 joint_count, morph_count;
    float scale;               /* no joint stretches a length by more */
    float morph_scale;         /* of errors, for weights above 1 */
    float low_x, low_y, low_z; /* the posed box */
    float radius;              /* half its diagonal, over `scale` */
    float high_x, high_y, high_z;
    float morph_reach;  /* no vertex is morphed farther */
    float morph_weight; /* the sum of the weights' magnitudes */
    /* The first of two rows for each joint: the corners of the box around the vertices that it moves, in the bind pose.
     * It is 0 for a mesh so small that the posed box serves for all its parts. */
    U32 joint_boxes;
    U32 unused_0, unused_1;
};
SHARED_SIZE(PoseHeader, 16 * BLOCK_ROWS)

/* A morph target has a row for each vertex from the first that it changes to the last: the position's displacement.
 * With MORPH_HAS_DIRECTIONS, as many rows follow: in xyz, the normal's and the tangent's as a pair of snorm16; in w,
 * the float that scales them. */
#define MORPH_HAS_DIRECTIONS 0x80000000U

SHARED_STRUCT(ActiveMorph) {
    float weight;
    U32 first_row;
    U32 first_vertex;
    U32 vertex_count; /* with MORPH_HAS_DIRECTIONS */
};
SHARED_SIZE(ActiveMorph, 16)

#endif
