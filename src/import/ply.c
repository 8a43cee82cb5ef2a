/* The rows of a PLY file: vertices, faces and triangle strips. */
#include "import/ply_header.h"
#include "import/polygons.h"
#include "import/textures.h"

typedef Array(double) Values;

typedef struct Ply {
    PlyHeader header;
    Polygons polygons;
    Text rest;
    double row[PLY_ROLE_COUNT]; /* the last row's single values */
    Values indices, uvs;        /* and its lists */
    uint32_t *latest_uvs;       /* per vertex: its last place in the table of UVs, from 1 */
    bool float_colors_reach_255;
} Ply;

/* Takes what read_row left in `ply`. */
typedef ScreeResult RowUser(Ply *ply, const PlyElement *element, size_t row);

/* Scree runs on little-endian machines. */
static inline double decode(const char *bytes, PlyType type, bool swapped) {
    uint64_t wide = 0;
    uint32_t word = 0;
    uint16_t half = 0;
    float single = 0;
    double real = 0;
    switch (ply_type_bytes(type)) {
    case 1:
        return type == PLY_INT8 ? (int8_t)*bytes : (uint8_t)*bytes;
    case 2:
        memcpy(&half, bytes, sizeof half);
        half = swapped ? __builtin_bswap16(half) : half;
        return type == PLY_INT16 ? (int16_t)half : half;
    case 4:
        memcpy(&word, bytes, sizeof word);
        word = swapped ? __builtin_bswap32(word) : word;
        memcpy(&single, &word, sizeof word);
        if (type == PLY_FLOAT32)
            return single;
        return type == PLY_INT32 ? (double)(int32_t)word : (double)word;
    default:
        memcpy(&wide, bytes, sizeof wide);
        wide = swapped ? __builtin_bswap64(wide) : wide;
        memcpy(&real, &wide, sizeof wide);
        if (type == PLY_FLOAT64)
            return real;
        return type == PLY_INT64 ? (double)(int64_t)wide : (double)wide;
    }
}

static inline ScreeResult read_value(Ply *ply, PlyType type, double *out) {
    if (ply->header.format == PLY_TEXT)
        return text_number(&ply->rest, out);
    if (text_length(ply->rest) < ply_type_bytes(type))
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short");
    *out = decode(ply->rest.at, type, ply->header.format == PLY_BIG_ENDIAN);
    ply->rest.at += ply_type_bytes(type);
    return SCREE_OK;
}

static ScreeResult read_list(Ply *ply, PlyProperty property) {
    double length = 0;
    TRY(read_value(ply, property.count_type, &length));
    if (!(length >= 0 && length <= (double)text_length(ply->rest)))
        return FAIL(SCREE_ERROR_FORMAT, "a list claims %.0f values; the file is damaged or cut short", length);
    size_t count = (size_t)length;
    if (property.role == PLY_UNUSED) {
        for (size_t i = 0; i < count; i++)
            TRY(read_value(ply, property.type, &ply->row[PLY_UNUSED]));
        return SCREE_OK;
    }
    Values *list = property.role == PLY_INDEX_LIST ? &ply->indices : &ply->uvs;
    TRY(ARRAY_RESERVE(*list, count));
    for (list->count = 0; list->count < count; list->count++)
        TRY(read_value(ply, property.type, &list->items[list->count]));
    return SCREE_OK;
}

static ScreeResult read_row(Ply *ply, const PlyElement *element) {
    for (size_t i = 0; i < element->properties.count; i++) {
        PlyProperty property = element->properties.items[i];
        TRY(property.count_type ? read_list(ply, property) : read_value(ply, property.type, &ply->row[property.role]));
    }
    return SCREE_OK;
}

