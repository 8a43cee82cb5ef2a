/* A device that has every capability, finishes all work at once, and draws nothing. */
#include "base/maths.h"
#include "base/memory.h"
#include "rhi/adapters.h"
#include "rhi/backend.h"
#include "rhi/format.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

enum {
    BUFFER_ALIGNMENT_BYTES = 256,
    TEXTURE_ALIGNMENT_BYTES = 4096,
};

struct Gpu {
    _Atomic uint64_t done;
};

static const ScreeDeviceInfo null_info = {
    .name = "the null device",
    .driver = "none",
    .backend = SCREE_BACKEND_NULL,
    .capabilities = SCREE_CAN_PRESENT * 2 - 1,
    .limits = {.memory_bytes = 8ULL << 30,
               .max_buffer_bytes = 2ULL << 30,
               .max_storage_binding_bytes = 2ULL << 30,
               .max_uniform_binding_bytes = 65536,
               .binding_alignment_bytes = BUFFER_ALIGNMENT_BYTES,
               .max_texture_size = 16384,
               .max_texture_layers = 2048,
               .max_dispatch_groups = 65535,
               .max_mesh_groups = 65535,
               .max_mesh_groups_total = 1 << 22,
               .max_group_threads = 1024,
               .max_shared_bytes = 32768,
               .subgroup_size = 32,
               .subpixel_bits = 8},
};

static ScreeResult list(ScreeDeviceInfo *infos, uint32_t capacity, uint32_t *count) {
    if (capacity)
        infos[0] = null_info;
    *count = 1;
    return SCREE_OK;
}

static ScreeResult open_gpu(const GpuDesc *desc, ScreeDeviceInfo *info, Gpu **out) {
    TRY(adapters_check_index(desc->index, 1));
    *info = null_info;
    info->capabilities &= ~desc->disabled;
    return ALLOCATE(*out, 1);
}

static void close_gpu(Gpu *gpu) {
    free(gpu);
}

static void destroy_object(Gpu *gpu, ObjectKind kind, Native native) {
    free(native.companion);
}

static ScreeResult submit(Gpu *gpu, Recorder *const *recorders, uint32_t count, uint64_t fence) {
    gpu->done = fence;
    return SCREE_OK;
}

static ScreeResult last_done(Gpu *gpu, uint64_t *fence) {
    *fence = gpu->done;
    return SCREE_OK;
}

static ScreeResult buffer_needs(Gpu *gpu, const Buffer *buffer, ScreeMemoryNeeds *out) {
    *out = (ScreeMemoryNeeds){ALIGN_UP(buffer->desc.size_bytes, BUFFER_ALIGNMENT_BYTES), BUFFER_ALIGNMENT_BYTES, 0};
    return SCREE_OK;
}

static ScreeResult texture_needs(Gpu *gpu, const Texture *texture, ScreeMemoryNeeds *out) {
    uint64_t bytes = format_texture_bytes(&texture->desc);
    *out = (ScreeMemoryNeeds){ALIGN_UP(bytes, TEXTURE_ALIGNMENT_BYTES), TEXTURE_ALIGNMENT_BYTES, 0};
    return SCREE_OK;
}

static ScreeResult create_buffer(Gpu *gpu, Buffer *buffer) {
    if (!buffer->staging && buffer->desc.usage != SCREE_BUFFER_READBACK)
        return SCREE_OK;
    buffer->mapped = buffer->base.native.companion = memory_allocate(buffer->desc.size_bytes, 1);
    return buffer->mapped ? SCREE_OK : SCREE_ERROR_MEMORY;
}

static ScreeResult read_timer(Gpu *gpu, const Timer *timer, uint32_t count, double *times_ms) {
    for (uint32_t i = 0; i < count; i++)
        times_ms[i] = 0;
    return SCREE_OK;
}

static ScreeResult create_surface(Gpu *gpu, const ScreeWindow *window, ScreeFormat *format, Surface **out) {
    *format = SCREE_FORMAT_BGRA8;
    return SCREE_OK;
}

static ScreeResult acquire(Surface *surface, Texture *image, Acquired *out) {
    *out = ACQUIRED_IMAGE;
    return SCREE_OK;
}

