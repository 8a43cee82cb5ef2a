#include "import/polygon_chunks.h"

#include "import/smoothing.h"
#include "import/triangulate.h"

enum {
    /* How many copies of a vertex a corner is compared with. Any repeats beyond are left for the cooker to weld. */
    COPIES_SEARCHED = 16
};

typedef struct Copy {
    Corner corner;
    uint32_t previous; /* the previous copy of the same vertex, 1-based; 0 for none */
} Copy;

/* One thread's scratch. */
typedef struct Lane {
    Indices slots; /* by hash when merging; when splitting, each vertex's last copy, 1-based */
    Array(Copy) copies;
    Vectors positions, normals;
    Uvs uvs;
    Colors colors;
    Indices face_ids;
    Smoother smoother;
    Triangulator triangulator;
} Lane;

typedef struct Chunking {
    Polygons *polygons;
    Defects *defects;
    bool has_normals, has_uvs, has_colors;
    uint32_t *first_slots; /* by batch, in the list of chunks */
    TriangulationBudget budget;
    Lane *lanes;
} Chunking;

static ScreeResult clear_slots(Lane *lane, size_t count) {
    TRY(ARRAY_RESERVE(lane->slots, count));
    memset(lane->slots.items, 0, count * sizeof *lane->slots.items);
    return SCREE_OK;
}

/* Points each corner at the first vertex that has its position. */
static ScreeResult merge_vertices(Lane *lane, Faces *faces) {
    uint32_t bits = bit_width((uint32_t)faces->positions.count + (uint32_t)faces->positions.count / 4);
    size_t mask = ((size_t)1 << bits) - 1;
    TRY(clear_slots(lane, mask + 1));
    uint32_t *slots = lane->slots.items;
    const uint8_t *positions = (const uint8_t *)faces->positions.items;
    for (uint32_t *index = faces->indices.items; index < faces->indices.items + faces->indices.count; index++) {
        uint32_t words[3];
        memcpy(words, positions + *index * sizeof words, sizeof words);
        uint64_t hash =
            words[0] * 0x9E3779B97F4A7C15U + words[1] * 0xC2B2AE3D27D4EB4FU + words[2] * 0x165667B19E3779F9U;
        size_t slot = (hash >> 32) * (mask + 1) >> 32;
        for (int tries = 0; tries < COPIES_SEARCHED && slots[slot] != *index + 1; tries++, slot = (slot + 1) & mask) {
            if (!slots[slot])
                slots[slot] = *index + 1;
            if (memcmp(positions + (slots[slot] - 1) * sizeof words, words, sizeof words) == 0) {
                *index = slots[slot] - 1;
                break;
            }
        }
    }
    return SCREE_OK;
}

static bool has_same_uv(const PolygonBatch *batch, uint32_t a, uint32_t b) {
    const Uv *uvs = batch->faces.uvs.items;
    return a == b || (a && b && uvs[a - 1].u == uvs[b - 1].u && uvs[a - 1].v == uvs[b - 1].v);
}

static bool has_same_color(const PolygonBatch *batch, uint32_t a, uint32_t b) {
    const Color *colors = batch->corner_colors.items;
    return a == b || (a && b && memcmp(&colors[a - 1], &colors[b - 1], sizeof *colors) == 0);
}

static uint32_t find_copy(const Lane *lane, const PolygonBatch *batch, const Corner *corner) {
    uint32_t copy = lane->slots.items[corner->vertex];
    for (int tries = 0; copy && tries < COPIES_SEARCHED; tries++) {
        const Copy *known = &lane->copies.items[copy - 1];
        const uint32_t *a = known->corner.attributes, *b = corner->attributes;
        if (a[CORNER_NORMAL] == b[CORNER_NORMAL] && has_same_color(batch, a[CORNER_COLOR], b[CORNER_COLOR]) &&
            has_same_uv(batch, a[CORNER_UV], b[CORNER_UV]))
            return copy;
        copy = known->previous;
    }
    return 0;
}

