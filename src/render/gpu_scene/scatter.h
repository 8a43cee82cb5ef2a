/* Uploads blocks of the instance buffer to any places, with one dispatch. */
#ifndef SCREE_RENDER_GPU_SCENE_SCATTER_H
#define SCREE_RENDER_GPU_SCENE_SCATTER_H

#include "render/core/pass.h"

enum {
    SCATTER_MAX_BLOCKS = 1 << 20 /* within any device's limits on a binding and on a dispatch */
};

/* Fills staging memory, which is slow to read: the blocks, and for each the number of the block that it replaces. */
typedef ScreeResult ScatterFill(void *user, void *blocks, uint32_t *places);

void scatter_request_pipelines(PipelineRequests *requests);

/* `fill` runs while the pass is recorded. Returns the buffer's new version. */
ScreeResource scatter_add_pass(PassBuilder *builder, const char *name, ScreeResource buffer, uint32_t block_count,
                               ScatterFill *fill, void *user);

#endif
