/* Buffers that the device allocates and CUDA imports. An import keeps the memory alive after the device has gone.
 *
 * A consumer may have queued work on any stream before it releases a block, and DLPack does not say on which. So a
 * released block is neither reused nor freed until the whole context has been synchronized. */
#include "rhi/cuda/memory.h"

#include "base/process.h"
#include "rhi/cuda/driver.h"
#include "rhi/device.h"
#include "rhi/survey.h"

enum {
    ALIGNMENT_BYTES = 256,
    MAX_IDLE_ALLOCATIONS = 48, /* that a spare block may sit out: eight batches with every array */
    SPARE_DIVISOR = 8,         /* beyond this fraction of the device's memory, spare blocks make way for a new one */
};

/* One of the device's allocations, mapped into CUDA. Small blocks share one, as each takes time and a descriptor. */
typedef struct Import {
    void *allocation; /* the back end's */
    void *memory;     /* a CUexternalMemory */
    uint64_t address;
    size_t block_count;
    struct Import *next;
} Import;

typedef struct Block {
    ScreeCudaMemory memory; /* first, so that the two pointers are one */
    ScreeCuda *cuda;
    Import *import;          /* NULL if CUDA allocated it */
    uint64_t capacity_bytes; /* zero for a clone, which is never reused */
    uint64_t spare_since;    /* a count of allocations */
    struct Block *next;
} Block;

struct ScreeCuda {
    CudaDriver driver;
    void *context;
    int gpu;
    uint32_t ordinal, process;

    /* These belong to the submitting thread. */
    Block *spares; /* newest first; no work is pending on them */
    uint64_t allocation_count;

    Lock *lock;          /* guards the rest */
    ScreeDevice *device; /* NULL once destroyed */
    Block *released;
    Import *imports;
    size_t references; /* its owner's, and one for each block */
};

static ScreeResult enter(const ScreeCuda *cuda) {
    if (cuda->process != process_id())
        return FAIL(SCREE_ERROR_ARGUMENT, "CUDA's memory cannot be used after a fork");
    return cuda_check(&cuda->driver, cuda->driver.push_context(cuda->context), "use its context");
}

static ScreeResult leave(const ScreeCuda *cuda, ScreeResult result) {
    cuda->driver.pop_context(&(void *){NULL});
    return result;
}

static ScreeResult synchronize(const ScreeCuda *cuda) {
    return cuda_check(&cuda->driver, cuda->driver.synchronize(), "finish its work");
}

static void drop_reference(ScreeCuda *cuda) {
    lock_acquire(cuda->lock);
    bool is_last = --cuda->references == 0;
    lock_release(cuda->lock);
    if (!is_last)
        return;
    cuda->driver.release_context(cuda->gpu);
    lock_destroy(cuda->lock);
    free(cuda);
}

/* ---- Imports ---- */

static ScreeResult map_allocation(ScreeCuda *cuda, const ExportedBuffer *exported, Import *import) {
    CudaImportDesc desc = {.type = CUDA_HANDLE_OPAQUE_FD,
                           .size_bytes = exported->allocation_bytes,
                           .flags = exported->is_dedicated ? CUDA_MEMORY_DEDICATED : 0};
    TRY(buffer_export_allocation(cuda->device, exported->allocation, &desc.handle.descriptor));
    int result = cuda->driver.import_memory(&import->memory, &desc);
    if (result)
        process_close_descriptor(desc.handle.descriptor);
    TRY(cuda_check(&cuda->driver, result, "import the device's memory"));
    result = cuda->driver.map_memory(&import->address, import->memory, &(CudaMapDesc){.size_bytes = desc.size_bytes});
    if (result)
        cuda->driver.destroy_memory(import->memory);
    return cuda_check(&cuda->driver, result, "map the device's memory");
}

/* While the device lives, only the submitting thread changes the imports. */
static ScreeResult share_import(ScreeCuda *cuda, const ExportedBuffer *exported, Import **out) {
    Import *import = cuda->imports;
    while (import && import->allocation != exported->allocation)
        import = import->next;
    if (!import) {
        TRY(ALLOCATE(import, 1));
        *import = (Import){.allocation = exported->allocation, .next = cuda->imports};
        ScreeResult result = map_allocation(cuda, exported, import);
        if (result != SCREE_OK) {
            free(import);
            return result;
        }
        cuda->imports = import;
    }
    import->block_count++;
    *out = import;
    return SCREE_OK;
}

