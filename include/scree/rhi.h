/* The render hardware interface: one small, explicit API over the graphics APIs.
 *
 * Work happens in frames: begin one, record command lists, submit them, end it. The RHI performs the barriers that it
 * is given and never adds its own; <scree/graph.h> derives them.
 *
 * Shaders are SPIR-V, and a pipeline's resource layout is read from them. Clip space has x right, y up and z from 0 to
 * 1. Row 0 of a texture is its top. Front faces are counter-clockwise.
 *
 * Threads: objects may be created and destroyed, and command lists begun and recorded, on many threads at once, one
 * thread to a list. Frames and submissions belong to one thread at a time.
 *
 * Destroying makes a handle stale at once, but the object lives until the GPU has finished the current frame. */
#ifndef SCREE_RHI_H
#define SCREE_RHI_H

#include <scree/core.h>

enum {
    SCREE_MAX_FRAMES_IN_FLIGHT = 3,
    SCREE_MAX_COLOR_TARGETS = 8,
    SCREE_MAX_VERTEX_BUFFERS = 8,
    SCREE_MAX_VERTEX_ATTRIBUTES = 16,
    SCREE_MAX_SETS = 3,            /* `set` in GLSL */
    SCREE_MAX_BINDINGS = 32,       /* `binding` in GLSL */
    SCREE_MAX_SET_RESOURCES = 128, /* in one set, counting every element of its arrays */
    SCREE_MAX_PUSH_BYTES = 128,
    SCREE_MAX_CONSTANTS = 16,    /* `constant_id` in GLSL */
    SCREE_MAX_TIMESTAMPS = 4096, /* in one timer */
};

typedef struct ScreeDevice ScreeDevice;
typedef struct ScreeCommands ScreeCommands;
typedef struct ScreeSwapchain ScreeSwapchain;

/* clang-format off */
typedef struct ScreeHeap        { uint32_t slot, generation; } ScreeHeap;
typedef struct ScreeBuffer      { uint32_t slot, generation; } ScreeBuffer;
typedef struct ScreeTexture     { uint32_t slot, generation; } ScreeTexture;
typedef struct ScreeTextureView { uint32_t slot, generation; } ScreeTextureView;
typedef struct ScreeSampler     { uint32_t slot, generation; } ScreeSampler;
typedef struct ScreePipeline    { uint32_t slot, generation; } ScreePipeline;
typedef struct ScreeSet         { uint32_t slot, generation; } ScreeSet;
typedef struct ScreeTimer       { uint32_t slot, generation; } ScreeTimer;
typedef struct ScreeSlot        { uint32_t slot, generation; } ScreeSlot;
/* clang-format on */

/* ---- Devices ---- */

typedef enum ScreeBackend {
    SCREE_BACKEND_DEFAULT, /* the best one present that draws */
    SCREE_BACKEND_VULKAN,
    SCREE_BACKEND_NULL, /* checks every call and draws nothing */
    SCREE_BACKEND_WEBGPU,
    SCREE_BACKEND_D3D12, /* the default on Windows, and nowhere else */
} ScreeBackend;

typedef enum ScreeDeviceKind {
    SCREE_DEVICE_OTHER,
    SCREE_DEVICE_DISCRETE,
    SCREE_DEVICE_INTEGRATED,
    SCREE_DEVICE_SOFTWARE,
} ScreeDeviceKind;

typedef uint32_t ScreeCapabilities;
enum {
    SCREE_CAN_ATOMICS_64 = 1 << 0,      /* 64-bit integers in shaders, and their atomics on storage buffers */
    SCREE_CAN_SUBGROUPS = 1 << 1,       /* vote, ballot, shuffle and arithmetic in compute shaders */
    SCREE_CAN_MESH_SHADERS = 1 << 2,    /* mesh pipelines */
    SCREE_CAN_INDIRECT_COUNT = 1 << 3,  /* a count buffer in indirect draws */
    SCREE_CAN_TIMESTAMPS = 1 << 4,      /* timers */
    SCREE_CAN_FRAGMENT_STORES = 1 << 5, /* fragment shaders that write storage resources */
    SCREE_CAN_PLACE_RESOURCES = 1 << 6, /* heaps */
    SCREE_CAN_TABLE = 1 << 7,           /* the bindless resource table, with textures and samplers */
    SCREE_CAN_TABLE_STORAGE = 1 << 8,   /* storage textures and buffers in it */
    SCREE_CAN_PRESENT = 1 << 9,         /* swapchains */
};

