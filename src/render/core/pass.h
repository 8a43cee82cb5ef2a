/* Declaring the renderer's passes. A pass lists its resources once, and that list serves both the graph and the
 * shader's bindings. Like the graph, these calls keep their first error for later. */
#ifndef SCREE_RENDER_CORE_PASS_H
#define SCREE_RENDER_CORE_PASS_H

#include <scree/graph.h>

#include "base/maths.h"
#include "render/core/layout.h"
#include "render/core/pipelines.h"
#include "render/core/tier.h"

enum {
    PASS_MAX_USES = 32,
    PASS_MAX_PUSH_BYTES = 64
};

#define UNBOUND UINT32_MAX

typedef struct PassBuilder {
    ScreeDevice *device;
    ScreeGraph *graph;
    Pipelines *pipelines;
    Jobs *jobs;
    Tier tier;
    const char *section; /* of the passes added from now on */
    const char *prefix;  /* for their names, to tell a second run of the same passes from the first; may be NULL */
    DeferredError error; /* the first error */
} PassBuilder;

/* The size of a frame's images. Its textures are arrays with a layer for each camera. */
typedef struct Extent {
    uint32_t width, height, cameras;
} Extent;

typedef enum UseKind {
    USE_BUFFER,
    USE_UNIFORM_VIEWS, /* the first MAX_UNIFORM_VIEWS of a buffer */
    USE_TEXTURE,
    USE_LAYERS,      /* a texture, as an array even if it has one layer */
    USE_SRGB_LAYERS, /* the same, read as sRGB */
} UseKind;

typedef struct PassUse {
    ScreeResource *resource; /* a write replaces it with the new version; a use without one is skipped */
    uint32_t binding;        /* or UNBOUND */
    ScreeAccess access;      /* in a graphics pass, the COMPUTE bits stand for the GRAPHICS ones */
    UseKind kind;
    ScreeSampler sampler; /* if set, it is bound in place of the resource */
} PassUse;

#define UNIFORM(binding, resource) {&(resource), binding, SCREE_ACCESS_UNIFORM, .kind = USE_BUFFER}
#define READS(binding, resource) {&(resource), binding, SCREE_ACCESS_COMPUTE_READ, .kind = USE_BUFFER}
#define WRITES(binding, resource) {&(resource), binding, SCREE_ACCESS_COMPUTE_WRITE, .kind = USE_BUFFER}
#define SAMPLES_LAYERS(binding, resource) {&(resource), binding, SCREE_ACCESS_COMPUTE_SAMPLE, .kind = USE_LAYERS}
#define READS_LAYERS(binding, resource) {&(resource), binding, SCREE_ACCESS_COMPUTE_READ, .kind = USE_LAYERS}
#define WRITES_LAYERS(binding, resource) {&(resource), binding, SCREE_ACCESS_COMPUTE_WRITE, .kind = USE_LAYERS}
#define WRITES_TEXTURE(binding, resource) {&(resource), binding, SCREE_ACCESS_COMPUTE_WRITE, .kind = USE_TEXTURE}

/* Only if `is_used`. */
#define OPTIONAL_USE(is_used, binding, resource, ...) {(is_used) ? &(resource) : NULL, binding, __VA_ARGS__}

/* Binds the buffer of Views; see shaders/view.glsl. Shaders that are built once per tier need READS_VIEWS. */
#define UNIFORM_VIEWS(resource) {&(resource), BIND_VIEWS, SCREE_ACCESS_UNIFORM, .kind = USE_UNIFORM_VIEWS}
#define READS_VIEWS(resource) UNIFORM_VIEWS(resource), READS(BIND_MANY_VIEWS, resource)

typedef struct BoundUse {
    ScreeResource resource;
    uint32_t binding;
    UseKind kind;
    ScreeSampler sampler;
} BoundUse;

typedef struct PassBindings {
    ScreeDevice *device;
    BoundUse uses[PASS_MAX_USES];
    uint32_t count;
} PassBindings;

/* For passes with their own record callback: declare the uses to the graph, and later resolve them into set 0. */
void pass_bindings_declare(const PassBuilder *builder, ScreePass pass, const PassUse *uses, bool draws,
                           PassBindings *out);
ScreeResult pass_bindings_resolve(ScreeGraph *graph, const PassBindings *bound, ScreeBinding *out);

/* One dispatch or, for a graphics program, one indirect draw without targets. */
typedef struct ShaderPass {
    const char *name; /* default: the program's */
    PipelineKey pipeline;
    PassUse uses[PASS_MAX_USES];
    const void *push;
    uint32_t push_bytes;
    uint32_t groups[3]; /* 0 means 1 */
    ScreeResource arguments;
    uint32_t arguments_offset, width, height;
} ShaderPass;

/* Dispatch size that covers every camera's image, with one thread per pixel, or per `rows` pixels of a column. */
#define SCREEN_GROUPS(extent) SCREEN_GROUPS_BY(extent, 1)
#define SCREEN_GROUPS_BY(extent, rows)                                                                                 \
    {DIVIDE_UP((extent).width, SCREEN_GROUP_X), DIVIDE_UP((extent).height, SCREEN_GROUP_Y * (rows)), (extent).cameras}

/* Transient resources. */
ScreeResource pass_buffer(PassBuilder *builder, const char *name, uint64_t size_bytes);
ScreeResource pass_layers(PassBuilder *builder, const char *name, Extent extent, ScreeFormat format);

void pass_add(PassBuilder *builder, const ShaderPass *desc);

/* Returns `name` with the builder's prefix. The string lasts for the frame. */
const char *pass_name(PassBuilder *builder, const char *name);

/* Stores the builder's first error. Returns true if there has been none. */
bool pass_check(PassBuilder *builder, ScreeResult result);

#endif
