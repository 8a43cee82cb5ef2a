#include "import/ply_faces.h"

#include "import/ply_pieces.h"

enum {
    MAX_ROW_BYTES = 4096 /* of rows that stay in the file */
};

void ply_faces_begin(PlyFaces *ply, const PlyHeader *header, const PlyColors *colors, Polygons *polygons) {
    ply->header = header;
    ply->colors = colors;
    ply->polygons = polygons;
    for (size_t i = 0; i < header->elements.count; i++) {
        const PlyElement *element = &header->elements.items[i];
        if (element->kind == PLY_VERTICES && element->row_count)
            ply->has_vertex_uvs |= element->role_types[PLY_U] || element->role_types[PLY_UV_LIST];
    }
}

static inline ScreeResult add_corner(const PlyFaces *ply, Faces *faces, double index, uint32_t uv) {
    if (!(index >= 0 && index <= UINT32_MAX) || index != (uint32_t)index)
        return FAIL(SCREE_ERROR_FORMAT, "vertex index %g is out of range", index);
    Corner *corner = NULL;
    TRY(faces_add_corner(faces, ply->polygons->request->workspace, &corner));
    corner->vertex = (uint32_t)index;
    corner->attributes[CORNER_UV] = uv;
    return SCREE_OK;
}

/* There is a material for each texture, and then one without. */
static uint32_t material_of(const PlyFaces *ply, double texture, bool *lacks_a_texture) {
    double untextured = (double)ply->header->texture_names.count;
    *lacks_a_texture |= texture >= untextured && untextured > 0;
    return (uint32_t)(texture >= 0 && texture < untextured ? texture : untextured);
}

static ScreeResult add_face(const PlyFaces *ply, const PlyElement *element, const PlyRows *rows, Faces *faces,
                            bool *lacks_a_texture) {
    if (rows->uvs.count && rows->uvs.count != 2 * rows->indices.count)
        return FAIL(SCREE_ERROR_FORMAT, "it has %zu texture coordinates for %zu corners, which need two each",
                    rows->uvs.count, rows->indices.count);
    bool has_uvs = rows->uvs.count && rows->indices.count >= 3;
    for (size_t i = 0; i < rows->indices.count; i++) {
        if (has_uvs)
            TRY(ARRAY_PUSH(faces->uvs, faces_uv(rows->uvs.items[2 * i], rows->uvs.items[2 * i + 1])));
        TRY(add_corner(ply, faces, rows->indices.items[i], has_uvs ? (uint32_t)faces->uvs.count : 0));
    }
    if (element->properties.count > 1)
        TRY(ply_colors_add_face(ply->colors, element, rows, faces));
    double texture = element->role_types[PLY_TEXTURE_NUMBER] ? rows->values[PLY_TEXTURE_NUMBER] : 0;
    bool lacks_uvs = element->role_types[PLY_UV_LIST] && !rows->uvs.count && !ply->has_vertex_uvs;
    return faces_add(faces, material_of(ply, lacks_uvs ? -1 : texture, lacks_a_texture));
}

static ScreeResult use_face(void *user, const PlyElement *element, const PlyRows *rows) {
    PlyPiece *piece = user;
    return add_face(piece->user, element, rows, &piece->faces, &piece->lacks_a_texture);
}

static ScreeResult append_faces(const PlyPiece *piece) {
    PlyFaces *ply = piece->user;
    const Faces *faces = &piece->faces;
    if (piece->lacks_a_texture)
        ply->lacks_a_texture = true;
    ply->polygons->skipped_points_or_lines |= faces->skipped_points_or_lines;
    FaceCursor cursor = {0};
    for (size_t i = 0; i < faces->parts.count; i++) {
        MeshPart part = faces->parts.items[i];
        TRY(polygons_append(ply->polygons, faces, &cursor, part.first_triangle + part.triangle_count, part.material,
                            0));
    }
    return SCREE_OK;
}

/* ---- Binary rows of one size, which stay in the file ---- */

RARELY_CALLED static ScreeResult refuse_uneven_rows(void) {
    return FAIL(SCREE_ERROR_FORMAT, "the faces differ in size");
}

/* Whether a row begins with a byte and that many 32-bit indices, as in nearly every large file. */
static bool begins_with_plain_indices(const PlyElement *element) {
    PlyProperty list = element->properties.items[0];
    return list.role == PLY_INDEX_LIST && scalar_bytes(list.count_type) == 1 &&
           (list.type == SCALAR_INT32 || list.type == SCALAR_UINT32);
}