static ScreeResult read_rows(Ply *ply, const PlyElement *element, size_t first_row, RowUser *use) {
    ply->indices.count = ply->uvs.count = 0;
    for (size_t row = first_row; row < element->row_count && element->properties.count; row++) {
        ScreeResult result = read_row(ply, element);
        if (result == SCREE_OK && use)
            result = use(ply, element, row);
        if (result != SCREE_OK) {
            error_prefix("%.*s %zu of %zu", TEXT_QUOTE(element->name), row + 1, element->row_count);
            return result;
        }
    }
    return SCREE_OK;
}

static bool has_roles(const PlyElement *element, PlyRole first, PlyRole last) {
    for (PlyRole role = first; role <= last; role++)
        if (!element->role_types[role])
            return false;
    return true;
}

static void store_color(Ply *ply, const PlyElement *element, uint8_t color[4]) {
    const double *values = &ply->row[PLY_RED];
    if (element->role_types[PLY_RED] >= PLY_FLOAT32 && fmax(values[0], fmax(values[1], values[2])) >= 2)
        ply->float_colors_reach_255 = true;
    for (int channel = 0; channel < 4; channel++) {
        PlyType type = element->role_types[PLY_RED + channel];
        double value = type ? values[channel] : 255;
        if (type == PLY_UINT16)
            value /= 257;
        else if (type >= PLY_FLOAT32 && !ply->float_colors_reach_255)
            value *= 255;
        color[channel] = polygons_color_byte(value);
    }
}

static ScreeResult use_vertex(Ply *ply, const PlyElement *element, size_t row) {
    PlainMesh *mesh = ply->polygons.mesh;
    const double *values = ply->row;
    if (mesh->positions)
        mesh->positions[row] = (Vec3){(float)values[PLY_X], (float)values[PLY_Y], (float)values[PLY_Z]};
    else
        ply->polygons.points.items[ply->polygons.points.count++] = dvec3_load(&values[PLY_X]);
    if (mesh->normals)
        mesh->normals[row] =
            (Vec3){(float)values[PLY_NORMAL_X], (float)values[PLY_NORMAL_Y], (float)values[PLY_NORMAL_Z]};
    if (mesh->uvs[0]) {
        Uv uv = polygons_uv(values[PLY_U], values[PLY_V]);
        memcpy(mesh->uvs[0][row], &uv, sizeof uv);
    }
    if (mesh->colors)
        store_color(ply, element, mesh->colors[row]);
    return SCREE_OK;
}

/* Whether the properties from `first` on are three floats, whose roles count up from `role`. */
static bool has_vector_at(const PlyElement *element, size_t first, PlyRole role) {
    for (size_t i = 0; i < 3; i++) {
        PlyProperty property = element->properties.items[first + i];
        if (property.role != role + i || property.type != PLY_FLOAT32 || property.count_type)
            return false;
    }
    return true;
}

/* The fast way through rows that are a position and perhaps a normal, as they lie in memory. Returns how many. */
static size_t copy_plain_vertices(Ply *ply, const PlyElement *element) {
    PlainMesh *mesh = ply->polygons.mesh;
    size_t vectors = mesh->normals ? 2 : 1;
    if (ply->header.format != PLY_LITTLE_ENDIAN || element->properties.count != 3 * vectors ||
        !has_vector_at(element, 0, PLY_X) || (mesh->normals && !has_vector_at(element, 3, PLY_NORMAL_X)))
        return 0;
    size_t count = MIN(element->row_count, text_length(ply->rest) / (vectors * sizeof(Vec3)));
    for (size_t row = 0; row < count; row++, ply->rest.at += vectors * sizeof(Vec3)) {
        memcpy(&mesh->positions[row], ply->rest.at, sizeof(Vec3));
        if (mesh->normals)
            memcpy(&mesh->normals[row], ply->rest.at + sizeof(Vec3), sizeof(Vec3));
    }
    return count;
}

