/* The front end's device, and what its files share. */
#ifndef SCREE_RHI_DEVICE_H
#define SCREE_RHI_DEVICE_H

#include "base/file.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/process.h"
#include "base/thread.h"
#include "rhi/backend.h"
#include "rhi/format.h"

#include <inttypes.h>
#include <string.h>

/* An entry of the deferred deletion queue: a destroyed object that waits for the GPU to finish `frame`. */
typedef struct Retired {
    ObjectKind kind;
    Native native;
    uint64_t frame;
} Retired;

typedef struct StagingChunk {
    Buffer *buffer;
    uint64_t frame; /* the last one that used it */
} StagingChunk;

typedef struct DeviceFrame {
    ScreeFence fence;
    Array(ScreeCommands *) lists;
    size_t lists_begun;
} DeviceFrame;

struct ScreeDevice {
    const Backend *backend;
    Gpu *gpu;
    ScreeDeviceInfo info;
    char software_reason[FINDING_BYTES]; /* empty on a GPU */
    ScreeLogger logger;
    char *cache_path;
    uint64_t cache_checksum; /* of the file as it was loaded */
    uint32_t process;        /* that created it */
    bool validates;
    _Atomic bool lost;

    /* These belong to the submitting thread. */
    _Atomic uint64_t submitted; /* the last fence */
    uint64_t submit_attempts;   /* refused ones too */
    Array(Recorder *) submission;
    ScreeFrameCounts counts;

    Lock *table_lock;    /* taken before `lock` */
    struct Table *table; /* NULL until it is first needed */

    Lock *message_lock;
    char message[ERROR_MESSAGE_BYTES]; /* the first validation message since the last check */

    Lock *lock; /* guards the rest, except handle lookups */
    uint32_t frames_in_flight;
    uint64_t frame;          /* the current or last one, from 1 */
    uint64_t finished_frame; /* the GPU is done with this one and all before it */
    bool in_frame;
    DeviceFrame frames[SCREE_MAX_FRAMES_IN_FLIGHT];
    Array(StagingChunk) staging;
    Array(Retired) retired; /* oldest first; has capacity for every live object, so destroying cannot fail */
    size_t live_count;
    _Atomic uint64_t destroyed_count; /* of buffers, textures and samplers */
    Pool pools[OBJECT_KIND_COUNT];
};

static inline ScreeResult device_fail_as_lost(const ScreeDevice *device) {
    return FAIL(SCREE_ERROR_DEVICE_LOST, "%s was lost", device->info.name);
}

static inline ScreeResult device_check_alive(const ScreeDevice *device) {
    return device->lost ? device_fail_as_lost(device) : SCREE_OK;
}

/* A forked child lacks the driver's threads, so a call into the back end might never return. */
static inline bool device_is_inherited(const ScreeDevice *device) {
    return device->process != process_id();
}

static inline ScreeResult device_fail_as_inherited(const ScreeDevice *device) {
    return FAIL(SCREE_ERROR_ARGUMENT,
                "the device was created in process %u, and cannot be used after a fork; create one in this process",
                device->process);
}

static inline ScreeResult device_note_loss(ScreeDevice *device, ScreeResult result) {
    if (result == SCREE_ERROR_DEVICE_LOST)
        device->lost = true;
    return result;
}

/* A call into the back end, unless the device is inherited or lost. Any call may be the first to find it lost. */
#define ON_GPU(device, call)                                                                                           \
    (device_is_inherited(device) ? device_fail_as_inherited(device)                                                    \
     : (device)->lost            ? device_fail_as_lost(device)                                                         \
                                 : device_note_loss((device), (call)))

/* ---- device.c ---- */

/* Fails, naming what is missing, unless the device has all of `needed`. */
ScreeResult device_require(const ScreeDevice *device, ScreeCapabilities needed);
/* Fails once with validation's first message, if there was any. */
ScreeResult device_check_validation(ScreeDevice *device);

/* ---- object.c ---- */

void objects_init(ScreeDevice *device);
void objects_destroy_all(ScreeDevice *device);
Object object_named(const char *name);
/* If `result` is a failure, puts the object's kind and name before its message. */
ScreeResult object_prefix_error(ScreeResult result, ObjectKind kind, const Object *object);

RARELY_CALLED void object_explain_stale(const ScreeDevice *device, ObjectKind kind, uint32_t slot, uint32_t generation);

/* On failure: NULL, with the error message set. */
static inline void *object_find(const ScreeDevice *device, ObjectKind kind, uint32_t slot, uint32_t generation) {
    void *object = pool_find(&device->pools[kind], slot, generation);
    if (!object)
        object_explain_stale(device, kind, slot, generation);
    return object;
}

