/* Locates a primitive's data: in accessors, or in a Draco stream that replaces them. */
#include "import/gltf/primitive.h"

#include <stdio.h>

#define DRACO "KHR_draco_mesh_compression"

/* The keys in "attributes" that a primitive's run is read from. */
typedef struct Keys {
    char of[GLTF_ATTRIBUTE_COUNT][sizeof "TEXCOORD_4294967295"];
} Keys;

#ifdef SCREE_HAS_DRACO

static const char decoding_draco[] = "decoding its Draco data";

ScreeResult gltf_primitive_measure(Gltf *gltf, const Json *primitive, DracoSize *out) {
    *out = (DracoSize){0};
    const Json *extension = field_extension(primitive, DRACO);
    if (!extension)
        return SCREE_OK;
    GltfView view;
    TRY(gltf_view(gltf, extension, &view));
    uint8_t *bytes = NULL;
    ScreeResult result = gltf_load(gltf, view.data, decoding_draco, &bytes);
    if (result == SCREE_OK)
        result = draco_measure(bytes, view.data.size, out);
    free(bytes);
    return result;
}

typedef struct Decoding {
    Gltf *gltf;
    uint8_t *packed;
    DracoSize size;
    DracoMesh *mesh;
    ByteArray elements;
} Decoding;

/* Replaces an accessor by one of the same type for the first `count` of the decoding's elements. */
static ScreeResult spill_elements(const Decoding *decoding, uint32_t count, const GltfTable **accessor) {
    GltfTable *copy = arena_copy(&decoding->gltf->arena, *accessor, sizeof *copy);
    if (!copy)
        return SCREE_ERROR_MEMORY;
    *accessor = copy;
    uint32_t size = copy->table.record_bytes;
    return gltf_spill(decoding->gltf, decoding->elements.items, (size_t)count * size, size, &copy->table);
}

static ScreeResult copy_draco(Decoding *decoding, const Json *ids, const Keys *keys, GltfRun *run,
                              const GltfTable **indices) {
    uint32_t corner_count = draco_corner_count(decoding->mesh), count = draco_vertex_count(decoding->mesh);
    TRY(ARRAY_RESERVE(decoding->elements, corner_count * sizeof(uint32_t)));
    draco_copy_corners(decoding->mesh, decoding->elements.items);
    *indices = &gltf_index_type;
    TRY(spill_elements(decoding, corner_count, indices));
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        const GltfTable *accessor = run->attributes[i];
        uint32_t id = 0;
        TRY(field_index(ids, keys->of[i], NO_INDEX, &id));
        if (!accessor || id == NO_INDEX)
            continue;
        TRY(ARRAY_RESERVE(decoding->elements, (size_t)count * accessor->table.record_bytes));
        GltfAccessor layout = {.count = count, .width = accessor->width, .component = accessor->component};
        if (!draco_copy_attribute(decoding->mesh, id, &layout, decoding->elements.items))
            return FAIL(SCREE_ERROR_FORMAT, "its Draco data has no %s that fits the accessor", keys->of[i]);
        TRY(spill_elements(decoding, count, &run->attributes[i]));
    }
    return SCREE_OK;
}

/* The decoder holds attributes both quantized and as they are, beside the tables that predict them. */
static ScreeResult spend_on_draco(void *user, double attribute_bytes) {
    const Decoding *decoding = user;
    TRY(gltf_spend(decoding->gltf, attribute_bytes));
    return gltf_borrow(decoding->gltf, 2 * decoding->size.decoder_bytes + 3 * attribute_bytes, decoding_draco);
}

static ScreeResult decode_view(Decoding *decoding, const Json *extension) {
    GltfView view;
    TRY(gltf_view(decoding->gltf, extension, &view));
    TRY(gltf_load(decoding->gltf, view.data, decoding_draco, &decoding->packed));
    TRY(draco_measure(decoding->packed, view.data.size, &decoding->size));
    TRY(spend_on_draco(decoding, 0));
    return draco_decode(decoding->packed, view.data.size, (DracoBudget){spend_on_draco, decoding}, &decoding->mesh);
}

static ScreeResult decode_draco(Gltf *gltf, const Json *extension, const Keys *keys, GltfRun *run,
                                const GltfTable **indices) {
    Decoding decoding = {.gltf = gltf};
    ScreeResult result = decode_view(&decoding, extension);
    if (result == SCREE_OK)
        result = copy_draco(&decoding, field_get(extension, "attributes"), keys, run, indices);
    draco_free(decoding.mesh);
    free(decoding.packed);
    free(decoding.elements.items);
    return result;
}

