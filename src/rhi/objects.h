/* The objects behind handles. The front end fills them in; a back end reads them and sets `native`. */
#ifndef SCREE_RHI_OBJECTS_H
#define SCREE_RHI_OBJECTS_H

#include "rhi/table_layout.h"

#include <scree/rhi.h>

#include <stdatomic.h>

enum {
    OBJECT_NAME_BYTES = 64,
    BINDING_NAME_BYTES = 32,
    ALL_SETS = SCREE_MAX_SETS + 1, /* the caller's, then the table */
};

_Static_assert(TABLE_SET == SCREE_MAX_SETS, "the table follows the caller's sets");

/* Each kind comes before those that it refers to. */
typedef enum ObjectKind {
    OBJECT_SET,
    OBJECT_PIPELINE,
    OBJECT_SET_LAYOUT,
    OBJECT_TIMER,
    OBJECT_SAMPLER,
    OBJECT_VIEW,
    OBJECT_TEXTURE,
    OBJECT_BUFFER,
    OBJECT_HEAP,
    OBJECT_KIND_COUNT,
} ObjectKind;

/* A back end's data for an object: the API's own handle, and a second one such as its allocation, pool or layout. */
typedef struct Native {
    void *object, *companion;
} Native;

/* A resource's state in the bindless table. The mip masks are as of the last submission; a buffer has one mip. */
typedef struct TableState {
    _Atomic uint32_t first_slot;
    uint32_t sampled_mips, storage_mips, writable_mips;
} TableState;

/* The first member of every object. */
typedef struct Object {
    Native native;
    void *owned; /* allocated by the front end, and freed with the handle */
    uint32_t slot, generation;
    TableState table_state;
    char name[OBJECT_NAME_BYTES];
} Object;

typedef struct Heap {
    Object base;
    ScreeHeapDesc desc;
    uint32_t placed_count;
} Heap;

typedef struct Buffer {
    Object base;
    ScreeBufferDesc desc;
    Heap *heap;
    bool staging;
    bool prefers_device; /* of staging: to lie in the GPU's memory, if the host can write there */
    void *mapped;        /* set by the back end for staging and readback buffers; coherent for staging */
} Buffer;

typedef struct Texture {
    Object base;
    ScreeTextureDesc desc;
    Heap *heap;
    struct View *views;
    bool of_swapchain;
} Texture;

typedef struct View {
    Object base;
    const Texture *texture;
    ScreeTextureRange range;
    bool array;
    ScreeFormat format;
    struct View *next;
} View;

typedef struct Sampler {
    Object base;
    ScreeSamplerDesc desc; /* its anisotropy is 1 to 16 */
} Sampler;

typedef struct Timer {
    Object base; /* owns the state of each timestamp */
    uint32_t count;
    ScreeFence fence;
} Timer;

typedef enum BindingKind {
    BINDING_NONE,
    BINDING_UNIFORM_BUFFER,
    BINDING_STORAGE_BUFFER,
    BINDING_SAMPLED_TEXTURE,
    BINDING_STORAGE_TEXTURE,
    BINDING_SAMPLER,
    BINDING_KIND_COUNT,
} BindingKind;

typedef struct TableBinding {
    BindingKind kind;
    uint32_t count;
    ScreeCapabilities needs;
} TableBinding;

extern const TableBinding table_bindings[TABLE_BINDING_COUNT];

/* What shaders declare at one `binding`. It has no padding, so that it can be compared as bytes. */
typedef struct BindingShape {
    uint8_t kind; /* a BindingKind */
    uint8_t count;
    bool read_only, layered;
} BindingShape;

/* A descriptor set layout. Shared by all pipelines that declare a set alike, and kept as long as the device. */
typedef struct SetLayout {
    Object base;
    BindingShape bindings[SCREE_MAX_BINDINGS];
    uint8_t first_resource[SCREE_MAX_BINDINGS]; /* each binding's place in a set's BoundResource array */
    uint32_t resource_count;
} SetLayout;

typedef struct BoundResource {
    void *native; /* of a buffer, a view or a sampler */
    uint64_t offset_bytes, size_bytes;
} BoundResource;

typedef struct Set {
    Object base; /* owns the ScreeBinding of each resource */
    const SetLayout *layout;
    uint32_t index;
    _Atomic uint64_t checked_at; /* the device's destroyed_count when the resources were last seen alive */
} Set;

typedef enum PipelineKind {
    PIPELINE_COMPUTE = 1,
    PIPELINE_VERTEX,
    PIPELINE_MESH,
} PipelineKind;

typedef struct TargetFormats {
    ScreeFormat colors[SCREE_MAX_COLOR_TARGETS], depth;
    uint32_t color_count;
} TargetFormats;

/* What shaders ask of a device's limits. A size that is computed from specialization constants counts as 1. */
typedef struct ShaderNeeds {
    uint32_t group_size[3], group_threads; /* these three are of a compute or mesh shader */
    uint32_t shared_bytes;                 /* without padding */
    uint32_t mesh_vertices, mesh_primitives;
    bool vertex_stores;
} ShaderNeeds;

typedef struct Pipeline {
    Object base;
    PipelineKind kind;
    const SetLayout *layouts[ALL_SETS]; /* NULL where it declares nothing */
    uint32_t push_bytes;
    bool fragment_has_push;
    uint32_t attribute_mask, vertex_buffer_mask; /* those that the vertex shader declares */
    bool depth_write;
    TargetFormats formats;
    ShaderNeeds needs;
    char binding_names[SCREE_MAX_SETS][SCREE_MAX_BINDINGS][BINDING_NAME_BYTES];
} Pipeline;

#endif
