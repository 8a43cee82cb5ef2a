#include "import/ply_header.h"

#include "import/polygons.h"

static ScreeResult parse_type(Text word, PlyType *out) {
    static const char *const names[][2] = {
        [PLY_INT8] = {"char", "int8"},        [PLY_UINT8] = {"uchar", "uint8"},
        [PLY_INT16] = {"short", "int16"},     [PLY_UINT16] = {"ushort", "uint16"},
        [PLY_INT32] = {"int", "int32"},       [PLY_UINT32] = {"uint", "uint32"},
        [PLY_INT64] = {"int64", "int64"},     [PLY_UINT64] = {"uint64", "uint64"},
        [PLY_FLOAT32] = {"float", "float32"}, [PLY_FLOAT64] = {"double", "float64"},
    };
    for (*out = PLY_INT8; *out <= PLY_FLOAT64; (*out)++)
        if (text_is(word, names[*out][0]) || text_is(word, names[*out][1]))
            return SCREE_OK;
    return FAIL(SCREE_ERROR_FORMAT, "unknown property type '%.*s'", TEXT_QUOTE(word));
}

static PlyRole find_role(Text word, bool is_list) {
    static const char *const names[PLY_ROLE_COUNT][4] = {
        [PLY_X] = {"x"},
        [PLY_Y] = {"y"},
        [PLY_Z] = {"z"},
        [PLY_NORMAL_X] = {"nx", "normal_x"},
        [PLY_NORMAL_Y] = {"ny", "normal_y"},
        [PLY_NORMAL_Z] = {"nz", "normal_z"},
        [PLY_U] = {"u", "s", "texture_u", "texture_s"},
        [PLY_V] = {"v", "t", "texture_v", "texture_t"},
        [PLY_RED] = {"red", "r", "diffuse_red"},
        [PLY_GREEN] = {"green", "g", "diffuse_green"},
        [PLY_BLUE] = {"blue", "b", "diffuse_blue"},
        [PLY_ALPHA] = {"alpha", "a", "diffuse_alpha"},
        [PLY_TEXTURE_NUMBER] = {"texnumber"},
        [PLY_INDEX_LIST] = {"vertex_indices", "vertex_index"},
        [PLY_UV_LIST] = {"texcoord"},
    };
    for (PlyRole role = PLY_X; role < PLY_ROLE_COUNT; role++)
        for (size_t i = 0; i < COUNT_OF(names[role]) && names[role][i]; i++)
            if (is_list == (role >= PLY_INDEX_LIST) && text_is(word, names[role][i]))
                return role;
    return PLY_UNUSED;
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
    PlyRole role = find_role(text_word(&line), property.count_type != PLY_NO_TYPE);
    if (!element->role_types[role]) {
        property.role = role;
        element->role_types[role] = property.type;
    }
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

/* Lines of any other kind are passed over: some exporters sign their files without the word "comment". */
static ScreeResult parse_line(PlyHeader *header, Text keyword, Text line) {
    if (text_is(keyword, "format"))
        return parse_format(header, text_word(&line));
    if (text_is(keyword, "element"))
        return parse_element(header, line);
    if (text_is(keyword, "property"))
        return parse_property(header, line);
    if (text_is(keyword, "comment") && text_is(text_word(&line), "texturefile"))
        return ARRAY_PUSH(header->texture_names, text_trim(line));
    return SCREE_OK;
}

static ScreeResult check_body_size(const PlyHeader *header) {
    /* A number in text takes a digit and a space, except the last. */
    bool is_text = header->format == PLY_TEXT;
    size_t bytes_left = text_length(header->body) + is_text;
    for (size_t i = 0; i < header->elements.count; i++) {
        const PlyElement *element = &header->elements.items[i];
        size_t row_bytes = 0;
        for (size_t p = 0; p < element->properties.count; p++) {
            PlyProperty property = element->properties.items[p];
            row_bytes += is_text ? 2 : ply_type_bytes(property.count_type ? property.count_type : property.type);
        }
        if (row_bytes && element->row_count > bytes_left / row_bytes)
            return FAIL(SCREE_ERROR_FORMAT, "the file is cut short: it has no room for %zu rows of '%.*s'",
                        element->row_count, TEXT_QUOTE(element->name));
        bytes_left -= element->row_count * row_bytes;
    }
    return SCREE_OK;
}

ScreeResult ply_header_read(MappedFile file, PlyHeader *header) {
    Text text;
    TRY(text_open(file, &text));
    if (!text_is(text_word(&text), "ply"))
        return FAIL(SCREE_ERROR_FORMAT, "not a PLY file: it does not begin with 'ply'");
    bool ends_lines_with_cr = text_length(text) >= 2 && text.at[0] == '\r' && !text_is_line_end(text.at[1]);
    for (Text keyword = text_word(&text); !text_is(keyword, "end_header"); keyword = text_word(&text)) {
        Text line = text_line(&text);
        if (!text_length(text))
            return FAIL(SCREE_ERROR_FORMAT, "the file is cut short: its header has no 'end_header'");
        ScreeResult result = parse_line(header, keyword, line);
        if (result != SCREE_OK)
            return text_blame_line(file, keyword.at, result);
    }
    if (!header->format)
        return FAIL(SCREE_ERROR_FORMAT, "the header has no 'format' line");

    /* Exactly one line ending, since binary rows may begin with the same bytes. */
    text_line(&text);
    if (text_length(text) >= 2 && !ends_lines_with_cr && memcmp(text.at, "\r\n", 2) == 0)
        text.at++;
    header->body = (Text){text.at + (text.at < text.end), text.end};
    return check_body_size(header);
}

void ply_header_free(PlyHeader *header) {
    for (size_t i = 0; i < header->elements.count; i++)
        free(header->elements.items[i].properties.items);
    free(header->elements.items);
    free(header->texture_names.items);
}
