/* The function table that a back end fills. Every request is complete and legal: a back end only translates. */
#ifndef SCREE_RHI_BACKEND_H
#define SCREE_RHI_BACKEND_H

#include "base/error.h"
#include "rhi/objects.h"

enum {
    MAX_INLINE_BYTES = 4096,
    BARRIER_BATCH = 64,
    FINDING_BYTES = 768,
    STAGING_CHUNK_BYTES = 256 * 1024, /* larger staging buffers are bulk uploads */
};

/* Each back end defines these: its device, and its side of a command list. */
typedef struct Gpu Gpu;
typedef struct Recorder Recorder;
typedef struct Surface Surface; /* and its side of a swapchain */

/* Where the API's validation sends its messages, from any thread. */
typedef struct Validation {
    void (*report)(void *user, const char *message);
    void *user;
} Validation;

typedef struct Bytes {
    const void *start;
    size_t size;
} Bytes;

/* Diagnostics from a back end's search for devices. Either may be empty. */
typedef struct Findings {
    char problems[FINDING_BYTES]; /* why GPUs or drivers that are present cannot be used */
    char warning[FINDING_BYTES];  /* about the choice of GPU, whichever is opened */
} Findings;

typedef struct GpuDesc {
    uint32_t index;
    ScreeCapabilities disabled;
    Validation validation; /* empty: off */
    Bytes pipeline_cache;  /* intact, but perhaps another device's */
    Findings *findings;    /* for the back end to fill, if it has any */
} GpuDesc;

typedef struct Barrier {
    const Buffer *buffer;
    const Texture *texture;
    ScreeTextureRange range;
    ScreeAccess before, after;
    bool discard;
} Barrier;

typedef struct BufferAt {
    const Buffer *buffer;
    uint64_t offset_bytes;
} BufferAt;

typedef struct Region {
    const Texture *texture;
    uint32_t mip, layer;
    ScreeRect rect;
} Region;

typedef struct RenderPass {
    const ScreeRenderPassDesc *desc;
    const View *colors[SCREE_MAX_COLOR_TARGETS], *depth;
    TargetFormats formats;
    uint32_t width, height;
} RenderPass;

typedef enum DrawKind {
    DRAW_PLAIN,
    DRAW_INDEXED,
    DRAW_MESH,
} DrawKind;

typedef struct IndirectDraws {
    DrawKind kind;
    BufferAt arguments, count; /* the count's buffer may be NULL */
    uint32_t draw_count, stride_bytes;
} IndirectDraws;

/* Safe on many threads at once. */
typedef struct ResourceCalls {
    ScreeResult (*buffer_needs)(Gpu *gpu, const Buffer *buffer, ScreeMemoryNeeds *out);
    ScreeResult (*texture_needs)(Gpu *gpu, const Texture *texture, ScreeMemoryNeeds *out);
    ScreeResult (*create_heap)(Gpu *gpu, Heap *heap);
    ScreeResult (*create_buffer)(Gpu *gpu, Buffer *buffer);
    ScreeResult (*create_texture)(Gpu *gpu, Texture *texture);
    ScreeResult (*create_view)(Gpu *gpu, View *view);
    ScreeResult (*create_sampler)(Gpu *gpu, Sampler *sampler);
    ScreeResult (*create_timer)(Gpu *gpu, Timer *timer);
    ScreeResult (*read_timer)(Gpu *gpu, const Timer *timer, uint32_t count, double *times_ms);
    /* Makes what the GPU wrote to a readback buffer visible through `mapped`. NULL if that memory is coherent. */
    ScreeResult (*invalidate_buffer)(Gpu *gpu, const Buffer *buffer);
} ResourceCalls;

/* Where an exported buffer lies in one of the API's allocations, which other buffers may share. */
typedef struct ExportedBuffer {
    void *allocation; /* identifies it while a buffer lies in it */
    uint64_t allocation_bytes, offset_bytes;
    bool is_dedicated;
} ExportedBuffer;

/* Called on the submitting thread. */
typedef struct ExportCalls {
    bool (*is_possible)(const Gpu *gpu);
    ScreeResult (*create_buffer)(Gpu *gpu, Buffer *buffer, ExportedBuffer *out);
    ScreeResult (*export_allocation)(Gpu *gpu, void *allocation, int *descriptor); /* an opaque file descriptor */
} ExportCalls;

/* Safe on many threads at once. */
typedef struct PipelineCalls {
    ScreeResult (*create_compute)(Gpu *gpu, Pipeline *pipeline, const ScreeComputePipelineDesc *desc);
    ScreeResult (*create_graphics)(Gpu *gpu, Pipeline *pipeline, const ScreeGraphicsPipelineDesc *desc);
    /* Gives what GpuDesc.pipeline_cache takes, for free(). */
    ScreeResult (*save_cache)(Gpu *gpu, void **bytes, size_t *size);
} PipelineCalls;

typedef struct SetCalls {
    /* These two run under the device's lock. */
    ScreeResult (*create_layout)(Gpu *gpu, SetLayout *layout);
    ScreeResult (*create)(Gpu *gpu, Set *set, const BoundResource *resources);
    /* The set lasts until the recorder next begins. */
    ScreeResult (*create_transient)(Recorder *recorder, const SetLayout *layout, const BoundResource *resources,
                                    void **out);
    /* The bindless table's descriptor set and layout, which last as long as the device. Both calls run under the
     * table's lock. */
    ScreeResult (*create_table)(Gpu *gpu, SetLayout *layout, void **set);
    /* The GPU may be using other elements meanwhile. */
    void (*write_table)(Gpu *gpu, void *set, uint32_t binding, uint32_t element, const BoundResource *resource);
} SetCalls;

