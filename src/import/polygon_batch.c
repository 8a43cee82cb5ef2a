#include "import/polygon_batch.h"

#include "import/reassign.h"

/* What any pass takes for a corner that shares no vertex, beside its gatherer. */
enum {
    BYTES_PER_BARE_CORNER = 64,
    BYTES_PER_CORNER = 240
};

#define ARRAY_RESIZE(array, size)                                                                                      \
    (ARRAY_RESERVE(array, size) == SCREE_OK ? ((array).count = (size), SCREE_OK) : SCREE_ERROR_MEMORY)

typedef struct Pass {
    const Polygons *polygons;
    PassKind kind;
    BatchVisitor *visit;
    void *user;
    PolygonBatch *lanes;
} Pass;

static ScreeResult decode_colors(PolygonBatch *batch, const VertexRows *rows, const uint8_t *bytes, size_t count) {
    const ColorRange *range = &batch->polygons->vertex_colors;
    TRY(ARRAY_RESIZE(batch->colors, count));
    TRY(ARRAY_RESIZE(batch->lacks_color, range->lacks_some ? count : 0));
    for (size_t i = 0; i < count; i++) {
        FileColor color;
        TRY(vertex_rows_color(rows, bytes + i * rows->table.record_bytes, &color));
        batch->colors.items[i] = color_range_narrow(range, color);
        if (range->lacks_some)
            batch->lacks_color.items[i] = color_is_missing(color);
    }
    return SCREE_OK;
}

static ScreeResult decode_vertices(PolygonBatch *batch, PassKind kind, const uint8_t *bytes, size_t count) {
    const Polygons *polygons = batch->polygons;
    const VertexRows *rows = &polygons->vertices;
    TRY(ARRAY_RESIZE(batch->faces.positions, count));
    vertex_rows_vectors(rows, VERTEX_X, polygons->origin, bytes, count, batch->faces.positions.items);
    if (kind == PASS_POSITIONS)
        return SCREE_OK;
    if (vertex_rows_have(rows, VERTEX_NORMAL_X)) {
        TRY(ARRAY_RESIZE(batch->normals, count));
        vertex_rows_vectors(rows, VERTEX_NORMAL_X, (DVec3){0}, bytes, count, batch->normals.items);
    }
    if (vertex_rows_have(rows, VERTEX_U)) {
        TRY(ARRAY_RESIZE(batch->uvs, count));
        vertex_rows_uvs(rows, bytes, count, batch->uvs.items);
    }
    bool has_colors = polygons->vertex_colors.is_present && !polygons->color_rows.table.count;
    return has_colors ? decode_colors(batch, rows, bytes, count) : SCREE_OK;
}

static ScreeResult gather_vertices(PolygonBatch *batch, PassKind kind, Gatherer *gatherer) {
    const Polygons *polygons = batch->polygons;
    TRY(gather_select(gatherer, batch->faces.indices.items, batch->faces.indices.count));
    TRY(cleanup_check_index(gather_highest(gatherer), polygons->vertices.table.count, polygons->first_index));
    size_t count = gatherer->selected.count;
    const uint8_t *bytes = NULL;
    TRY(gather_fetch(gatherer, &polygons->vertices.table, &bytes));
    if (bytes)
        TRY(decode_vertices(batch, kind, bytes, count));
    batch->file_vertices = kind == PASS_POSITIONS ? gatherer->selected.items : NULL;
    if (kind == PASS_POSITIONS || !polygons->vertex_colors.is_present || !polygons->color_rows.table.count)
        return SCREE_OK;
    TRY(gather_fetch(gatherer, &polygons->color_rows.table, &bytes));
    return bytes ? decode_colors(batch, &polygons->color_rows, bytes, count) : SCREE_OK;
}

static ScreeResult keep_entries(PolygonBatch *batch, CornerAttribute attribute, const uint8_t *bytes, size_t count) {
    Faces *faces = &batch->faces;
    if (attribute == CORNER_UV) {
        TRY(ARRAY_RESIZE(faces->uvs, count));
        memcpy(faces->uvs.items, bytes, count * sizeof(Uv));
    } else if (attribute == CORNER_NORMAL) {
        TRY(ARRAY_RESIZE(batch->corner_normals, count));
        memcpy(batch->corner_normals.items, bytes, count * sizeof(Vec3));
    } else {
        TRY(ARRAY_RESIZE(faces->colors, count));
        memcpy(faces->colors.items, bytes, count * sizeof(FileColor));
    }
    return SCREE_OK;
}

