#include "import/cleanup.h"

#include <float.h>
#include <string.h>

/* How far a squared length or a sum of weights may be from 1. */
#define UNIT_TOLERANCE 1e-4F

typedef struct Counts {
    size_t degenerate_triangles, non_finite_triangles, non_finite_values;
} Counts;

ScreeResult cleanup_check_index(uint32_t index, uint32_t vertex_count, uint32_t first_index) {
    if (index >= vertex_count)
        return FAIL(SCREE_ERROR_FORMAT, "vertex index %u is out of range: there are %u vertices", index + first_index,
                    vertex_count);
    return SCREE_OK;
}

static ScreeResult check_indices(const PlainMesh *mesh) {
    size_t count = (size_t)mesh->triangle_count * 3;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++)
        highest = MAX(highest, mesh->indices[i]);
    return count ? cleanup_check_index(highest, mesh->vertex_count, 0) : SCREE_OK;
}

static bool is_finite(Vec3 a) {
    return fabsf(a.x) <= FLT_MAX && fabsf(a.y) <= FLT_MAX && fabsf(a.z) <= FLT_MAX;
}

/* L1 distance. Comparing each coordinate for equality would branch unpredictably on gridded scans. */
static float l1_distance(Vec3 a, Vec3 b) {
    return fabsf(a.x - b.x) + fabsf(a.y - b.y) + fabsf(a.z - b.z);
}

/* Whether two vertices are at one position in every pose. */
static bool always_meet(const PlainMesh *mesh, uint32_t a, uint32_t b) {
    bool meet = l1_distance(mesh->positions[a], mesh->positions[b]) == 0;
    for (int i = 0; meet && mesh->joints && i < MESH_MAX_INFLUENCES; i++)
        meet = mesh->weights[a][i] == mesh->weights[b][i] &&
               (mesh->joints[a][i] == mesh->joints[b][i] || mesh->weights[a][i] == 0);
    for (uint32_t i = 0; meet && i < mesh->morph_count; i++)
        meet = !mesh->morphs[i].positions ||
               !(l1_distance(mesh->morphs[i].positions[a], mesh->morphs[i].positions[b]) > 0);
    return meet;
}

static bool is_degenerate(const PlainMesh *mesh, const uint32_t corners[3]) {
    return always_meet(mesh, corners[0], corners[1]) || always_meet(mesh, corners[1], corners[2]) ||
           always_meet(mesh, corners[2], corners[0]);
}

static inline bool is_valid_triangle(const PlainMesh *mesh, size_t triangle, Counts *counts) {
    const uint32_t *corners = &mesh->indices[triangle * 3];
    Vec3 a = mesh->positions[corners[0]];
    Vec3 b = mesh->positions[corners[1]];
    Vec3 c = mesh->positions[corners[2]];
    float ab = l1_distance(a, b), bc = l1_distance(b, c), ca = l1_distance(c, a);
    /* If the distances are finite, so is every coordinate. */
    if (!(ab + bc <= FLT_MAX) && !(is_finite(a) && is_finite(b) && is_finite(c)))
        counts->non_finite_triangles++;
    else if ((ab == 0 || bc == 0 || ca == 0) && is_degenerate(mesh, corners))
        counts->degenerate_triangles++;
    else
        return true;
    return false;
}

static ScreeResult drop_bad_triangles(PlainMesh *mesh, Counts *counts) {
    uint32_t valid_count = 0;
    Counts ignored = {0};
    while (valid_count < mesh->triangle_count && is_valid_triangle(mesh, valid_count, &ignored))
        valid_count++;
    if (valid_count == mesh->triangle_count)
        return SCREE_OK;
    if (!mesh->face_ids) {
        TRY(ALLOCATE(mesh->face_ids, mesh->triangle_count));
        for (uint32_t i = 0; i < mesh->triangle_count; i++)
            mesh->face_ids[i] = i;
    }
    uint32_t kept = 0;
    uint32_t kept_parts = 0;
    for (uint32_t p = 0; p < mesh->part_count; p++) {
        MeshPart part = mesh->parts[p];
        uint32_t first = kept;
        for (size_t i = part.first_triangle; i < part.first_triangle + part.triangle_count; i++) {
            if (i >= valid_count && !is_valid_triangle(mesh, i, counts))
                continue;
            memmove(&mesh->indices[(size_t)kept * 3], &mesh->indices[i * 3], 3 * sizeof *mesh->indices);
            mesh->face_ids[kept++] = mesh->face_ids[i];
        }
        if (kept > first)
            mesh->parts[kept_parts++] = (MeshPart){first, kept - first, part.material};
    }
    mesh->triangle_count = kept;
    mesh->part_count = kept_parts;
    return SCREE_OK;
}

/* `array` holds `count` floats, or is NULL. */
static void zero_non_finite(void *array, size_t count, Counts *counts) {
    float *values = array;
    for (size_t i = 0; values && i < count; i++) {
        if (!isfinite(values[i])) {
            values[i] = 0;
            counts->non_finite_values++;
        }
    }
}

/* `array` holds `count` directions, `stride` floats apart, or is NULL. */
static void repair_directions(void *array, size_t count, size_t stride, Counts *counts) {
    for (size_t i = 0; array && i < count; i++) {
        float *xyz = (float *)array + i * stride;
        Vec3 given = {xyz[0], xyz[1], xyz[2]};
        if (fabsf(vec3_dot(given, given) - 1) <= UNIT_TOLERANCE)
            continue;
        DVec3 unit = {0};
        if (is_finite(given))
            unit = dvec3_normalize((DVec3){given.x, given.y, given.z});
        else
            counts->non_finite_values++;
        xyz[0] = (float)unit.x;
        xyz[1] = (float)unit.y;
        xyz[2] = (float)unit.z;
    }
}