typedef struct ScreeLimits {
    uint64_t memory_bytes; /* GPU memory, or its share of the host's */
    uint64_t max_buffer_bytes;
    uint64_t max_storage_binding_bytes;
    uint32_t max_uniform_binding_bytes;
    uint32_t binding_alignment_bytes; /* of the offset of a bound buffer */
    uint32_t max_texture_size;
    uint32_t max_texture_layers;
    uint32_t max_dispatch_groups; /* along each axis */
    uint32_t max_mesh_groups;     /* along each axis */
    uint32_t max_mesh_groups_total;
    uint32_t max_group_threads;
    uint32_t max_shared_bytes;
    uint32_t subgroup_size;
    uint32_t subpixel_bits;
    uint64_t reserved[16];
} ScreeLimits;

typedef struct ScreeDeviceInfo {
    char name[256];
    char driver[256];
    ScreeBackend backend;
    ScreeDeviceKind kind;
    uint32_t vendor_id; /* PCI */
    ScreeCapabilities capabilities;
    ScreeLimits limits;
    /* These two identify a physical GPU, whatever its index. Each is all zero if the driver does not report it. */
    uint8_t uuid[16];     /* on NVIDIA, the one that CUDA and nvidia-smi give */
    char pci_address[16]; /* domain:bus:device.function, as in "0000:3b:00.0" */
    uint64_t reserved[4];
} ScreeDeviceInfo;

typedef struct ScreeDeviceDesc {
    ScreeBackend backend;
    uint32_t index;             /* into scree_device_list, so the default is the best device */
    uint32_t frames_in_flight;  /* 1 to 3; default 2 */
    ScreeCapabilities required; /* creation fails, naming those that the device lacks */
    ScreeCapabilities disabled; /* behave as if the device lacked these */
    bool validate; /* the API's validation, synchronization included; any message fails the next submit or wait */
    ScreeLogger logger;
    /* A file that keeps compiled pipelines between runs, written when the device is destroyed. Its folder must exist.
     * One that is missing, damaged or from another device is ignored. */
    const char *pipeline_cache_path;
    uint64_t reserved[16];
} ScreeDeviceDesc;

/* Describes up to `capacity` devices, best first, and sets `count` to how many there are. Fails, with the likely
 * cause, if there is none. If CUDA_VISIBLE_DEVICES is set, it says which NVIDIA GPUs are listed, and in what order. */
SCREE_API ScreeResult scree_device_list(ScreeBackend backend, ScreeDeviceInfo *infos, uint32_t capacity,
                                        uint32_t *count);
SCREE_API ScreeResult scree_device_create(const ScreeDeviceDesc *desc, ScreeDevice **out);
/* Waits for the GPU, and destroys every object that is left. */
SCREE_API void scree_device_destroy(ScreeDevice *device);
SCREE_API const ScreeDeviceInfo *scree_device_info(const ScreeDevice *device);
/* Why the device draws in software, as text that lasts as long as it does, or NULL if it does not. If a GPU or a driver
 * was found but cannot be used, the logger is told too, as the device is created. */
SCREE_API const char *scree_device_software_reason(const ScreeDevice *device);
SCREE_API ScreeResult scree_device_wait_idle(ScreeDevice *device);
/* Fails if the device is lost, and never waits. Readback memory is undefined from the moment of a loss, so call this
 * after reading it. */
SCREE_API ScreeResult scree_device_check(ScreeDevice *device);

/* ---- Buffers, textures and their memory ---- */

/* Where a placed resource lives. Resources may alias; the one that takes over the memory needs a barrier with
 * `discard`. */
typedef struct ScreePlacement {
    ScreeHeap heap; /* none: the resource gets memory of its own */
    uint64_t offset_bytes;
} ScreePlacement;

typedef struct ScreeMemoryNeeds {
    uint64_t size_bytes, alignment_bytes;
    uint32_t heap_class; /* resources can share a heap only if this is equal */
} ScreeMemoryNeeds;

typedef struct ScreeHeapDesc {
    const char *name;
    uint64_t size_bytes;
    uint32_t heap_class;
    uint64_t reserved[2];
} ScreeHeapDesc;

/* Any buffer can also be copied, filled and uploaded to. */
typedef uint32_t ScreeBufferUsage;
enum {
    SCREE_BUFFER_STORAGE = 1 << 0,
    SCREE_BUFFER_UNIFORM = 1 << 1,
    SCREE_BUFFER_VERTEX = 1 << 2,
    SCREE_BUFFER_INDEX = 1 << 3,
    SCREE_BUFFER_INDIRECT = 1 << 4,
    SCREE_BUFFER_READBACK = 1 << 5, /* alone: the GPU copies into it, and scree_buffer_read reads it */
};

