#include "gauges.h"

#include "rhi/device.h"
#include "rhi/format.h"
#include "rhi/vulkan/gpu.h"

#include <malloc.h>
#include <stdio.h>
#include <unistd.h>

static const double MIB = 1 << 20;

static uint64_t resident_bytes(void) {
    char line[256] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    const char *second = file && fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    if (file)
        fclose(file);
    return second ? strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

static uint64_t own_bytes(ObjectKind kind, const void *object) {
    const Buffer *buffer = object;
    const Texture *texture = object;
    if (kind == OBJECT_BUFFER && !buffer->heap)
        return buffer->desc.size_bytes;
    if (kind == OBJECT_TEXTURE && !texture->heap)
        return format_texture_bytes(&texture->desc);
    return kind == OBJECT_HEAP ? ((const Heap *)object)->desc.size_bytes : 0;
}

static uint64_t driver_bytes(const ScreeDevice *device) {
    VmaTotalStatistics statistics = {0};
    if (device->info.backend == SCREE_BACKEND_VULKAN)
        vmaCalculateStatistics(device->gpu->allocator, &statistics);
    return statistics.total.statistics.blockBytes;
}

Reading gauges_read(ScreeDevice *device, const ScreeRenderer *renderer) {
    struct mallinfo heap = mallinfo(); /* counts up to 4 GiB; mallinfo2 needs glibc 2.33 */
    Reading reading = {{
        [GAUGE_RESIDENT_MIB] = (double)resident_bytes() / MIB,
        [GAUGE_HEAP_MIB] = (double)((unsigned)heap.uordblks + (unsigned)heap.hblkhd) / MIB,
        [GAUGE_DRIVER_MIB] = (double)driver_bytes(device) / MIB,
        [GAUGE_SHADOWS_MIB] = (double)gauges_shadow_bytes(renderer) / MIB,
    }};
    lock_acquire(device->lock);
    for (ObjectKind kind = 0; kind < OBJECT_KIND_COUNT; kind++) {
        for (uint32_t slot = 0; slot < device->pools[kind].slot_count; slot++) {
            bool is_live;
            const void *object = pool_at(&device->pools[kind], slot, &is_live);
            reading.values[GAUGE_OBJECTS] += is_live;
            reading.values[GAUGE_RESOURCES_MIB] += is_live ? (double)own_bytes(kind, object) / MIB : 0;
        }
    }
    lock_release(device->lock);
    return reading;
}
