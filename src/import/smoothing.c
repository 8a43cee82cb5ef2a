#include "import/smoothing.h"

#define MIN_AGREEMENT 0.1F /* a mean of unit normals that is shorter has cancelled out */

static DVec3 edge(const Faces *faces, size_t triangle, size_t corner) {
    const uint32_t *indices = &faces->indices.items[triangle * 3];
    const Vec3 *positions = faces->positions.items;
    return dvec3_sub(vec3_widen(positions[indices[(corner + 1) % 3]]), vec3_widen(positions[indices[corner]]));
}

/* Zero if the face has no finite area. */
static Vec3 face_normal(const Faces *faces, size_t first, size_t end) {
    DVec3 sum = {0};
    for (size_t triangle = first; triangle < end; triangle++)
        sum = dvec3_add(sum, dvec3_cross(edge(faces, triangle, 0), edge(faces, triangle, 1)));
    double length = dvec3_length(sum);
    if (!(length > 0 && isfinite(length)))
        return (Vec3){0};
    return (Vec3){(float)(sum.x / length), (float)(sum.y / length), (float)(sum.z / length)};
}

static float corner_angle(const Faces *faces, size_t triangle, size_t corner) {
    DVec3 out = edge(faces, triangle, corner), in = edge(faces, triangle, (corner + 2) % 3);
    double cosine = -dvec3_dot(out, in) / sqrt(dvec3_dot(out, out) * dvec3_dot(in, in));
    return isfinite(cosine) ? acosf((float)CLAMP(cosine, -1, 1)) : 0;
}

static Vec3 mean_of(NormalSum sum) {
    float length = sqrtf(vec3_dot(sum.sum, sum.sum));
    return length > MIN_AGREEMENT * sum.weight ? vec3_scale(sum.sum, 1 / length) : (Vec3){0};
}

/* Gives a 1-based index. There must be room for one more. */
static inline uint32_t find_sum(Smoother *smoother, uint32_t vertex, uint32_t group) {
    LinkedNormalSum *sums = smoother->sums.items;
    uint32_t *latest = &smoother->latest.items[vertex];
    for (uint32_t at = *latest, tries = 0; at && tries < NORMAL_SUMS_MAX_GROUPS; at = sums[at - 1].next, tries++)
        if (sums[at - 1].sum.group == group)
            return at;
    sums[smoother->sums.count++] = (LinkedNormalSum){.sum.group = group, .next = *latest};
    return *latest = (uint32_t)smoother->sums.count;
}

/* The triangles of one polygon. */
typedef struct Face {
    size_t first, end;
    uint32_t group;
} Face;

typedef void FaceVisitor(Smoother *smoother, PolygonBatch *batch, Face face);

/* Both passes find a batch's sums in the same order, so the second can match them with their totals. */
static inline ScreeResult visit_faces(Smoother *smoother, PolygonBatch *batch, FaceVisitor *visit) {
    const Faces *faces = &batch->faces;
    TRY(ARRAY_RESERVE(smoother->latest, faces->positions.count));
    TRY(ARRAY_RESERVE(smoother->sums, faces->indices.count));
    memset(smoother->latest.items, 0, faces->positions.count * sizeof *smoother->latest.items);
    smoother->sums.count = 0;
    size_t fan = 0;
    for (const MeshPart *run = faces->groups.items; run < faces->groups.items + faces->groups.count; run++) {
        for (size_t first = run->first_triangle, end = 0; first < run->first_triangle + run->triangle_count;
             first = end) {
            end = first + 1;
            if (fan < faces->fans.count && faces->fans.items[fan].first_triangle == first)
                end = first + faces->fans.items[fan++].corner_count - 2;
            visit(smoother, batch, (Face){first, end, run->material});
        }
    }
    return SCREE_OK;
}

/* ---- The first pass: each batch's share of the sums ---- */

static void add_face(Smoother *smoother, PolygonBatch *batch, Face face) {
    const Faces *faces = &batch->faces;
    if (!face.group)
        return;
    Vec3 normal = face_normal(faces, face.first, face.end);
    for (size_t corner = face.first * 3; corner < face.end * 3; corner++) {
        if (faces_attribute(faces, CORNER_NORMAL, corner))
            continue;
        NormalSum *sum = &smoother->sums.items[find_sum(smoother, faces->indices.items[corner], face.group) - 1].sum;
        float angle = vec3_dot(normal, normal) == 0 ? 0 : corner_angle(faces, corner / 3, corner % 3);
        sum->sum = vec3_add(sum->sum, vec3_scale(normal, angle));
        sum->weight += angle;
    }
}

