/* Keeps the GPU's instance buffer in sync with the scene, uploading only what changed. */
#ifndef SCREE_RENDER_GPU_SCENE_GPU_INSTANCES_H
#define SCREE_RENDER_GPU_SCENE_GPU_INSTANCES_H

#include "render/core/gpu_buffer.h"
#include "render/gpu_scene/gpu_poses.h"

typedef struct GpuInstances {
    GpuBuffer buffer;
    uint64_t changes_submitted; /* position in the scene's change log */
    GpuPoses poses;
    bool is_blank; /* the buffer is new, or the poses have moved in it */

    /* For this frame's pass. */
    const ScreeScene *scene;
    Jobs *jobs;
    Changes changes;
    ScreeResource resource;
} GpuInstances;

/* A mesh's quantization grid, which an Instance's rows transform from. Source coordinates are origin + position * step.
 * A member uses the grid of its joined mesh. */
typedef struct MeshGrid {
    DVec3 origin;
    double step;
} MeshGrid;

static inline MeshGrid mesh_grid(const AssetMesh *mesh) {
    return mesh->level_count ? (MeshGrid){mesh->grid_origin, mesh->grid_step} : (MeshGrid){mesh->plain.origin, 1};
}

/* The grid that a posed vertex is on. Shaders get it as part of the instance's transform. */
static inline MeshGrid posed_grid(const AssetMesh *mesh, const Deformation *deformation) {
    MeshGrid grid = mesh_grid(mesh);
    DVec3 shrinkage = dvec3_scale(dvec3_sub(grid.origin, mesh->plain.origin), deformation->scale - 1.0);
    return (MeshGrid){dvec3_add(dvec3_add(grid.origin, shrinkage), deformation->drift), grid.step * deformation->scale};
}

/* Converts a grid position to the mesh's own source coordinates. */
static inline DVec3 mesh_grid_point(const AssetMesh *mesh, DVec3 position) {
    DVec3 point = dvec3_add(mesh_grid(mesh).origin, dvec3_scale(position, mesh_grid(mesh).step));
    return mesh->member ? transform_point(&mesh->member->from_joined, point) : point;
}

/* Whether the transform from the mesh's grid to the world flips handedness. */
static inline bool instance_is_mirrored(const SceneInstance *instance, const AssetMesh *mesh) {
    return (transform_determinant(&instance->transform) < 0) !=
           (mesh->member && transform_determinant(&mesh->member->from_joined) < 0);
}

/* The slot of the mesh whose clusters are drawn for an instance's slot, or NO_MESH. */
uint32_t gpu_instance_mesh(const ScreeScene *scene, uint32_t slot);

GpuInstances gpu_instances_init(void);
void gpu_instances_free(GpuInstances *instances, ScreeDevice *device);
ScreeResource gpu_instances_sync(GpuInstances *instances, const ScreeScene *scene, PassBuilder *builder);
void gpu_instances_submitted(GpuInstances *instances);

#endif
