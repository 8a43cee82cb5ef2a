/* A guard against decompression bombs. References and compression let a small file describe any amount of data, so
 * before any is decoded, the sizes that the JSON declares are charged to a budget that grows with the bytes on disk.
 * Sums are doubles, so they cannot overflow. A malformed member counts as zero here; the step that reads it reports
 * it. */
#include "import/gltf/primitive.h"

enum {
    BUDGET_MIB = 256,
    BUDGET_PER_FILE_BYTE = 512,
};

ScreeResult gltf_spend(Gltf *gltf, double bytes) {
    if (bytes > gltf->budget_bytes)
        return FAIL(SCREE_ERROR_LIMIT, "the file describes more data than the limit of %d MiB plus %d times its size",
                    BUDGET_MIB, BUDGET_PER_FILE_BYTE);
    gltf->budget_bytes -= bytes;
    return SCREE_OK;
}

static double number_in(const Json *object, const char *key) {
    uint64_t number = 0;
    return field_size(object, key, &number) == SCREE_OK ? (double)number : 0;
}

/* The item of `list` that `owner[key]` refers to, or NULL. */
static const Json *follow(const Json *owner, const char *key, const Json *list) {
    return field_get(owner, key) ? json_at(list, (size_t)number_in(owner, key)) : NULL;
}

static double element_count(const Gltf *gltf, const Json *owner, const char *key) {
    return number_in(follow(owner, key, gltf->json.accessors), "count");
}

static double bytes_as_floats(const Json *accessor, double count) {
    uint32_t width = 0;
    return gltf_accessor_width(accessor, &width) == SCREE_OK ? count * width * sizeof(float) : 0;
}

static double expanded_bytes(const Json *view) {
    const Json *meshopt = gltf_meshopt_extension(view);
    return number_in(meshopt, "count") * number_in(meshopt, "byteStride");
}

static ScreeResult charge_view(Gltf *gltf, const Json *view) {
    return gltf_spend(gltf, expanded_bytes(view));
}

static ScreeResult charge_accessor(Gltf *gltf, const Json *accessor) {
    const Json *sparse = field_get(accessor, "sparse");
    double count = sparse ? number_in(accessor, "count") + number_in(sparse, "count") : 0;
    return gltf_spend(gltf, bytes_as_floats(accessor, count));
}

static ScreeResult charge_image(Gltf *gltf, const Json *image) {
    const Json *view = follow(image, "bufferView", gltf->json.views);
    return gltf_spend(gltf, fmax(number_in(view, "byteLength"), expanded_bytes(view)));
}

/* Every vertex of a mesh has each attribute and morph target that one of its primitives has. */
typedef struct MeshClaim {
    double triangles, vertices;
    bool has[GLTF_ATTRIBUTE_COUNT];
    uint8_t *targets; /* a bit for each of position, normal and tangent */
} MeshClaim;

static ScreeResult add_primitive(Gltf *gltf, const Json *primitive, MeshClaim *claim) {
    const Json *attributes = field_get(primitive, "attributes"), *targets = field_get(primitive, "targets");
    double mode = field_get(primitive, "mode") ? number_in(primitive, "mode") : GLTF_TRIANGLES;
    if (mode < GLTF_TRIANGLES)
        return SCREE_OK;
    DracoSize draco;
    TRY(gltf_primitive_measure(gltf, primitive, &draco));
    double vertices = fmax(element_count(gltf, attributes, gltf_attribute_names[GLTF_POSITION]), draco.vertices);
    double length = field_get(primitive, "indices") ? element_count(gltf, primitive, "indices") : vertices;
    double corners = fmax(length, 3 * draco.triangles) * (mode == GLTF_TRIANGLES ? 1 : 3);
    /* Generating normals may give each corner a vertex, with a copy of every morph target. */
    bool may_split = targets && !field_get(attributes, gltf_attribute_names[GLTF_NORMAL]);
    claim->triangles += corners / 3;
    claim->vertices += fmax(may_split ? corners : fmin(vertices, corners), draco.vertices);
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++)
        claim->has[i] |= field_get(attributes, gltf_attribute_names[i]) != NULL;
    for (size_t i = 0, sets = 0; i < json_member_count(attributes) && sets < 2; i++) /* a material may choose any */
        if (name_after(json_member_key(attributes, i), "TEXCOORD_"))
            claim->has[GLTF_UV0 + sets++] = true;
    for (size_t target = 0; target < json_count(targets); target++)
        for (int i = GLTF_POSITION; i <= GLTF_TANGENT; i++)
            if (field_get(json_at(targets, target), gltf_attribute_names[i]))
                claim->targets[target] |= (uint8_t)(1U << i);
    return gltf_spend(gltf, draco.decoder_bytes);
}

