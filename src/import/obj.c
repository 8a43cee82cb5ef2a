/* Wavefront OBJ files: all objects and groups become one mesh, with faces in the file's order. */
#include "import/mtl.h"
#include "import/polygons.h"

typedef struct Obj {
    const ScreeLogger *logger;
    Text rest;
    Polygons polygons;
    MtlRequest mtl;
    Text material_name;
    uint32_t material;  /* NO_INDEX until a face uses the name */
    Array(Vec3) colors; /* of the first vertices; negative for none */
    float highest_color;
    Array(char) joined; /* a statement that spans lines */
    bool has_free_form, has_odd_keyword;
} Obj;

static bool has_more(Text *line) {
    return text_skip_space(line) && *line->at != '#';
}

/* Reads up to `limit` numbers, of which `needed` must be there. */
static ScreeResult read_numbers(Text line, int needed, int limit, double *values, int *count) {
    for (*count = 0; *count < needed || (*count < limit && has_more(&line)); ++*count)
        TRY(text_number(&line, &values[*count]));
    return SCREE_OK;
}

/* x y z, then either a weight that only curves use, or a colour. */
static ScreeResult read_vertex(Obj *obj, Text line) {
    double values[6];
    int count = 0;
    TRY(read_numbers(line, 3, 6, values, &count));
    size_t vertex = obj->polygons.points.count;
    TRY(ARRAY_PUSH(obj->polygons.points, dvec3_load(values)));
    if (count < 6)
        return SCREE_OK;
    while (obj->colors.count < vertex)
        TRY(ARRAY_PUSH(obj->colors, (Vec3){-1, -1, -1}));
    Vec3 color = {(float)fmax(values[3], 0), (float)values[4], (float)values[5]};
    obj->highest_color = fmaxf(fmaxf(obj->highest_color, color.x), fmaxf(color.y, color.z));
    return ARRAY_PUSH(obj->colors, color);
}

static ScreeResult read_uv(Obj *obj, Text line) {
    double values[2] = {0};
    int count = 0;
    TRY(read_numbers(line, 1, 2, values, &count));
    return ARRAY_PUSH(obj->polygons.uvs, polygons_uv(values[0], values[1]));
}

static ScreeResult read_normal(Obj *obj, Text line) {
    double values[3];
    int count = 0;
    TRY(read_numbers(line, 3, 3, values, &count));
    return ARRAY_PUSH(obj->polygons.normals, (Vec3){(float)values[0], (float)values[1], (float)values[2]});
}

/* Gives a place from 1, or 0 if there are no digits. A negative index counts back from the last of `count` items. */
static inline bool take_index(Text *line, size_t count, uint32_t *out) {
    const char *at = line->at;
    bool is_relative = at < line->end && *at == '-';
    at += is_relative || (at < line->end && *at == '+');
    uint64_t value = 0;
    for (; at < line->end && *at >= '0' && *at <= '9' && value <= UINT32_MAX; at++)
        value = value * 10 + (uint64_t)(*at - '0');
    line->at = at;
    *out = (uint32_t)(is_relative ? count + 1 - value : value);
    return is_relative ? value && value <= count : value <= UINT32_MAX;
}

static inline bool take_slash(Text *line) {
    bool found = line->at < line->end && *line->at == '/';
    line->at += found;
    return found;
}

/* v, v/vt, v//vn or v/vt/vn. */
static inline bool take_corner(const Polygons *polygons, Text *line, Corner *out) {
    uint32_t vertex = 0;
    if (!take_index(line, polygons->points.count, &vertex) || !vertex)
        return false;
    *out = (Corner){.vertex = vertex - 1};
    if (take_slash(line) && !take_index(line, polygons->uvs.count, &out->look.uv))
        return false;
    if (take_slash(line) && !take_index(line, polygons->normals.count, &out->look.normal))
        return false;
    return line->at == line->end || text_is_space(*line->at) || *line->at == '#';
}

static ScreeResult read_face(Obj *obj, Text line) {
    Polygons *polygons = &obj->polygons;
    while (has_more(&line)) {
        Text start = line;
        TRY(ARRAY_RESERVE(polygons->face, polygons->face.count + 1));
        if (!take_corner(polygons, &line, &polygons->face.items[polygons->face.count++])) {
            Text word = text_word(&start);
            return FAIL(SCREE_ERROR_FORMAT, "the corner '%.*s' is malformed or out of range", TEXT_QUOTE(word));
        }
    }
    if (polygons->face.count < 3 && !text_length(obj->rest))
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short in a face");
    if (obj->material == NO_INDEX)
        TRY(names_add(&obj->mtl.materials, obj->material_name, &obj->material));
    return polygons_add_face(polygons, obj->material);
}

