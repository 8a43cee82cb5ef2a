/* Buffer views under EXT_meshopt_compression and KHR_meshopt_compression. */
#include "import/gltf/gltf.h"

#include <meshoptimizer.h>

typedef enum Mode {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES
} Mode;
typedef enum Filter {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL,
    FILTER_COLOR
} Filter;

const Json *gltf_meshopt_extension(const Json *object) {
    const Json *extension = field_extension(object, "EXT_meshopt_compression");
    return extension ? extension : field_extension(object, "KHR_meshopt_compression");
}

/* meshoptimizer asserts these. */
static bool layout_is_legal(Mode mode, Filter filter, uint64_t count, uint64_t stride) {
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4) && (mode == MODE_INDICES || count % 3 == 0);
    if (filter == FILTER_OCTAHEDRAL || filter == FILTER_COLOR)
        return stride == 4 || stride == 8;
    if (filter == FILTER_QUATERNION)
        return stride == 8;
    return stride > 0 && stride <= 256 && stride % 4 == 0;
}

ScreeResult gltf_meshopt_decode(Gltf *gltf, const Json *extension, GltfBytes packed, GltfBytes *out) {
    static const char *const mode_names[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filter_names[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const filters[])(void *, size_t, size_t) = {NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                                                              meshopt_decodeFilterExp, meshopt_decodeFilterColor};
    uint32_t mode = MODE_ATTRIBUTES, filter = FILTER_NONE;
    uint64_t count = 0, stride = 0;
    TRY(field_choice(extension, "mode", mode_names, &mode));
    TRY(field_choice(extension, "filter", filter_names, &filter));
    TRY(field_size(extension, "count", &count));
    TRY(field_size(extension, "byteStride", &stride));
    if (!layout_is_legal(mode, filter, count, stride))
        return FAIL(SCREE_ERROR_FORMAT, "its meshopt mode, filter, count and stride do not go together");
    uint8_t *bytes = NULL;
    TRY(ARENA_ALLOCATE(&gltf->arena, bytes, count * stride));
    if (decoders[mode](bytes, count, stride, packed.bytes, packed.size) != 0)
        return FAIL(SCREE_ERROR_FORMAT, "its meshopt data is damaged");
    if (filter != FILTER_NONE)
        filters[filter](bytes, count, stride);
    *out = (GltfBytes){bytes, count * stride};
    return SCREE_OK;
}
