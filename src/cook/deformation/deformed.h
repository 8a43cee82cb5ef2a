/* Skinned and morphed meshes go through the same stages as static ones. Two things make that sound:
 *
 * - Each vertex carries a deformation record. That is the first vertex of the plain part with the same skin and the
 * same morph displacements.
 * - A position determines how it moves. Where vertices meet at rest and part in a pose, as lips do, all but one are
 * moved by a step of the grid. So whatever a stage welds, pairs or locks by position stays together in every pose. */
#ifndef SCREE_COOK_DEFORMATION_DEFORMED_H
#define SCREE_COOK_DEFORMATION_DEFORMED_H

#include "cook/body.h"
#include "cook/deviation.h"
#include "cook/progress.h"

enum {
    POSE_ATTRIBUTES = 8,         /* see posed_attributes */
    TURN_ATTRIBUTES = 3,         /* see posed_turns */
    DEFORMED_VERTEX_BYTES = 104, /* at most, that deformed_create takes for a vertex of the plain part */
};

/* The rows of a transform from the grid to a pose, also in steps. */
typedef struct PoseMatrix {
    float rows[3][4];
} PoseMatrix;

/* A pose in which errors are measured. It is scaled so that its largest joint has a scale of 1. */
typedef struct SamplePose {
    const PoseMatrix *joints;      /* NULL for the bind pose */
    const float *weights;          /* per morph target, or NULL */
    uint32_t target;               /* a morph target at weight 1, or NO_INDEX */
    ErrorSampleList error_samples; /* changed only by levels of one group */
} SamplePose;

/* Per joint, a random mix of its poses for each attribute: a row that multiplies a position. */
typedef struct JointMix {
    float rows[POSE_ATTRIBUTES][4];
} JointMix;

typedef struct VertexMapSlot {
    uint32_t key[2];
    uint32_t vertex; /* plus 1 */
} VertexMapSlot;

/* A hash table from 64-bit hashes to vertices. */
typedef struct VertexMap {
    VertexMapSlot *slots;
    size_t slot_count;
} VertexMap;

typedef struct DeformedMesh {
    Arena arena;
    PlainMesh plain; /* its arrays are the asset's */
    double grid_step;
    DVec3 grid_origin; /* set once the body has its encoding */
    uint32_t joint_count;
    bool *is_joint_used;
    VertexSkin *skins; /* per vertex of the plain part; NULL without joints */
    float *reaches;    /* likewise, the longest displacement in steps; NULL without morph targets */
    VertexMap records;
    Array(SamplePose) poses;
    uint32_t rig_pose_count;           /* the first poses; each of the rest is one morph target */
    const struct MeshBorders *borders; /* NULL if it is the only deformed mesh */
    JointMix *mixes;                   /* NULL if no pose has joints */
} DeformedMesh;

/* Gives an empty body the triangles of a skinned or morphed mesh that has normals, already snapped to a grid, and sets
 * its `deformed`. Displacements of the mesh that differ only by rounding where vertices meet are made equal. */
ScreeResult deformed_create(const Cook *cook, PlainMesh *plain, Body *body);
void deformed_destroy(DeformedMesh *mesh);

/* Sets a cluster's deformation from the records of its vertices. */
void deformed_store(const DeformedMesh *mesh, const uint32_t *records, UnpackedCluster *cluster);

/* The reverse, for one vertex. */
uint32_t deformed_record(const DeformedMesh *mesh, const UnpackedCluster *cluster, uint32_t vertex);

#endif