typedef struct ScreeBufferDesc {
    const char *name;
    uint64_t size_bytes;
    ScreeBufferUsage usage;
    ScreePlacement placement;
    uint64_t reserved[2];
} ScreeBufferDesc;

typedef enum ScreeFormat {
    SCREE_FORMAT_NONE,
    SCREE_FORMAT_R8,
    SCREE_FORMAT_RG8,
    SCREE_FORMAT_RGBA8,
    SCREE_FORMAT_RGBA8_SRGB,
    SCREE_FORMAT_BGRA8,
    SCREE_FORMAT_BGRA8_SRGB,
    SCREE_FORMAT_RGBA8_UINT,
    SCREE_FORMAT_RGB10A2,
    SCREE_FORMAT_RG11B10_FLOAT,
    SCREE_FORMAT_RG16_FLOAT,
    SCREE_FORMAT_RGBA16_FLOAT,
    SCREE_FORMAT_RGBA16_UINT,
    SCREE_FORMAT_R32_UINT,
    SCREE_FORMAT_RG32_UINT,
    SCREE_FORMAT_RGBA32_UINT,
    SCREE_FORMAT_R32_FLOAT,
    SCREE_FORMAT_RG32_FLOAT,
    SCREE_FORMAT_RGB32_FLOAT, /* vertex attributes only */
    SCREE_FORMAT_RGBA32_FLOAT,
    SCREE_FORMAT_D32,
} ScreeFormat;

/* Any texture can also be copied and uploaded to. */
typedef uint32_t ScreeTextureUsage;
enum {
    SCREE_TEXTURE_SAMPLED = 1 << 0,
    SCREE_TEXTURE_STORAGE = 1 << 1,
    SCREE_TEXTURE_TARGET = 1 << 2,    /* colour or depth, by its format */
    SCREE_TEXTURE_SRGB_VIEW = 1 << 3, /* of an RGBA8 texture that is otherwise only sampled; see `as_srgb` */
};

/* A 2D texture, or an array of them. */
typedef struct ScreeTextureDesc {
    const char *name;
    uint32_t width, height;
    uint32_t layers;         /* default 1 */
    uint32_t mips;           /* default 1 */
    ScreeFormat format;      /* default RGBA8 */
    ScreeTextureUsage usage; /* default sampled */
    ScreePlacement placement;
    uint64_t reserved[4];
} ScreeTextureDesc;

/* Part of a texture. A count of zero means all the rest. */
typedef struct ScreeTextureRange {
    uint32_t first_mip, mip_count;
    uint32_t first_layer, layer_count;
} ScreeTextureRange;

/* How shaders and render passes see a texture. A view goes stale with its texture. */
typedef struct ScreeTextureViewDesc {
    ScreeTexture texture;
    ScreeTextureRange range;
    bool array;       /* a texture2DArray even if it has one layer */
    uint64_t as_srgb; /* if not 0, shaders read it as RGBA8_SRGB; needs SCREE_TEXTURE_SRGB_VIEW */
    uint64_t reserved[1];
} ScreeTextureViewDesc;

typedef enum ScreeFilter {
    SCREE_FILTER_LINEAR,
    SCREE_FILTER_NEAREST,
} ScreeFilter;

typedef enum ScreeCompare {
    SCREE_COMPARE_NONE,
    SCREE_COMPARE_LESS,
    SCREE_COMPARE_LESS_EQUAL,
    SCREE_COMPARE_EQUAL,
    SCREE_COMPARE_GREATER_EQUAL,
    SCREE_COMPARE_GREATER,
    SCREE_COMPARE_ALWAYS,
} ScreeCompare;

typedef struct ScreeSamplerDesc {
    const char *name;
    ScreeFilter min_filter, mag_filter, mip_filter;
    ScreeWrap wrap_u, wrap_v;
    bool first_mip_only;
    uint32_t anisotropy; /* clamped to what the device has, and only if all three filters are linear; default none */
    ScreeCompare compare;
    uint64_t reserved[4];
} ScreeSamplerDesc;

SCREE_API ScreeResult scree_heap_create(ScreeDevice *device, const ScreeHeapDesc *desc, ScreeHeap *out);
/* Fails while a live resource is placed in it. */
SCREE_API ScreeResult scree_heap_destroy(ScreeDevice *device, ScreeHeap heap);