/* clang-format off */
static void destroy_surface(Surface *surface) {}
static ScreeResult configure(Surface *surface, const ScreeSwapchainMode *mode) { return SCREE_OK; }
static ScreeResult present(Surface *surface) { return SCREE_OK; }
static ScreeResult wait_for(Gpu *gpu, uint64_t fence) { return SCREE_OK; }
static ScreeResult create_heap(Gpu *gpu, Heap *heap) { return SCREE_OK; }
static ScreeResult create_texture(Gpu *gpu, Texture *texture) { return SCREE_OK; }
static ScreeResult create_view(Gpu *gpu, View *view) { return SCREE_OK; }
static ScreeResult create_sampler(Gpu *gpu, Sampler *sampler) { return SCREE_OK; }
static ScreeResult create_timer(Gpu *gpu, Timer *timer) { return SCREE_OK; }
static ScreeResult create_compute(Gpu *gpu, Pipeline *out, const ScreeComputePipelineDesc *desc) { return SCREE_OK; }
static ScreeResult create_graphics(Gpu *gpu, Pipeline *out, const ScreeGraphicsPipelineDesc *desc) { return SCREE_OK; }
static ScreeResult save_cache(Gpu *gpu, void **bytes, size_t *size) { *size = 0; return SCREE_OK; }
static ScreeResult create_layout(Gpu *gpu, SetLayout *layout) { return SCREE_OK; }
static ScreeResult create_set(Gpu *gpu, Set *set, const BoundResource *resources) { return SCREE_OK; }
static ScreeResult create_transient(Recorder *recorder, const SetLayout *layout, const BoundResource *resources,
                                    void **out) { return SCREE_OK; }
static ScreeResult create_table(Gpu *gpu, SetLayout *layout, void **set) { return SCREE_OK; }
static void write_table(Gpu *gpu, void *set, uint32_t binding, uint32_t element, const BoundResource *resource) {}
static ScreeResult create_recorder(Gpu *gpu, Recorder **out) { return SCREE_OK; }
static ScreeResult begin_or_end(Recorder *recorder) { return SCREE_OK; }
static void nothing(Recorder *recorder) {}
static void barriers(Recorder *recorder, const Barrier *list, uint32_t count) {}
static void copy_buffer(Recorder *recorder, BufferAt to, BufferAt from, uint64_t size_bytes) {}
static void fill_buffer(Recorder *recorder, BufferAt to, uint64_t size_bytes, uint32_t value) {}
static void copy_texture(Recorder *recorder, const Region *to, const Region *from) {}
static void copy_to_buffer(Recorder *recorder, BufferAt to, const Region *from) {}
static void copy_to_texture(Recorder *recorder, const Region *to, BufferAt from) {}
static void set_pipeline(Recorder *recorder, const Pipeline *pipeline) {}
static void bind_set(Recorder *recorder, const Pipeline *pipeline, uint32_t index, void *set) {}
static void push(Recorder *recorder, const void *bytes, uint32_t size_bytes) {}
static void run_groups(Recorder *recorder, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z) {}
static void dispatch_indirect(Recorder *recorder, BufferAt arguments) {}
static void begin_render_pass(Recorder *recorder, const RenderPass *pass) {}
static void set_rect(Recorder *recorder, ScreeRect rect) {}
static void set_vertex_buffer(Recorder *recorder, uint32_t index, BufferAt at) {}
static void set_index_buffer(Recorder *recorder, BufferAt at, uint32_t index_bytes) {}
static void draw(Recorder *recorder, const ScreeDraw *arguments) {}
static void draw_indexed(Recorder *recorder, const ScreeIndexedDraw *arguments) {}
static void draw_indirect(Recorder *recorder, const IndirectDraws *draws) {}
static void timestamp(Recorder *recorder, const Timer *timer, uint32_t index) {}
static void begin_label(Recorder *recorder, const char *name) {}

const Backend null_backend = {
    list, open_gpu, close_gpu, destroy_object, submit, last_done, wait_for,
    &(const ResourceCalls){buffer_needs, texture_needs, create_heap, create_buffer, create_texture, create_view,
                           create_sampler, create_timer, read_timer, NULL},
    &(const PipelineCalls){create_compute, create_graphics, save_cache},
    &(const SetCalls){create_layout, create_set, create_transient, create_table, write_table},
    &(const CommandCalls){create_recorder, nothing, begin_or_end, begin_or_end,
                          barriers, copy_buffer, NULL, fill_buffer, copy_texture, copy_to_buffer, copy_to_texture,
                          set_pipeline, bind_set, push, run_groups, dispatch_indirect,
                          begin_render_pass, nothing, set_rect, set_rect, set_vertex_buffer, set_index_buffer,
                          draw, draw_indexed, run_groups, draw_indirect, timestamp, begin_label, nothing},
    &(const SwapchainCalls){create_surface, destroy_surface, configure, acquire, present},
    NULL,
};
/* clang-format on */
/* NOLINTEND(misc-unused-parameters) */
