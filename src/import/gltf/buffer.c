/* Buffers, and the views into them. */
#include "import/gltf/accessor.h"

#include <inttypes.h>

enum {
    MAX_STRIDE_BYTES = 65536
};

static ScreeResult load_buffer(Gltf *gltf, size_t index) {
    const Json *json = json_at(gltf->json.buffers, index);
    bool is_fallback = false; /* for readers that cannot decompress */
    TRY(field_flag(gltf_meshopt_extension(json), "fallback", &is_fallback));
    Extent *buffer = &gltf->buffers[index];
    if (*field_text(json, "uri") && !is_fallback)
        TRY(gltf_uri_load(gltf, json, buffer));
    else if (index == 0 && !is_fallback)
        *buffer = gltf->binary_chunk;
    uint64_t length = buffer->size;
    TRY(field_size(json, "byteLength", &length));
    if (buffer->size && length > ALIGN_UP(buffer->size, 4))
        return FAIL(SCREE_ERROR_FORMAT, "it is cut short: it has %" PRIu64 " bytes, but its \"byteLength\" is %" PRIu64,
                    buffer->size, length);
    return SCREE_OK;
}

ScreeResult gltf_load_buffers(Gltf *gltf) {
    TRY(ARENA_ALLOCATE(&gltf->arena, gltf->buffers, json_count(gltf->json.buffers)));
    TRY(ARENA_ALLOCATE(&gltf->arena, gltf->views, json_count(gltf->json.views)));
    TRY(ARENA_ALLOCATE(&gltf->arena, gltf->accessors, json_count(gltf->json.accessors)));
    for (size_t i = 0; i < json_count(gltf->json.buffers); i++)
        TRY(gltf_within("buffer", i, load_buffer(gltf, i)));
    return SCREE_OK;
}

static ScreeResult slice_buffer(const Gltf *gltf, const Json *json, Extent *out) {
    uint32_t index = 0;
    uint64_t offset = 0, length = 0;
    TRY(field_required_index(json, "buffer", json_count(gltf->json.buffers), &index));
    TRY(field_size(json, "byteOffset", &offset));
    TRY(field_require(json, "byteLength"));
    TRY(field_size(json, "byteLength", &length));
    Extent buffer = gltf->buffers[index];
    uint64_t declared = UINT64_MAX;
    TRY(field_size(json_at(gltf->json.buffers, index), "byteLength", &declared));
    if (offset + length > declared && offset + length > ALIGN_UP(declared, 4))
        return FAIL(SCREE_ERROR_FORMAT, "it ends at byte %" PRIu64 ", but the \"byteLength\" of buffer %u is %" PRIu64,
                    offset + length, index, declared);
    if (!buffer.size || offset + length > buffer.size)
        return FAIL(SCREE_ERROR_FORMAT, "buffer %u is cut short: it has %" PRIu64 " bytes of the %" PRIu64 " needed",
                    index, buffer.size, offset + length);
    *out = extent_slice(buffer, offset, length);
    return SCREE_OK;
}

static ScreeResult load_view(Gltf *gltf, const Json *json, GltfView *view) {
    uint64_t stride = 0;
    TRY(field_size(json, "byteStride", &stride));
    if (stride > MAX_STRIDE_BYTES)
        return FAIL(SCREE_ERROR_LIMIT, "\"byteStride\" is past the limit of %d", MAX_STRIDE_BYTES);
    view->stride = (size_t)stride;
    const Json *meshopt = gltf_meshopt_extension(json);
    if (!meshopt)
        return slice_buffer(gltf, json, &view->data);
    Extent packed;
    TRY(slice_buffer(gltf, meshopt, &packed));
    return gltf_meshopt_decode(gltf, meshopt, packed, &view->data);
}

ScreeResult gltf_view(Gltf *gltf, const Json *owner, GltfView *out) {
    uint32_t index = 0;
    TRY(field_required_index(owner, "bufferView", json_count(gltf->json.views), &index));
    GltfView *view = &gltf->views[index];
    if (view->is_unreadable)
        return FAIL(SCREE_ERROR_FORMAT, "buffer view %u is unreadable", index);
    if (!view->is_loaded) {
        view->is_unreadable = true;
        TRY(gltf_within("buffer view", index, load_view(gltf, json_at(gltf->json.views, index), view)));
        view->is_unreadable = false;
        view->is_loaded = true;
    }
    *out = *view;
    return SCREE_OK;
}