/* New buffers and textures have undefined contents. */
SCREE_API ScreeResult scree_buffer_create(ScreeDevice *device, const ScreeBufferDesc *desc, ScreeBuffer *out);
SCREE_API ScreeResult scree_buffer_destroy(ScreeDevice *device, ScreeBuffer buffer);
SCREE_API ScreeResult scree_buffer_needs(ScreeDevice *device, const ScreeBufferDesc *desc, ScreeMemoryNeeds *out);
/* The descriptor with its defaults filled in. Its name lives as long as the buffer. */
SCREE_API ScreeResult scree_buffer_describe(ScreeDevice *device, ScreeBuffer buffer, ScreeBufferDesc *out);

/* Points at a readback buffer's bytes, which stay valid until the buffer is next written or destroyed. Never waits: the
 * copy into it must be followed by a barrier to SCREE_ACCESS_HOST_READ, and its fence must be done. */
SCREE_API ScreeResult scree_buffer_read(ScreeDevice *device, ScreeBuffer buffer, const void **bytes);

SCREE_API ScreeResult scree_texture_create(ScreeDevice *device, const ScreeTextureDesc *desc, ScreeTexture *out);
SCREE_API ScreeResult scree_texture_destroy(ScreeDevice *device, ScreeTexture texture);
SCREE_API ScreeResult scree_texture_needs(ScreeDevice *device, const ScreeTextureDesc *desc, ScreeMemoryNeeds *out);
SCREE_API ScreeResult scree_texture_describe(ScreeDevice *device, ScreeTexture texture, ScreeTextureDesc *out);

/* The texture owns its views: asking again for the same one gives the same handle, and costs a short search. */
SCREE_API ScreeResult scree_texture_view(ScreeDevice *device, const ScreeTextureViewDesc *desc, ScreeTextureView *out);

SCREE_API ScreeResult scree_sampler_create(ScreeDevice *device, const ScreeSamplerDesc *desc, ScreeSampler *out);
SCREE_API ScreeResult scree_sampler_destroy(ScreeDevice *device, ScreeSampler sampler);

/* ---- Pipelines and their resources ---- */

/* One shader stage, whose entry point is `main`. Textures and samplers are bound separately. */
typedef struct ScreeShader {
    const uint32_t *spirv;
    size_t spirv_bytes;
    const char *hlsl; /* for Direct3D 12: the same shader, as scree_add_shader translates it in a Windows build */
    uint64_t reserved[4];
} ScreeShader;

/* Values for specialization constants 0 to count - 1, each of 32 bits. */
typedef struct ScreeConstants {
    uint32_t count;
    uint32_t values[SCREE_MAX_CONSTANTS];
} ScreeConstants;

typedef struct ScreeComputePipelineDesc {
    const char *name;
    ScreeShader shader;
    ScreeConstants constants;
    uint64_t reserved[4];
} ScreeComputePipelineDesc;

typedef enum ScreeCull {
    SCREE_CULL_NONE,
    SCREE_CULL_BACK,
    SCREE_CULL_FRONT,
} ScreeCull;

typedef enum ScreeBlend {
    SCREE_BLEND_NONE,
    SCREE_BLEND_ALPHA,
    SCREE_BLEND_PREMULTIPLIED,
    SCREE_BLEND_ADD,
} ScreeBlend;

typedef struct ScreeVertexBufferLayout {
    uint32_t stride_bytes; /* a multiple of 4 */
    bool per_instance;
} ScreeVertexBufferLayout;

typedef struct ScreeVertexAttribute {
    ScreeFormat format; /* none: unused; the shader takes a _UINT one as uint, and any other as float */
    uint32_t buffer, offset_bytes;
} ScreeVertexAttribute;

/* Draws triangle lists. Give either a vertex or a mesh shader. */
typedef struct ScreeGraphicsPipelineDesc {
    const char *name;
    ScreeShader vertex, mesh;
    ScreeShader fragment; /* optional */
    ScreeConstants constants;
    ScreeVertexBufferLayout vertex_buffers[SCREE_MAX_VERTEX_BUFFERS];
    ScreeVertexAttribute attributes[SCREE_MAX_VERTEX_ATTRIBUTES]; /* by `location` */
    ScreeCull cull;
    bool clockwise;                                     /* front faces are clockwise */
    ScreeFormat color_formats[SCREE_MAX_COLOR_TARGETS]; /* up to the first none; there may be no target at all */
    ScreeBlend blend;
    ScreeFormat depth_format;
    ScreeCompare depth_compare; /* none: no depth test */
    bool depth_write;
    uint64_t reserved[32];
} ScreeGraphicsPipelineDesc;