static void repair_weights(float weights[MESH_MAX_INFLUENCES]) {
    double sum = 0;
    for (int i = 0; i < MESH_MAX_INFLUENCES; i++) {
        weights[i] = MAX(weights[i], 0);
        sum += weights[i];
    }
    if (sum == 0)
        weights[0] = 1;
    else if (fabs(sum - 1) > UNIT_TOLERANCE)
        for (int i = 0; i < MESH_MAX_INFLUENCES; i++)
            weights[i] = (float)(weights[i] / sum);
}

static void repair_attributes(PlainMesh *mesh, Counts *counts) {
    size_t count = mesh->vertex_count;
    repair_directions(mesh->normals, count, 3, counts);
    repair_directions(mesh->tangents, count, 4, counts);
    for (size_t i = 0; mesh->tangents && i < count; i++)
        mesh->tangents[i][3] = mesh->tangents[i][3] < 0 ? -1 : 1;
    for (size_t set = 0; set < COUNT_OF(mesh->uvs); set++)
        zero_non_finite(mesh->uvs[set], count * 2, counts);
    zero_non_finite(mesh->weights, count * MESH_MAX_INFLUENCES, counts);
    for (size_t i = 0; mesh->weights && i < count; i++)
        repair_weights(mesh->weights[i]);
    for (uint32_t i = 0; i < mesh->morph_count; i++) {
        zero_non_finite(mesh->morphs[i].positions, count * 3, counts);
        zero_non_finite(mesh->morphs[i].normals, count * 3, counts);
        zero_non_finite(mesh->morphs[i].tangents, count * 3, counts);
    }
}

static ScreeResult clean_mesh(PlainMesh *mesh, Defects *defects) {
    Counts counts = {0};
    TRY(drop_bad_triangles(mesh, &counts));
    repair_attributes(mesh, &counts);
    defects->degenerate_triangles += counts.degenerate_triangles;
    defects->non_finite_triangles += counts.non_finite_triangles;
    defects->non_finite_values += counts.non_finite_values;
    return SCREE_OK;
}

ScreeResult cleanup_store(Spill *spill, PlainMesh *mesh, Defects *defects, MeshChunk *slots) {
    uint32_t given = mesh->triangle_count;
    TRY(clean_mesh(mesh, defects));
    if (mesh->triangle_count == given && given <= CHUNK_MAX_TRIANGLES)
        return chunk_put(spill, mesh, slots);
    ChunkList chunks = {0};
    ScreeResult result = chunks_from_mesh(spill, mesh, &chunks);
    for (size_t i = 0; i < chunks.count; i++)
        slots[i] = chunks.items[i];
    free(chunks.items);
    return result;
}

ScreeResult cleanup_make_slots(ChunkList *chunks, size_t count) {
    TRY(ALLOCATE(chunks->items, count));
    chunks->count = chunks->capacity = count;
    return SCREE_OK;
}

/* Returns the triangle count. */
static uint32_t remove_empty_slots(ChunkList *chunks) {
    uint32_t triangle_count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < chunks->count; i++) {
        triangle_count += chunks->items[i].triangle_count;
        if (chunks->items[i].triangle_count)
            chunks->items[kept++] = chunks->items[i];
    }
    chunks->count = kept;
    return triangle_count;
}

static bool shows_a_triangle(const Source *source) {
    for (size_t i = 0; i < source->description.instances.count; i++)
        if (source->meshes.items[source->description.instances.items[i].mesh].triangle_count)
            return true;
    return false;
}

ScreeResult cleanup_source(Source *source, Defects *defects, const ScreeLogger *logger) {
    for (size_t i = 0; i < source->meshes.count; i++) {
        PlainMesh *mesh = &source->meshes.items[i];
        mesh->source_triangle_count = mesh->triangle_count;
        if (!mesh->indices) {
            mesh->triangle_count = i < source->chunks.count ? remove_empty_slots(&source->chunks.items[i]) : 0;
            continue;
        }
        TRY(check_indices(mesh));
        TRY(clean_mesh(mesh, defects));
    }
    size_t degenerate = defects->degenerate_triangles, non_finite = defects->non_finite_triangles;
    size_t dropped = degenerate + non_finite;
    if (!shows_a_triangle(source)) {
        if (dropped)
            return FAIL(SCREE_ERROR_FORMAT, "no triangles but degenerate or non-finite ones");
        if (defects->skipped_points_or_lines)
            return FAIL(SCREE_ERROR_UNSUPPORTED, ONLY_POINTS_OR_LINES);
        return FAIL(SCREE_ERROR_FORMAT, NO_TRIANGLES);
    }
    if (defects->skipped_points_or_lines)
        log_warning(logger, "skipped points and lines");
    if (dropped)
        log_warning(logger, "dropped %zu triangle%s: %zu degenerate, %zu with NaN or infinite positions", dropped,
                    dropped == 1 ? "" : "s", degenerate, non_finite);
    if (defects->non_finite_values)
        log_warning(logger, "replaced NaN or infinite vertex attributes: %zu", (size_t)defects->non_finite_values);
    return SCREE_OK;
}
