/* What all poses of one skinned or morphed mesh share, and how each is written for shaders; layout.h gives the format.
 */
#ifndef SCREE_RENDER_GPU_SCENE_BIND_SHAPE_H
#define SCREE_RENDER_GPU_SCENE_BIND_SHAPE_H

#include "render/gpu_scene/layout.h"
#include "scene/deformation.h"

typedef struct ShapeMorph {
    ActiveMorph rows; /* counted from the shape's first; without a weight */
    float reach;      /* its longest displacement, on the grid */
} ShapeMorph;

typedef struct BindShape {
    const AssetMesh *mesh;
    const RigMesh *boxes;
    ShapeMorph *morphs;
    uint32_t box_rows; /* of joint boxes, which come first */
    uint32_t blocks;   /* that those and the morph targets take */
} BindShape;

/* The rig must deform the mesh, and outlive all uses of `out`. Free that also after a failure. */
ScreeResult bind_shape_create(const ScreeAsset *asset, const Rig *rig, const AssetMesh *mesh, BindShape *out);
void bind_shape_free(BindShape *shape);

/* The functions that write fill staging memory, in order and without reading it. */

void bind_shape_write_boxes(const BindShape *shape, uvec4 *shape_rows);
void bind_shape_write_morph(const BindShape *shape, uint32_t target, uvec4 *shape_rows);

/* How many blocks the pose takes as it is now, and at most. */
uint32_t pose_blocks(const BindShape *shape, const Deformation *deformation);
uint32_t pose_max_blocks(const Deformation *deformation);

/* `shape_row` is where the shape lies in the instance buffer. */
void pose_write(const BindShape *shape, const Deformation *deformation, uint32_t shape_row, uvec4 *rows);

#endif