static ScreeResult sum_batch(void *user, PolygonBatch *batch) {
    Smoother *smoother = (Smoother *)user + batch->lane;
    TRY(visit_faces(smoother, batch, add_face));
    TRY(ARRAY_RESERVE(smoother->stored, smoother->sums.count));
    size_t count = 0;
    for (size_t vertex = 0; vertex < batch->faces.positions.count; vertex++) {
        for (uint32_t at = smoother->latest.items[vertex]; at; at = smoother->sums.items[at - 1].next) {
            smoother->stored.items[count] = smoother->sums.items[at - 1].sum;
            smoother->stored.items[count++].vertex = batch->file_vertices[vertex];
        }
    }
    const Polygons *polygons = batch->polygons;
    return spill_put(polygons->request->workspace->scratch, smoother->stored.items, count * sizeof(NormalSum),
                     &polygons->normal_sums[batch->number]);
}

ScreeResult smoothing_sum(Polygons *polygons) {
    bool has_all_normals = polygons_have(polygons, CORNER_NORMAL) &&
                           polygons->survey.corners_with[CORNER_NORMAL] == 3 * (uint64_t)polygons->stored_triangles;
    if (!polygons->has_groups || has_all_normals)
        return SCREE_OK;
    TRY(ALLOCATE(polygons->normal_sums, polygons->batches.count));
    if (!polygons->group_count)
        return SCREE_OK;
    uint32_t lane_count = jobs_thread_count(polygons->request->workspace->jobs);
    Smoother *smoothers = NULL;
    TRY(ALLOCATE(smoothers, lane_count));
    ScreeResult result = polygons_visit(polygons, PASS_POSITIONS, sum_batch, smoothers);
    for (uint32_t lane = 0; lane < lane_count; lane++)
        smoother_free(&smoothers[lane]);
    free(smoothers);
    TRY(result);
    return normal_sums_total(&(NormalSumsDesc){polygons->request, polygons->normal_sums, polygons->batches.count,
                                               polygons->vertices.table.count, polygons->group_count});
}

/* ---- The last pass: normals from the totals ---- */

/* Sums become corner normals in their own order, after the file's; those of flat faces follow. */
static void point_at_normals(Smoother *smoother, PolygonBatch *batch, Face face) {
    Faces *faces = &batch->faces;
    Vectors *normals = &batch->corner_normals;
    if (!face.group)
        normals->items[normals->count++] = mean_of((NormalSum){.sum = face_normal(faces, face.first, face.end)});
    for (size_t corner = face.first * 3; corner < face.end * 3; corner++) {
        uint32_t *index = &faces->attributes[CORNER_NORMAL].items[corner];
        if (!*index)
            *index = face.group ? smoother->given_count + find_sum(smoother, faces->indices.items[corner], face.group)
                                : (uint32_t)normals->count;
    }
}

ScreeResult smoothing_apply(Smoother *smoother, PolygonBatch *batch) {
    const Polygons *polygons = batch->polygons;
    Blob blob = polygons->normal_sums[batch->number];
    size_t sum_count = blob.size / sizeof(NormalSum);
    TRY(ARRAY_RESERVE(smoother->stored, sum_count));
    TRY(spill_read(polygons->request->workspace->scratch, blob, 0, smoother->stored.items, blob.size));
    Vectors *normals = &batch->corner_normals;
    smoother->given_count = (uint32_t)normals->count;
    TRY(ARRAY_RESERVE(*normals, normals->count + sum_count + faces_triangle_count(&batch->faces)));
    normals->count += sum_count;
    TRY(faces_pad(&batch->faces, CORNER_NORMAL));
    TRY(visit_faces(smoother, batch, point_at_normals));
    for (size_t vertex = 0, count = 0; vertex < batch->faces.positions.count; vertex++)
        for (uint32_t at = smoother->latest.items[vertex]; at; at = smoother->sums.items[at - 1].next)
            normals->items[smoother->given_count + at - 1] = mean_of(smoother->stored.items[count++]);
    return SCREE_OK;
}

void smoother_free(Smoother *smoother) {
    free(smoother->latest.items);
    free(smoother->sums.items);
    free(smoother->stored.items);
}
