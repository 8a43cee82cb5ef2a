/* Posing models: blending animations, setting and reading joints and morph weights, and crowds.
 *
 * A model's joints are the nodes of its glTF file that can move or deform something: those of skins, those that are
 * animated or have morph targets, the descendants of animated ones, and the ancestors of all these. A parent comes
 * before its children. Rotations are quaternions (x, y, z, w), and those that you pass may have any length but zero.
 * A call that fails changes nothing. */
#ifndef SCREE_ANIMATION_H
#define SCREE_ANIMATION_H

#include <scree/jobs.h>
#include <scree/scene.h>

#define SCREE_NO_JOINT 0xFFFFFFFFU

/* ---- Finding joints and animations ---- ScreeModelInfo counts both. */

typedef struct ScreeJointInfo {
    const char *name;     /* lives as long as the model; may be empty */
    uint32_t parent;      /* SCREE_NO_JOINT for a root */
    uint32_t morph_count; /* the morph targets of its mesh */
    uint64_t reserved[4];
} ScreeJointInfo;

SCREE_API ScreeResult scree_model_joint(ScreeScene *scene, ScreeModel model, uint32_t joint, ScreeJointInfo *out);
/* The index of the first with that name, which is the same in every model of the asset. They fail if there is none. */
SCREE_API ScreeResult scree_model_find_joint(ScreeScene *scene, ScreeModel model, const char *name, uint32_t *out);
SCREE_API ScreeResult scree_model_find_animation(ScreeScene *scene, ScreeModel model, const char *name, uint32_t *out);

/* ---- Posing ---- */

/* One animation at one time, and its share of a blend. */
typedef struct ScreeClip {
    uint32_t animation; /* or SCREE_STORED_POSE */
    double seconds;     /* clamped to its first and last keys */
    double weight;      /* not negative */
    uint64_t reserved[2];
} ScreeClip;

/* Replaces the model's whole pose with a blend. Weights that sum to more than 1 are scaled down to that. The stored
 * pose takes the rest of a smaller sum, and stands in for whatever a clip does not animate. */
SCREE_API ScreeResult scree_model_blend(ScreeScene *scene, ScreeModel model, const ScreeClip *clips, uint32_t count);

/* A change to one joint, in its parent's space. What is NULL stays as it is. */
typedef struct ScreeJointEdit {
    uint32_t joint;
    /* Translation and morph weights add to the present ones, scale multiplies, and rotation turns the joint about its
     * own axes. By default they replace the present ones. */
    bool is_relative;
    const double *translation; /* 3 numbers */
    const double *rotation;    /* 4 */
    const double *scale;       /* 3 */
    const float *morph_weights;
    uint32_t morph_count; /* with morph_weights: the joint's */
    uint64_t reserved[4];
} ScreeJointEdit;

/* Applies the edits in order, on top of the present pose. They last until the model is next posed or blended. */
SCREE_API ScreeResult scree_model_set_joints(ScreeScene *scene, ScreeModel model, const ScreeJointEdit *edits,
                                             uint32_t count);
/* The same for one joint's morph weights. `count` must be its morph_count. */
SCREE_API ScreeResult scree_model_set_morph_weights(ScreeScene *scene, ScreeModel model, uint32_t joint,
                                                    const float *weights, uint32_t count);

typedef struct ScreeModelPose {
    ScreeModel model;
    const ScreeClip *clips; /* default: the stored pose */
    uint32_t clip_count;
    const ScreeJointEdit *edits;
    uint32_t edit_count;
    const ScreeTransform *transform; /* default: the model stays where it is */
    uint64_t reserved[2];
} ScreeModelPose;

/* Does scree_model_blend, scree_model_set_joints and scree_model_move for many models, each of which may appear once.
 * The work is done when the call returns: on `jobs`, or on the calling thread if that is NULL. The result is the same.
 */
SCREE_API ScreeResult scree_scene_pose_models(ScreeScene *scene, ScreeJobs *jobs, const ScreeModelPose *poses,
                                              uint32_t count);

/* ---- Reading the present pose ---- */

typedef struct ScreeJointPose {
    double translation[3], rotation[4], scale[3]; /* as scree_transform_compose takes them; a unit quaternion */
} ScreeJointPose;

/* In its parent's space. */
SCREE_API ScreeResult scree_model_joint_pose(ScreeScene *scene, ScreeModel model, uint32_t joint, ScreeJointPose *out);
/* From the joint's space to the world, with the model's transform. */
SCREE_API ScreeResult scree_model_joint_transform(ScreeScene *scene, ScreeModel model, uint32_t joint,
                                                  ScreeTransform *out);
/* `count` must be the joint's morph_count. */
SCREE_API ScreeResult scree_model_morph_weights(ScreeScene *scene, ScreeModel model, uint32_t joint, float *out,
                                                uint32_t count);

#endif
