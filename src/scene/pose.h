/* One model's nodes, skins and morph weights at one moment, in the asset's own space. */
#ifndef SCREE_SCENE_POSE_H
#define SCREE_SCENE_POSE_H

#include <scree/animation.h>

#include "scene/deformation.h"

/* A heap block, which ends with the deformations' joint matrices and weights. Most characters of a crowd store no more
 * than that: the local pose and the nodes' transforms are worked out on the stack, until something needs them kept. */
typedef struct ModelPose {
    /* While `is_sample`, the pose is this animation, or SCREE_STORED_POSE, at this time. Otherwise it is `locals`. */
    double seconds;
    uint32_t animation;
    bool is_sample, has_edits;
    double *locals;             /* a local pose of the rig, or NULL */
    bool *edited;               /* with `locals`, per node: an edit has moved it */
    NodeMatrix *worlds;         /* per node, or NULL; never NULL if the rig has attachments */
    Deformation deformations[]; /* per deformer of the rig */
} ModelPose;

static inline size_t pose_bytes(const Rig *rig) {
    return sizeof(ModelPose) + rig->deformer_count * sizeof(Deformation) + rig->deformation_bytes;
}

/* Makes the pose that the asset stores. `out` needs pose_destroy even after a failure. */
ScreeResult pose_create(const Rig *rig, ModelPose **out);
void pose_destroy(ModelPose *pose);

/* From now on the pose keeps that array, which is filled in. Nothing else changes. */
ScreeResult pose_keep_locals(ModelPose *pose, const Rig *rig);
ScreeResult pose_keep_worlds(ModelPose *pose, const Rig *rig);

/* A new pose: the clips' blend or the present pose, and then the edits. All are valid. */
typedef struct PoseChange {
    bool keeps_pose;
    const ScreeClip *clips;
    const ScreeJointEdit *edits;
    uint32_t clip_count, edit_count;
} PoseChange;

static inline bool pose_change_needs_locals(const PoseChange *change) {
    return change->edit_count || change->clip_count > 1 || (change->clip_count && change->clips->weight < 1);
}

/* Call pose_keep_locals first if the change needs them. Different poses may change on different threads. */
void pose_change(ModelPose *pose, const Rig *rig, const PoseChange *change);

/* From the node's space to the asset's. The pose must keep its worlds. */
ScreeTransform pose_node_transform(const ModelPose *pose, uint32_t node);

/* Whether an edit has moved the node, or an ancestor, away from its nearest animated ancestor. The cooker joins meshes
 * that no animation can part. */
bool pose_has_displaced(const ModelPose *pose, const Rig *rig, uint32_t node);

#endif
