#include "import/ply_vertices.h"

#include "import/ply_pieces.h"

static void place_field(VertexRows *out, uint32_t field, ScalarType type, size_t offset) {
    out->fields[field].type = type;
    out->fields[field].offset = (uint32_t)offset;
}

/* Lays the fields over the file's own rows. Returns the size of those, or 0 if they have lists. */
static size_t find_fields(const PlyElement *element, const PlyColors *colors, VertexRows *out) {
    static const size_t packed_bytes[4] = {2, 1, 0, 3}; /* of red, green, blue and alpha, from the lowest */
    bool is_packed = !element->role_types[PLY_RED] && element->role_types[PLY_PACKED_COLOR];
    size_t offset = 0;
    for (size_t i = 0; i < element->properties.count; i++) {
        PlyProperty property = element->properties.items[i];
        if (property.count_type)
            return 0;
        if (property.role >= PLY_X && property.role <= (is_packed ? PLY_V : PLY_ALPHA))
            place_field(out, VERTEX_X + property.role - PLY_X, property.type, offset);
        if (property.role == PLY_MATERIAL_NUMBER && element == colors->material_user)
            place_field(out, VERTEX_MATERIAL, property.type, offset);
        for (uint32_t k = 0; is_packed && property.role == PLY_PACKED_COLOR && k < 4; k++)
            place_field(out, VERTEX_RED + k, SCALAR_UINT8,
                        offset + (out->is_swapped ? 3 - packed_bytes[k] : packed_bytes[k]));
        offset += scalar_bytes(property.type);
    }
    return offset;
}

typedef struct Copying {
    const VertexRows *layout;
    Tape *tape;
} Copying;

static void store_fields(const VertexRows *layout, VertexField first, size_t count, const double *values,
                         uint8_t *row) {
    row += layout->fields[first].offset;
    if (layout->fields[first].type == SCALAR_FLOAT64)
        memcpy(row, values, count * sizeof *values);
    for (size_t i = 0; layout->fields[first].type == SCALAR_FLOAT32 && i < count; i++)
        memcpy(row + i * sizeof(float), &(float){(float)values[i]}, sizeof(float));
}

static ScreeResult copy_vertex(void *user, const PlyElement *element, const PlyRows *rows) {
    PlyPiece *piece = user;
    const VertexRows *layout = ((const Copying *)piece->user)->layout;
    TRY(ARRAY_RESERVE(piece->vertices, piece->vertices.count + layout->table.record_bytes));
    uint8_t *row = piece->vertices.items + piece->vertices.count;
    piece->vertices.count += layout->table.record_bytes;
    store_fields(layout, VERTEX_X, 3, &rows->values[PLY_X], row);
    store_fields(layout, VERTEX_NORMAL_X, 3, &rows->values[PLY_NORMAL_X], row);
    store_fields(layout, VERTEX_MATERIAL, 1, &rows->values[PLY_MATERIAL_NUMBER], row);
    if (vertex_rows_have(layout, VERTEX_U)) {
        if (!element->role_types[PLY_U] && rows->uvs.count < 2)
            return FAIL(SCREE_ERROR_FORMAT, "it has %zu texture coordinates", rows->uvs.count);
        store_fields(layout, VERTEX_U, 2, element->role_types[PLY_U] ? &rows->values[PLY_U] : rows->uvs.items, row);
    }
    if (vertex_rows_have(layout, VERTEX_RED)) {
        FileColor color;
        TRY(ply_colors_get(element, rows, 0, &color));
        memcpy(row + layout->fields[VERTEX_RED].offset, &color, sizeof color);
    }
    return SCREE_OK;
}

static ScreeResult append_vertices(const PlyPiece *piece) {
    return tape_append(((const Copying *)piece->user)->tape, piece->vertices.items, piece->vertices.count);
}

static ScreeResult copy_to_tape(PlyRows *rows, const PlyElement *element, const PlyColors *colors, Tape *tape,
                                VertexRows *out) {
    const ScalarType *roles = element->role_types;
    bool fits_floats = rows->format != PLY_TEXT;
    for (PlyRole role = PLY_X; role <= PLY_Z; role++)
        fits_floats &= roles[role] == SCALAR_FLOAT32;
    *out = (VertexRows){0};
    vertex_rows_add_fields(out, VERTEX_X, 3, fits_floats ? SCALAR_FLOAT32 : SCALAR_FLOAT64);
    if (roles[PLY_NORMAL_X])
        vertex_rows_add_fields(out, VERTEX_NORMAL_X, 3, SCALAR_FLOAT32);
    if (roles[PLY_U] || roles[PLY_UV_LIST])
        vertex_rows_add_fields(out, VERTEX_U, 2, SCALAR_FLOAT64);
    if (element == colors->vertices)
        vertex_rows_add_fields(out, VERTEX_RED, 4, SCALAR_FLOAT32);
    if (element == colors->material_user)
        vertex_rows_add_fields(out, VERTEX_MATERIAL, 1, SCALAR_FLOAT64);
    TRY(ply_pieces_read(rows, element, &(PlyPieceUser){copy_vertex, append_vertices, &(Copying){out, tape}}));
    return tape_finish(tape, out->table.record_bytes, &out->table);
}

ScreeResult ply_vertices_read(PlyRows *rows, const PlyElement *element, const PlyColors *colors, Tape *tape,
                              VertexRows *out) {
    if (!element->role_types[PLY_X])
        return FAIL(SCREE_ERROR_FORMAT, "the vertices have no x, y and z");
    Window *window = &rows->window;
    out->is_swapped = rows->format == PLY_BIG_ENDIAN;
    size_t row_bytes = rows->format == PLY_TEXT ? 0 : find_fields(element, colors, out);
    uint64_t start = window_offset(window), size = (uint64_t)row_bytes * element->row_count;
    if (!row_bytes || row_bytes > GATHER_MAX_RECORD_BYTES || size > window_left(window))
        return copy_to_tape(rows, element, colors, tape, out);
    Extent extent = extent_slice(extent_of_file(window->request->file), start, size);
    out->table = (Table){extent, row_bytes, (uint32_t)element->row_count, (uint32_t)row_bytes};
    return window_seek(window, start + size);
}
