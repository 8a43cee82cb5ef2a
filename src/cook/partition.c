/* An external distribution sort. A k-d tree is fitted to a sample of the triangles' centres. Each pass then takes the
 * triangles several levels down it: a job reads a batch of one cell's chunks, and writes a chunk to each cell below. */
#include "cook/partition.h"

#include "cook/patch.h"
#include "cook/survey.h"

enum {
    SAMPLES_PER_CELL = 64,
    MAX_PASS_LEVELS = 8, /* more would cut a batch of scattered triangles into too small chunks */
    BATCH_BYTES = 2 << 20,
    JOB_SAMPLES = 1 << 14,
};

/* Centres are compared along the axis, then along the others, and then by face id. */
typedef struct Plane {
    Vec3 center;
    float offset; /* along the axis */
    uint32_t axis;
    uint32_t first_beyond;
} Plane;

typedef struct Batch {
    uint32_t cell, first_chunk, chunk_count;
    ChunkList outputs;
    Array(uint8_t) children; /* per output */
} Batch;

typedef struct Partitioner {
    Cook *cook;
    CellAxes axes;
    uint32_t depth;
    Plane *planes; /* a binary heap from 1 */
    Cells *cells;
    uint32_t levels; /* of the running pass */
    Array(Batch) batches;
} Partitioner;

typedef struct Subtree {
    const Partitioner *partitioner;
    uint32_t node;
    SpatialPoint *samples;
    uint32_t count;
} Subtree;

static Vec3 along_axes(CellAxes axes, Vec3 at) {
    if (axes == CELL_AXES_STRAIGHT)
        return at;
    Vec3 third = vec3_scale(at, 0.33F);
    return (Vec3){2 * third.x + third.y * 0.6F - third.z * 0.4F, 2 * third.y + third.z * 0.6F - third.x * 0.4F,
                  2 * third.z + third.x * 0.6F - third.y * 0.4F};
}

static int compare_along(uint32_t axis, Vec3 a, Vec3 b) {
    for (uint32_t i = axis; i < axis + 3; i++)
        if (vec3_axis(a, i % 3) != vec3_axis(b, i % 3))
            return vec3_axis(a, i % 3) > vec3_axis(b, i % 3) ? 1 : -1;
    return 0;
}

static bool is_beyond(const Plane *plane, const float center[3], uint32_t face_id) {
    if (center[plane->axis] != plane->offset)
        return center[plane->axis] > plane->offset;
    int order = compare_along(plane->axis, (Vec3){center[0], center[1], center[2]}, plane->center);
    return order ? order > 0 : face_id >= plane->first_beyond;
}

static int compare_samples(const void *first, const void *second) {
    const SpatialPoint *a = first, *b = second;
    int order = compare_along(0, a->position, b->position);
    return order ? order : (a->id > b->id) - (a->id < b->id);
}

/* Moves the samples that are at most `limit` along the axis to the front, and returns their count. */
static uint32_t move_to_front(SpatialPoint *samples, uint32_t count, uint32_t axis, float limit) {
    uint32_t moved = 0;
    for (uint32_t i = 0; i < count; i++) {
        SpatialPoint sample = samples[i];
        if (vec3_axis(sample.position, axis) > limit)
            continue;
        samples[i] = samples[moved];
        samples[moved++] = sample;
    }
    return moved;
}

static void rotate_samples(SpatialPoint *samples, uint32_t count, uint32_t steps) {
    for (SpatialPoint *sample = samples; sample < samples + count; sample++) {
        Vec3 at = sample->position;
        sample->position =
            (Vec3){vec3_axis(at, steps % 3), vec3_axis(at, (steps + 1) % 3), vec3_axis(at, (steps + 2) % 3)};
    }
}

/* Splits the samples at their median. Face ids break a tie only in a stack of copies, which one cell could not hold. */
static Plane fit_plane(SpatialPoint *samples, uint32_t count) {
    uint32_t axis = spatial_divide(samples, count, count / 2);
    float offset = vec3_axis(samples[count / 2].position, axis);
    uint32_t first = move_to_front(samples, count / 2, axis, nextafterf(offset, -INFINITY));
    uint32_t ties = count / 2 - first + move_to_front(samples + count / 2, count / 2, axis, offset);
    rotate_samples(samples + first, ties, axis);
    qsort(samples + first, ties, sizeof *samples, compare_samples);
    rotate_samples(samples + first, ties, 3 - axis);
    SpatialPoint median = samples[count / 2];
    bool is_stack = vec3_equal(samples[count / 2 - count / 8].position, median.position);
    return (Plane){median.position, offset, axis, is_stack ? median.id : 0};
}

