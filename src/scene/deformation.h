/* Skinning and morphing, as renderers read them. */
#ifndef SCREE_SCENE_DEFORMATION_H
#define SCREE_SCENE_DEFORMATION_H

#include "scene/rig.h"

/* The rows of an affine transform. */
typedef struct JointMatrix {
    float rows[3][4];
} JointMatrix;

/* The skinning and morphing of one instance's mesh, which apply before the instance's transform. A vertex's stored
 * position p is its source position minus plain.origin. Posed, it is at
 *
 *     plain.origin + drift + scale * blend of joints * (p + sum of weights * displacements)
 *
 * so the floats stay as small as the mesh and as precise, wherever its joints put it and however they shrink it. A
 * change of pose touches the instance in the scene's change log. The pointers and counts never change. */
typedef struct Deformation {
    const JointMatrix *joints; /* NULL without a skin */
    const float *weights;      /* one for each morph target; NULL without any */
    uint32_t joint_count, weight_count;
    DBox bounds;      /* posed, with origin, drift and scale; empty if the pose is not finite */
    DVec3 drift;      /* the joints' rough translation; zero without a skin */
    float scale;      /* a power of two; 1 unless all joints shrink the mesh a lot */
    bool is_mirrored; /* its joints flip the winding */
} Deformation;

/* The columns of an affine transform, each padded with a zero. */
typedef struct NodeMatrix {
    double columns[4][4];
} NodeMatrix;

/* Fills in `out` and the arrays that it points to, from a local pose and the nodes' transforms in the asset's space. */
void deformation_update(const RigDeformer *deformer, const double *locals, const NodeMatrix *worlds, Deformation *out);

#endif
