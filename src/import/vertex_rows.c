#include "import/vertex_rows.h"

#include "base/thread.h"

enum {
    SURVEY_ROWS = 1 << 14
};

void vertex_rows_add_fields(VertexRows *rows, VertexField first, uint32_t count, ScalarType type) {
    for (uint32_t field = first; field < first + count; field++) {
        rows->fields[field].type = type;
        rows->fields[field].offset = rows->table.record_bytes;
        rows->table.record_bytes += (uint32_t)scalar_bytes(type);
    }
}

static inline double field_value(const VertexRows *rows, const uint8_t *row, uint32_t field) {
    return scalar_decode(row + rows->fields[field].offset, rows->fields[field].type, rows->is_swapped);
}

static inline DVec3 vector_value(const VertexRows *rows, const uint8_t *row, VertexField first) {
    return (DVec3){field_value(rows, row, first), field_value(rows, row, first + 1), field_value(rows, row, first + 2)};
}

bool vertex_rows_fit_floats(const VertexRows *rows) {
    bool fits = true;
    for (uint32_t field = VERTEX_X; field < VERTEX_X + 3; field++)
        fits &= rows->fields[field].type == SCALAR_FLOAT32;
    return fits;
}

static bool is_native_vector(const VertexRows *rows, VertexField first) {
    bool is_native = !rows->is_swapped;
    for (uint32_t i = 0; i < 3; i++)
        is_native &= rows->fields[first + i].type == SCALAR_FLOAT32 &&
                     rows->fields[first + i].offset == rows->fields[first].offset + i * sizeof(float);
    return is_native;
}

void vertex_rows_vectors(const VertexRows *rows, VertexField first, DVec3 origin, const uint8_t *bytes, size_t count,
                         Vec3 *out) {
    size_t row_bytes = rows->table.record_bytes, offset = rows->fields[first].offset;
    if (is_native_vector(rows, first) && dvec3_dot(origin, origin) == 0)
        for (size_t i = 0; i < count; i++)
            memcpy(&out[i], bytes + i * row_bytes + offset, sizeof *out);
    else
        for (size_t i = 0; i < count; i++)
            out[i] = dvec3_narrow(dvec3_sub(vector_value(rows, bytes + i * row_bytes, first), origin));
}

void vertex_rows_uvs(const VertexRows *rows, const uint8_t *bytes, size_t count, Uv *out) {
    for (size_t i = 0; i < count; i++, bytes += rows->table.record_bytes)
        out[i] = faces_uv(field_value(rows, bytes, VERTEX_U), field_value(rows, bytes, VERTEX_U + 1));
}

DVec3 vertex_rows_point(const VertexRows *rows, const uint8_t *row) {
    return vector_value(rows, row, VERTEX_X);
}

ScreeResult palette_index(size_t count, double number, uint32_t *out) {
    if (!(number < (double)count))
        return FAIL(SCREE_ERROR_FORMAT, "material %g is out of range: there are %zu", number, count);
    *out = number < 0 ? 0 : (uint32_t)number + 1;
    return SCREE_OK;
}

ScreeResult vertex_rows_color(const VertexRows *rows, const uint8_t *row, FileColor *out) {
    *out = NO_COLOR;
    if (!vertex_rows_have(rows, VERTEX_MATERIAL)) {
        for (uint32_t channel = 0; channel < 3U + vertex_rows_have(rows, VERTEX_ALPHA); channel++)
            out->rgba[channel] = (float)field_value(rows, row, VERTEX_RED + channel);
        return SCREE_OK;
    }
    uint32_t index = 0;
    TRY(palette_index(rows->palette.count, field_value(rows, row, VERTEX_MATERIAL), &index));
    if (index)
        *out = rows->palette.items[index - 1];
    return SCREE_OK;
}

typedef struct Survey {
    const VertexRows *rows;
    const ReadRequest *request;
    Lock *lock;
    ColorSurvey *total;
} Survey;

static ScreeResult survey_rows(const Survey *survey, uint32_t first, uint32_t count, FileColor *colors) {
    const Table *table = &survey->rows->table;
    uint8_t *bytes = (uint8_t *)(colors + count);
    TRY(table_read(table, first, count, bytes));
    for (uint32_t i = 0; i < count; i++)
        TRY(vertex_rows_color(survey->rows, bytes + i * table->stride, &colors[i]));
    ColorSurvey part = {0};
    color_survey_add(&part, colors, count);
    lock_acquire(survey->lock);
    color_survey_merge(survey->total, &part);
    lock_release(survey->lock);
    return reader_advance(survey->request, table_span(table, count));
}

static ScreeResult survey_piece(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Survey *survey = user;
    const Table *table = &survey->rows->table;
    uint32_t first = index * SURVEY_ROWS, count = MIN(table->count - first, SURVEY_ROWS);
    void *memory = memory_allocate(count, sizeof(FileColor) + table->stride);
    ScreeResult result = memory ? survey_rows(survey, first, count, memory) : SCREE_ERROR_MEMORY;
    free(memory);
    return result;
}

ScreeResult vertex_rows_survey_colors(const VertexRows *rows, const ReadRequest *request, ColorSurvey *out) {
    *out = (ColorSurvey){0};
    Survey survey = {.rows = rows, .request = request, .total = out};
    TRY(lock_create(&survey.lock));
    const Workspace *workspace = request->workspace;
    uint32_t lanes = workspace_lanes(workspace, workspace->working_bytes / 2,
                                     SURVEY_ROWS * (sizeof(FileColor) + rows->table.stride));
    ScreeResult result =
        jobs_for_lanes(workspace->jobs, lanes, DIVIDE_UP(rows->table.count, SURVEY_ROWS), survey_piece, &survey);
    lock_destroy(survey.lock);
    return result;
}
