/* Wavefront OBJ files: all objects and groups become one mesh, with faces in the file's order, and named parts. */
#include "import/mtl.h"
#include "import/objects.h"
#include "import/window.h"

#include <inttypes.h>

typedef struct Obj {
    const ScreeLogger *logger;
    Window window;
    Polygons polygons;
    Objects objects;
    MtlRequest mtl;
    Name material_name;
    uint32_t material; /* NO_INDEX until a face uses the name */
    uint32_t group, last_smooth_group;
    Tape points, uvs, normals; /* the last two begin with an unused record */
    Tape colors;               /* of the first vertices */
    Tape polypaint;            /* ZBrush's colours, for the vertices before `polypaint_end` */
    uint64_t polypaint_end;
    Array(char) joined; /* a statement that spans lines */
    bool has_free_form, has_warned_of_keyword, has_warned_of_offset;
} Obj;

static uint64_t point_count(const Obj *obj) {
    return obj->points.size / sizeof(DVec3);
}

static bool has_more(Text *line) {
    return text_skip_space(line) && *line->at != '#';
}

/* Reads up to `limit` numbers, of which `needed` must be there. */
static inline ScreeResult read_numbers(Text *line, int needed, int limit, double *values, int *count) {
    for (*count = 0; *count < needed || (*count < limit && has_more(line)); ++*count)
        TRY(text_number(line, &values[*count]));
    return SCREE_OK;
}

static ScreeResult pad_colors(Obj *obj, uint64_t count) {
    while (obj->colors.size < count * sizeof(FileColor))
        TRY(tape_append(&obj->colors, &NO_COLOR, sizeof(FileColor)));
    return SCREE_OK;
}

/* x y z, then either a weight that only curves use, or a colour and perhaps its alpha. -1 -1 -1 is no colour. */
static ScreeResult read_vertex(Obj *obj, Text line) {
    double values[6];
    int count = 0;
    TRY(read_numbers(&line, 3, 6, values, &count));
    uint64_t vertex = point_count(obj);
    TRY(tape_append(&obj->points, values, sizeof(DVec3)));
    if (count == 5)
        return FAIL(SCREE_ERROR_FORMAT, "a vertex has five numbers, which are neither x y z w nor x y z r g b");
    if (count < 6 || (values[3] == -1 && values[4] == -1 && values[5] == -1))
        return SCREE_OK;
    double alpha = INFINITY;
    if (text_try_number(&line, &alpha) && has_more(&line))
        alpha = INFINITY; /* more values follow, so it was not alpha */
    TRY(pad_colors(obj, vertex));
    FileColor color = {{(float)values[3], (float)values[4], (float)values[5], (float)alpha}};
    return tape_append(&obj->colors, &color, sizeof color);
}

static ScreeResult apply_polypaint(Obj *obj) {
    uint64_t count = obj->polypaint.size / sizeof(FileColor);
    if (!count)
        return SCREE_OK;
    if (count > obj->polypaint_end)
        return FAIL(SCREE_ERROR_FORMAT, "#MRGB gives %" PRIu64 " colours for %" PRIu64 " vertices", count,
                    obj->polypaint_end);
    TRY(pad_colors(obj, obj->polypaint_end));
    Table table;
    TRY(polygons_finish_table(&obj->polypaint, sizeof(FileColor), &table));
    FileColor slice[1024];
    for (uint32_t first = 0, taken = 0; first < table.count; first += taken) {
        taken = MIN(table.count - first, COUNT_OF(slice));
        TRY(table_read(&table, first, taken, slice));
        TRY(tape_overwrite(&obj->colors, (obj->polypaint_end - count + first) * sizeof *slice, slice,
                           taken * sizeof *slice));
    }
    tape_free(&obj->polypaint);
    return SCREE_OK;
}