static ScreeResult charge_mesh(Gltf *gltf, const Json *mesh, size_t *morph_count) {
    static const uint8_t attribute_bytes[GLTF_ATTRIBUTE_COUNT] = {
        [GLTF_POSITION] = 12, [GLTF_NORMAL] = 12, [GLTF_TANGENT] = 16, [GLTF_UV0] = 8,
        [GLTF_UV1] = 8,       [GLTF_COLOR] = 4,   [GLTF_JOINTS0] = 8,  [GLTF_WEIGHTS0] = 16};
    const Json *primitives = field_get(mesh, "primitives");
    size_t target_count = 0;
    for (size_t i = 0; i < json_count(primitives); i++)
        target_count = MAX(target_count, json_count(field_get(json_at(primitives, i), "targets")));
    *morph_count = target_count;
    MeshClaim claim = {0};
    TRY(ARENA_ALLOCATE(&gltf->arena, claim.targets, target_count));
    for (size_t i = 0; i < json_count(primitives); i++)
        TRY(gltf_within("primitive", i, add_primitive(gltf, json_at(primitives, i), &claim)));
    double vertex_bytes = 0;
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++)
        vertex_bytes += claim.has[i] ? attribute_bytes[i] : 0;
    for (size_t i = 0; i < target_count; i++)
        vertex_bytes += (double)sizeof(Vec3) * __builtin_popcount(claim.targets[i]);
    return gltf_spend(gltf, claim.triangles * 3 * sizeof(uint32_t) + claim.vertices * vertex_bytes);
}

static ScreeResult charge_animation(Gltf *gltf, const Json *animation) {
    static const char *const keys[] = {"input", "output"};
    const Json *channels = field_get(animation, "channels");
    for (size_t i = 0; i < json_count(channels); i++) {
        const Json *sampler = follow(json_at(channels, i), "sampler", field_get(animation, "samplers"));
        for (size_t key = 0; key < COUNT_OF(keys); key++) {
            const Json *accessor = follow(sampler, keys[key], gltf->json.accessors);
            TRY(gltf_spend(gltf, bytes_as_floats(accessor, number_in(accessor, "count"))));
        }
    }
    return SCREE_OK;
}

/* Each instance is bounded and drawn with all its joints and morph weights. */
static ScreeResult charge_node(Gltf *gltf, const GltfNode *node, const size_t *morph_counts) {
    if (node->mesh >= json_count(gltf->json.meshes))
        return SCREE_OK;
    const Json *attributes = field_get(field_extension(node->json, "EXT_mesh_gpu_instancing"), "attributes");
    double count =
        fmax(fmax(element_count(gltf, attributes, "TRANSLATION"), element_count(gltf, attributes, "ROTATION")),
             fmax(element_count(gltf, attributes, "SCALE"), 1));
    size_t joint_count = json_count(field_get(follow(node->json, "skin", gltf->json.skins), "joints"));
    size_t bytes =
        sizeof(AssetInstance) + joint_count * sizeof(ScreeTransform) + morph_counts[node->mesh] * sizeof(double);
    return gltf_spend(gltf, count * (double)bytes);
}

static ScreeResult charge_each(Gltf *gltf, const char *kind, const Json *list,
                               ScreeResult (*charge)(Gltf *gltf, const Json *item)) {
    for (size_t i = 0; i < json_count(list); i++)
        TRY(gltf_within(kind, i, charge(gltf, json_at(list, i))));
    return SCREE_OK;
}

ScreeResult gltf_check_claims(Gltf *gltf) {
    uint64_t file_bytes = file_reader_size(gltf->request->file);
    for (size_t i = 0; i < gltf->files.count; i++)
        file_bytes += file_reader_size(gltf->files.items[i]);
    gltf->budget_bytes = BUDGET_MIB * 0x1p20 + BUDGET_PER_FILE_BYTE * (double)file_bytes;

    TRY(charge_each(gltf, "buffer view", gltf->json.views, charge_view)); /* first: measuring Draco reads a view */
    TRY(charge_each(gltf, "accessor", gltf->json.accessors, charge_accessor));
    TRY(charge_each(gltf, "image", gltf->json.images, charge_image));
    TRY(charge_each(gltf, "animation", gltf->json.animations, charge_animation));
    size_t *morph_counts = NULL;
    TRY(ARENA_ALLOCATE(&gltf->arena, morph_counts, json_count(gltf->json.meshes)));
    for (size_t i = 0; i < json_count(gltf->json.meshes); i++)
        TRY(gltf_within("mesh", i, charge_mesh(gltf, json_at(gltf->json.meshes, i), &morph_counts[i])));
    for (size_t i = 0; i < gltf->nodes.count; i++)
        TRY(gltf_within("node", i, charge_node(gltf, &gltf->nodes.items[i], morph_counts)));
    return SCREE_OK;
}