static bool continues(Text line) {
    return line.end > line.at && line.end[-1] == '\\';
}

/* Takes the rest of a statement, which a backslash carries over to the next line. */
static ScreeResult take_statement(Obj *obj, Text *out) {
    *out = text_line(&obj->rest);
    if (!continues(*out) || memchr(out->at, '#', text_length(*out)))
        return SCREE_OK;
    obj->joined.count = 0;
    for (Text line = *out;; line = text_line(&obj->rest)) {
        TRY(ARRAY_RESERVE(obj->joined, obj->joined.count + text_length(line)));
        memcpy(obj->joined.items + obj->joined.count, line.at, text_length(line));
        obj->joined.count += text_length(line);
        if (!continues(line))
            break;
        obj->joined.items[obj->joined.count - 1] = ' ';
        text_skip_space(&obj->rest);
    }
    *out = (Text){obj->joined.items, obj->joined.items + obj->joined.count};
    return SCREE_OK;
}

static ScreeResult read_geometry(Obj *obj, ScreeResult (*read)(Obj *obj, Text line)) {
    Text line;
    TRY(take_statement(obj, &line));
    return read(obj, line);
}

static ScreeResult read_statement(Obj *obj, Text keyword) {
    if (text_is(keyword, "v"))
        return read_geometry(obj, read_vertex);
    if (text_is(keyword, "f"))
        return read_geometry(obj, read_face);
    if (text_is(keyword, "vt"))
        return read_geometry(obj, read_uv);
    if (text_is(keyword, "vn"))
        return read_geometry(obj, read_normal);

    text_check_keyword(keyword, obj->logger, &obj->has_odd_keyword);
    Text name = text_trim(text_line(&obj->rest));
    uint32_t library = 0;
    if (text_is(keyword, "mtllib"))
        return names_add(&obj->mtl.libraries, name, &library);
    if (text_is(keyword, "usemtl")) {
        obj->material_name = name;
        obj->material = NO_INDEX;
    }
    obj->polygons.skipped_points_or_lines |= text_is(keyword, "p") || text_is(keyword, "l") || text_is(keyword, "curv");
    obj->has_free_form |= text_is(keyword, "surf");
    return SCREE_OK;
}

/* Colours run to 1, or in some files to 255. */
static ScreeResult store_colors(const Obj *obj, PlainMesh *mesh) {
    double scale = obj->highest_color < 2 ? 255 : 1;
    TRY(ALLOCATE(mesh->colors, mesh->vertex_count));
    memset(mesh->colors, 255, mesh->vertex_count * sizeof *mesh->colors);
    for (size_t i = 0; i < obj->colors.count; i++) {
        Vec3 color = obj->colors.items[i];
        if (color.x < 0)
            continue;
        mesh->colors[i][0] = polygons_color_byte(color.x * scale);
        mesh->colors[i][1] = polygons_color_byte(color.y * scale);
        mesh->colors[i][2] = polygons_color_byte(color.z * scale);
    }
    return SCREE_OK;
}

static ScreeResult read_file(Obj *obj, const ReadRequest *request, Stage *stage) {
    TRY(text_open(request->file, &obj->rest));
    obj->material_name = (Text){obj->rest.at, obj->rest.at};
    while (text_skip_space(&obj->rest)) {
        Text keyword = text_word(&obj->rest);
        ScreeResult result = read_statement(obj, keyword);
        if (result != SCREE_OK)
            return text_blame_line(request->file, keyword.at, result);
    }
    Polygons *polygons = &obj->polygons;
    if (obj->has_free_form && !polygons->indices.count)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "no triangles, only free-form surfaces; export them as a mesh");
    if (obj->has_free_form)
        log_warning(request->logger, "skipped free-form surfaces");
    TRY(polygons_count_points(polygons));
    if (obj->colors.count)
        TRY(store_colors(obj, polygons->mesh));
    obj->mtl.has_uvs = polygons->uvs.count > 0;
    return polygons->indices.count ? mtl_read(request, &obj->mtl, stage) : SCREE_OK;
}

ScreeResult obj_read(const ReadRequest *request, Source *source, bool *skipped_points_or_lines) {
    Obj obj = {.logger = request->logger, .material = NO_INDEX, .polygons.first_index = 1};
    TRY(source_add_lone_mesh(source, &obj.polygons.mesh));
    ScreeResult result = read_file(&obj, request, &source->stage);
    names_free(&obj.mtl.libraries);
    names_free(&obj.mtl.materials);
    free(obj.colors.items);
    free(obj.joined.items);
    return polygons_close(&obj.polygons, result, &source->stage, skipped_points_or_lines);
}