static void drop_import(ScreeCuda *cuda, Import *import) {
    lock_acquire(cuda->lock);
    bool is_last = --import->block_count == 0;
    for (Import **link = &cuda->imports; is_last && *link; link = &(*link)->next)
        if (*link == import) {
            *link = import->next;
            break;
        }
    lock_release(cuda->lock);
    if (!is_last)
        return;
    cuda->driver.free(import->address);
    cuda->driver.destroy_memory(import->memory);
    free(import);
}

/* ---- Blocks ---- */

static ScreeResult new_block(ScreeCuda *cuda, uint64_t capacity_bytes, Block **out) {
    TRY(ALLOCATE(*out, 1));
    **out = (Block){.memory.ordinal = cuda->ordinal, .cuda = cuda, .capacity_bytes = capacity_bytes};
    lock_acquire(cuda->lock);
    cuda->references++;
    lock_release(cuda->lock);
    return SCREE_OK;
}

/* Frees CUDA's side of a block on which no work is pending. The caller drops the block's reference. */
static void unmap_block(Block *block) {
    if (block->import)
        drop_import(block->cuda, block->import);
    else if (block->memory.address)
        block->cuda->driver.free(block->memory.address);
    free(block);
}

/* For callers that hold another reference. `device` may be NULL if the block has no buffer. */
static void free_block(ScreeCuda *cuda, ScreeDevice *device, Block *block) {
    ScreeBuffer buffer = block->memory.buffer;
    unmap_block(block);
    scree_buffer_destroy(device, buffer);
    lock_acquire(cuda->lock);
    cuda->references--;
    lock_release(cuda->lock);
}

static ScreeResult import_buffer(ScreeCuda *cuda, Block *block) {
    ExportedBuffer exported;
    ScreeBufferDesc desc = {
        .name = "shared with CUDA", .size_bytes = block->capacity_bytes, .usage = SCREE_BUFFER_STORAGE};
    TRY(buffer_create_exported(cuda->device, &desc, &block->memory.buffer, &exported));
    TRY(share_import(cuda, &exported, &block->import));
    block->memory.address = block->import->address + exported.offset_bytes;
    return SCREE_OK;
}

static ScreeResult allocate_in_cuda(const ScreeCuda *cuda, uint64_t size_bytes, ScreeCudaMemory *memory) {
    uint64_t address;
    TRY(cuda_check(&cuda->driver, cuda->driver.allocate(&address, size_bytes), "allocate memory"));
    memory->address = address;
    return SCREE_OK;
}

static ScreeResult create_block(ScreeCuda *cuda, uint64_t capacity_bytes, Block **out) {
    Block *block;
    TRY(new_block(cuda, capacity_bytes, &block));
    ScreeResult result = capacity_bytes <= cuda->device->info.limits.max_buffer_bytes
                             ? import_buffer(cuda, block)
                             : allocate_in_cuda(cuda, capacity_bytes, &block->memory);
    if (result == SCREE_OK)
        *out = block;
    else
        free_block(cuda, cuda->device, block);
    return result;
}

/* Makes the released blocks spare. They stay released if CUDA's work cannot be waited for. */
static ScreeResult collect_released(ScreeCuda *cuda) {
    lock_acquire(cuda->lock);
    Block *first = cuda->released;
    lock_release(cuda->lock);
    if (!first)
        return SCREE_OK;
    TRY(synchronize(cuda));
    lock_acquire(cuda->lock);
    Block **link = &cuda->released;
    while (*link != first) /* those before it were released during the wait */
        link = &(*link)->next;
    *link = NULL;
    lock_release(cuda->lock);
    for (link = &first; *link; link = &(*link)->next)
        (*link)->spare_since = cuda->allocation_count;
    *link = cuda->spares;
    cuda->spares = first;
    return SCREE_OK;
}

/* Frees the spare blocks that are too old, and the oldest of the rest until they fit `max_bytes`. */
static void trim_spares(ScreeCuda *cuda, uint64_t max_bytes) {
    for (Block **link = &cuda->spares; *link;) {
        Block *block = *link;
        bool is_recent = cuda->allocation_count - block->spare_since <= MAX_IDLE_ALLOCATIONS;
        if (block->capacity_bytes && is_recent && block->capacity_bytes <= max_bytes) {
            max_bytes -= block->capacity_bytes;
            link = &block->next;
        } else {
            *link = block->next;
            free_block(cuda, cuda->device, block);
        }
    }
}

