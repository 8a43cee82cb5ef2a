/* Wavefront OBJ files: all objects and groups become one mesh, with faces in the file's order, and named parts. */
#include "import/mtl.h"
#include "import/obj_piece.h"
#include "import/objects.h"
#include "import/pieces.h"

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
    bool has_free_form, has_warned_of_keyword, has_warned_of_offset;
} Obj;

static uint64_t point_count(const Obj *obj) {
    return obj->points.size / sizeof(DVec3);
}

static ScreeResult pad_colors(Obj *obj, uint64_t count) {
    while (obj->colors.size < count * sizeof(FileColor))
        TRY(tape_append(&obj->colors, &NO_COLOR, sizeof(FileColor)));
    return SCREE_OK;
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
static ScreeResult read_polypaint(Obj *obj, Text line, uint64_t points_before) {
    static const char digits[16] = {'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'};
    if (obj->polypaint_end != points_before)
        TRY(apply_polypaint(obj));
    obj->polypaint_end = points_before;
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

/* One that is not a vertex or a face, and follows `points_before` vertices. */
static ScreeResult read_statement(Obj *obj, Text keyword, Text value, uint64_t points_before) {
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
        return read_polypaint(obj, value, points_before);

    if (text_is(keyword, "usemtl")) {
        TRY(name_set(&obj->material_name, value));
        obj->material = NO_INDEX;
    } else if (text_is(keyword, "p") || text_is(keyword, "l") || text_is(keyword, "curv")) {
        obj->polygons.skipped_points_or_lines = true;
    } else if (text_is(keyword, "surf")) {
        obj->has_free_form = true;
    } else if (*keyword.at != '#' && !text_starts_with(keyword, "\xEF\xBB\xBF#")) {
        return skip_statement(obj, keyword);
    } else if (!points_before) {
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

static ScreeResult append_faces(Obj *obj, const Faces *faces, FaceCursor *cursor, uint32_t end) {
    if (cursor->triangle < end && obj->material == NO_INDEX)
        TRY(names_add(&obj->mtl.materials, name_text(&obj->material_name), &obj->material));
    return polygons_append(&obj->polygons, faces, cursor, end, obj->material, obj->group);
}

/* `at` is in the window. */
static ScreeResult name_line(const Obj *obj, const char *at, ScreeResult result) {
    return window_prefix_line_number(&obj->window, obj->window.end_offset - (uint64_t)(obj->window.rest.end - at),
                                     result);
}

static ScreeResult append_piece(Obj *obj, const ObjPiece *piece) {
    uint64_t first_point = point_count(obj);
    if (piece->colors.count)
        TRY(pad_colors(obj, first_point));
    TRY(tape_append(&obj->colors, piece->colors.items, piece->colors.count * sizeof(FileColor)));
    TRY(tape_append(&obj->points, piece->points.items, piece->points.count * sizeof(DVec3)));
    TRY(tape_append(&obj->uvs, piece->uvs.items, piece->uvs.count * sizeof(Uv)));
    TRY(tape_append(&obj->normals, piece->normals.items, piece->normals.count * sizeof(Vec3)));
    obj->mtl.has_faces_with_uvs |= piece->has_faces_with_uvs;
    obj->mtl.has_faces_without_uvs |= piece->has_faces_without_uvs;
    obj->polygons.skipped_points_or_lines |= piece->faces.skipped_points_or_lines;
    FaceCursor cursor = {0};
    for (size_t i = 0; i < piece->statements.count; i++) {
        const ObjStatement *statement = &piece->statements.items[i];
        TRY(append_faces(obj, &piece->faces, &cursor, statement->triangle_count));
        TRY(name_line(obj, statement->keyword.at,
                      read_statement(obj, statement->keyword, statement->value, first_point + statement->point_count)));
    }
    if (piece->error.result != SCREE_OK)
        return name_line(obj, piece->error_at, error_repeat(&piece->error));
    return append_faces(obj, &piece->faces, &cursor, faces_triangle_count(&piece->faces));
}

/* The pieces that are parsed at one time. */
typedef struct Block {
    const Workspace *workspace;
    Text texts[MAX_PIECES];
    ObjCounts counts[MAX_PIECES + 1]; /* of what precedes each */
    ObjPiece *pieces;
} Block;

static ScreeResult parse_piece(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Block *block = user;
    obj_piece_parse(&block->pieces[index], block->workspace, block->texts[index], index ? NULL : block->counts);
    return SCREE_OK;
}

static ScreeResult resolve_piece(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const Block *block = user;
    if (block->pieces[index].needs_counts)
        obj_piece_parse(&block->pieces[index], block->workspace, block->texts[index], &block->counts[index]);
    return SCREE_OK;
}

static ScreeResult read_block(Obj *obj, Block *block, uint32_t max_count) {
    uint32_t count = 0;
    TRY(pieces_peek(&obj->window, max_count, block->texts, &count));
    TRY(jobs_for(block->workspace->jobs, count, parse_piece, block));
    bool needs_counts = false;
    for (uint32_t i = 0; i < count; i++) {
        const ObjPiece *piece = &block->pieces[i];
        ObjCounts before = block->counts[i];
        block->counts[i + 1] = (ObjCounts){before.points + piece->points.count, before.uvs + piece->uvs.count,
                                           before.normals + piece->normals.count};
        needs_counts |= piece->needs_counts;
    }
    if (needs_counts)
        TRY(jobs_for(block->workspace->jobs, count, resolve_piece, block));
    for (uint32_t i = 0; i < count; i++) {
        TRY(append_piece(obj, &block->pieces[i]));
        obj->window.rest.at = block->texts[i].end;
    }
    block->counts[0] = block->counts[count];
    return SCREE_OK;
}

static ScreeResult read_statements(Obj *obj) {
    TRY(tape_append(&obj->uvs, &(Uv){0}, sizeof(Uv)));
    TRY(tape_append(&obj->normals, &(Vec3){0}, sizeof(Vec3)));
    TRY(window_begin_text(&obj->window));
    Block block = {.workspace = obj->polygons.request->workspace};
    uint32_t max_count = pieces_at_once(block.workspace);
    TRY(ALLOCATE(block.pieces, max_count));
    ScreeResult result = SCREE_OK;
    while (result == SCREE_OK && window_left(&obj->window))
        result = read_block(obj, &block, max_count);
    for (uint32_t i = 0; i < max_count; i++)
        obj_piece_free(&block.pieces[i]);
    free(block.pieces);
    return result;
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
    result = polygons_close(&obj.polygons, result, defects);
    for (size_t i = 0; i < COUNT_OF(tapes); i++)
        tape_free(tapes[i]);
    return result;
}
