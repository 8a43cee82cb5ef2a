/* Plans each glTF mesh as one mesh of all its primitives. */
#include "import/gltf/primitive.h"

#include <inttypes.h>
#include <string.h>

typedef struct Builder {
    Gltf *gltf;
    PlainMesh *mesh;
    GltfMeshPlan *plan;
    Names addresses;                    /* where the accessors of each distinct vertex set begin */
    Array(const GltfRun *) latest_runs; /* parallel to `addresses` */
} Builder;

/* Default materials follow the file's own: a grey one, and a white one that lets vertex colours show as they are. */
static ScreeResult find_material(Gltf *gltf, const Json *json, bool has_colors, uint32_t *index) {
    TRY(field_index(json, "material", json_count(gltf->json.materials), index));
    if (*index != NO_INDEX)
        return SCREE_OK;
    uint32_t *known = has_colors ? &gltf->white_material : &gltf->grey_material;
    if (*known == NO_INDEX) {
        AssetMaterial material = asset_material_default();
        if (has_colors)
            material_whiten(&material);
        *known = (uint32_t)gltf->source->description.materials.count;
        TRY(ARRAY_PUSH(gltf->source->description.materials, material));
    }
    *index = *known;
    return SCREE_OK;
}

static bool have_same_targets(const GltfRun *a, const GltfRun *b) {
    bool same = json_count(a->targets) == json_count(b->targets);
    for (size_t target = 0; same && target < json_count(a->targets); target++) {
        for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
            const Json *left = field_get(json_at(a->targets, target), gltf_attribute_names[i]);
            const Json *right = field_get(json_at(b->targets, target), gltf_attribute_names[i]);
            same &= json_kind(left) == json_kind(right) && json_as_number(left) == json_as_number(right);
        }
        same &= json_member_count(json_at(a->targets, target)) == json_member_count(json_at(b->targets, target));
    }
    return same;
}

static bool have_same_vertices(const GltfRun *a, const GltfRun *b) {
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        const GltfTable *left = a->attributes[i], *right = b->attributes[i];
        if (left != right && (!left || !right || memcmp(left, right, sizeof *left) != 0))
            return false;
    }
    return have_same_targets(a, b);
}

/* Deduplicates vertex runs: the new run, at `runs[run_count]`, is kept unless an earlier one has the same vertices. */
static ScreeResult share_run(Builder *builder, GltfPrimitive *primitive) {
    GltfMeshPlan *plan = builder->plan;
    const GltfRun *fresh = &plan->runs[plan->run_count];
    uint64_t key[GLTF_ATTRIBUTE_COUNT][3] = {0};
    size_t length = 0;
    for (size_t i = 0; i < GLTF_ATTRIBUTE_COUNT; i++) {
        if (!fresh->attributes[i])
            continue;
        const Extent *extent = &fresh->attributes[i]->table.extent;
        key[length][0] = i;
        key[length][1] = extent->file ? (uintptr_t)extent->file : (uintptr_t)extent->blocks;
        key[length++][2] = extent->offset;
        plan->has[i] = true;
    }
    uint32_t number = 0;
    TRY(names_add(&builder->addresses, gltf_key(key, length * sizeof *key), &number));
    if (number == builder->latest_runs.count)
        TRY(ARRAY_PUSH(builder->latest_runs, NULL));
    const GltfRun **latest = &builder->latest_runs.items[number];
    if (!*latest || !have_same_vertices(*latest, fresh))
        *latest = &plan->runs[plan->run_count++];
    primitive->run = *latest;
    return SCREE_OK;
}

static ScreeResult add_primitive(Builder *builder, const Json *json, size_t number) {
    Gltf *gltf = builder->gltf;
    GltfMeshPlan *plan = builder->plan;
    GltfPrimitive primitive = {.number = number, .mode = GLTF_TRIANGLES};
    TRY(field_size(json, "mode", &primitive.mode));
    if (primitive.mode > GLTF_FAN)
        return FAIL(SCREE_ERROR_FORMAT, "unknown \"mode\" %" PRIu64, primitive.mode);
    if (primitive.mode < GLTF_TRIANGLES) {
        gltf->defects->skipped_points_or_lines = true;
        return SCREE_OK;
    }
    TRY(gltf_check_semantics(gltf, field_get(json, "attributes")));
    if (!field_get(field_get(json, "attributes"), gltf_attribute_names[GLTF_POSITION])) {
        gltf_warn(gltf, "skipped primitives without positions");
        return SCREE_OK;
    }
    GltfRun *run = &plan->runs[plan->run_count];
    TRY(gltf_primitive_accessors(gltf, json, run, &primitive.indices));
    if (gltf_primitive_is_decoded(json))
        primitive.mode = GLTF_TRIANGLES;
    if (gltf->has_restarts && primitive.indices && primitive.mode != GLTF_TRIANGLES)
        TRY(gltf_split_at_restarts(gltf, &primitive));
    uint32_t length = primitive.indices ? primitive.indices->table.count : gltf_run_length(run);
    if (primitive.mode == GLTF_TRIANGLES && length % 3)
        return FAIL(SCREE_ERROR_FORMAT, "its count of %s, %u, is not a multiple of 3",
                    primitive.indices ? "indices" : "vertices", length);
    if (length < 3)
        return SCREE_OK;
    PlainMesh *mesh = builder->mesh;
    primitive.part = (MeshPart){mesh->triangle_count, primitive.mode == GLTF_TRIANGLES ? length / 3 : length - 2, 0};
    if (primitive.part.triangle_count > GLTF_MAX_TRIANGLES - mesh->triangle_count)
        return FAIL(SCREE_ERROR_LIMIT, "the mesh is past the limit of %u triangles", GLTF_MAX_TRIANGLES);
    TRY(find_material(gltf, json, run->attributes[GLTF_COLOR] != NULL, &primitive.part.material));
    TRY(share_run(builder, &primitive));
    mesh->triangle_count += primitive.part.triangle_count;
    uint32_t morph_count = (uint32_t)json_count(run->targets);
    if (morph_count && mesh->morph_count && morph_count != mesh->morph_count)
        return FAIL(SCREE_ERROR_FORMAT, "it has %u morph targets, but an earlier primitive has %u", morph_count,
                    mesh->morph_count);
    mesh->morph_count = MAX(mesh->morph_count, morph_count);
    plan->primitives[plan->primitive_count++] = primitive;
    return SCREE_OK;
}