/* One resource for one `binding` of a shader: set exactly one of buffer, view and sampler. */
typedef struct ScreeBinding {
    uint32_t binding;
    ScreeBuffer buffer;
    uint64_t offset_bytes, size_bytes; /* size 0: the rest of the buffer */
    ScreeTextureView view;
    ScreeSampler sampler;
    uint32_t element; /* of an array, all of whose elements must be given */
} ScreeBinding;

/* A descriptor set (a bind group in WebGPU): the resources for one `set` of `pipeline`, and of any pipeline that
 * declares that set alike, `readonly` included. Bindings that the shaders do not declare are ignored; one that they
 * declare and that is missing is an error. */
typedef struct ScreeSetDesc {
    const char *name;
    ScreePipeline pipeline;
    uint32_t set;
    const ScreeBinding *bindings;
    uint32_t binding_count;
    uint64_t reserved[2];
} ScreeSetDesc;

SCREE_API ScreeResult scree_compute_pipeline_create(ScreeDevice *device, const ScreeComputePipelineDesc *desc,
                                                    ScreePipeline *out);
SCREE_API ScreeResult scree_graphics_pipeline_create(ScreeDevice *device, const ScreeGraphicsPipelineDesc *desc,
                                                     ScreePipeline *out);
SCREE_API ScreeResult scree_pipeline_destroy(ScreeDevice *device, ScreePipeline pipeline);

SCREE_API ScreeResult scree_set_create(ScreeDevice *device, const ScreeSetDesc *desc, ScreeSet *out);
SCREE_API ScreeResult scree_set_destroy(ScreeDevice *device, ScreeSet set);

/* ---- The bindless resource table ----
 * Shaders that include rhi/table.glsl reach any resource in the device's table by the number ScreeSlot.slot, with
 * nothing to bind. Number 0 is always empty. Changes take effect at the start of the next submission.
 *
 * A slot's usage follows the barriers of its resource, which is how the frame graph sets it for each pass:
 * - a texture is read-only while all the mips of its view have a SAMPLE access;
 * - a storage texture is read-only with a storage READ access, and writable with a storage WRITE access;
 * - a buffer is writable when new or with a storage WRITE access, and read-only with any access that only reads.
 * At other times the usage is none, and the slot reads as an empty one. Barriers that were recorded before an insert or
 * update, and are submitted after it, reach the slot one submission late. */

/* Set one of the four, or none to keep the slot empty. Textures have one layer and no integer format. */
typedef struct ScreeTableEntry {
    ScreeTextureView texture;
    ScreeSampler sampler;
    ScreeTextureView storage_texture;
    ScreeBuffer buffer;
    uint64_t offset_bytes, size_bytes; /* size 0: the rest of the buffer */
    uint64_t reserved[2];
} ScreeTableEntry;

/* The table holds 32,767 slots, at most 1,023 each of samplers, storage textures and buffers. An entry that was removed
 * or replaced counts toward these until the GPU has finished the current frame. Destroying a resource empties its
 * slots. */
SCREE_API ScreeResult scree_table_insert(ScreeDevice *device, const ScreeTableEntry *entry, ScreeSlot *out);
SCREE_API ScreeResult scree_table_update(ScreeDevice *device, ScreeSlot slot, const ScreeTableEntry *entry);
SCREE_API ScreeResult scree_table_remove(ScreeDevice *device, ScreeSlot slot);

/* ---- Frames, submission and time ---- */

/* A point in the GPU's work. Later submissions have larger values; zero is always done. */
typedef struct ScreeFence {
    uint64_t value;
} ScreeFence;

/* Waits until fewer than frames_in_flight frames are unfinished, then reuses the oldest one's memory. */
SCREE_API ScreeResult scree_frame_begin(ScreeDevice *device);
/* Command lists that were not submitted are dropped. The frame ends even if the device is lost. */
SCREE_API ScreeResult scree_frame_end(ScreeDevice *device);

/* A list of the current frame, ready to record. The device owns it; it is gone once submitted. */
SCREE_API ScreeResult scree_commands_begin(ScreeDevice *device, ScreeCommands **out);

/* Runs the lists in order. If recording into any of them failed, this returns the first error and runs none; an
 * objection of the API's validation may come after they have started. `fence` may be NULL. */