static ScreeResult read_vertices(Ply *ply, const PlyElement *element) {
    PlainMesh *mesh = ply->polygons.mesh;
    size_t count = element->row_count;
    if (mesh->vertex_count)
        return FAIL(SCREE_ERROR_FORMAT, "there are two 'vertex' elements");
    if (!has_roles(element, PLY_X, PLY_Z))
        return FAIL(SCREE_ERROR_FORMAT, "the vertices have no x, y and z");
    mesh->vertex_count = (uint32_t)count;
    bool fits_floats = ply->header.format != PLY_TEXT;
    for (PlyRole role = PLY_X; role <= PLY_Z; role++)
        fits_floats &= element->role_types[role] == PLY_FLOAT32;
    TRY(fits_floats ? ALLOCATE(mesh->positions, count) : ARRAY_RESERVE(ply->polygons.points, count));
    if (has_roles(element, PLY_NORMAL_X, PLY_NORMAL_Z))
        TRY(ALLOCATE(mesh->normals, count));
    if (has_roles(element, PLY_U, PLY_V))
        TRY(ALLOCATE(mesh->uvs[0], count));
    if (has_roles(element, PLY_RED, PLY_BLUE))
        TRY(ALLOCATE(mesh->colors, count));
    return read_rows(ply, element, copy_plain_vertices(ply, element), use_vertex);
}

static ScreeResult push_corner(Ply *ply, double index, CornerLook look) {
    if (!(index >= 0 && index <= UINT32_MAX) || index != (uint32_t)index)
        return FAIL(SCREE_ERROR_FORMAT, "vertex index %g is out of range", index);
    return ARRAY_PUSH(ply->polygons.face, (Corner){(uint32_t)index, look});
}

/* There is a material for each texture, and then one without. */
static uint32_t material_of(const Ply *ply, double texture) {
    double untextured = (double)ply->header.texture_names.count;
    return (uint32_t)(texture >= 0 && texture < untextured ? texture : untextured);
}

static ScreeResult use_face(Ply *ply, const PlyElement *element, size_t row) {
    (void)row;
    Polygons *polygons = &ply->polygons;
    CornerLook look = {0};
    if (polygons->has_corner_colors) {
        store_color(ply, element, look.color);
        look.color[3] = 255;
    }
    for (size_t i = 0; i < ply->indices.count; i++) {
        if (ply->uvs.count == 2 * ply->indices.count) {
            TRY(ARRAY_PUSH(polygons->uvs, polygons_uv(ply->uvs.items[2 * i], ply->uvs.items[2 * i + 1])));
            look.uv = (uint32_t)polygons->uvs.count;
        }
        TRY(push_corner(ply, ply->indices.items[i], look));
    }
    return polygons_add_face(
        polygons, material_of(ply, element->role_types[PLY_TEXTURE_NUMBER] ? ply->row[PLY_TEXTURE_NUMBER] : 0));
}

/* Whether a row begins with a byte and that many 32-bit indices, as in nearly every large file. */
static bool begins_with_plain_indices(const PlyElement *element) {
    PlyProperty list = element->properties.items[0];
    return list.role == PLY_INDEX_LIST && ply_type_bytes(list.count_type) == 1 &&
           (list.type == PLY_INT32 || list.type == PLY_UINT32);
}

/* Whether the rest is a list of float UVs and perhaps a texture's number, as in textured scans. */
static bool ends_with_plain_uvs(const PlyElement *element) {
    const PlyProperty *properties = element->properties.items;
    bool is_numbered = element->role_types[PLY_TEXTURE_NUMBER] == PLY_INT32;
    return element->properties.count == 2U + is_numbered && properties[1].role == PLY_UV_LIST &&
           properties[1].type == PLY_FLOAT32 && ply_type_bytes(properties[1].count_type) == 1;
}

/* Corners of one vertex mostly agree, so they share an entry in the table of UVs while they do. */
static inline ScreeResult add_textured_corner(Ply *ply, uint32_t vertex, Uv uv) {
    Polygons *polygons = &ply->polygons;
    uint32_t *latest = &ply->latest_uvs[vertex];
    if (!*latest || polygons->uvs.items[*latest - 1].u != uv.u || polygons->uvs.items[*latest - 1].v != uv.v) {
        TRY(ARRAY_PUSH(polygons->uvs, uv));
        *latest = (uint32_t)polygons->uvs.count;
    }
    polygons->indices.items[polygons->indices.count++] = vertex;
    polygons->looks.items[polygons->looks.count++] = (CornerLook){.uv = *latest};
    return SCREE_OK;
}