static ScreeResult fit_subtree(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    Subtree tree = ((const Subtree *)user)[index];
    const Partitioner *partitioner = tree.partitioner;
    if (tree.node >> partitioner->depth)
        return SCREE_OK;
    partitioner->planes[tree.node] = fit_plane(tree.samples, tree.count);
    uint32_t half = tree.count / 2;
    Subtree halves[] = {{partitioner, 2 * tree.node, tree.samples, half},
                        {partitioner, 2 * tree.node + 1, tree.samples + half, half}};
    if (tree.count > JOB_SAMPLES)
        return jobs_for(partitioner->cook->jobs, 2, fit_subtree, halves);
    TRY(fit_subtree(halves, 0, 0));
    return fit_subtree(halves, 1, 0);
}

static ScreeResult fit_tree(Partitioner *partitioner, const AssetMaterial *materials, Body *body) {
    uint32_t count = partitioner->depth ? (uint32_t)SAMPLES_PER_CELL << partitioner->depth : 0;
    SpatialPoint *samples = NULL;
    TRY(ALLOCATE(partitioner->planes, 1U << partitioner->depth));
    TRY(ALLOCATE(samples, count));
    ScreeResult result = survey_body(partitioner->cook, materials, body, samples, count);
    for (uint32_t i = 0; i < count; i++)
        samples[i].position = along_axes(partitioner->axes, samples[i].position);
    if (result == SCREE_OK)
        result = fit_subtree(&(Subtree){partitioner, 1, samples, count}, 0, 0);
    free(samples);
    return result;
}

static ScreeResult write_child(Spill *spill, const PlainMesh *mesh, const uint32_t *triangles, uint32_t count,
                               Batch *batch) {
    TRY(ARRAY_RESERVE(batch->outputs, batch->outputs.count + 1));
    PlainMesh part;
    ScreeResult result = plain_mesh_extract(mesh, triangles, count, &part);
    if (result == SCREE_OK)
        result = chunk_put(spill, &part, &batch->outputs.items[batch->outputs.count]);
    batch->outputs.count += result == SCREE_OK;
    plain_mesh_free(&part);
    return result;
}

/* A counting sort by child. */
static ScreeResult distribute(Arena *arena, const Partitioner *partitioner, const PlainMesh *mesh, Batch *batch) {
    uint8_t *children = NULL;
    uint32_t *triangles = NULL, ends[1 << MAX_PASS_LEVELS] = {0}, child_count = 1U << partitioner->levels;
    TRY(ARENA_ALLOCATE(arena, children, mesh->triangle_count));
    TRY(ARENA_ALLOCATE(arena, triangles, mesh->triangle_count));
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        Vec3 center = along_axes(partitioner->axes, box_center(mesh_triangle_box(mesh, t)));
        uint32_t node = partitioner->cells->count + batch->cell;
        for (uint32_t level = 0; level < partitioner->levels; level++)
            node = 2 * node +
                   is_beyond(&partitioner->planes[node], (float[]){center.x, center.y, center.z}, mesh->face_ids[t]);
        children[t] = (uint8_t)(node % child_count);
        ends[children[t]]++;
    }
    for (uint32_t child = 0, total = 0; child < child_count; child++) {
        total += ends[child];
        ends[child] = total - ends[child];
    }
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        triangles[ends[children[t]]++] = t;
    for (uint32_t child = 0, first = 0; child < child_count; first = ends[child++]) {
        if (first == ends[child])
            continue;
        TRY(ARRAY_PUSH(batch->children, (uint8_t)child));
        TRY(write_child(partitioner->cook->scratch, mesh, triangles + first, ends[child] - first, batch));
    }
    return SCREE_OK;
}