/* ZBrush follows its vertices with comments that hold a mask, red, green and blue for each, in hexadecimal. */
static ScreeResult read_polypaint(Obj *obj, Text line) {
    static const char digits[16] = {'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'};
    if (obj->polypaint_end != point_count(obj))
        TRY(apply_polypaint(obj));
    obj->polypaint_end = point_count(obj);
    while (text_skip_space(&line)) {
        uint32_t packed = 0;
        for (int i = 0; i < 8; i++) {
            const char *digit = line.at < line.end ? memchr(digits, text_lower(*line.at++), sizeof digits) : NULL;
            if (!digit)
                return FAIL(SCREE_ERROR_FORMAT, "#MRGB needs eight hexadecimal digits for each vertex");
            packed = packed << 4 | (uint32_t)(digit - digits);
        }
        FileColor color = NO_COLOR;
        for (int i = 0; i < 3; i++)
            color.rgba[i] = (float)(packed >> (16 - 8 * i) & 0xFF) / 255;
        TRY(tape_append(&obj->polypaint, &color, sizeof color));
    }
    return SCREE_OK;
}

static ScreeResult read_uv(Obj *obj, Text line) {
    double values[2] = {0};
    int count = 0;
    TRY(read_numbers(&line, 1, 2, values, &count));
    Uv uv = faces_uv(values[0], values[1]);
    return tape_append(&obj->uvs, &uv, sizeof uv);
}

static ScreeResult read_normal(Obj *obj, Text line) {
    double values[3];
    int count = 0;
    TRY(read_numbers(&line, 3, 3, values, &count));
    Vec3 normal = dvec3_narrow(dvec3_load(values));
    return tape_append(&obj->normals, &normal, sizeof normal);
}