/* The smallest spare block that is large enough, and not over twice that. */
static Block *take_spare(ScreeCuda *cuda, uint64_t capacity_bytes) {
    Block **best = NULL;
    for (Block **link = &cuda->spares; *link; link = &(*link)->next) {
        uint64_t bytes = (*link)->capacity_bytes;
        if (bytes >= capacity_bytes && bytes / 2 <= capacity_bytes && (!best || bytes < (*best)->capacity_bytes))
            best = link;
    }
    Block *block = best ? *best : NULL;
    if (block)
        *best = block->next;
    return block;
}

static ScreeResult find_block(ScreeCuda *cuda, uint64_t capacity_bytes, Block **out) {
    cuda->allocation_count++;
    TRY(collect_released(cuda));
    *out = take_spare(cuda, capacity_bytes);
    trim_spares(cuda, *out ? UINT64_MAX : cuda->device->info.limits.memory_bytes / SPARE_DIVISOR);
    ScreeResult result = *out ? SCREE_OK : create_block(cuda, capacity_bytes, out);
    if (result != SCREE_ERROR_MEMORY || !cuda->spares)
        return result;
    trim_spares(cuda, 0);
    return create_block(cuda, capacity_bytes, out);
}

/* ---- The public calls ---- */

static ScreeResult start_cuda(ScreeCuda *cuda) {
    const ScreeDevice *device = cuda->device;
    if (device->info.vendor_id != VENDOR_NVIDIA)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "it is not one of NVIDIA's GPUs");
    if (!buffer_can_export(device))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "this back end or driver cannot export memory");
    TRY(cuda_driver_load(&cuda->driver));
    TRY(cuda_find_gpu(&cuda->driver, device->info.uuid, &cuda->ordinal, &cuda->gpu));
    return cuda_check(&cuda->driver, cuda->driver.retain_context(&cuda->context, cuda->gpu), "open the GPU");
}

ScreeResult scree_cuda_create(ScreeDevice *device, ScreeCuda **out) {
    *out = NULL;
    ScreeCuda *cuda;
    TRY(scree_device_check(device));
    TRY(ALLOCATE(cuda, 1));
    *cuda = (ScreeCuda){.process = process_id(), .device = device, .references = 1};
    ScreeResult result = lock_create(&cuda->lock);
    if (result == SCREE_OK)
        result = start_cuda(cuda);
    if (result == SCREE_OK) {
        *out = cuda;
        return SCREE_OK;
    }
    lock_destroy(cuda->lock);
    free(cuda);
    error_prefix("%s cannot share memory with CUDA", device->info.name);
    return result;
}

/* Here and in scree_cuda_release, a context that fails has no work left to wait for, so its blocks go regardless. */
void scree_cuda_destroy(ScreeCuda *cuda) {
    if (!cuda || cuda->process != process_id())
        return;
    bool has_entered = enter(cuda) == SCREE_OK;
    trim_spares(cuda, 0);
    lock_acquire(cuda->lock);
    ScreeDevice *device = cuda->device;
    Block *released = cuda->released;
    cuda->device = NULL;
    lock_release(cuda->lock);
    if (released)
        (void)synchronize(cuda);
    for (Block *next; released; released = next) {
        next = released->next;
        free_block(cuda, device, released);
    }
    if (has_entered)
        leave(cuda, SCREE_OK);
    drop_reference(cuda);
}

ScreeResult scree_cuda_allocate(ScreeCuda *cuda, uint64_t size_bytes, const ScreeCudaMemory **out) {
    *out = NULL;
    if (size_bytes > cuda->device->info.limits.memory_bytes)
        return FAIL(SCREE_ERROR_MEMORY, "%" PRIu64 " MiB are more than the memory of %s", size_bytes >> 20,
                    cuda->device->info.name);
    Block *block = NULL;
    TRY(enter(cuda));
    TRY(leave(cuda, find_block(cuda, ALIGN_UP(MAX(size_bytes, 1), ALIGNMENT_BYTES), &block)));
    block->memory.size_bytes = size_bytes;
    *out = &block->memory;
    return SCREE_OK;
}

