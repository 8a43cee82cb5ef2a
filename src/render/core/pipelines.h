/* The renderer's pipeline cache. Pipelines compile on the job system. Each feature has a function that requests the
 * pipelines that its passes will use, which serves both for prewarming and to tell whether a frame would stall. */
#ifndef SCREE_RENDER_CORE_PIPELINES_H
#define SCREE_RENDER_CORE_PIPELINES_H

#include <scree/rhi.h>

#include "base/jobs.h"
#include "base/memory.h"
#include "render/core/tier.h"

enum {
    PROGRAM_MAX_TARGETS = 4
};

/* One compute shader, or graphics stages and their targets, if any. Its address identifies it. */
typedef struct Program {
    const char *name;
    const ScreeShader *compute, *vertex, *mesh, *fragment;
    ScreeFormat color_formats[PROGRAM_MAX_TARGETS];
    ScreeBlend blend;
    ScreeCompare depth_compare; /* none: no depth target */
    bool depth_write;
} Program;

typedef struct PipelineKey {
    const Program *program;
    uint32_t variant;            /* the value of specialization constant 0 */
    const ScreeShader *fragment; /* default: the program's */
    ScreeCull cull;
    const ScreeShader *compute; /* default: the program's */
} PipelineKey;

/* Set the device and the jobs, and leave the rest zero. */
typedef struct Pipelines {
    ScreeDevice *device;
    Jobs *jobs;
    Array(struct CachedPipeline *) cache;
    uint32_t stall_count; /* pipelines that pipelines_get had to wait for */
} Pipelines;

/* Accumulates the results of a series of requests. */
typedef struct PipelineRequests {
    Pipelines *pipelines;
    Tier tier;
    uint32_t pending; /* how many are still compiling */
    ScreeResult result;
} PipelineRequests;

PipelineRequests pipelines_begin_requests(Pipelines *pipelines);

/* Starts compiling the pipeline if it is new. */
void pipelines_request(PipelineRequests *requests, PipelineKey key);

/* Waits for the pipeline, or compiles it here. */
ScreeResult pipelines_get(Pipelines *pipelines, PipelineKey key, ScreePipeline *out);

/* How many of all requested pipelines are still compiling. */
uint32_t pipelines_poll(Pipelines *pipelines);

void pipelines_free(Pipelines *pipelines);

#endif
