#include "import/ply_header.h"

#include "import/ply_names.h"
#include "import/polygons.h"

static ScreeResult parse_type(Text word, ScalarType *out) {
    static const char *const names[][2] = {
        [SCALAR_INT8] = {"char", "int8"},        [SCALAR_UINT8] = {"uchar", "uint8"},
        [SCALAR_INT16] = {"short", "int16"},     [SCALAR_UINT16] = {"ushort", "uint16"},
        [SCALAR_INT32] = {"int", "int32"},       [SCALAR_UINT32] = {"uint", "uint32"},
        [SCALAR_INT64] = {"int64", "int64"},     [SCALAR_UINT64] = {"uint64", "uint64"},
        [SCALAR_FLOAT32] = {"float", "float32"}, [SCALAR_FLOAT64] = {"double", "float64"},
    };
    for (*out = SCALAR_INT8; *out <= SCALAR_FLOAT64; (*out)++)
        if (text_is(word, names[*out][0]) || text_is(word, names[*out][1]))
            return SCREE_OK;
    return FAIL(SCREE_ERROR_FORMAT, "unknown property type '%.*s'", TEXT_QUOTE(word));
}

static ScreeResult keep_name(PlyHeader *header, Text name, Text *out) {
    out->at = arena_copy(&header->arena, name.at, text_length(name));
    if (!out->at)
        return SCREE_ERROR_MEMORY;
    out->end = out->at + text_length(name);
    return SCREE_OK;
}

static ScreeResult parse_property(PlyHeader *header, Text line) {
    if (!header->elements.count)
        return FAIL(SCREE_ERROR_FORMAT, "a property comes before any element");
    PlyElement *element = &header->elements.items[header->elements.count - 1];
    PlyProperty property = {0};
    Text word = text_word(&line);
    if (text_is(word, "list")) {
        TRY(parse_type(text_word(&line), &property.count_type));
        word = text_word(&line);
    }
    TRY(parse_type(word, &property.type));
    TRY(keep_name(header, text_word(&line), &property.name));
    return ARRAY_PUSH(element->properties, property);
}

static ScreeResult parse_element(PlyHeader *header, Text line) {
    Text name = text_word(&line);
    double count = 0;
    TRY(text_number(&line, &count));
    if (count < 0 || count != floor(count))
        return FAIL(SCREE_ERROR_FORMAT, "element '%.*s' cannot have %g rows", TEXT_QUOTE(name), count);
    if (count > POLYGONS_MAX_VERTICES)
        return FAIL(SCREE_ERROR_LIMIT, "element '%.*s' claims %.0f rows; the limit is %d", TEXT_QUOTE(name), count,
                    POLYGONS_MAX_VERTICES);
    TRY(keep_name(header, name, &name));
    return ARRAY_PUSH(header->elements, (PlyElement){.name = name, .row_count = (size_t)count});
}

static ScreeResult parse_format(PlyHeader *header, Text word) {
    if (text_is(word, "ascii"))
        header->format = PLY_TEXT;
    else if (text_is(word, "binary_little_endian"))
        header->format = PLY_LITTLE_ENDIAN;
    else if (text_is(word, "binary_big_endian"))
        header->format = PLY_BIG_ENDIAN;
    else
        return FAIL(SCREE_ERROR_FORMAT, "unknown format '%.*s'", TEXT_QUOTE(word));
    return SCREE_OK;
}

static bool is_comment(Text keyword) {
    return text_is(keyword, "comment") || text_is(keyword, "obj_info");
}

/* Whether a no-break space or a byte order mark hides a keyword in this word. */
static bool hides_keyword(Text word) {
    static const char *const keywords[] = {"format", "element", "property", "end_header", "texturefile"};
    for (size_t i = 0; i < COUNT_OF(keywords) && !text_is_ascii(word); i++)
        if (text_find(word, keywords[i]))
            return true;
    return false;
}

