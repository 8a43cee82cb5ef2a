/* Makes poses count when a group of a skinned or morphed mesh is simplified. */
#ifndef SCREE_COOK_DEFORMATION_POSED_H
#define SCREE_COOK_DEFORMATION_POSED_H

#include "cook/deformation/deformed.h"
#include "cook/loose.h"

/* Whether all its vertices move as one. */
bool posed_is_rigid(const Patch *patch);

/* Writes POSE_ATTRIBUTES numbers for each vertex, `stride` floats apart, for a simplifier's attribute quadrics. They
 * are a random projection of the vertex's posed positions, so they keep distances, in steps, as a mean over the poses
 * of the joints plus a sum over the morph targets. */
void posed_attributes(const DeformedMesh *mesh, const Patch *patch, size_t stride, float *out);

/* Likewise adds up TURN_ATTRIBUTES numbers, from zero: a random mix of what the morph targets add to the vertex's
 * normal. Returns whether any target has normals. */
bool posed_turns(const DeformedMesh *mesh, const Patch *patch, size_t stride, float *out);

/* The vertex in one of a few poses that stand for all of the mesh's. Lane 0 is at rest. Each other one has a pose of
 * the joints and its share of the morph targets. */
Vec3 posed_in_lane(const DeformedMesh *mesh, const Vertex *vertex, uint32_t lane, uint32_t lane_count);

/* Gives a patch its `unmoved` vertices back if moving them has brought any two together, which may deform differently.
 */
ScreeResult posed_undo_merges(Arena *arena, Vertex *unmoved, Patch *patch);

typedef struct PosedDesc {
    DeformedMesh *mesh;
    const Patch *before, *after;
    const LooseParts *loose; /* of `before` */
    const float *limits;     /* at rest, as for deviation_measure */
    bool has_error_samples;  /* `before` is a whole level */
} PosedDesc;

/* Raises `deviation` to the largest in any of the mesh's poses. */
ScreeResult posed_measure(Arena *arena, const PosedDesc *desc, float *deviation);

#endif