static ScreeResult batch_job(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Partitioner *partitioner = user;
    Batch *batch = &partitioner->batches.items[index];
    MeshChunk *chunks = partitioner->cells->lists[batch->cell].items + batch->first_chunk;
    PlainMesh mesh;
    Arena arena = {0};
    ScreeResult result = chunks_get(partitioner->cook->scratch, chunks, batch->chunk_count, &mesh);
    for (uint32_t i = 0; i < batch->chunk_count; i++)
        spill_drop(partitioner->cook->scratch, &chunks[i].blob);
    if (result == SCREE_OK)
        result = distribute(&arena, partitioner, &mesh, batch);
    arena_free(&arena);
    plain_mesh_free(&mesh);
    return result == SCREE_OK ? cook_advance(partitioner->cook, 0) : result;
}

static ScreeResult list_batches(Partitioner *partitioner) {
    for (uint32_t cell = 0; cell < partitioner->cells->count; cell++) {
        const ChunkList *list = &partitioner->cells->lists[cell];
        uint64_t bytes = 0;
        for (uint32_t i = 0; i < list->count; i++) {
            bytes += list->items[i].blob.size;
            if (!i || bytes > BATCH_BYTES) {
                TRY(ARRAY_PUSH(partitioner->batches, (Batch){.cell = cell, .first_chunk = i}));
                bytes = list->items[i].blob.size;
            }
            partitioner->batches.items[partitioner->batches.count - 1].chunk_count++;
        }
    }
    return SCREE_OK;
}

static ScreeResult collect_outputs(Partitioner *partitioner) {
    Cells *cells = partitioner->cells;
    uint32_t count = cells->count << partitioner->levels;
    cells_free(partitioner->cook->scratch, cells);
    TRY(ALLOCATE(cells->lists, count));
    cells->count = count;
    for (size_t b = 0; b < partitioner->batches.count; b++) {
        Batch *batch = &partitioner->batches.items[b];
        for (size_t i = 0; i < batch->outputs.count; i++) {
            TRY(ARRAY_PUSH(cells->lists[batch->cell << partitioner->levels | batch->children.items[i]],
                           batch->outputs.items[i]));
            batch->outputs.items[i].blob = (Blob){0};
        }
        chunks_free(partitioner->cook->scratch, &batch->outputs);
    }
    return SCREE_OK;
}

static ScreeResult run_pass(Partitioner *partitioner) {
    ScreeResult result = list_batches(partitioner);
    if (result == SCREE_OK)
        result = jobs_for(partitioner->cook->jobs, (uint32_t)partitioner->batches.count, batch_job, partitioner);
    if (result == SCREE_OK)
        result = collect_outputs(partitioner);
    for (size_t b = 0; b < partitioner->batches.count; b++) {
        chunks_free(partitioner->cook->scratch, &partitioner->batches.items[b].outputs);
        free(partitioner->batches.items[b].children.items);
    }
    partitioner->batches.count = 0;
    return result;
}

static ScreeResult partition(Partitioner *partitioner, const AssetMaterial *materials, Body *body) {
    TRY(fit_tree(partitioner, materials, body));
    Cells *cells = partitioner->cells;
    TRY(ALLOCATE(cells->lists, 1));
    cells->lists[cells->count++] = body->pieces;
    body->pieces = (ChunkList){0};
    for (uint32_t left = partitioner->depth; left; left -= partitioner->levels) {
        partitioner->levels = DIVIDE_UP(left, DIVIDE_UP(left, MAX_PASS_LEVELS));
        TRY(run_pass(partitioner));
    }
    return SCREE_OK;
}

ScreeResult partition_body(Cook *cook, const AssetMaterial *materials, CellAxes axes, Body *body, Cells *out) {
    *out = (Cells){0};
    Partitioner partitioner = {
        .cook = cook, .axes = axes, .depth = bit_width((body->triangle_count - 1) / CELL_TRIANGLES), .cells = out};
    ScreeResult result = partition(&partitioner, materials, body);
    free(partitioner.planes);
    free(partitioner.batches.items);
    return result;
}

void cells_free(Spill *spill, Cells *cells) {
    for (uint32_t i = 0; i < cells->count; i++)
        chunks_free(spill, &cells->lists[i]);
    free(cells->lists);
    *cells = (Cells){0};
}
