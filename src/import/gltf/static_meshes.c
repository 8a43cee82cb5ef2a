/* Makes the chunks of all static meshes in one gather, so that many small meshes use the threads as one large mesh
 * does. */
#include "import/gltf/primitive.h"

/* Consecutive triangles of one mesh that share a run. It becomes one chunk. */
typedef struct Batch {
    const GltfPrimitive *primitive; /* of its first triangle */
    uint32_t mesh, slot;
    uint32_t first_triangle, triangle_count; /* in the mesh */
} Batch;

/* One thread's scratch. */
typedef struct Lane {
    Indices indices, face_ids;
    Array(MeshPart) parts;
    ByteArray arrays[GLTF_COLOR + 1];
} Lane;

typedef struct Chunking {
    Gltf *gltf;
    const GltfMeshPlan *plans;
    Array(Batch) batches;
    Lane *lanes;
} Chunking;

static ScreeResult add_batches(Chunking *chunking, uint32_t mesh, const GltfPrimitive *primitive,
                               uint32_t *slot_count) {
    MeshPart left = primitive->part;
    while (left.triangle_count) {
        Batch *last = *slot_count ? &chunking->batches.items[chunking->batches.count - 1] : NULL;
        if (!last || last->primitive->run != primitive->run || last->triangle_count == CHUNK_MAX_TRIANGLES) {
            TRY(ARRAY_PUSH(chunking->batches, (Batch){primitive, mesh, *slot_count, left.first_triangle, 0}));
            ++*slot_count;
            continue;
        }
        uint32_t count = MIN(left.triangle_count, CHUNK_MAX_TRIANGLES - last->triangle_count);
        last->triangle_count += count;
        left.first_triangle += count;
        left.triangle_count -= count;
    }
    return SCREE_OK;
}

/* A chunk's vertices are in memory as records, as arrays, and again in its blob. */
static uint64_t batch_bytes(const GltfMeshPlan *plan, const Batch *batch) {
    uint64_t corner_count = 3 * (uint64_t)batch->triangle_count, vertex_bytes = sizeof(float[4]);
    for (GltfAttribute i = 0; i <= GLTF_COLOR; i++)
        vertex_bytes += plan->has[i] ? 2 * gltf_attribute_bytes(i) : 0;
    return corner_count * (GATHER_BYTES_PER_INDEX + 3 * sizeof(uint32_t)) +
           MIN(corner_count, gltf_run_length(batch->primitive->run)) * vertex_bytes;
}

static ScreeResult read_triangles(Lane *lane, Gatherer *gatherer, const Batch *batch) {
    TRY(ARRAY_RESERVE(lane->indices, 3 * (size_t)batch->triangle_count));
    TRY(ARRAY_RESERVE(lane->face_ids, batch->triangle_count));
    lane->parts.count = 0;
    const GltfPrimitive *primitive = batch->primitive;
    for (uint32_t done = 0, count = 0; done < batch->triangle_count; done += count, primitive++) {
        uint32_t first = batch->first_triangle + done - primitive->part.first_triangle;
        count = MIN(primitive->part.triangle_count - first, batch->triangle_count - done);
        TRY(gltf_read_corners(gatherer, primitive, first, count, &lane->indices.items[3 * (size_t)done]));
        TRY(ARRAY_PUSH(lane->parts, (MeshPart){done, count, primitive->part.material}));
    }
    uint32_t *face_ids = lane->face_ids.items;
    for (uint32_t i = 0, first = batch->first_triangle, count = batch->triangle_count; i < count; i++)
        face_ids[i] = first + i;
    return gather_select(gatherer, lane->indices.items, 3 * (size_t)batch->triangle_count);
}

static ScreeResult make_chunk(void *user, Gatherer *gatherer) {
    const Chunking *chunking = user;
    const Gltf *gltf = chunking->gltf;
    const Batch *batch = &chunking->batches.items[gatherer->batch];
    Lane *lane = &chunking->lanes[gatherer->lane];
    ScreeResult result = read_triangles(lane, gatherer, batch);
    TRY(gltf_within("mesh", batch->mesh, result));
    PlainMesh mesh = {.vertex_count = (uint32_t)gatherer->selected.count,
                      .triangle_count = batch->triangle_count,
                      .source_triangle_count = gltf->source->meshes.items[batch->mesh].triangle_count,
                      .part_count = (uint32_t)lane->parts.count,
                      .indices = lane->indices.items,
                      .face_ids = lane->face_ids.items,
                      .parts = lane->parts.items};
    for (GltfAttribute i = 0; i <= GLTF_COLOR; i++) {
        if (!chunking->plans[batch->mesh].has[i])
            continue;
        TRY(ARRAY_RESERVE(lane->arrays[i], mesh.vertex_count * gltf_attribute_bytes(i)));
        TRY(gltf_gather_attribute(gatherer, batch->primitive->run, i, lane->arrays[i].items));
        gltf_set_array(&mesh, i, lane->arrays[i].items);
    }
    if (gatherer->is_deferred)
        return SCREE_OK;
    MeshChunk *slot = &gltf->source->chunks.items[batch->mesh].items[batch->slot];
    return cleanup_store(gltf->request->workspace->scratch, &mesh, gltf->defects, slot);
}

static ScreeResult run(Chunking *chunking, uint32_t lane_count) {
    static const char reading[] = "reading its meshes";
    Gltf *gltf = chunking->gltf;
    Source *source = gltf->source;
    for (uint32_t mesh = 0; mesh < source->meshes.count; mesh++) {
        const GltfMeshPlan *plan = &chunking->plans[mesh];
        uint32_t slot_count = 0;
        for (uint32_t i = 0; !plan->is_deformed && i < plan->primitive_count; i++)
            TRY(add_batches(chunking, mesh, &plan->primitives[i], &slot_count));
        TRY(gltf_hold(gltf, slot_count * (sizeof(Batch) + sizeof(MeshChunk)), reading));
        TRY(ARRAY_PUSH(source->chunks, (ChunkList){0}));
        TRY(cleanup_make_slots(&source->chunks.items[mesh], slot_count));
    }
    uint64_t lane_bytes = 0;
    for (size_t i = 0; i < chunking->batches.count; i++) {
        const Batch *batch = &chunking->batches.items[i];
        lane_bytes = MAX(lane_bytes, batch_bytes(&chunking->plans[batch->mesh], batch));
    }
    TRY(gltf_borrow(gltf, (double)lane_bytes, reading));
    TRY(ALLOCATE(chunking->lanes, lane_count));
    return gather_run(&(GatherDesc){gltf->request, (uint32_t)chunking->batches.count, gltf->held_bytes, lane_bytes,
                                    make_chunk, chunking});
}

ScreeResult gltf_read_static_meshes(Gltf *gltf, const GltfMeshPlan *plans) {
    Chunking chunking = {.gltf = gltf, .plans = plans};
    uint32_t lane_count = jobs_thread_count(gltf->request->workspace->jobs);
    ScreeResult result = run(&chunking, lane_count);
    for (uint32_t i = 0; chunking.lanes && i < lane_count; i++) {
        Lane *lane = &chunking.lanes[i];
        free(lane->indices.items);
        free(lane->face_ids.items);
        free(lane->parts.items);
        for (size_t a = 0; a < COUNT_OF(lane->arrays); a++)
            free(lane->arrays[a].items);
    }
    free(chunking.lanes);
    free(chunking.batches.items);
    return result;
}