SCREE_API ScreeResult scree_commands_submit(ScreeDevice *device, ScreeCommands *const *lists, uint32_t count,
                                            ScreeFence *fence);

SCREE_API bool scree_fence_is_done(ScreeDevice *device, ScreeFence fence);
SCREE_API ScreeResult scree_fence_wait(ScreeDevice *device, ScreeFence fence);

/* A timer is a query pool of `count` timestamps. */
SCREE_API ScreeResult scree_timer_create(ScreeDevice *device, uint32_t count, ScreeTimer *out);
SCREE_API ScreeResult scree_timer_destroy(ScreeDevice *device, ScreeTimer timer);
/* Gives the first `count` timestamps as milliseconds since timestamp 0, and makes the timer ready to be written again.
 * Their fence must be done. */
SCREE_API ScreeResult scree_timer_read(ScreeDevice *device, ScreeTimer timer, uint32_t count, double *times_ms);

/* ---- Swapchains ----
 * To show a frame: acquire an image, run a frame that draws it and leaves it in SCREE_ACCESS_PRESENT, and present it.
 * These calls come between frames, on the thread that submits. */

typedef enum ScreeWindowKind {
    SCREE_WINDOW_XLIB = 1, /* display: Display *; number: Window */
    SCREE_WINDOW_WAYLAND,  /* display: wl_display *; handle: wl_surface * */
    SCREE_WINDOW_WIN32,    /* display: HINSTANCE; handle: HWND */
    SCREE_WINDOW_METAL,    /* handle: CAMetalLayer * */
} ScreeWindowKind;

typedef struct ScreeWindow {
    ScreeWindowKind kind;
    void *display, *handle;
    uint64_t number;
} ScreeWindow;

/* It may differ from one image to the next; a change waits for the GPU. */
typedef struct ScreeSwapchainMode {
    uint32_t width, height; /* of the window, in pixels; zero while it is minimized */
    uint32_t image_count;   /* 2 or 3, default 3; the window system may insist on more */
    bool no_vsync;          /* do not wait for the display, where the window system allows that */
    uint64_t reserved[2];
} ScreeSwapchainMode;

SCREE_API ScreeResult scree_swapchain_create(ScreeDevice *device, const ScreeWindow *window, ScreeSwapchain **out);
/* Waits for the GPU. It must come before the end of the window and of the device. */
SCREE_API void scree_swapchain_destroy(ScreeSwapchain *swapchain);
/* The format of every image: BGRA8 or RGBA8, whose values the display takes as sRGB. */
SCREE_API ScreeFormat scree_swapchain_format(const ScreeSwapchain *swapchain);

/* Gives a texture that can only be a colour target, with undefined contents, or none if the window cannot be presented
 * to now. Query the texture's size: the window may have changed again. A swapchain that is out of date is recreated. */
SCREE_API ScreeResult scree_swapchain_acquire(ScreeSwapchain *swapchain, const ScreeSwapchainMode *mode,
                                              ScreeTexture *out);
/* Shows the acquired image once all that was submitted has run, and makes its handle stale. */
SCREE_API ScreeResult scree_swapchain_present(ScreeSwapchain *swapchain);

/* ---- Recording ----
 * These calls return nothing: a list keeps its first error, ignores what follows, and reports it at submission. */

/* How the GPU uses a resource. A buffer may combine any of them. A texture may combine its SAMPLE bits with each other
 * and with DEPTH_READ, or its storage READ and WRITE bits with each other. */
typedef uint32_t ScreeAccess;
enum {
    SCREE_ACCESS_NONE = 0, /* not used yet */
    SCREE_ACCESS_INDIRECT = 1 << 0,
    SCREE_ACCESS_INDEX = 1 << 1,
    SCREE_ACCESS_VERTEX = 1 << 2,
    SCREE_ACCESS_UNIFORM = 1 << 3,
    SCREE_ACCESS_COMPUTE_SAMPLE = 1 << 4,
    SCREE_ACCESS_COMPUTE_READ = 1 << 5,
    SCREE_ACCESS_COMPUTE_WRITE = 1 << 6, /* includes reading and atomics */
    SCREE_ACCESS_GRAPHICS_SAMPLE = 1 << 7,
    SCREE_ACCESS_GRAPHICS_READ = 1 << 8,
    SCREE_ACCESS_GRAPHICS_WRITE = 1 << 9, /* includes reading and atomics */
    SCREE_ACCESS_COLOR_TARGET = 1 << 10,
    SCREE_ACCESS_DEPTH_TARGET = 1 << 11,
    SCREE_ACCESS_DEPTH_READ = 1 << 12, /* a depth target with `read_only` */
    SCREE_ACCESS_COPY_READ = 1 << 13,
    SCREE_ACCESS_COPY_WRITE = 1 << 14, /* copies, uploads and fills */
    SCREE_ACCESS_HOST_READ = 1 << 15,
    SCREE_ACCESS_PRESENT = 1 << 16, /* alone, for a swapchain's image */
};

