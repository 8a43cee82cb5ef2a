/* Chooses the poses in which the errors of skinned and morphed meshes are measured. */
#ifndef SCREE_COOK_DEFORMATION_POSES_H
#define SCREE_COOK_DEFORMATION_POSES_H

#include "asset/description.h"
#include "cook/deformation/deformed.h"

enum {
    BENT_POSES = 8,  /* with every joint turned about a random axis, since users set joints freely */
    CLIP_POSES = 10, /* spread over the model's animations */
    /* At most, that poses_sample takes for a joint and for a morph target of a mesh. */
    POSED_JOINT_BYTES = (BENT_POSES + CLIP_POSES + 1) * sizeof(PoseMatrix) + sizeof(JointMix),
    POSED_TARGET_BYTES = 16 << 10,
};

/* Gives each deformed body of the source's meshes those poses, the stored one, and each morph target at weight 1. They
 * are taken from the mesh's first instance, or its first with a skin. */
ScreeResult poses_sample(const SceneDescription *description, const Body *bodies, uint32_t count);

/* A fixed, random 1 or -1 for each of the 3 * POSE_ATTRIBUTES lowest bits. */
static inline float random_sign(uint64_t hash, uint32_t attribute, uint32_t axis) {
    return hash >> (3 * attribute + axis) & 1 ? 1.0F : -1.0F;
}

#endif