typedef struct CommandCalls {
    ScreeResult (*create)(Gpu *gpu, Recorder **out);
    void (*destroy)(Recorder *recorder);
    /* Forgets what was recorded, which the GPU has finished or never got. */
    ScreeResult (*begin)(Recorder *recorder);
    ScreeResult (*end)(Recorder *recorder);

    void (*barriers)(Recorder *recorder, const Barrier *barriers, uint32_t count); /* at most BARRIER_BATCH */
    void (*copy_buffer)(Recorder *recorder, BufferAt to, BufferAt from, uint64_t size_bytes);
    /* Optional. Writes up to MAX_INLINE_BYTES, which it keeps among the commands. */
    void (*update_buffer)(Recorder *recorder, BufferAt to, const void *bytes, uint64_t size_bytes);
    void (*fill_buffer)(Recorder *recorder, BufferAt to, uint64_t size_bytes, uint32_t value);
    void (*copy_texture)(Recorder *recorder, const Region *to, const Region *from);
    void (*copy_to_buffer)(Recorder *recorder, BufferAt to, const Region *from);
    void (*copy_to_texture)(Recorder *recorder, const Region *to, BufferAt from);

    /* Push constants are sent again after each change of pipeline. Sets must stay bound across the change, up to the
     * first whose layout differs, if the pipelines agree in `kind` and `fragment_has_push`. */
    void (*set_pipeline)(Recorder *recorder, const Pipeline *pipeline);
    void (*bind_set)(Recorder *recorder, const Pipeline *pipeline, uint32_t index, void *set);
    void (*push)(Recorder *recorder, const void *bytes, uint32_t size_bytes);
    void (*dispatch)(Recorder *recorder, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z);
    void (*dispatch_indirect)(Recorder *recorder, BufferAt arguments);

    void (*begin_render_pass)(Recorder *recorder, const RenderPass *pass);
    void (*end_render_pass)(Recorder *recorder);
    void (*set_viewport)(Recorder *recorder, ScreeRect rect);
    void (*set_scissor)(Recorder *recorder, ScreeRect rect);
    void (*set_vertex_buffer)(Recorder *recorder, uint32_t index, BufferAt at);
    void (*set_index_buffer)(Recorder *recorder, BufferAt at, uint32_t index_bytes);
    void (*draw)(Recorder *recorder, const ScreeDraw *draw);
    void (*draw_indexed)(Recorder *recorder, const ScreeIndexedDraw *draw);
    void (*draw_mesh)(Recorder *recorder, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z);
    void (*draw_indirect)(Recorder *recorder, const IndirectDraws *draws);

    void (*timestamp)(Recorder *recorder, const Timer *timer, uint32_t index);
    void (*begin_label)(Recorder *recorder, const char *name);
    void (*end_label)(Recorder *recorder);
} CommandCalls;

typedef enum Acquired {
    ACQUIRED_IMAGE,
    ACQUIRED_NOTHING,     /* the window shows nothing now */
    ACQUIRED_OUT_OF_DATE, /* the surface must be configured again */
} Acquired;

/* Called between frames. Before `configure` and `destroy`, the GPU is idle and every image has been destroyed. */
typedef struct SwapchainCalls {
    /* Sets `out` even when it fails, if there is anything to destroy. The format is BGRA8 or RGBA8. */
    ScreeResult (*create)(Gpu *gpu, const ScreeWindow *window, ScreeFormat *format, Surface **out);
    void (*destroy)(Surface *surface);
    /* No field of the mode is zero, but for no_vsync. */
    ScreeResult (*configure)(Surface *surface, const ScreeSwapchainMode *mode);
    /* Sets the image's `native`, and its size if that is not the mode's. Later submissions may draw to it at once.
     * After it was presented and its frame has finished, it goes to destroy_object like any texture. */
    ScreeResult (*acquire)(Surface *surface, Texture *image, Acquired *out);
    /* A surface that is out of date is no failure: the next `acquire` reports it. */
    ScreeResult (*present)(Surface *surface);
} SwapchainCalls;

typedef struct Backend {
    ScreeResult (*list)(ScreeDeviceInfo *infos, uint32_t capacity, uint32_t *count);
    /* Sets `out` even when it fails, if there is anything to close. */
    ScreeResult (*open)(const GpuDesc *desc, ScreeDeviceInfo *info, Gpu **out);
    void (*close)(Gpu *gpu);
    void (*destroy_object)(Gpu *gpu, ObjectKind kind, Native native); /* under the device's lock */

    /* Runs the recorders in order, then marks `fence` as done. */
    ScreeResult (*submit)(Gpu *gpu, Recorder *const *recorders, uint32_t count, uint64_t fence);
    ScreeResult (*last_done)(Gpu *gpu, uint64_t *fence);
    ScreeResult (*wait)(Gpu *gpu, uint64_t fence);

    const ResourceCalls *resources;
    const PipelineCalls *pipelines;
    const SetCalls *sets;
    const CommandCalls *commands;
    const SwapchainCalls *swapchains; /* needed for SCREE_CAN_PRESENT */
    const ExportCalls *exports;       /* optional */
} Backend;

/* With `first_mip_only`, a maximum LOD of zero would never select the min filter. */
static inline float sampler_max_lod(const ScreeSamplerDesc *desc) {
    return desc->first_mip_only ? 0.25F : 1000;
}

extern const Backend vulkan_backend, webgpu_backend, d3d12_backend, null_backend;

#endif