/* Whether the rest is a list of float UVs and perhaps a texture's number, as in textured scans. */
static bool ends_with_plain_uvs(const PlyElement *element) {
    const PlyProperty *properties = element->properties.items;
    bool is_numbered = element->role_types[PLY_TEXTURE_NUMBER] == SCALAR_INT32;
    return element->properties.count == 2U + is_numbered && properties[1].role == PLY_UV_LIST &&
           properties[1].type == SCALAR_FLOAT32 && scalar_bytes(properties[1].count_type) == 1;
}

/* Fast path for rows that are no more than plain indices, with a constant `corners`. */
static inline ScreeResult copy_plain_faces(const PlyFaces *ply, const uint8_t *rows, uint32_t count, uint32_t corners,
                                           Faces *out) {
    size_t index_count = (size_t)count * (corners - 2) * 3;
    TRY(ARRAY_RESERVE(out->indices, index_count));
    TRY(ARRAY_RESERVE(out->fans, corners == 4 ? count : 0));
    uint32_t *indices = out->indices.items, differences = 0;
    for (uint32_t i = 0; i < count; i++, rows += 1 + corners * sizeof *indices, indices += 3) {
        differences |= *rows ^ corners;
        memcpy(indices, rows + 1, 3 * sizeof *indices);
        if (corners == 4) {
            indices += 3;
            indices[0] = indices[-3];
            memcpy(&indices[1], rows + 1 + 2 * sizeof *indices, 2 * sizeof *indices);
            out->fans.items[out->fans.count++] = (Fan){2 * i, corners};
        }
    }
    out->indices.count = index_count;
    for (size_t i = 0; ply->header->format == PLY_BIG_ENDIAN && i < index_count; i++)
        out->indices.items[i] = __builtin_bswap32(out->indices.items[i]);
    return differences ? refuse_uneven_rows() : parts_extend(&out->parts, faces_triangle_count(out), 0);
}

static ScreeResult decode_plain_triangles(void *user, const uint8_t *rows, uint32_t count, Faces *out) {
    return copy_plain_faces(user, rows, count, 3, out);
}

static ScreeResult decode_plain_quads(void *user, const uint8_t *rows, uint32_t count, Faces *out) {
    return copy_plain_faces(user, rows, count, 4, out);
}

/* Fast path for triangles with plain indices and UVs. */
static ScreeResult decode_textured_triangles(void *user, const uint8_t *rows, uint32_t count, Faces *out) {
    PlyFaces *ply = user;
    bool lacks_a_texture = false;
    float uvs[3][2];
    const size_t uvs_at = 2 + 3 * sizeof(uint32_t), number_at = uvs_at + sizeof uvs;
    size_t corner_count = 3 * (size_t)count, row_bytes = ply->polygons->rows.table.record_bytes;
    Indices *uv_indices = &out->attributes[CORNER_UV];
    TRY(ARRAY_RESERVE(out->indices, corner_count));
    TRY(ARRAY_RESERVE(*uv_indices, corner_count));
    TRY(ARRAY_RESERVE(out->uvs, corner_count));
    out->indices.count = uv_indices->count = out->uvs.count = corner_count;
    for (uint32_t corner = 0; corner < corner_count; corner += 3, rows += row_bytes) {
        if (rows[0] != 3 || rows[uvs_at - 1] != 6)
            return refuse_uneven_rows();
        memcpy(&out->indices.items[corner], rows + 1, 3 * sizeof(uint32_t));
        memcpy(uvs, rows + uvs_at, sizeof uvs);
        for (uint32_t i = 0; i < 3; i++) {
            out->uvs.items[corner + i] = faces_uv(uvs[i][0], uvs[i][1]);
            uv_indices->items[corner + i] = corner + i + 1;
        }
        int32_t texture = 0;
        if (row_bytes > number_at)
            memcpy(&texture, rows + number_at, sizeof texture);
        TRY(parts_extend(&out->parts, corner / 3 + 1, material_of(ply, texture, &lacks_a_texture)));
    }
    if (lacks_a_texture)
        ply->lacks_a_texture = true;
    return SCREE_OK;
}

typedef struct Decoding {
    PlyFaces *ply;
    Faces *out;
    uint64_t row_end;
    bool lacks_a_texture;
} Decoding;

static ScreeResult use_even_face(void *user, const PlyElement *element, const PlyRows *rows) {
    Decoding *decoding = user;
    const FaceRows *expected = &decoding->ply->polygons->rows;
    decoding->row_end += expected->table.record_bytes;
    if (window_offset(&rows->window) != decoding->row_end || rows->indices.count != expected->triangles_each + 2)
        return refuse_uneven_rows();
    return add_face(decoding->ply, element, rows, decoding->out, &decoding->lacks_a_texture);
}

