/* Meshes with joints or morph targets, which stay in memory whole. */
#include "import/gltf/primitive.h"

#include <string.h>

static const char keeping[] = "keeping a skinned or morphed mesh";

/* Gives the mesh a zeroed per-vertex array, unless it has it. */
#define ENSURE(builder, array) ((array) ? SCREE_OK : allocate_vertex_array(builder, sizeof *(array), (void *)&(array)))

/* A run's place in the mesh. Some exporters put the vertices of all meshes in one accessor, so it takes only those that
 * it uses. */
typedef struct Share {
    Indices corners;  /* of all its primitives */
    Indices elements; /* those in use, ascending */
    size_t corners_taken;
    uint32_t first_vertex;
} Share;

typedef struct Builder {
    Gltf *gltf;
    const GltfMeshPlan *plan;
    PlainMesh *mesh;
    Share *shares; /* by run */
    uint8_t *arrays[GLTF_COLOR + 1];
} Builder;

static ScreeResult allocate_vertex_array(const Builder *builder, size_t item_bytes, void *pointer) {
    TRY(gltf_hold(builder->gltf, builder->mesh->vertex_count * item_bytes, keeping));
    void *items = memory_allocate(builder->mesh->vertex_count, item_bytes);
    memcpy(pointer, (const void *)&items, sizeof items);
    return items ? SCREE_OK : SCREE_ERROR_MEMORY;
}

static ScreeResult copy_indices(Indices *to, const Indices *from) {
    TRY(ARRAY_RESERVE(*to, from->count));
    to->count = from->count;
    memcpy(to->items, from->items, from->count * sizeof *from->items);
    return SCREE_OK;
}

static ScreeResult build_triangles(const Builder *builder) {
    const GltfMeshPlan *plan = builder->plan;
    PlainMesh *mesh = builder->mesh;
    Gatherer *gatherer = &builder->gltf->gatherer;
    size_t corner_count = 3 * (size_t)mesh->triangle_count;
    TRY(gltf_hold(builder->gltf, corner_count * sizeof *mesh->indices, keeping));
    TRY(ALLOCATE(mesh->indices, corner_count));
    TRY(ALLOCATE(mesh->parts, plan->primitive_count));
    const GltfPrimitive *end = plan->primitives + plan->primitive_count;
    for (const GltfPrimitive *primitive = plan->primitives; primitive < end; primitive++) {
        Indices *corners = &builder->shares[primitive->run - plan->runs].corners;
        TRY(ARRAY_RESERVE(*corners, corners->count + 3 * (size_t)primitive->part.triangle_count));
        TRY(gltf_read_corners(gatherer, primitive, 0, primitive->part.triangle_count, corners->items + corners->count));
        corners->count += 3 * (size_t)primitive->part.triangle_count;
        mesh->parts[mesh->part_count++] = primitive->part;
    }
    /* A run has no more vertices than corners, so the sum cannot overflow. */
    for (Share *share = builder->shares; share < builder->shares + plan->run_count; share++) {
        TRY(gather_select(gatherer, share->corners.items, share->corners.count));
        TRY(copy_indices(&share->elements, &gatherer->selected));
        share->first_vertex = mesh->vertex_count;
        mesh->vertex_count += (uint32_t)share->elements.count;
    }
    uint32_t *out = mesh->indices;
    for (const GltfPrimitive *primitive = plan->primitives; primitive < end; primitive++) {
        Share *share = &builder->shares[primitive->run - plan->runs];
        for (size_t i = 0; i < 3 * (size_t)primitive->part.triangle_count; i++)
            *out++ = share->first_vertex + share->corners.items[share->corners_taken++];
    }
    return SCREE_OK;
}

/* Merges four more joint influences into the vertex, keeping those with the largest weights. */
static void add_influences(const float new_joints[4], const float new_weights[4], uint16_t *joints, float *weights) {
    for (int i = 0; i < 4; i++) {
        int lightest = 0;
        for (int k = 1; k < MESH_MAX_INFLUENCES; k++)
            lightest = weights[k] < weights[lightest] ? k : lightest;
        if (new_weights[i] > weights[lightest] && isfinite(new_weights[i])) {
            joints[lightest] = (uint16_t)fminf(fmaxf(new_joints[i], 0), UINT16_MAX);
            weights[lightest] = new_weights[i];
        }
    }
}

