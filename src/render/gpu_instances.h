/* Keeps the GPU's instances in step with the scene's, at a cost that follows what changed. */
#ifndef SCREE_RENDER_GPU_INSTANCES_H
#define SCREE_RENDER_GPU_INSTANCES_H

#include "render/gpu_buffer.h"
#include "scene/scene.h"

typedef struct GpuInstances {
    GpuBuffer buffer;
    uint64_t changes_submitted; /* a place in the scene's change log */

    /* For this frame's pass. */
    const ScreeScene *scene;
    uint64_t changes_end;
    ScreeResource resource;
    ScreePipeline scatter;
} GpuInstances;

GpuInstances gpu_instances_init(void);
void gpu_instances_free(GpuInstances *instances, ScreeDevice *device);
ScreeResource gpu_instances_sync(GpuInstances *instances, const ScreeScene *scene, PassBuilder *builder);
void gpu_instances_submitted(GpuInstances *instances);

#endif