/* Makes the access `after` wait for the access `before`, on one buffer or on part of one texture. */
typedef struct ScreeBarrier {
    ScreeBuffer buffer;
    ScreeTexture texture;
    ScreeTextureRange range;
    ScreeAccess before, after;
    /* The contents are not needed. `before` may then combine any accesses: all that last used the memory, through any
     * resource that aliases it. */
    bool discard;
} ScreeBarrier;

typedef enum ScreeLoad {
    SCREE_LOAD_CLEAR,
    SCREE_LOAD_KEEP,
    SCREE_LOAD_DISCARD,
} ScreeLoad;

typedef struct ScreeTarget {
    ScreeTextureView view; /* of one mip and one layer */
    ScreeLoad load;
    float clear[4]; /* a depth target uses the first, from 0 to 1 */
    bool read_only; /* depth only; implies SCREE_LOAD_KEEP */
} ScreeTarget;

typedef struct ScreeRenderPassDesc {
    ScreeTarget colors[SCREE_MAX_COLOR_TARGETS]; /* up to the first without a view */
    ScreeTarget depth;
    uint32_t width, height; /* default: the targets' size; needed when there is no target */
    /* One pass can span lists that are submitted together and next to each other, with equal descriptors: all but the
     * last set `continues`, all but the first set `resumes`. Nothing else may be recorded between the parts. */
    bool resumes, continues;
    uint64_t reserved[12];
} ScreeRenderPassDesc;

typedef struct ScreeRect {
    uint32_t x, y, width, height;
} ScreeRect;

/* The layouts of indirect arguments, which direct draws take too. A count of zero draws nothing. */
typedef struct ScreeDraw {
    uint32_t vertex_count, instance_count, first_vertex, first_instance;
} ScreeDraw;

typedef struct ScreeIndexedDraw {
    uint32_t index_count, instance_count, first_index;
    int32_t vertex_offset;
    uint32_t first_instance;
} ScreeIndexedDraw;

typedef struct ScreeIndirect {
    ScreeBuffer buffer; /* tightly packed ScreeDraw, ScreeIndexedDraw, or three group counts */
    uint64_t offset_bytes;
    uint32_t draw_count;      /* default 1; with a count buffer, the maximum count */
    ScreeBuffer count_buffer; /* optional */
    uint64_t count_offset_bytes;
} ScreeIndirect;

/* One mip of one layer or, unless it holds depth, a rectangle of it. */
typedef struct ScreeTextureRegion {
    ScreeTexture texture;
    uint32_t mip, layer;
    ScreeRect rect; /* zero: all of it */
} ScreeTextureRegion;

/* Memory that lasts for one frame. The CPU fills it before submitting; the GPU may then copy from it, or read it as
 * any kind of buffer, without a barrier. */
typedef struct ScreeStaging {
    void *bytes; /* NULL if the list has failed */
    ScreeBuffer buffer;
    uint64_t offset_bytes, size_bytes;
} ScreeStaging;

SCREE_API void scree_cmd_barriers(ScreeCommands *commands, const ScreeBarrier *barriers, uint32_t count);

SCREE_API ScreeStaging scree_cmd_stage(ScreeCommands *commands, uint64_t size_bytes);
/* The same, but in the GPU's own memory where the CPU can write to that. The bytes then cross the bus as they are
 * written, and not while the GPU waits. Write them in order, best from several threads, and never read them. */
SCREE_API ScreeStaging scree_cmd_stage_on_device(ScreeCommands *commands, uint64_t size_bytes);
/* Offsets and sizes in buffers are multiples of 4. */
SCREE_API void scree_cmd_upload_buffer(ScreeCommands *commands, ScreeBuffer to, uint64_t offset_bytes,
                                       const void *bytes, uint64_t size_bytes);
SCREE_API void scree_cmd_copy_buffer(ScreeCommands *commands, ScreeBuffer to, uint64_t to_offset_bytes,
                                     ScreeBuffer from, uint64_t from_offset_bytes, uint64_t size_bytes);