/* Gives a 1-based index, or 0 if there are no digits. A negative index counts back from the last of `count` items. */
static inline bool take_index(Text *line, uint64_t count, uint32_t *out) {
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
static inline bool take_corner(const Obj *obj, Text *line, Corner *out) {
    uint32_t vertex = 0;
    if (!take_index(line, point_count(obj), &vertex) || !vertex)
        return false;
    *out = (Corner){.vertex = vertex - 1};
    if (take_slash(line) && !take_index(line, obj->uvs.size / sizeof(Uv) - 1, &out->attributes[CORNER_UV]))
        return false;
    if (take_slash(line) && !take_index(line, obj->normals.size / sizeof(Vec3) - 1, &out->attributes[CORNER_NORMAL]))
        return false;
    return line->at == line->end || text_is_space(*line->at) || *line->at == '#';
}

static ScreeResult read_face(Obj *obj, Text line) {
    Polygons *polygons = &obj->polygons;
    while (has_more(&line)) {
        Text start = line;
        Corner corner;
        if (!take_corner(obj, &line, &corner)) {
            Text word = text_word(&start);
            return FAIL(SCREE_ERROR_FORMAT, "the corner '%.*s' is malformed or out of range", TEXT_QUOTE(word));
        }
        TRY(polygons_add_corner(polygons, corner));
    }
    if (polygons->pending.face.count < 3 && !window_left(&obj->window))
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short in a face");
    if (polygons->pending.face.count < 3)
        return polygons_add_face(polygons, obj->material, 0); /* which skips it */
    bool has_uvs = polygons->pending.face.items->attributes[CORNER_UV];
    obj->mtl.has_faces_with_uvs |= has_uvs;
    obj->mtl.has_faces_without_uvs |= !has_uvs;
    if (obj->material == NO_INDEX)
        TRY(names_add(&obj->mtl.materials, name_text(&obj->material_name), &obj->material));
    return polygons_add_face(polygons, obj->material, obj->group);
}

static bool continues(Text line) {
    return line.end > line.at && line.end[-1] == '\\';
}

/* Takes the rest of a statement, which a backslash carries over to the next line. */
static ScreeResult take_statement(Obj *obj, Text *out) {
    *out = text_line(&obj->window.rest);
    if (!continues(*out) || memchr(out->at, '#', text_length(*out)))
        return SCREE_OK;
    obj->joined.count = 0;
    for (Text line = *out;; line = text_line(&obj->window.rest)) {
        TRY(ARRAY_RESERVE(obj->joined, obj->joined.count + text_length(line)));
        memcpy(obj->joined.items + obj->joined.count, line.at, text_length(line));
        obj->joined.count += text_length(line);
        if (!continues(line))
            break;
        obj->joined.items[obj->joined.count - 1] = ' ';
        TRY(workspace_require(obj->polygons.request->workspace, 4 * obj->joined.count, "so long a statement"));
        TRY(window_hold_next_line(&obj->window));
    }
    *out = (Text){obj->joined.items, obj->joined.items + obj->joined.count};
    return SCREE_OK;
}

static ScreeResult read_geometry(Obj *obj, ScreeResult (*read)(Obj *obj, Text line)) {
    Text line;
    TRY(take_statement(obj, &line));
    return read(obj, line);
}

static ScreeResult read_smoothing_group(Obj *obj, Text line) {
    double group = 0;
    if (!text_try_number(&line, &group))
        group = text_is(text_word(&line), "on");
    obj->group = group > 0 ? (uint32_t)MIN(group, UINT32_MAX) : 0;
    obj->polygons.has_groups = true;
    if (obj->group && obj->group != obj->last_smooth_group) {
        obj->last_smooth_group = obj->group;
        obj->polygons.group_count += obj->polygons.group_count < UINT32_MAX;
    }
    return SCREE_OK;
}

/* Whether a no-break space or a byte order mark hides a vertex or face keyword. Skipping such a line would corrupt the
 * rest of the mesh. */
static bool is_corrupt_geometry(Text keyword) {
    while (keyword.at < keyword.end && (unsigned char)*keyword.at >= 0x80)
        keyword.at++;
    Text word = {keyword.at, keyword.at};
    while (word.end < keyword.end && (unsigned char)*word.end < 0x80)
        word.end++;
    return text_is(word, "v") || text_is(word, "vt") || text_is(word, "vn") || text_is(word, "f");
}

static ScreeResult skip_statement(Obj *obj, Text keyword) {
    /* These describe free-form geometry, or are settings for renderers of the 1990s. */
    static const char *const harmless[] = {
        "mg", "vp",  "cstype", "deg",   "bmat",  "step",  "curv2",    "parm",     "trim", "hole",       "scrv",
        "sp", "end", "con",    "ctech", "stech", "bevel", "c_interp", "d_interp", "lod",  "shadow_obj", "trace_obj"};
    if (is_corrupt_geometry(keyword))
        return FAIL(SCREE_ERROR_FORMAT, "the keyword '%.*s' has stray non-ASCII bytes", TEXT_QUOTE(keyword));
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (text_is(keyword, harmless[i]))
            return SCREE_OK;
    if (!obj->has_warned_of_keyword)
        log_warning(obj->logger, "ignored the unknown statement '%.*s'%s", TEXT_QUOTE(keyword),
                    text_ascii_note(keyword));
    obj->has_warned_of_keyword = true;
    return SCREE_OK;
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

    Text value = text_trim(text_line(&obj->window.rest));
    uint32_t library = 0;
    if (text_is(keyword, "mtllib"))
        return names_add(&obj->mtl.libraries, value, &library);
    if (text_is(keyword, "o"))
        return objects_begin_object(&obj->objects, value, polygons_triangle_count(&obj->polygons));
    if (text_is(keyword, "g"))
        return objects_begin_group(&obj->objects, value, polygons_triangle_count(&obj->polygons));
    if (text_is(keyword, "s"))
        return read_smoothing_group(obj, value);
    if (text_equal(keyword, text_of("#MRGB")))
        return read_polypaint(obj, value);

    if (text_is(keyword, "usemtl")) {
        TRY(name_set(&obj->material_name, value));
        obj->material = NO_INDEX;
    } else if (text_is(keyword, "p") || text_is(keyword, "l") || text_is(keyword, "curv")) {
        obj->polygons.skipped_points_or_lines = true;
    } else if (text_is(keyword, "surf")) {
        obj->has_free_form = true;
    } else if (*keyword.at != '#' && !text_starts_with(keyword, "\xEF\xBB\xBF#")) {
        return skip_statement(obj, keyword);
    } else if (!point_count(obj)) {
        text_check_comment((Text){keyword.at, value.end}, obj->logger, &obj->has_warned_of_offset);
    }
    return SCREE_OK;
}

static ScreeResult finish_colors(Obj *obj) {
    Polygons *polygons = &obj->polygons;
    TRY(apply_polypaint(obj));
    if (!obj->colors.size)
        return SCREE_OK;
    TRY(pad_colors(obj, point_count(obj)));
    vertex_rows_add_fields(&polygons->color_rows, VERTEX_RED, 4, SCALAR_FLOAT32);
    TRY(polygons_finish_table(&obj->colors, sizeof(FileColor), &polygons->color_rows.table));
    ColorSurvey survey;
    TRY(vertex_rows_survey_colors(&polygons->color_rows, polygons->request, &survey));
    polygons->vertex_colors = color_range_infer(&survey, (ColorType[]){COLOR_REAL, COLOR_REAL, COLOR_REAL, COLOR_REAL});
    return SCREE_OK;
}

static ScreeResult read_statements(Obj *obj) {
    Window *window = &obj->window;
    TRY(tape_append(&obj->uvs, &(Uv){0}, sizeof(Uv)));
    TRY(tape_append(&obj->normals, &(Vec3){0}, sizeof(Vec3)));
    TRY(window_begin_text(window));
    for (;;) {
        TRY(window_hold_next_line(window));
        if (!text_length(window->rest))
            return SCREE_OK;
        uint64_t offset = window_offset(window);
        ScreeResult result = read_statement(obj, text_word(&window->rest));
        if (result != SCREE_OK)
            return window_prefix_line_number(window, offset, result);
    }
}

static ScreeResult read_file(Obj *obj, const ReadRequest *request, Source *source) {
    Polygons *polygons = &obj->polygons;
    TRY(polygons_open(request, source, polygons));
    polygons->first_index = 1;
    polygons->is_capture = true;
    TRY(window_open(request, &obj->window));
    TRY(read_statements(obj));
    if (obj->has_free_form && !polygons_triangle_count(polygons))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "no triangles, only free-form surfaces; export them as a mesh");
    if (obj->has_free_form)
        log_warning(request->logger, "skipped free-form surfaces");
    vertex_rows_add_fields(&polygons->vertices, VERTEX_X, 3, SCALAR_FLOAT64);
    TRY(polygons_finish_table(&obj->points, sizeof(DVec3), &polygons->vertices.table));
    TRY(polygons_finish_table(&obj->uvs, sizeof(Uv), &polygons->tables[CORNER_UV]));
    TRY(polygons_finish_table(&obj->normals, sizeof(Vec3), &polygons->tables[CORNER_NORMAL]));
    TRY(finish_colors(obj));
    TRY(polygons_end(polygons));
    return polygons_triangle_count(polygons) ? mtl_read(&obj->mtl, polygons) : SCREE_OK;
}

ScreeResult obj_read(const ReadRequest *request, Source *source, Defects *defects) {
    Obj obj = {.logger = request->logger,
               .material = NO_INDEX,
               .objects = {.tree = &source->description.names, .workspace = request->workspace}};
    Tape *tapes[] = {&obj.points, &obj.uvs, &obj.normals, &obj.colors, &obj.polypaint};
    for (size_t i = 0; i < COUNT_OF(tapes); i++)
        tapes[i]->spill = request->workspace->scratch;
    ScreeResult result = read_file(&obj, request, source);
    result = objects_close(&obj.objects, result, polygons_triangle_count(&obj.polygons));
    window_free(&obj.window);
    names_free(&obj.mtl.libraries);
    names_free(&obj.mtl.materials);
    free(obj.material_name.items);
    free(obj.joined.items);
    result = polygons_close(&obj.polygons, result, defects);
    for (size_t i = 0; i < COUNT_OF(tapes); i++)
        tape_free(tapes[i]);
    return result;
}