/* The fast way through such rows. Stops at the first that is not a whole triangle of known vertices. */
static ScreeResult copy_textured_triangles(Ply *ply, const PlyElement *element, size_t *copied) {
    Polygons *polygons = &ply->polygons;
    uint32_t corners[3];
    float uvs[3][2];
    const size_t uvs_at = 2 + sizeof corners, number_at = uvs_at + sizeof uvs;
    bool is_numbered = element->role_types[PLY_TEXTURE_NUMBER];
    size_t row_bytes = number_at + (is_numbered ? sizeof(int32_t) : 0);
    size_t count = MIN(element->row_count, text_length(ply->rest) / row_bytes);
    TRY(ARRAY_RESERVE(polygons->looks, 3 * count));
    TRY(ALLOCATE(ply->latest_uvs, polygons->mesh->vertex_count));
    for (; *copied < count; ++*copied, ply->rest.at += row_bytes) {
        const char *row = ply->rest.at;
        memcpy(corners, row + 1, sizeof corners);
        memcpy(uvs, row + uvs_at, sizeof uvs);
        if (row[0] != 3 || row[uvs_at - 1] != 6 ||
            MAX(corners[0], MAX(corners[1], corners[2])) >= polygons->mesh->vertex_count)
            break;
        for (int i = 0; i < 3; i++)
            TRY(add_textured_corner(ply, corners[i], polygons_uv(uvs[i][0], uvs[i][1])));
        TRY(polygons_assign_material(polygons,
                                     material_of(ply, is_numbered ? decode(row + number_at, PLY_INT32, false) : 0)));
    }
    return SCREE_OK;
}

/* The fast way through plain faces. Stops at the first row that is not a whole triangle or quad. */
static ScreeResult copy_plain_faces(Ply *ply, size_t row_count, size_t *copied) {
    Polygons *polygons = &ply->polygons;
    size_t first = polygons->indices.count;
    for (*copied = 0; *copied < row_count && text_length(ply->rest) > 4 * sizeof(uint32_t); ++*copied) {
        uint32_t count = (uint8_t)*ply->rest.at;
        if (count != 3 && count != 4)
            break;
        uint32_t corners[4];
        memcpy(corners, ply->rest.at + 1, sizeof corners);
        ply->rest.at += 1 + count * sizeof(uint32_t);
        size_t at = polygons->indices.count;
        size_t end = at + (size_t)(count - 2) * 3;
        TRY(ARRAY_RESERVE(polygons->indices, end));
        memcpy(&polygons->indices.items[at], corners, 3 * sizeof(uint32_t));
        if (count == 4) {
            memcpy(&polygons->indices.items[at + 3], (uint32_t[]){corners[0], corners[2], corners[3]},
                   3 * sizeof(uint32_t));
            TRY(ARRAY_PUSH(polygons->fans, (Fan){(uint32_t)(at / 3), count}));
        }
        polygons->indices.count = end;
    }
    for (size_t i = first; ply->header.format == PLY_BIG_ENDIAN && i < polygons->indices.count; i++)
        polygons->indices.items[i] = __builtin_bswap32(polygons->indices.items[i]);
    return polygons_assign_material(polygons, 0);
}

