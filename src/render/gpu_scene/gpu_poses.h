/* The part of the instance buffer that follows the instances: a pose for each instance whose clusters are skinned or
 * morphed, and one copy of each such mesh's joint boxes and morph targets. */
#ifndef SCREE_RENDER_GPU_SCENE_GPU_POSES_H
#define SCREE_RENDER_GPU_SCENE_GPU_POSES_H

#include "render/core/pass.h"
#include "render/gpu_scene/bind_shape.h"
#include "scene/scene.h"

typedef struct GpuShape {
    BindShape bind;
    Range blocks;
    uint32_t user_count; /* poses; the shape goes with the last */
    bool is_uploaded;
} GpuShape;

typedef struct GpuPose {
    Range blocks;        /* empty if the instance has no pose */
    uint32_t generation; /* of the instance */
    uint32_t shape;
    uint64_t listed_in; /* the last upload that listed it */
} GpuPose;

/* A pose to upload, and where it starts in the staging memory. */
typedef struct StagedPose {
    uint32_t slot, first_block;
} StagedPose;

/* All zero is empty. Ranges count blocks from `first_block`. */
typedef struct GpuPoses {
    Array(GpuShape) shapes; /* these two by their scene slots */
    Array(GpuPose) poses;
    Ranges blocks;
    uint32_t first_block;
    uint64_t instances_seen; /* position in the scene's change log */
    bool has_new_shapes;
    uint64_t upload_count;
    Array(StagedPose) staged; /* for this frame's passes */
} GpuPoses;

/* Follows the scene's instances as they come and go. */
ScreeResult gpu_poses_update(GpuPoses *poses, const ScreeScene *scene);

/* Whether the instance buffer holds anything but instances. */
static inline bool gpu_poses_exist(const GpuPoses *poses) {
    return poses->blocks.taken > 0;
}

/* The POSE_ word of a live instance; 0 if it has no pose. */
uint32_t gpu_poses_word(const GpuPoses *poses, const ScreeScene *scene, uint32_t slot);

/* Adds the passes that upload the poses of the changed instances, and new shapes. If `is_blank`, the buffer has
 * lost all that it held. Returns the buffer's new version. */
ScreeResource gpu_poses_sync(GpuPoses *poses, const ScreeScene *scene, PassBuilder *builder, ScreeResource buffer,
                             Changes changes, bool is_blank);
void gpu_poses_submitted(GpuPoses *poses);
void gpu_poses_free(GpuPoses *poses);

#endif
