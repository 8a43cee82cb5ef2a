/* The pipeline cache's file: a checksum, then the back end's bytes. Drivers trust those bytes, so we check them. */
#include "rhi/device.h"

#include <xxhash.h>

Bytes pipeline_cache_open(const MappedFile *file, uint64_t *checksum) {
    uint64_t stored;
    if (file->size <= sizeof stored)
        return (Bytes){0};
    memcpy(&stored, file->bytes, sizeof stored);
    Bytes content = {file->bytes + sizeof stored, file->size - sizeof stored};
    if (XXH3_64bits(content.start, content.size) != stored)
        return (Bytes){0};
    *checksum = stored;
    return content;
}

static ScreeResult write_if_changed(const ScreeDevice *device, const void *bytes, size_t size) {
    uint64_t checksum = XXH3_64bits(bytes, size);
    if (!size || checksum == device->cache_checksum)
        return SCREE_OK;
    FileWriter *writer;
    TRY(file_writer_open(device->cache_path, &writer));
    ScreeResult result = file_writer_append(writer, &checksum, sizeof checksum);
    if (result == SCREE_OK)
        result = file_writer_append(writer, bytes, size);
    return file_writer_close(writer, result);
}

ScreeResult pipeline_cache_save(const ScreeDevice *device) {
    void *bytes = NULL;
    size_t size = 0;
    ScreeResult result = device->backend->pipelines->save_cache(device->gpu, &bytes, &size);
    if (result == SCREE_OK)
        result = write_if_changed(device, bytes, size);
    free(bytes);
    return result;
}
