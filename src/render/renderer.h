/* What all of a renderer's views and batches share. */
#ifndef SCREE_RENDER_RENDERER_H
#define SCREE_RENDER_RENDERER_H

#include <scree/batch.h>

#include "render/drawlist/draw_list.h"

struct ScreeRenderer {
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeLogger logger;
    Jobs *jobs;
    Pipelines pipelines;
    GpuScene gpu_scene;
    DrawList draw_list;
    double update_seconds; /* of the last renderer_update, until a frame has counted them */

    ScreeView *view;       /* used by scree_renderer_draw and by captures */
    ScreeView *batch_view; /* used by all batches, so that they share transient memory */
    ScreeCapture *capture; /* for scree_renderer_capture; created on first use */
    bool has_warned_pool_too_small, has_warned_texture_pool_too_small, has_warned_no_face_ids;
};

/* Applies the scene's changes on the CPU. Call it before planning a frame. */
ScreeResult renderer_update(ScreeRenderer *renderer, ScreePath path);

/* Each warns once per renderer. */
void renderer_warn_pool_too_small(ScreeRenderer *renderer);
void renderer_warn_texture_pool_too_small(ScreeRenderer *renderer);

#endif