static ScreeResult decode_any_faces(void *user, const uint8_t *bytes, uint32_t count, Faces *out) {
    PlyFaces *ply = user;
    const Polygons *polygons = ply->polygons;
    PlyRows rows = {.format = ply->header->format,
                    .window = window_over(polygons->request, bytes, table_span(&polygons->rows.table, count))};
    Decoding decoding = {.ply = ply, .out = out};
    ScreeResult result =
        ply_rows_read(&rows, ply->even_element, count, &(PlyRowUser){.use_row = use_even_face, .user = &decoding});
    ply_rows_free(&rows);
    if (decoding.lacks_a_texture)
        ply->lacks_a_texture = true;
    return result;
}

/* Takes every row to be like the first, which all threads then check. A format error means that they are not, or that
 * one is bad. */
static ScreeResult leave_in_file(PlyFaces *ply, PlyRows *rows, const PlyElement *element) {
    Window *window = &rows->window;
    uint64_t start = window_offset(window), bytes_left = window_left(window);
    TRY(ply_rows_read(rows, element, 1, &(PlyRowUser){0}));
    uint64_t row_bytes = window_offset(window) - start, size = row_bytes * element->row_count;
    size_t corners = rows->indices.count;
    if (corners < 3 || row_bytes > MAX_ROW_BYTES || size > bytes_left)
        return refuse_uneven_rows();
    Extent extent = extent_slice(extent_of_file(window->request->file), start, size);
    FaceRows faces = {.table = {extent, row_bytes, (uint32_t)element->row_count, (uint32_t)row_bytes},
                      .triangles_each = (uint32_t)corners - 2,
                      .decode = decode_any_faces,
                      .user = ply};
    bool is_plain = begins_with_plain_indices(element);
    if (is_plain && element->properties.count == 1 && corners <= 4)
        faces.decode = corners == 3 ? decode_plain_triangles : decode_plain_quads;
    else if (is_plain && corners == 3 && rows->uvs.count == 6 && rows->format == PLY_LITTLE_ENDIAN &&
             ends_with_plain_uvs(element))
        faces.decode = decode_textured_triangles;
    ply->even_element = element;
    TRY(polygons_add_rows(ply->polygons, &faces));
    return window_seek(window, start + size);
}

ScreeResult ply_faces_read(PlyFaces *ply, PlyRows *rows, const PlyElement *element) {
    if (!element->role_types[PLY_INDEX_LIST])
        return FAIL(SCREE_ERROR_FORMAT, "the faces have no list named 'vertex_indices'");
    ply->has_texture_numbers |= element->role_types[PLY_TEXTURE_NUMBER] != SCALAR_NONE;
    if (rows->format != PLY_TEXT && !polygons_triangle_count(ply->polygons)) {
        uint64_t start = window_offset(&rows->window);
        ScreeResult result = leave_in_file(ply, rows, element);
        if (result != SCREE_ERROR_FORMAT)
            return result;
        ply->lacks_a_texture = false;
        TRY(window_seek(&rows->window, start));
    }
    return ply_pieces_read(rows, element, &(PlyPieceUser){use_face, append_faces, ply});
}

/* ---- Strips ---- */

/* One row may hold a whole mesh, so its indices are taken one by one. */
typedef struct Strip {
    PlyFaces *ply;
    double last[3];
    uint64_t length;
} Strip;

/* -1 starts a new strip. A repeated index joins two strips, and makes no triangle. */
static ScreeResult extend_strip(void *user, double index) {
    Strip *strip = user;
    double *last = strip->last;
    memmove(last, last + 1, 2 * sizeof *last);
    last[2] = index;
    strip->length = index == -1 ? 0 : strip->length + 1;
    if (strip->length < 3 || last[0] == last[1] || last[1] == last[2] || last[2] == last[0])
        return SCREE_OK;
    Polygons *polygons = strip->ply->polygons;
    TRY(add_corner(strip->ply, &polygons->pending, last[1 - strip->length % 2], 0));
    TRY(add_corner(strip->ply, &polygons->pending, last[strip->length % 2], 0));
    TRY(add_corner(strip->ply, &polygons->pending, last[2], 0));
    return polygons_add_face(polygons, 0);
}

static ScreeResult end_strip(void *user, const PlyElement *element, const PlyRows *rows) {
    (void)element, (void)rows;
    return extend_strip(user, -1);
}

ScreeResult ply_faces_read_strips(PlyFaces *ply, PlyRows *rows, const PlyElement *element) {
    if (!element->role_types[PLY_INDEX_LIST])
        return FAIL(SCREE_ERROR_FORMAT, "the strips have no list named 'vertex_indices'");
    Strip strip = {.ply = ply};
    return ply_rows_read(rows, element, element->row_count, &(PlyRowUser){end_strip, extend_strip, &strip});
}