static ScreeResult describe_mesh(const Builder *builder, const Json *json, GltfMesh *out) {
    Gltf *gltf = builder->gltf;
    const PlainMesh *mesh = builder->mesh;
    out->joint_count = plain_mesh_joint_count(mesh);
    TRY(gltf_spend(gltf, (double)out->joint_count * sizeof(DBox))); /* its PoseBounds */
    for (uint32_t i = 0; i < builder->plan->run_count; i++)
        out->has_unskinned_primitives |= !builder->plan->runs[i].attributes[GLTF_JOINTS0];
    if (!mesh->morph_count)
        return SCREE_OK;
    TRY(ARENA_ALLOCATE(&gltf->arena, out->unmorphed, mesh->morph_count));
    for (uint32_t i = 0; i < builder->plan->run_count; i++)
        for (size_t target = 0; target < json_count(builder->plan->runs[i].targets); target++)
            if (!out->unmorphed[target])
                out->unmorphed[target] = gltf_surface_semantic(json_at(builder->plan->runs[i].targets, target));
    for (uint32_t target = 0; target < mesh->morph_count; target++)
        out->morphs_surface |= out->unmorphed[target] != NULL;
    float *weights = NULL;
    TRY(ARENA_ALLOCATE(&gltf->source->description.arena, weights, mesh->morph_count));
    out->weights = weights;
    return field_floats(json, "weights", mesh->morph_count, weights);
}

static ScreeResult plan_mesh(Builder *builder, size_t index) {
    Gltf *gltf = builder->gltf;
    GltfMeshPlan *plan = builder->plan;
    const Json *json = json_at(gltf->json.meshes, index);
    const Json *primitives = NULL;
    TRY(field_list(json, "primitives", &primitives));
    size_t count = json_count(primitives);
    size_t bytes = sizeof(PlainMesh) + sizeof *plan + count * (sizeof *plan->primitives + sizeof *plan->runs);
    TRY(gltf_hold(gltf, bytes, "describing so many meshes"));
    TRY(ARENA_ALLOCATE(&gltf->arena, plan->primitives, count));
    TRY(ARENA_ALLOCATE(&gltf->arena, plan->runs, count));
    for (size_t i = 0; i < count; i++)
        TRY(gltf_within("primitive", i, add_primitive(builder, json_at(primitives, i), i)));
    plan->is_deformed = plan->has[GLTF_JOINTS0] || builder->mesh->morph_count;
    if (plan->is_deformed)
        TRY(gltf_read_deformed(gltf, plan, builder->mesh));
    return describe_mesh(builder, json, &gltf->meshes[index]);
}

ScreeResult gltf_read_meshes(Gltf *gltf) {
    Source *source = gltf->source;
    size_t count = json_count(gltf->json.meshes);
    GltfMeshPlan *plans = NULL;
    TRY(ARENA_ALLOCATE(&gltf->arena, plans, count));
    TRY(ARENA_ALLOCATE(&gltf->arena, gltf->meshes, count));
    TRY(ARRAY_RESERVE(source->meshes, count));
    gltf->grey_material = gltf->white_material = NO_INDEX;
    for (size_t i = 0; i < count; i++) {
        source->meshes.items[source->meshes.count++] = (PlainMesh){0};
        Builder builder = {.gltf = gltf, .mesh = &source->meshes.items[i], .plan = &plans[i]};
        ScreeResult result = plan_mesh(&builder, i);
        names_free(&builder.addresses);
        free((void *)builder.latest_runs.items);
        TRY(gltf_within("mesh", i, result));
        uint32_t name = 0;
        TRY(gltf_read_name(gltf, json_at(gltf->json.meshes, i), &name));
        TRY(ARRAY_PUSH(source->description.names.mesh_names, name));
    }
    return gltf_read_static_meshes(gltf, plans);
}