bool gltf_primitive_is_decoded(const Json *primitive) {
    return field_extension(primitive, DRACO) != NULL;
}

#else

ScreeResult gltf_primitive_measure(Gltf *gltf, const Json *primitive, DracoSize *out) {
    (void)gltf, (void)primitive;
    *out = (DracoSize){0};
    return SCREE_OK;
}

static ScreeResult decode_draco(Gltf *gltf, const Json *extension, const Keys *keys, GltfRun *run,
                                const GltfTable **indices) {
    (void)gltf, (void)extension, (void)keys, (void)indices;
    bool has_uncompressed_copy = run->attributes[GLTF_POSITION]->table.stride != 0;
    return has_uncompressed_copy ? SCREE_OK
                                 : FAIL(SCREE_ERROR_UNSUPPORTED, "this build lacks Draco, which " DRACO " needs");
}

bool gltf_primitive_is_decoded(const Json *primitive) {
    (void)primitive;
    return false;
}

#endif

static ScreeResult check_accessors(const Keys *keys, const GltfRun *run, const GltfTable *indices) {
    uint32_t count = gltf_run_length(run);
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++)
        if (run->attributes[i] && run->attributes[i]->table.count != count)
            return FAIL(SCREE_ERROR_FORMAT, "%s has %u elements, but POSITION has %u", keys->of[i],
                        run->attributes[i]->table.count, count);
    for (int i = GLTF_JOINTS0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        int partner = (i - GLTF_JOINTS0) % 2 ? i - 1 : i + 1;
        if (run->attributes[i] && !run->attributes[partner])
            return FAIL(SCREE_ERROR_FORMAT, "it has %s but no %s", keys->of[i], keys->of[partner]);
    }
    if (indices && !gltf_is_unsigned(indices->component))
        return FAIL(SCREE_ERROR_FORMAT, "its indices are not unsigned integers");
    return SCREE_OK;
}

/* The primitive's material chooses its two UV sets. */
static ScreeResult choose_keys(Gltf *gltf, const Json *primitive, Keys *keys) {
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++)
        memcpy(keys->of[i], gltf_attribute_names[i], strlen(gltf_attribute_names[i]) + 1);
    uint32_t index = 0;
    TRY(field_index(primitive, "material", json_count(gltf->json.materials), &index));
    for (int set = 0; set < 2 && index != NO_INDEX; set++) {
        const GltfMaterial *material = &gltf->materials[index];
        char *key = keys->of[GLTF_UV0 + set];
        snprintf(key, sizeof keys->of[0], "TEXCOORD_%u", material->uv_sources[set]);
        if (material->uses_uvs[set] && !field_get(field_get(primitive, "attributes"), key))
            gltf_warn(gltf, "some primitives lack the %s that their textures use, and show one texel of them", key);
    }
    return SCREE_OK;
}

ScreeResult gltf_primitive_accessors(Gltf *gltf, const Json *primitive, GltfRun *run, const GltfTable **indices) {
    static const uint32_t widths[GLTF_COLOR] = {3, 3, 4, 2, 2};
    const Json *attributes = field_get(primitive, "attributes");
    Keys keys;
    TRY(choose_keys(gltf, primitive, &keys));
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        TRY(gltf_find_accessor(gltf, attributes, keys.of[i], 0, &run->attributes[i]));
        bool lacks_alpha = i == GLTF_COLOR && run->attributes[i] && run->attributes[i]->width == 3;
        if (run->attributes[i] && !lacks_alpha)
            TRY(gltf_find_accessor(gltf, attributes, keys.of[i], i < GLTF_COLOR ? widths[i] : 4, &run->attributes[i]));
    }
    TRY(gltf_find_accessor(gltf, primitive, "indices", 1, indices));
    TRY(field_list(primitive, "targets", &run->targets));
    const Json *draco = field_extension(primitive, DRACO);
    if (draco)
        TRY(decode_draco(gltf, draco, &keys, run, indices));
    if (!run->attributes[GLTF_NORMAL]) /* glTF 2.0, "Meshes": ignore tangents without normals */
        run->attributes[GLTF_TANGENT] = NULL;
    return check_accessors(&keys, run, *indices);
}
