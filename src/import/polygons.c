#include "import/polygons.h"

#include "base/thread.h"
#include "import/coloring.h"
#include "import/origin.h"
#include "import/polygon_chunks.h"
#include "import/reassign.h"
#include "import/smoothing.h"

enum {
    MAX_BATCH_ROW_BYTES = 1 << 20,
    SURVEY_LANE_BYTES = 4 << 20
};

AssetMaterial polygons_material(void) {
    AssetMaterial material = asset_material_default();
    material.factors.two_sided = true;
    return material;
}

ScreeResult polygons_open(const ReadRequest *request, Source *source, Polygons *out) {
    *out = (Polygons){.request = request, .source = source};
    TRY(source_add_lone_mesh(source));
    return ARRAY_PUSH(source->chunks, (ChunkList){0});
}

static ScreeResult count_triangles(Polygons *polygons, BatchPlace *place) {
    if (place->triangle_count > POLYGONS_MAX_TRIANGLES - polygons->stored_triangles)
        return FAIL(SCREE_ERROR_LIMIT, "more than %d triangles", POLYGONS_MAX_TRIANGLES);
    place->first_triangle = polygons->stored_triangles;
    polygons->stored_triangles += place->triangle_count;
    return SCREE_OK;
}

ScreeResult polygons_store_pending(Polygons *polygons) {
    Faces *faces = &polygons->pending;
    TRY(face_survey_add(&polygons->survey, faces));
    if (faces->indices.count) {
        TRY(ARRAY_PUSH(polygons->batches, (BatchPlace){.triangle_count = faces_triangle_count(faces)}));
        BatchPlace *place = &polygons->batches.items[polygons->batches.count - 1];
        TRY(count_triangles(polygons, place));
        TRY(faces_put(polygons->request->workspace->scratch, faces, &place->faces));
    }
    faces_clear(faces);
    return SCREE_OK;
}

ScreeResult polygons_append(Polygons *polygons, const Faces *from, FaceCursor *cursor, uint32_t end, uint32_t material,
                            uint32_t group) {
    Faces *faces = &polygons->pending;
    while (cursor->triangle < end) {
        uint32_t room = POLYGONS_BATCH_TRIANGLES - faces_triangle_count(faces);
        TRY(faces_append(faces, from, cursor, MIN(end, cursor->triangle + room)));
        TRY(parts_extend(&faces->parts, faces_triangle_count(faces), material));
        TRY(parts_extend(&faces->groups, faces_triangle_count(faces), group));
        if (faces_triangle_count(faces) >= POLYGONS_BATCH_TRIANGLES)
            TRY(polygons_store_pending(polygons));
    }
    return SCREE_OK;
}

ScreeResult polygons_load_faces(const Polygons *polygons, uint32_t batch, ByteArray *buffer, Faces *out) {
    const BatchPlace *place = &polygons->batches.items[batch];
    if (place->faces.size)
        return faces_get(polygons->request->workspace->scratch, place->faces, out);
    const FaceRows *rows = &polygons->rows;
    faces_clear(out);
    TRY(ARRAY_RESERVE(*buffer, table_span(&rows->table, place->row_count)));
    TRY(table_read(&rows->table, place->first_row, place->row_count, buffer->items));
    TRY(rows->decode(rows->user, buffer->items, place->row_count, out));
    if (place->triangle_count && faces_triangle_count(out) != place->triangle_count)
        return FAIL(SCREE_ERROR_IO, "the file changed while it was read");
    return SCREE_OK;
}

typedef struct SurveyLane {
    Faces faces;
    ByteArray buffer;
} SurveyLane;

typedef struct RowSurvey {
    Polygons *polygons;
    Lock *lock;
    SurveyLane *lanes;
} RowSurvey;

static ScreeResult survey_batch(void *user, uint32_t batch, uint32_t lane) {
    const RowSurvey *survey = user;
    Polygons *polygons = survey->polygons;
    BatchPlace *place = &polygons->batches.items[batch];
    Faces *faces = &survey->lanes[lane].faces;
    TRY(polygons_load_faces(polygons, batch, &survey->lanes[lane].buffer, faces));
    place->triangle_count = faces_triangle_count(faces);
    if (!place->triangle_count)
        return FAIL(SCREE_ERROR_FORMAT, "the rows are not faces");
    lock_acquire(survey->lock);
    ScreeResult result = face_survey_add(&polygons->survey, faces);
    lock_release(survey->lock);
    TRY(result);
    return reader_advance(polygons->request, table_span(&polygons->rows.table, place->row_count));
}