static ScreeResult point_indices_at_copies(Lane *lane, PolygonBatch *batch) {
    Faces *faces = &batch->faces;
    TRY(clear_slots(lane, faces->positions.count));
    TRY(ARRAY_RESERVE(lane->copies, faces->indices.count));
    lane->copies.count = 0;
    for (size_t i = 0; i < faces->indices.count; i++) {
        Corner corner = {.vertex = faces->indices.items[i]};
        for (CornerAttribute a = 0; a < CORNER_ATTRIBUTE_COUNT; a++)
            corner.attributes[a] = faces_attribute(faces, a, i);
        uint32_t copy = find_copy(lane, batch, &corner), *latest = &lane->slots.items[corner.vertex];
        if (!copy) {
            lane->copies.items[lane->copies.count++] = (Copy){corner, *latest};
            copy = *latest = (uint32_t)lane->copies.count;
        }
        faces->indices.items[i] = copy - 1;
    }
    return SCREE_OK;
}

/* The corner's own entry in `table`, or else its vertex's, or else the fallback. */
#define CORNER_VALUE(corner, attribute, table, by_vertex, fallback)                                                    \
    ((corner)->attributes[attribute] ? (table).items[(corner)->attributes[attribute] - 1]                              \
     : (by_vertex).count             ? (by_vertex).items[(corner)->vertex]                                             \
                                     : (fallback))

/* Splits vertices at seams: one copy for each distinct set of attributes among a vertex's corners. */
static ScreeResult split_vertices(const Chunking *chunking, Lane *lane, PolygonBatch *batch, PlainMesh *mesh) {
    TRY(point_indices_at_copies(lane, batch));
    size_t count = lane->copies.count;
    TRY(ARRAY_RESERVE(lane->positions, count));
    TRY(ARRAY_RESERVE(lane->normals, chunking->has_normals ? count : 0));
    TRY(ARRAY_RESERVE(lane->uvs, chunking->has_uvs ? count : 0));
    TRY(ARRAY_RESERVE(lane->colors, chunking->has_colors ? count : 0));
    for (size_t i = 0; i < count; i++) {
        const Corner *corner = &lane->copies.items[i].corner;
        lane->positions.items[i] = batch->faces.positions.items[corner->vertex];
        if (chunking->has_normals)
            lane->normals.items[i] =
                CORNER_VALUE(corner, CORNER_NORMAL, batch->corner_normals, batch->normals, (Vec3){0});
        if (chunking->has_uvs)
            lane->uvs.items[i] = CORNER_VALUE(corner, CORNER_UV, batch->faces.uvs, batch->uvs, (Uv){0});
        if (chunking->has_colors)
            lane->colors.items[i] = CORNER_VALUE(corner, CORNER_COLOR, batch->corner_colors, batch->colors,
                                                 ((Color){{255, 255, 255, 255}}));
    }
    mesh->vertex_count = (uint32_t)count;
    mesh->positions = lane->positions.items;
    mesh->normals = lane->normals.items;
    mesh->uvs[0] = (float (*)[2])lane->uvs.items;
    mesh->colors = (uint8_t (*)[4])lane->colors.items;
    return SCREE_OK;
}

/* Points the mesh at its vertices, which stay in the batch if each has one set of attributes. */
static ScreeResult complete_vertices(const Chunking *chunking, Lane *lane, PolygonBatch *batch, PlainMesh *mesh) {
    const Polygons *polygons = chunking->polygons;
    if (polygons->repeats_vertices)
        TRY(merge_vertices(lane, &batch->faces));
    if (polygons->normal_sums)
        TRY(smoothing_apply(&lane->smoother, batch));
    bool splits = polygons->repeats_vertices;
    for (CornerAttribute a = 0; a < CORNER_ATTRIBUTE_COUNT; a++)
        splits |= batch->faces.attributes[a].count || polygons_have(polygons, a);
    if (splits)
        return split_vertices(chunking, lane, batch, mesh);
    mesh->vertex_count = (uint32_t)batch->faces.positions.count;
    mesh->positions = batch->faces.positions.items;
    mesh->normals = batch->normals.items;
    mesh->uvs[0] = (float (*)[2])batch->uvs.items;
    mesh->colors = (uint8_t (*)[4])batch->colors.items;
    return SCREE_OK;
}