void scree_cuda_release(const ScreeCudaMemory *memory) {
    Block *block = (Block *)memory;
    if (!block || block->cuda->process != process_id())
        return;
    ScreeCuda *cuda = block->cuda;
    lock_acquire(cuda->lock);
    bool is_kept = cuda->device;
    if (is_kept) {
        block->next = cuda->released;
        cuda->released = block;
    }
    lock_release(cuda->lock);
    if (is_kept)
        return;
    bool has_entered = enter(cuda) == SCREE_OK;
    (void)synchronize(cuda);
    unmap_block(block);
    if (has_entered)
        leave(cuda, SCREE_OK);
    drop_reference(cuda);
}

ScreeResult scree_cuda_trim(ScreeCuda *cuda) {
    TRY(enter(cuda));
    ScreeResult result = collect_released(cuda);
    trim_spares(cuda, 0);
    return leave(cuda, result);
}

static ScreeResult check_range(const ScreeCudaMemory *memory, uint64_t offset_bytes, uint64_t size_bytes) {
    if (offset_bytes > memory->size_bytes || size_bytes > memory->size_bytes - offset_bytes)
        return FAIL(SCREE_ERROR_ARGUMENT,
                    "%" PRIu64 " bytes at offset %" PRIu64 " pass the end of the memory, which has %" PRIu64,
                    size_bytes, offset_bytes, memory->size_bytes);
    return SCREE_OK;
}

static ScreeResult copy_to_host(const ScreeCuda *cuda, void *to, uint64_t from, uint64_t size_bytes) {
    TRY(synchronize(cuda));
    return cuda_check(&cuda->driver, cuda->driver.copy_to_host(to, from, size_bytes), "copy to the host");
}

ScreeResult scree_cuda_read(const ScreeCudaMemory *memory, uint64_t offset_bytes, uint64_t size_bytes, void *out) {
    const ScreeCuda *cuda = ((const Block *)memory)->cuda;
    TRY(check_range(memory, offset_bytes, size_bytes));
    TRY(enter(cuda));
    return leave(cuda, copy_to_host(cuda, out, memory->address + offset_bytes, size_bytes));
}

static ScreeResult copy_on_gpu(const ScreeCuda *cuda, uint64_t to, uint64_t from, uint64_t size_bytes) {
    TRY(synchronize(cuda));
    TRY(cuda_check(&cuda->driver, cuda->driver.copy(to, from, size_bytes), "copy"));
    return synchronize(cuda);
}

ScreeResult scree_cuda_clone(const ScreeCudaMemory *memory, uint64_t offset_bytes, uint64_t size_bytes,
                             const ScreeCudaMemory **out) {
    *out = NULL;
    ScreeCuda *cuda = ((const Block *)memory)->cuda;
    Block *clone = NULL;
    TRY(check_range(memory, offset_bytes, size_bytes));
    TRY(enter(cuda));
    ScreeResult result = new_block(cuda, 0, &clone);
    if (result != SCREE_OK)
        return leave(cuda, result);
    clone->memory.size_bytes = size_bytes;
    result = allocate_in_cuda(cuda, MAX(size_bytes, 1), &clone->memory);
    if (result == SCREE_OK)
        result = copy_on_gpu(cuda, clone->memory.address, memory->address + offset_bytes, size_bytes);
    if (result == SCREE_OK)
        *out = &clone->memory;
    else
        free_block(cuda, NULL, clone);
    return leave(cuda, result);
}

/* ---- For batches ---- */

ScreeResult cuda_memory_owner(const ScreeCudaMemory *memory, const ScreeDevice *device, ScreeCuda **out) {
    *out = ((const Block *)memory)->cuda;
    return (*out)->device == device ? SCREE_OK : FAIL(SCREE_ERROR_ARGUMENT, "its ScreeCuda is not this device's");
}

ScreeResult cuda_memory_write(const ScreeCudaMemory *to, uint64_t offset_bytes, const ScreeCudaMemory *from) {
    const ScreeCuda *cuda = ((const Block *)to)->cuda;
    TRY(enter(cuda));
    return leave(cuda, copy_on_gpu(cuda, to->address + offset_bytes, from->address, from->size_bytes));
}