static ScreeResult survey_rows(RowSurvey *survey, uint32_t lane_count) {
    Polygons *polygons = survey->polygons;
    const Table *table = &polygons->rows.table;
    uint32_t rows_each = DIVIDE_UP(POLYGONS_BATCH_TRIANGLES, polygons->rows.triangles_each);
    rows_each = CLAMP(MAX_BATCH_ROW_BYTES / table->record_bytes, 1, rows_each);
    uint32_t batch_count = (uint32_t)DIVIDE_UP((uint64_t)table->count, rows_each);
    TRY(ARRAY_RESERVE(polygons->batches, batch_count));
    for (uint32_t i = 0; i < batch_count; i++)
        polygons->batches.items[polygons->batches.count++] =
            (BatchPlace){.first_row = i * rows_each, .row_count = MIN(table->count - i * rows_each, rows_each)};
    TRY(lock_create(&survey->lock));
    TRY(ALLOCATE(survey->lanes, lane_count));
    TRY(jobs_for_lanes(polygons->request->workspace->jobs, lane_count, batch_count, survey_batch, survey));
    for (uint32_t i = 0; i < batch_count; i++)
        TRY(count_triangles(polygons, &polygons->batches.items[i]));
    return SCREE_OK;
}

ScreeResult polygons_add_rows(Polygons *polygons, const FaceRows *rows) {
    polygons->rows = *rows;
    RowSurvey survey = {.polygons = polygons};
    const Workspace *workspace = polygons->request->workspace;
    uint32_t lane_count = workspace_lanes(workspace, workspace->working_bytes / 2, SURVEY_LANE_BYTES);
    ScreeResult result = survey_rows(&survey, lane_count);
    for (uint32_t lane = 0; survey.lanes && lane < lane_count; lane++) {
        faces_free(&survey.lanes[lane].faces);
        free(survey.lanes[lane].buffer.items);
    }
    free(survey.lanes);
    lock_destroy(survey.lock);
    if (result != SCREE_OK) {
        free(polygons->survey.uses_material.items);
        polygons->survey = (FaceSurvey){0};
        polygons->batches.count = polygons->stored_triangles = 0;
    }
    return result;
}

ScreeResult polygons_finish_table(Tape *tape, uint32_t record_bytes, Table *out) {
    if (tape->size / record_bytes > POLYGONS_MAX_VERTICES)
        return FAIL(SCREE_ERROR_LIMIT, "more than %d vertices, or attributes of one kind", POLYGONS_MAX_VERTICES);
    return tape_finish(tape, record_bytes, out);
}

ScreeResult polygons_end(Polygons *polygons) {
    TRY(polygons_store_pending(polygons));
    faces_free(&polygons->pending);
    bool has_doubles = polygons->vertices.table.count && !vertex_rows_fit_floats(&polygons->vertices);
    return has_doubles && polygons->stored_triangles ? origin_choose(polygons, &polygons->origin) : SCREE_OK;
}

bool polygons_have(const Polygons *polygons, CornerAttribute attribute) {
    if (attribute == CORNER_COLOR)
        return polygons->corner_colors.is_present;
    return polygons->survey.corners_with[attribute] &&
           (polygons->tables[attribute].count > 1 || (attribute == CORNER_UV && polygons->survey.has_own_uvs));
}

static bool has_colors_or_textures(const Polygons *polygons) {
    const SceneDescription *description = &polygons->source->description;
    for (size_t i = 0; i < description->materials.count; i++)
        if (description->materials.items[i].maps[MAP_BASE_COLOR].image != NO_INDEX)
            return true;
    return polygons->vertex_colors.is_present || polygons->corner_colors.is_present;
}

static ScreeResult complete_mesh(Polygons *polygons, Defects *defects) {
    *polygons->source->meshes.items =
        (PlainMesh){.origin = polygons->origin, .triangle_count = polygons->stored_triangles};
    defects->skipped_points_or_lines = polygons->skipped_points_or_lines || polygons->survey.skipped_points_or_lines ||
                                       (polygons->vertices.table.count && !polygons->stored_triangles);
    if (!polygons->stored_triangles)
        return SCREE_OK;
    TRY(coloring_resolve(polygons));
    polygons->source->description.has_captured_colors = polygons->is_capture && has_colors_or_textures(polygons);
    TRY(smoothing_sum(polygons));
    return polygon_chunks_make(polygons, defects);
}

ScreeResult polygons_close(Polygons *polygons, ScreeResult result, Defects *defects) {
    if (result == SCREE_OK)
        result = complete_mesh(polygons, defects);
    Spill *spill = polygons->request->workspace->scratch;
    for (size_t i = 0; i < polygons->batches.count; i++) {
        spill_drop(spill, &polygons->batches.items[i].faces);
        if (polygons->normal_sums)
            spill_drop(spill, &polygons->normal_sums[i]);
    }
    for (int i = 0; i < POLYGONS_MAX_RULES; i++)
        material_rule_free(polygons->rules[i]);
    faces_free(&polygons->pending);
    free(polygons->batches.items);
    free(polygons->normal_sums);
    free(polygons->survey.uses_material.items);
    return result;
}