#define FIND(device, kind, handle, pointer)                                                                            \
    (((pointer) = object_find((device), (kind), (handle).slot, (handle).generation)) ? SCREE_OK                        \
                                                                                     : SCREE_ERROR_STALE_HANDLE)
#define HANDLE_OF(Type, object) ((Type){(object)->base.slot, (object)->base.generation})
#define IS_SET(handle) ((handle).slot || (handle).generation)

/* Takes over an object that the back end has created, even on failure, and gives it its slot and generation. */
ScreeResult object_add(ScreeDevice *device, ObjectKind kind, Object *object);
ScreeResult object_destroy(ScreeDevice *device, ObjectKind kind, uint32_t slot, uint32_t generation);

/* These need the lock. */
ScreeResult object_add_locked(ScreeDevice *device, ObjectKind kind, Object *object);
void object_retire(ScreeDevice *device, ObjectKind kind, Object *object);
void objects_collect(ScreeDevice *device);

/* ---- heap.c ---- */

/* Finds the heap, checks that the resource fits, and adds it to the heap's count. */
ScreeResult heap_place(ScreeDevice *device, ScreePlacement placement, const ScreeMemoryNeeds *needs, Heap **out);
void heap_release(ScreeDevice *device, Heap *heap); /* may be NULL */

/* ---- buffer.c, texture.c ---- */

RARELY_CALLED void buffer_explain_range(const Buffer *buffer, ScreeBufferUsage usage, uint64_t offset_bytes,
                                        uint64_t size_bytes);

/* Finds a buffer that has all of `usage`, and `size_bytes` after an offset that is a multiple of 4. */
static inline ScreeResult buffer_find_range(const ScreeDevice *device, ScreeBuffer handle, ScreeBufferUsage usage,
                                            uint64_t offset_bytes, uint64_t size_bytes, BufferAt *out) {
    const Buffer *buffer;
    TRY(FIND(device, OBJECT_BUFFER, handle, buffer));
    uint64_t total = buffer->desc.size_bytes;
    if (usage & ~buffer->desc.usage || offset_bytes % 4 || offset_bytes > total || size_bytes > total - offset_bytes) {
        buffer_explain_range(buffer, usage, offset_bytes, size_bytes);
        return SCREE_ERROR_ARGUMENT;
    }
    *out = (BufferAt){buffer, offset_bytes};
    return SCREE_OK;
}

/* For another API to import. The buffer is destroyed as any other. The caller owns the descriptor. */
bool buffer_can_export(const ScreeDevice *device);
ScreeResult buffer_create_exported(ScreeDevice *device, const ScreeBufferDesc *desc, ScreeBuffer *out,
                                   ExportedBuffer *place);
ScreeResult buffer_export_allocation(ScreeDevice *device, void *allocation, int *descriptor);

ScreeResult buffer_check_usage(const Buffer *buffer, ScreeBufferUsage usage);
ScreeResult texture_check_usage(const Texture *texture, ScreeTextureUsage usage);
/* Checks the range, and fills in its counts. */
ScreeResult texture_resolve_range(const Texture *texture, ScreeTextureRange *range);
ScreeRect texture_mip_rect(const Texture *texture, uint32_t mip);
/* A bit for each mip of a resolved range. */
uint32_t texture_mip_mask(ScreeTextureRange range);

/* ---- set.c ---- */

/* Finds or creates the descriptor set layout with these bindings. Gives NULL for a set without bindings. */
ScreeResult set_layout_share(ScreeDevice *device, const BindingShape *bindings, const SetLayout **out);
ScreeResult set_resolve_binding(const ScreeDevice *device, BindingShape shape, const ScreeBinding *binding,
                                BoundResource *out);
/* `pipeline` must declare the set. */
ScreeResult set_resolve(const ScreeDevice *device, const Pipeline *pipeline, const ScreeSetDesc *desc,
                        BoundResource out[SCREE_MAX_SET_RESOURCES]);
/* Fails if one of its resources was destroyed. */
ScreeResult set_check_alive(const ScreeDevice *device, Set *set);

/* ---- staging.c ---- */

/* Retires the chunks that have lain unused for a while. Needs the lock. */
void staging_trim(ScreeDevice *device);

/* ---- cache.c ---- */

/* The content of a pipeline cache file, or nothing if it is damaged. */
Bytes pipeline_cache_open(const MappedFile *file, uint64_t *checksum);
ScreeResult pipeline_cache_save(const ScreeDevice *device);

#endif