/* Size 0: the rest of the buffer. */
SCREE_API void scree_cmd_fill_buffer(ScreeCommands *commands, ScreeBuffer buffer, uint64_t offset_bytes,
                                     uint64_t size_bytes, uint32_t value);
/* `texels` has tightly packed rows. */
SCREE_API void scree_cmd_upload_texture(ScreeCommands *commands, const ScreeTextureRegion *to, const void *texels);
SCREE_API void scree_cmd_copy_texture(ScreeCommands *commands, const ScreeTextureRegion *to,
                                      const ScreeTextureRegion *from);
/* In a buffer, a texture's rows lie scree_format_row_pitch() bytes apart, from an offset that is a multiple of 512. */
SCREE_API void scree_cmd_copy_texture_to_buffer(ScreeCommands *commands, ScreeBuffer to, uint64_t offset_bytes,
                                                const ScreeTextureRegion *from);
SCREE_API void scree_cmd_copy_buffer_to_texture(ScreeCommands *commands, const ScreeTextureRegion *to, ScreeBuffer from,
                                                uint64_t offset_bytes);
SCREE_API uint32_t scree_format_row_pitch(ScreeFormat format, uint32_t width);

/* Sets and push constants stay bound across pipelines that declare the same ones. */
SCREE_API void scree_cmd_set_pipeline(ScreeCommands *commands, ScreePipeline pipeline);
SCREE_API void scree_cmd_bind_set(ScreeCommands *commands, ScreeSet set);
/* Creates and binds a transient descriptor set for the current pipeline, which lasts for this frame alone. */
SCREE_API void scree_cmd_bind(ScreeCommands *commands, uint32_t set, const ScreeBinding *bindings, uint32_t count);
SCREE_API void scree_cmd_push(ScreeCommands *commands, const void *bytes, uint32_t size_bytes);

SCREE_API void scree_cmd_dispatch(ScreeCommands *commands, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z);
SCREE_API void scree_cmd_dispatch_indirect(ScreeCommands *commands, ScreeBuffer buffer, uint64_t offset_bytes);

/* The viewport and the scissor start as the whole target, and must stay inside it. */
SCREE_API void scree_cmd_begin_render_pass(ScreeCommands *commands, const ScreeRenderPassDesc *desc);
SCREE_API void scree_cmd_end_render_pass(ScreeCommands *commands);
SCREE_API void scree_cmd_set_viewport(ScreeCommands *commands, ScreeRect rect);
SCREE_API void scree_cmd_set_scissor(ScreeCommands *commands, ScreeRect rect);
SCREE_API void scree_cmd_set_vertex_buffer(ScreeCommands *commands, uint32_t index, ScreeBuffer buffer,
                                           uint64_t offset_bytes);
/* `index_bytes` is 2 or 4. */
SCREE_API void scree_cmd_set_index_buffer(ScreeCommands *commands, ScreeBuffer buffer, uint64_t offset_bytes,
                                          uint32_t index_bytes);
SCREE_API void scree_cmd_draw(ScreeCommands *commands, const ScreeDraw *draw);
SCREE_API void scree_cmd_draw_indexed(ScreeCommands *commands, const ScreeIndexedDraw *draw);
SCREE_API void scree_cmd_draw_mesh(ScreeCommands *commands, uint32_t groups_x, uint32_t groups_y, uint32_t groups_z);
SCREE_API void scree_cmd_draw_indirect(ScreeCommands *commands, const ScreeIndirect *indirect);
SCREE_API void scree_cmd_draw_indexed_indirect(ScreeCommands *commands, const ScreeIndirect *indirect);
SCREE_API void scree_cmd_draw_mesh_indirect(ScreeCommands *commands, const ScreeIndirect *indirect);

/* Records when all earlier commands have finished, once until the timer is read. Not inside a render pass. */
SCREE_API void scree_cmd_timestamp(ScreeCommands *commands, ScreeTimer timer, uint32_t index);
/* Labels a range of commands in one list, for debuggers and validation messages. */
SCREE_API void scree_cmd_begin_label(ScreeCommands *commands, const char *name);
SCREE_API void scree_cmd_end_label(ScreeCommands *commands);

/* What was submitted since the last scree_frame_begin. An indirect call counts once. */
typedef struct ScreeFrameCounts {
    uint32_t draw_calls, dispatches;
    uint64_t reserved[2];
} ScreeFrameCounts;

SCREE_API ScreeFrameCounts scree_frame_counts(const ScreeDevice *device);

#endif
