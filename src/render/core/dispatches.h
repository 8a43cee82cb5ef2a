/* A pass of several dispatches with no barriers between them, so that the GPU overlaps them. They share their
 * resources, and must write different parts of them or use atomics. */
#ifndef SCREE_RENDER_CORE_DISPATCHES_H
#define SCREE_RENDER_CORE_DISPATCHES_H

#include "render/core/pass.h"

typedef struct Dispatches Dispatches;

/* Takes the descriptor's name, uses and push_bytes, and either its groups or its buffer of indirect arguments. */
Dispatches *dispatches_begin(PassBuilder *builder, const ShaderPass *desc);

void dispatches_add(PassBuilder *builder, Dispatches *dispatches, PipelineKey pipeline, const void *push,
                    uint32_t arguments_offset);

#endif
