/* Random animated assets, and a plain reference for their poses: doubles, trigonometry and one channel at a time. */
#ifndef SCREE_TESTS_SKELETON_H
#define SCREE_TESTS_SKELETON_H

#include <scree/animation.h>

#include "asset/asset.h"
#include "support/test.h"

enum {
    SKELETON_MAX_NODES = 150,
    SKELETON_ANIMATIONS = 3,
    SKELETON_MORPHS = 3,
    SKELETON_MORPHED_NODE = 2,
};

typedef struct SkeletonDesc {
    uint32_t node_count; /* at least 6; node i is named "joint i", and node 1 has a matrix that mirrors */
    DVec3 offset;        /* of the root's children, and of the mesh's source coordinates */
    bool has_prop;       /* a second, rigid instance on the last node */
} SkeletonDesc;

/* Instance 0 is skinned to every node, and morphed. */
ScreeAsset *skeleton_make(SkeletonDesc desc);

typedef struct ReferencePose {
    AssetSceneNode nodes[SKELETON_MAX_NODES];
    double weights[SKELETON_MORPHS];
    ScreeTransform worlds[SKELETON_MAX_NODES]; /* in the asset's space */
} ReferencePose;

/* Its edits may not move the node that has a matrix. */
void reference_pose(const ScreeAsset *asset, const ScreeModelPose *desc, ReferencePose *out);

/* A vertex of the plain part of instance 0, in the asset's space. */
DVec3 reference_vertex(const ScreeAsset *asset, const ReferencePose *pose, uint32_t vertex);

#endif
