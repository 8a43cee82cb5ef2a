/* An asset's nodes, skins and morph weights at one moment, in the asset's own space. */
#ifndef SCREE_SCENE_POSE_H
#define SCREE_SCENE_POSE_H

#include "asset/asset.h"

/* The rows of an affine transform. */
typedef struct JointMatrix {
    float rows[3][4];
} JointMatrix;

/* The skinning and morphing of one instance's mesh, which apply before the instance's transform. A vertex's stored
 * position p is its source position minus plain.origin. Posed, it is at
 *
 *     plain.origin + drift + blend of joints * (p + sum of weights * displacements)
 *
 * so the floats stay as small as the mesh, wherever the mesh and its joints are. A change of pose touches the instance
 * in the scene's change log. The pointers and counts never change. */
typedef struct Deformation {
    const JointMatrix *joints; /* NULL without a skin */
    const float *weights;      /* one for each morph target; NULL without any */
    uint32_t joint_count, weight_count;
    DBox bounds;            /* posed, with origin and drift; empty if the pose is not finite */
    DVec3 drift;            /* the joints' rough translation; zero without a skin */
    float max_displacement; /* no vertex is farther from p than this, before origin and drift are added */
    bool is_mirrored;       /* its joints flip the winding */
} Deformation;

/* An instance of the asset that a pose can move or deform. */
typedef struct PosedInstance {
    uint32_t index;
    Deformation deformation;
    JointMatrix *joints;
    float *weights;
} PosedInstance;

typedef struct ModelPose {
    AssetSceneNode *nodes;
    ScreeTransform *worlds;   /* per node */
    double **weights;         /* per node */
    ScreeTransform **joints;  /* per skin */
    PoseBounds *pose_bounds;  /* per mesh */
    PosedInstance *instances; /* in the asset's order */
    uint32_t instance_count;
} ModelPose;

/* Allocates a pose, and sets it to the one stored in the asset. */
ScreeResult pose_create(const ScreeAsset *asset, Arena *arena, ModelPose *out);

/* Samples an animation, or restores the stored pose if that is NULL. */
void pose_set(ModelPose *pose, const ScreeAsset *asset, const AssetAnimation *animation, double seconds);

/* The transform from the instance's mesh to the asset's space. It is the identity for a skinned instance, whose joints
 * take the place of its node. */
ScreeTransform pose_instance_transform(const ModelPose *pose, const ScreeAsset *asset, uint32_t index);

#endif