static ScreeResult make_chunks(void *user, PolygonBatch *batch) {
    Chunking *chunking = user;
    Polygons *polygons = chunking->polygons;
    Spill *spill = polygons->request->workspace->scratch;
    Lane *lane = &chunking->lanes[batch->lane];
    BatchPlace *place = &polygons->batches.items[batch->number];
    const Faces *faces = &batch->faces;
    TRY(ARRAY_RESERVE(lane->face_ids, place->triangle_count));
    PlainMesh mesh = {.origin = polygons->origin,
                      .triangle_count = place->triangle_count,
                      .source_triangle_count = polygons->stored_triangles,
                      .part_count = (uint32_t)faces->parts.count,
                      .indices = faces->indices.items,
                      .face_ids = lane->face_ids.items,
                      .parts = faces->parts.items};
    for (uint32_t i = 0, first = place->first_triangle, count = mesh.triangle_count; i < count; i++)
        mesh.face_ids[i] = first + i;
    TRY(complete_vertices(chunking, lane, batch, &mesh));
    lane->triangulator.budget = &chunking->budget;
    for (size_t i = 0; i < faces->fans.count; i++) {
        Fan fan = faces->fans.items[i];
        uint32_t *indices = &mesh.indices[(size_t)fan.first_triangle * 3];
        TRY(triangulate_fan(&lane->triangulator, mesh.positions, indices, fan.corner_count));
    }
    spill_drop(spill, &place->faces);
    if (polygons->normal_sums)
        spill_drop(spill, &polygons->normal_sums[batch->number]);
    MeshChunk *slots = &polygons->source->chunks.items->items[chunking->first_slots[batch->number]];
    return cleanup_store(spill, &mesh, chunking->defects, slots);
}

static ScreeResult run(Chunking *chunking, uint32_t lane_count) {
    const Polygons *polygons = chunking->polygons;
    TRY(ALLOCATE(chunking->lanes, lane_count));
    TRY(ALLOCATE(chunking->first_slots, polygons->batches.count));
    uint32_t slot_count = 0;
    for (size_t i = 0; i < polygons->batches.count; i++) {
        chunking->first_slots[i] = slot_count;
        slot_count += cleanup_slot_count(polygons->batches.items[i].triangle_count);
    }
    TRY(cleanup_make_slots(polygons->source->chunks.items, slot_count));
    return polygons_visit(polygons, PASS_EVERYTHING, make_chunks, chunking);
}

static void lane_free(Lane *lane) {
    free(lane->slots.items);
    free(lane->copies.items);
    free(lane->positions.items);
    free(lane->normals.items);
    free(lane->uvs.items);
    free(lane->colors.items);
    free(lane->face_ids.items);
    smoother_free(&lane->smoother);
    free(lane->triangulator.ring.items);
}

ScreeResult polygon_chunks_make(Polygons *polygons, Defects *defects) {
    Chunking chunking = {.polygons = polygons,
                         .defects = defects,
                         .has_normals = vertex_rows_have(&polygons->vertices, VERTEX_NORMAL_X) ||
                                        polygons_have(polygons, CORNER_NORMAL) || polygons->normal_sums,
                         .has_uvs = polygons_have_uvs(polygons),
                         .has_colors = polygons->vertex_colors.is_present || polygons->corner_colors.is_present,
                         .budget.corner_count = polygons->survey.fan_corners};
    uint32_t lane_count = jobs_thread_count(polygons->request->workspace->jobs);
    ScreeResult result = run(&chunking, lane_count);
    for (uint32_t lane = 0; chunking.lanes && lane < lane_count; lane++)
        lane_free(&chunking.lanes[lane]);
    free(chunking.lanes);
    free(chunking.first_slots);
    return result;
}