/* Makes the entries that the corners use in one of the file's tables into a table of the batch's own. */
static ScreeResult gather_entries(PolygonBatch *batch, CornerAttribute attribute, Gatherer *gatherer) {
    static const char *const names[] = {"texture coordinate", "normal", "colour"};
    const Table *table = &batch->polygons->tables[attribute];
    Indices *indices = &batch->faces.attributes[attribute];
    TRY(gather_select(gatherer, indices->items, indices->count));
    if (gather_highest(gatherer) >= table->count)
        return FAIL(SCREE_ERROR_FORMAT, "%s %u is out of range: there are %u", names[attribute],
                    gather_highest(gatherer), table->count - 1);
    size_t skipped = !*gatherer->selected.items; /* the record that stands for none */
    for (size_t i = 0; !skipped && i < indices->count; i++)
        indices->items[i]++;
    const uint8_t *bytes = NULL;
    TRY(gather_fetch(gatherer, table, &bytes));
    size_t count = gatherer->selected.count - skipped;
    return bytes && count ? keep_entries(batch, attribute, bytes + skipped * table->record_bytes, count) : SCREE_OK;
}

static ScreeResult narrow_corner_colors(PolygonBatch *batch) {
    const FileColors *colors = &batch->faces.colors;
    TRY(ARRAY_RESIZE(batch->corner_colors, batch->faces.attributes[CORNER_COLOR].count ? colors->count : 0));
    for (size_t i = 0; i < batch->corner_colors.count; i++)
        batch->corner_colors.items[i] = color_range_narrow(&batch->polygons->corner_colors, colors->items[i]);
    return SCREE_OK;
}

static ScreeResult run_batch(void *user, Gatherer *gatherer) {
    const Pass *pass = user;
    const Polygons *polygons = pass->polygons;
    PolygonBatch *batch = &pass->lanes[gatherer->lane];
    batch->polygons = polygons;
    batch->number = gatherer->batch;
    batch->lane = gatherer->lane;
    batch->corner_normals.count = 0;
    TRY(polygons_load_faces(polygons, batch->number, &batch->buffer, &batch->faces));
    if (!batch->faces.positions.count)
        TRY(gather_vertices(batch, pass->kind, gatherer));
    for (CornerAttribute a = 0; a < CORNER_ATTRIBUTE_COUNT; a++) {
        if (!polygons_have(polygons, a))
            batch->faces.attributes[a].count = 0;
        if (pass->kind == PASS_EVERYTHING && batch->faces.attributes[a].count && polygons->tables[a].count)
            TRY(gather_entries(batch, a, gatherer));
    }
    if (gatherer->is_deferred)
        return SCREE_OK;
    if (pass->kind == PASS_EVERYTHING) {
        TRY(narrow_corner_colors(batch));
        for (int i = 0; i < POLYGONS_MAX_RULES && polygons->rules[i]; i++)
            TRY(material_rule_apply(polygons->rules[i], batch));
    }
    TRY(pass->visit(pass->user, batch));
    return reader_advance(polygons->request, batch->faces.indices.count * sizeof(uint32_t));
}

static uint64_t lane_bytes(const Polygons *polygons) {
    const VertexRows *rows = &polygons->vertices;
    bool is_bare = !polygons->has_groups && !polygons->repeats_vertices && !polygons->vertex_colors.is_present &&
                   !vertex_rows_have(rows, VERTEX_NORMAL_X) && !vertex_rows_have(rows, VERTEX_U);
    for (int a = 0; a < CORNER_ATTRIBUTE_COUNT; a++)
        is_bare &= !polygons->survey.corners_with[a];
    return 3 * (uint64_t)polygons->survey.max_triangles *
           ((uint64_t)(is_bare ? BYTES_PER_BARE_CORNER : BYTES_PER_CORNER) + GATHER_BYTES_PER_INDEX +
            rows->table.record_bytes);
}

static void batch_free(PolygonBatch *batch) {
    faces_free(&batch->faces);
    free(batch->normals.items);
    free(batch->uvs.items);
    free(batch->colors.items);
    free(batch->lacks_color.items);
    free(batch->corner_normals.items);
    free(batch->corner_colors.items);
    free(batch->buffer.items);
    free(batch->spare_parts.items);
}

ScreeResult polygons_visit(const Polygons *polygons, PassKind kind, BatchVisitor *visit, void *user) {
    const Workspace *workspace = polygons->request->workspace;
    Pass pass = {.polygons = polygons, .kind = kind, .visit = visit, .user = user};
    GatherDesc desc = {.request = polygons->request,
                       .batch_count = (uint32_t)polygons->batches.count,
                       .held_bytes = polygons->batches.count * (sizeof(BatchPlace) + sizeof(Blob)),
                       .lane_bytes = lane_bytes(polygons),
                       .run = run_batch,
                       .user = &pass};
    if (polygons->survey.max_triangles > POLYGONS_BATCH_TRIANGLES * 9 / 8)
        TRY(workspace_require(workspace, desc.lane_bytes, "a face with so many corners"));
    uint32_t lane_count = jobs_thread_count(workspace->jobs);
    TRY(ALLOCATE(pass.lanes, lane_count));
    ScreeResult result = gather_run(&desc);
    for (uint32_t lane = 0; lane < lane_count; lane++)
        batch_free(&pass.lanes[lane]);
    free(pass.lanes);
    return result;
}
