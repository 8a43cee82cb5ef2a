/* Where a primitive's data is: in accessors, or in a Draco stream that stands in for them. */
#include "import/gltf/primitive.h"

#define DRACO "KHR_draco_mesh_compression"

const char *const gltf_attribute_names[GLTF_ATTRIBUTE_COUNT] = {
    "POSITION", "NORMAL",   "TANGENT",   "TEXCOORD_0", "TEXCOORD_1",
    "COLOR_0",  "JOINTS_0", "WEIGHTS_0", "JOINTS_1",   "WEIGHTS_1",
};

#ifdef SCREE_HAS_DRACO

ScreeResult gltf_primitive_measure(Gltf *gltf, const Json *primitive, DracoSize *out) {
    *out = (DracoSize){0};
    const Json *extension = field_extension(primitive, DRACO);
    if (!extension)
        return SCREE_OK;
    GltfView view;
    TRY(gltf_view(gltf, extension, &view));
    return draco_measure(view.data.bytes, view.data.size, out);
}

static ScreeResult make_room(Arena *arena, uint32_t count, GltfAccessor *accessor, uint8_t **bytes) {
    accessor->count = count;
    accessor->stride = gltf_element_bytes(accessor);
    TRY(ARENA_ALLOCATE(arena, *bytes, count * accessor->stride));
    accessor->bytes = *bytes;
    return SCREE_OK;
}

static ScreeResult copy_draco(const DracoMesh *draco, const Json *ids, Arena *arena, GltfRun *run,
                              GltfAccessor *indices) {
    uint8_t *bytes = NULL;
    *indices = (GltfAccessor){.width = 1, .component = GLTF_UINT32};
    TRY(make_room(arena, draco_corner_count(draco), indices, &bytes));
    draco_copy_corners(draco, bytes);
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        GltfAccessor *accessor = &run->attributes[i];
        uint32_t id = 0;
        TRY(field_index(ids, gltf_attribute_names[i], NO_INDEX, &id));
        if (!accessor->bytes || id == NO_INDEX)
            continue;
        TRY(make_room(arena, draco_vertex_count(draco), accessor, &bytes));
        if (!draco_copy_attribute(draco, id, accessor, bytes))
            return FAIL(SCREE_ERROR_FORMAT, "its Draco data has no %s that fits the accessor", gltf_attribute_names[i]);
    }
    return SCREE_OK;
}

static ScreeResult spend_on_draco(void *gltf, double bytes) {
    return gltf_spend(gltf, bytes);
}

static ScreeResult decode_draco(Gltf *gltf, const Json *extension, Arena *arena, GltfRun *run, GltfAccessor *indices) {
    GltfView view;
    TRY(gltf_view(gltf, extension, &view));
    DracoMesh *draco = NULL;
    TRY(draco_decode(view.data.bytes, view.data.size, (DracoBudget){spend_on_draco, gltf}, &draco));
    ScreeResult result = copy_draco(draco, field_get(extension, "attributes"), arena, run, indices);
    draco_free(draco);
    return result;
}

#else

ScreeResult gltf_primitive_measure(Gltf *gltf, const Json *primitive, DracoSize *out) {
    (void)gltf, (void)primitive;
    *out = (DracoSize){0};
    return SCREE_OK;
}

static ScreeResult decode_draco(Gltf *gltf, const Json *extension, Arena *arena, GltfRun *run, GltfAccessor *indices) {
    (void)gltf, (void)extension, (void)arena, (void)indices;
    bool has_uncompressed_copy = run->attributes[GLTF_POSITION].stride != 0;
    return has_uncompressed_copy ? SCREE_OK
                                 : FAIL(SCREE_ERROR_UNSUPPORTED, "this build lacks Draco, which " DRACO " needs");
}

#endif

static ScreeResult check_accessors(const GltfRun *run, const GltfAccessor *indices) {
    uint32_t count = run->attributes[GLTF_POSITION].count;
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++)
        if (run->attributes[i].bytes && run->attributes[i].count != count)
            return FAIL(SCREE_ERROR_FORMAT, "%s has %u elements, but POSITION has %u", gltf_attribute_names[i],
                        run->attributes[i].count, count);
    if (indices->bytes && !gltf_holds_indices(indices))
        return FAIL(SCREE_ERROR_FORMAT, "its indices are not unsigned integers");
    return SCREE_OK;
}

ScreeResult gltf_primitive_accessors(Gltf *gltf, const Json *primitive, Arena *arena, GltfRun *run,
                                     GltfAccessor *indices) {
    static const uint32_t widths[GLTF_ATTRIBUTE_COUNT] = {3, 3, 4, 2, 2, 4, 4, 4, 4, 4};
    const Json *attributes = field_get(primitive, "attributes");
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        TRY(gltf_any_accessor(gltf, attributes, gltf_attribute_names[i], &run->attributes[i]));
        bool lacks_alpha = i == GLTF_COLOR && run->attributes[i].width == 3;
        TRY(gltf_accessor(gltf, attributes, gltf_attribute_names[i], lacks_alpha ? 3 : widths[i], &run->attributes[i]));
    }
    TRY(gltf_accessor(gltf, primitive, "indices", 1, indices));
    TRY(field_list(primitive, "targets", &run->targets));
    const Json *draco = field_extension(primitive, DRACO);
    if (draco)
        TRY(decode_draco(gltf, draco, arena, run, indices));
    if (!run->attributes[GLTF_NORMAL].bytes) /* glTF asks this: they would not fit the generated normals */
        run->attributes[GLTF_TANGENT] = (GltfAccessor){0};
    return check_accessors(run, indices);
}
