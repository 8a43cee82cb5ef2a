#include "import/obj_piece.h"

static bool has_more(Text *line) {
    return text_skip_space(line) && *line->at != '#';
}

/* Reads up to `limit` numbers, of which `needed` must be there. */
static inline ScreeResult read_numbers(Text *line, int needed, int limit, double *values, int *count) {
    for (*count = 0; *count < needed || (*count < limit && has_more(line)); ++*count)
        TRY(text_number(line, &values[*count]));
    return SCREE_OK;
}

/* x y z, then either a weight that only curves use, or a colour and perhaps its alpha. -1 -1 -1 is no colour. */
static ScreeResult read_vertex(ObjPiece *piece, Text line) {
    double values[6];
    int count = 0;
    TRY(read_numbers(&line, 3, 6, values, &count));
    TRY(ARRAY_PUSH(piece->points, dvec3_load(values)));
    if (count == 5)
        return FAIL(SCREE_ERROR_FORMAT, "a vertex has five numbers, which are neither x y z w nor x y z r g b");
    if (count < 6 || (values[3] == -1 && values[4] == -1 && values[5] == -1))
        return SCREE_OK;
    double alpha = INFINITY;
    if (text_try_number(&line, &alpha) && has_more(&line))
        alpha = INFINITY; /* more values follow, so it was not alpha */
    while (piece->colors.count + 1 < piece->points.count)
        TRY(ARRAY_PUSH(piece->colors, NO_COLOR));
    FileColor color = {{(float)values[3], (float)values[4], (float)values[5], (float)alpha}};
    return ARRAY_PUSH(piece->colors, color);
}

static ScreeResult read_uv(ObjPiece *piece, Text line) {
    double values[2] = {0};
    int count = 0;
    TRY(read_numbers(&line, 1, 2, values, &count));
    return ARRAY_PUSH(piece->uvs, faces_uv(values[0], values[1]));
}

static ScreeResult read_normal(ObjPiece *piece, Text line) {
    double values[3];
    int count = 0;
    TRY(read_numbers(&line, 3, 3, values, &count));
    return ARRAY_PUSH(piece->normals, dvec3_narrow(dvec3_load(values)));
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
static inline bool take_corner(const ObjCounts *counts, Text *line, Corner *out) {
    uint32_t vertex = 0;
    if (!take_index(line, counts->points, &vertex) || !vertex)
        return false;
    out->vertex = vertex - 1;
    if (take_slash(line) && !take_index(line, counts->uvs, &out->attributes[CORNER_UV]))
        return false;
    if (take_slash(line) && !take_index(line, counts->normals, &out->attributes[CORNER_NORMAL]))
        return false;
    return line->at == line->end || text_is_space(*line->at) || *line->at == '#';
}

static ScreeResult read_face(ObjPiece *piece, Text line) {
    Faces *faces = &piece->faces;
    const ObjCounts *before = piece->before;
    ObjCounts counts = {0}; /* so that without `before`, every relative index fails */
    if (before)
        counts = (ObjCounts){before->points + piece->points.count, before->uvs + piece->uvs.count,
                             before->normals + piece->normals.count};
    while (!piece->needs_counts && has_more(&line)) {
        Text start = line;
        Corner *corner = NULL;
        TRY(faces_add_corner(faces, piece->workspace, &corner));
        if (take_corner(&counts, &line, corner))
            continue;
        piece->needs_counts = !before;
        if (before) {
            Text word = text_word(&start);
            return FAIL(SCREE_ERROR_FORMAT, "the corner '%.*s' is malformed or out of range", TEXT_QUOTE(word));
        }
    }
    if (piece->needs_counts)
        return SCREE_OK;
    if (faces->face.count < 3 && !text_length(piece->rest))
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short in a face");
    if (faces->face.count >= 3) {
        bool has_uvs = faces->face.items->attributes[CORNER_UV];
        piece->has_faces_with_uvs |= has_uvs;
        piece->has_faces_without_uvs |= !has_uvs;
    }
    return faces_add(faces, 0);
}

static bool continues(Text line) {
    return line.end > line.at && line.end[-1] == '\\';
}

/* Takes the rest of a statement, which a backslash carries over to the next line. */
static ScreeResult take_statement(ObjPiece *piece, Text *out) {
    *out = text_line(&piece->rest);
    if (!continues(*out) || memchr(out->at, '#', text_length(*out)))
        return SCREE_OK;
    piece->joined.count = 0;
    for (Text line = *out;; line = text_line(&piece->rest)) {
        TRY(ARRAY_RESERVE(piece->joined, piece->joined.count + text_length(line)));
        memcpy(piece->joined.items + piece->joined.count, line.at, text_length(line));
        piece->joined.count += text_length(line);
        if (!continues(line))
            break;
        piece->joined.items[piece->joined.count - 1] = ' ';
        text_skip_space(&piece->rest);
    }
    *out = (Text){piece->joined.items, piece->joined.items + piece->joined.count};
    return SCREE_OK;
}

static ScreeResult read_geometry(ObjPiece *piece, ScreeResult (*read)(ObjPiece *piece, Text line)) {
    Text line;
    TRY(take_statement(piece, &line));
    return read(piece, line);
}

static ScreeResult read_statement(ObjPiece *piece, Text keyword) {
    if (text_is(keyword, "v"))
        return read_geometry(piece, read_vertex);
    if (text_is(keyword, "f"))
        return read_geometry(piece, read_face);
    if (text_is(keyword, "vt"))
        return read_geometry(piece, read_uv);
    if (text_is(keyword, "vn"))
        return read_geometry(piece, read_normal);
    return ARRAY_PUSH(piece->statements,
                      (ObjStatement){keyword, text_trim(text_line(&piece->rest)), (uint32_t)piece->points.count,
                                     faces_triangle_count(&piece->faces)});
}

void obj_piece_parse(ObjPiece *piece, const Workspace *workspace, Text text, const ObjCounts *before) {
    piece->points.count = piece->colors.count = piece->uvs.count = piece->normals.count = piece->statements.count = 0;
    faces_clear(&piece->faces);
    piece->has_faces_with_uvs = piece->has_faces_without_uvs = piece->needs_counts = false;
    piece->error.result = SCREE_OK;
    piece->workspace = workspace;
    piece->before = before;
    for (piece->rest = text; text_skip_space(&piece->rest);) {
        piece->error_at = piece->rest.at;
        ScreeResult result = read_statement(piece, text_word(&piece->rest));
        if (result != SCREE_OK) {
            error_defer(&piece->error, result);
            return;
        }
    }
}

void obj_piece_free(ObjPiece *piece) {
    free(piece->points.items);
    free(piece->colors.items);
    free(piece->uvs.items);
    free(piece->normals.items);
    faces_free(&piece->faces);
    free(piece->statements.items);
    free(piece->joined.items);
}