static ScreeResult read_faces(Ply *ply, const PlyElement *element) {
    Polygons *polygons = &ply->polygons;
    if (!element->role_types[PLY_INDEX_LIST])
        return FAIL(SCREE_ERROR_FORMAT, "the faces have no list named 'vertex_indices'");
    polygons->has_corner_colors = has_roles(element, PLY_RED, PLY_BLUE) && !polygons->mesh->colors;
    size_t expected = MIN(element->row_count, text_length(ply->rest) / 4);
    TRY(ARRAY_RESERVE(polygons->indices, polygons->indices.count + expected * 3));
    size_t copied = 0;
    bool is_plain = ply->header.format != PLY_TEXT && begins_with_plain_indices(element);
    bool is_first = !polygons->indices.count && !ply->latest_uvs;
    if (is_plain && element->properties.count == 1)
        TRY(copy_plain_faces(ply, element->row_count, &copied));
    else if (is_plain && is_first && ply->header.format == PLY_LITTLE_ENDIAN && ends_with_plain_uvs(element))
        TRY(copy_textured_triangles(ply, element, &copied));
    return read_rows(ply, element, copied, use_face);
}

/* -1 starts a new strip. A repeated index joins two strips, and makes no triangle. */
static ScreeResult use_strips(Ply *ply, const PlyElement *element, size_t row) {
    (void)element, (void)row;
    size_t length = 0;
    for (size_t i = 0; i < ply->indices.count; i++) {
        length = ply->indices.items[i] == -1 ? 0 : length + 1;
        if (length < 3)
            continue;
        const double *last = &ply->indices.items[i - 2];
        if (last[0] == last[1] || last[1] == last[2] || last[2] == last[0])
            continue;
        TRY(push_corner(ply, last[1 - length % 2], (CornerLook){0}));
        TRY(push_corner(ply, last[length % 2], (CornerLook){0}));
        TRY(push_corner(ply, last[2], (CornerLook){0}));
        TRY(polygons_add_face(&ply->polygons, 0));
    }
    return SCREE_OK;
}

static ScreeResult read_element(Ply *ply, const PlyElement *element) {
    if (!element->row_count)
        return SCREE_OK;
    if (text_is(element->name, "vertex"))
        return read_vertices(ply, element);
    if (text_is(element->name, "face"))
        return read_faces(ply, element);
    ply->polygons.skipped_points_or_lines |= text_is(element->name, "edge");
    return read_rows(ply, element, 0, text_is(element->name, "tristrips") ? use_strips : NULL);
}

static ScreeResult add_materials(const Ply *ply, const char *path, Textures *textures) {
    bool has_uvs = ply->polygons.mesh->uvs[0] || ply->polygons.uvs.count;
    for (size_t i = 0; i < ply->header.texture_names.count; i++) {
        StageMaterial material = polygons_material();
        uint32_t file = NO_INDEX;
        if (has_uvs)
            TRY(textures_open(textures, path, ply->header.texture_names.items[i], &file));
        TRY(textures_use(textures, file, &material.maps[MAP_BASE_COLOR].image));
        if (file != NO_INDEX)
            material_whiten(&material);
        TRY(ARRAY_PUSH(textures->stage->materials, material));
    }
    return ARRAY_PUSH(textures->stage->materials, polygons_material());
}

static ScreeResult read_file(Ply *ply, const ReadRequest *request, Stage *stage) {
    TRY(ply_header_read(request->file, &ply->header));
    ply->rest = ply->header.body;
    for (size_t i = 0; i < ply->header.elements.count; i++)
        TRY(read_element(ply, &ply->header.elements.items[i]));
    if (text_skip_space(&ply->rest))
        log_warning(request->logger, "ignored %zu bytes after the rows that the header describes",
                    text_length(ply->rest));
    Textures textures = {.stage = stage, .model = request};
    ScreeResult result = add_materials(ply, request->path, &textures);
    textures_free(&textures);
    return result;
}

ScreeResult ply_read(const ReadRequest *request, Source *source, bool *skipped_points_or_lines) {
    Ply ply = {0};
    TRY(source_add_lone_mesh(source, &ply.polygons.mesh));
    ScreeResult result = read_file(&ply, request, &source->stage);
    ply_header_free(&ply.header);
    free(ply.indices.items);
    free(ply.uvs.items);
    free(ply.latest_uvs);
    return polygons_close(&ply.polygons, result, &source->stage, skipped_points_or_lines);
}
