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

typedef struct Decoding {
    uint32_t mode, filter;
    uint64_t count, stride;
    uint8_t *packed, *bytes;
} Decoding;

static ScreeResult decode(Gltf *gltf, Extent packed, Decoding *decoding, Extent *out) {
    static int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    static void (*const filters[])(void *, size_t, size_t) = {NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                                                              meshopt_decodeFilterExp, meshopt_decodeFilterColor};
    static const char what[] = "decoding its meshopt data";
    uint64_t count = decoding->count, stride = decoding->stride;
    TRY(gltf_borrow(gltf, (double)packed.size + (double)count * (double)stride, what));
    TRY(gltf_load(gltf, packed, what, &decoding->packed));
    TRY(ALLOCATE(decoding->bytes, count * stride));
    if (decoders[decoding->mode](decoding->bytes, count, stride, decoding->packed, packed.size) != 0)
        return FAIL(SCREE_ERROR_FORMAT, "its meshopt data is damaged");
    if (decoding->filter != FILTER_NONE)
        filters[decoding->filter](decoding->bytes, count, stride);
    Table table;
    TRY(gltf_spill(gltf, decoding->bytes, count * stride, (uint32_t)stride, &table));
    *out = table.extent;
    return SCREE_OK;
}

ScreeResult gltf_meshopt_decode(Gltf *gltf, const Json *extension, Extent packed, Extent *out) {
    static const char *const mode_names[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filter_names[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR", NULL};
    Decoding decoding = {.mode = MODE_ATTRIBUTES, .filter = FILTER_NONE};
    TRY(field_choice(extension, "mode", mode_names, &decoding.mode));
    TRY(field_choice(extension, "filter", filter_names, &decoding.filter));
    TRY(field_size(extension, "count", &decoding.count));
    TRY(field_size(extension, "byteStride", &decoding.stride));
    if (!layout_is_legal(decoding.mode, decoding.filter, decoding.count, decoding.stride))
        return FAIL(SCREE_ERROR_FORMAT, "its meshopt mode, filter, count and stride do not go together");
    ScreeResult result = decode(gltf, packed, &decoding, out);
    free(decoding.packed);
    free(decoding.bytes);
    return result;
}
