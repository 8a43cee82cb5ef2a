/* A renderer's copy of its scene in GPU memory. */
#ifndef SCREE_RENDER_GPU_SCENE_H
#define SCREE_RENDER_GPU_SCENE_H

#include "render/gpu_instances.h"
#include "render/streaming/pool.h"

typedef struct GpuScene {
    const ScreeScene *scene;
    uint32_t model_count;   /* those of the scene's that are in the tables */
    uint32_t entry_heights; /* one more than the greatest Level.height; 0 if nothing needs a walk */
    GpuTable meshes, levels, nodes, materials;
    GpuInstances instances;
    GeometryPool pool;
} GpuScene;

/* The same, as resources of this frame's graph. */
typedef struct SceneResources {
    ScreeResource instances, meshes, levels, nodes, materials;
    PoolResources geometry;
    uint32_t instance_count, entry_heights;
} SceneResources;

GpuScene gpu_scene_init(const ScreeScene *scene, GeometryPool pool);
void gpu_scene_free(GpuScene *gpu, ScreeDevice *device);

/* Adds the passes that upload what has changed. Until gpu_scene_submitted, the next frame would upload it again. */
SceneResources gpu_scene_sync(GpuScene *gpu, PassBuilder *builder);
void gpu_scene_submitted(GpuScene *gpu, ScreeDevice *device);

#endif