/* Lines of any other kind are skipped: some exporters sign their files without the word "comment". */
static ScreeResult parse_line(PlyHeader *header, Text keyword, Text line) {
    if (text_is(keyword, "format"))
        return parse_format(header, text_word(&line));
    if (text_is(keyword, "element"))
        return parse_element(header, line);
    if (text_is(keyword, "property"))
        return parse_property(header, line);
    Text second = text_word(&line);
    bool names_texture = text_is(second, "texturefile") || text_is(second, "texturefile:");
    if (names_texture && is_comment(keyword)) {
        TRY(keep_name(header, text_trim(line), &line));
        return ARRAY_PUSH(header->texture_names, line);
    }
    bool is_corrupt =
        !text_is_ascii(keyword) && (names_texture || text_is(second, "element") || text_is(second, "property"));
    if (is_corrupt || hides_keyword(keyword) || (text_find(second, "texturefile") && !text_is_ascii(second)))
        return FAIL(SCREE_ERROR_FORMAT, "unknown keyword");
    return SCREE_OK;
}

static ScreeResult check_body_size(const PlyHeader *header, uint64_t body_bytes) {
    /* A number in text takes a digit and a space, except the last. */
    bool is_text = header->format == PLY_TEXT;
    uint64_t bytes_left = body_bytes + is_text;
    for (size_t i = 0; i < header->elements.count; i++) {
        const PlyElement *element = &header->elements.items[i];
        size_t row_bytes = 0;
        for (size_t p = 0; p < element->properties.count; p++) {
            PlyProperty property = element->properties.items[p];
            row_bytes += is_text ? 2 : scalar_bytes(property.count_type ? property.count_type : property.type);
        }
        if (row_bytes && element->row_count > bytes_left / row_bytes)
            return FAIL(SCREE_ERROR_FORMAT, "the file is cut short: it has no room for %zu rows of '%.*s'",
                        element->row_count, TEXT_QUOTE(element->name));
        bytes_left -= element->row_count * row_bytes;
    }
    return SCREE_OK;
}

/* Reads up to the end of the line with "end_header". */
static ScreeResult read_lines(Window *window, PlyHeader *header) {
    bool has_warned_of_offset = false;
    for (;;) {
        TRY(window_hold_next_line(window));
        uint64_t offset = window_offset(window);
        Text keyword = text_word(&window->rest), line = text_line(&window->rest), whole = {keyword.at, line.end};
        if (text_is(keyword, "end_header"))
            return SCREE_OK;
        if (!window_left(window))
            return FAIL(SCREE_ERROR_FORMAT, "the file is cut short: its header has no 'end_header'");
        ScreeResult result = parse_line(header, keyword, line);
        if (result != SCREE_OK && !text_is_ascii(whole))
            result = FAIL(result, "the header line '%.*s' has stray non-ASCII bytes", TEXT_QUOTE(whole));
        TRY(window_prefix_line_number(window, offset, result));
        if (is_comment(keyword))
            text_check_comment(line, window->request->logger, &has_warned_of_offset);
    }
}

ScreeResult ply_header_read(Window *window, PlyHeader *header) {
    Text *text = &window->rest;
    TRY(window_begin_text(window));
    Text magic = text_word(text);
    if (!text_is(magic, "ply"))
        return FAIL(SCREE_ERROR_FORMAT, "not a PLY file: it does not begin with 'ply'%s", text_ascii_note(magic));
    bool ends_lines_with_cr = text_length(*text) >= 2 && text->at[0] == '\r' && !text_is_line_end(text->at[1]);
    TRY(read_lines(window, header));
    if (!header->format)
        return FAIL(SCREE_ERROR_FORMAT, "the header has no 'format' line");

    /* Exactly one line ending, since binary rows may begin with the same bytes. */
    TRY(window_hold(window, 2));
    if (text_length(*text) >= 2 && !ends_lines_with_cr && memcmp(text->at, "\r\n", 2) == 0)
        text->at++;
    text->at += text->at < text->end;
    for (size_t i = 0; i < header->elements.count; i++)
        TRY(ply_names_resolve(&header->elements.items[i], header->format, window->request->logger));
    return check_body_size(header, window_left(window));
}

void ply_header_free(PlyHeader *header) {
    for (size_t i = 0; i < header->elements.count; i++)
        free(header->elements.items[i].properties.items);
    free(header->elements.items);
    free(header->texture_names.items);
    arena_free(&header->arena);
}
