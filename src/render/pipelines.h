/* The renderer's pipelines, made when first asked for. */
#ifndef SCREE_RENDER_PIPELINES_H
#define SCREE_RENDER_PIPELINES_H

#include <scree/rhi.h>

#include "base/memory.h"

/* Shaders that make a pipeline: one compute shader, or graphics stages without targets. Its address identifies it. */
typedef struct Program {
    const char *name;
    const ScreeShader *compute, *vertex, *mesh, *fragment;
} Program;

typedef struct CachedPipeline {
    const Program *program;
    uint32_t variant;
    ScreePipeline pipeline;
} CachedPipeline;

typedef struct Pipelines {
    ScreeDevice *device;
    Array(CachedPipeline) cache;
} Pipelines;

/* `variant` is the value of specialization constant 0. */
ScreeResult pipelines_get(Pipelines *pipelines, const Program *program, uint32_t variant, ScreePipeline *out);
void pipelines_free(Pipelines *pipelines);

#endif