/* `joints` is scratch for each selected vertex. */
static ScreeResult copy_joint_sets(const Builder *builder, const GltfRun *run, uint32_t first, float (*joints)[4]) {
    Gltf *gltf = builder->gltf;
    for (int set = 0; set < GLTF_MAX_JOINT_SETS; set++) {
        const GltfTable *const *pair = &run->attributes[GLTF_JOINTS0 + 2 * set];
        if (!*pair)
            continue;
        if (set > 0)
            gltf_warn(gltf, "kept only the %d heaviest joints of each vertex", MESH_MAX_INFLUENCES);
        GltfAccessor elements;
        TRY(gltf_fetch(&gltf->gatherer, pair[0], &elements));
        gltf_floats(&elements, joints);
        TRY(gltf_fetch(&gltf->gatherer, pair[1], &elements));
        for (uint32_t i = 0; i < elements.count; i++) {
            float weights[4];
            gltf_element(&elements, i, weights);
            add_influences(joints[i], weights, builder->mesh->joints[first + i], builder->mesh->weights[first + i]);
        }
    }
    return SCREE_OK;
}

static ScreeResult copy_influences(const Builder *builder, const GltfRun *run, uint32_t first) {
    TRY(ENSURE(builder, builder->mesh->joints));
    TRY(ENSURE(builder, builder->mesh->weights));
    float (*joints)[4] = NULL;
    TRY(ALLOCATE(joints, builder->gltf->gatherer.selected.count));
    ScreeResult result = copy_joint_sets(builder, run, first, joints);
    free(joints);
    return result;
}

static ScreeResult copy_target(const Builder *builder, const GltfRun *run, const Share *share, size_t index) {
    Gltf *gltf = builder->gltf;
    MorphTarget *target = &builder->mesh->morphs[index];
    Vec3 **arrays[] = {
        [GLTF_POSITION] = &target->positions, [GLTF_NORMAL] = &target->normals, [GLTF_TANGENT] = &target->tangents};
    TRY(gltf_check_semantics(gltf, json_at(run->targets, index)));
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        const GltfTable *table = NULL;
        TRY(gltf_find_accessor(gltf, json_at(run->targets, index), gltf_attribute_names[i], 3, &table));
        if (!table)
            continue;
        if (table->table.count != gltf_run_length(run))
            return FAIL(SCREE_ERROR_FORMAT, "%s has %u elements, but its primitive has %u", gltf_attribute_names[i],
                        table->table.count, gltf_run_length(run));
        GltfAccessor elements;
        TRY(ENSURE(builder, *arrays[i]));
        TRY(copy_indices(&gltf->gatherer.selected, &share->elements)); /* finding a sparse accessor changes it */
        TRY(gltf_fetch(&gltf->gatherer, table, &elements));
        gltf_floats(&elements, *arrays[i] + share->first_vertex);
    }
    return SCREE_OK;
}

static ScreeResult copy_run(const Builder *builder, const GltfRun *run, const Share *share) {
    Gatherer *gatherer = &builder->gltf->gatherer;
    TRY(copy_indices(&gatherer->selected, &share->elements));
    for (GltfAttribute i = 0; i <= GLTF_COLOR; i++)
        if (builder->arrays[i])
            TRY(gltf_gather_attribute(gatherer, run, i,
                                      builder->arrays[i] + share->first_vertex * gltf_attribute_bytes(i)));
    if (run->attributes[GLTF_JOINTS0])
        TRY(copy_influences(builder, run, share->first_vertex));
    for (size_t i = 0; i < json_count(run->targets); i++)
        TRY(gltf_within("morph target", i, copy_target(builder, run, share, i)));
    return reader_advance(builder->gltf->request, share->corners.count * sizeof(Vec3));
}

static ScreeResult build_mesh(Builder *builder) {
    PlainMesh *mesh = builder->mesh;
    TRY(build_triangles(builder));
    for (GltfAttribute i = 0; i <= GLTF_COLOR; i++) {
        if (builder->plan->has[i])
            TRY(allocate_vertex_array(builder, gltf_attribute_bytes(i), (void *)&builder->arrays[i]));
        gltf_set_array(mesh, i, builder->arrays[i]);
    }
    if (mesh->morph_count)
        TRY(ALLOCATE(mesh->morphs, mesh->morph_count));
    for (uint32_t i = 0; i < builder->plan->run_count; i++)
        TRY(copy_run(builder, &builder->plan->runs[i], &builder->shares[i]));
    return SCREE_OK;
}

ScreeResult gltf_read_deformed(Gltf *gltf, const GltfMeshPlan *plan, PlainMesh *mesh) {
    Builder builder = {.gltf = gltf, .plan = plan, .mesh = mesh};
    TRY(ALLOCATE(builder.shares, plan->run_count));
    uint64_t scratch_bytes = 3 * (uint64_t)mesh->triangle_count * (GATHER_BYTES_PER_INDEX + 2 * sizeof(uint32_t));
    gltf->held_bytes += scratch_bytes;
    ScreeResult result = build_mesh(&builder);
    gltf->held_bytes -= scratch_bytes;
    for (uint32_t i = 0; i < plan->run_count; i++) {
        free(builder.shares[i].corners.items);
        free(builder.shares[i].elements.items);
    }
    free(builder.shares);
    gatherer_free(&gltf->gatherer);
    gltf->gatherer = (Gatherer){0};
    return result;
}
