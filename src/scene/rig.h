/* What posing needs to know of an asset. All its models share one rig. */
#ifndef SCREE_SCENE_RIG_H
#define SCREE_SCENE_RIG_H

#include "asset/asset.h"
#include "scene/animation.h"

typedef struct RigNode {
    uint32_t parent; /* or NO_INDEX */
    bool has_matrix, is_animated;
    size_t first_weight; /* in a local pose */
} RigNode;

/* Around the vertices that a joint influences, relative to the plain mesh's origin. */
typedef struct RigBox {
    float center[4], extent[4]; /* the extent is negative if there are none */
} RigBox;

typedef struct RigMesh {
    PoseBounds pose_bounds;
    RigBox *joint_boxes;
    uint32_t main_joint; /* with the largest box */
} RigMesh;

/* An instance of the asset that a skin or morph targets deform. */
typedef struct RigDeformer {
    uint32_t instance;
    const AssetMesh *mesh;
    const RigMesh *boxes;
    const AssetSkin *skin; /* or NULL */
    uint32_t joint_count, weight_count;
    size_t first_weight; /* in a local pose */
} RigDeformer;

/* A local pose is an array of doubles: four for each node's rotation, padded to a multiple of four nodes; four for each
 * translation; four for each scale; and the morph weights, padded to a multiple of four. */
typedef struct Rig {
    const SceneDescription *description;
    uint32_t node_count, animation_count, posed_count, deformer_count;
    size_t first_translation, first_scale, value_count; /* of a local pose */
    double *stored;                                     /* the asset's local pose */
    RigNode *nodes;
    Clip *clips;              /* per animation */
    uint32_t *posed;          /* the instances that a pose can move or deform, ascending */
    RigDeformer *deformers;   /* ascending by instance */
    RigMesh *meshes;          /* per mesh of the asset, if it has deformers; filled in for theirs */
    size_t deformation_bytes; /* of all their joint matrices and weights */
    bool has_attachments;     /* an instance without a skin, a light or a camera follows a node */
    bool has_side_effects;    /* placing a model changes more than its instances: it has lights or joined meshes */
    Arena arena;
} Rig;

/* `out` needs rig_destroy even after a failure. */
ScreeResult rig_create(const ScreeAsset *asset, Rig **out);
void rig_destroy(Rig *rig);

/* A skinned instance's joints take the place of its node. */
static inline bool rig_is_skinned(const ScreeAsset *asset, const AssetInstance *instance) {
    const PlainMesh *mesh = &asset->meshes.items[instance->mesh].plain;
    return instance->skin != NO_INDEX && mesh->triangle_count && mesh->joints;
}

/* The index in a local pose of the first number that a channel of this path would set. */
static inline size_t rig_value(const Rig *rig, uint32_t node, ChannelPath path) {
    if (path == CHANNEL_WEIGHTS)
        return rig->nodes[node].first_weight;
    return 4 * (size_t)node + (path == CHANNEL_ROTATION ? 0
                               : path == CHANNEL_SCALE  ? rig->first_scale
                                                        : rig->first_translation);
}

/* Zero becomes the identity. */
void quaternion_normalize(const double from[4], double to[4]);

#endif
