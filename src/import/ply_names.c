#include "import/ply_names.h"

/* Property names for consecutive roles, starting at `first`. All must be present, since a lone "r" or "t" is a radius
 * or a time. */
typedef struct Spelling {
    PlyRole first;
    const char *names[3];
} Spelling;

/* In order of preference. */
static const Spelling spellings[] = {
    {PLY_X, {"x", "y", "z"}},
    {PLY_NORMAL_X, {"nx", "ny", "nz"}},
    {PLY_NORMAL_X, {"normal_x", "normal_y", "normal_z"}},
    {PLY_NORMAL_X, {"normalx", "normaly", "normalz"}},
    {PLY_U, {"texture_u", "texture_v"}},
    {PLY_U, {"texture_s", "texture_t"}},
    {PLY_U, {"texcoord_u", "texcoord_v"}},
    {PLY_U, {"tex_u", "tex_v"}},
    {PLY_U, {"tu", "tv"}},
    {PLY_U, {"s", "t"}},
    {PLY_U, {"u", "v"}},
    {PLY_RED, {"red", "green", "blue"}},
    {PLY_RED, {"diffuse_red", "diffuse_green", "diffuse_blue"}},
    {PLY_RED, {"color_r", "color_g", "color_b"}},
    {PLY_RED, {"r", "g", "b"}},
    {PLY_RED, {"ambient_red", "ambient_green", "ambient_blue"}},
    {PLY_ALPHA, {"alpha"}},
    {PLY_ALPHA, {"diffuse_alpha"}},
    {PLY_ALPHA, {"color_a"}},
    {PLY_ALPHA, {"a"}},
    {PLY_ALPHA, {"opacity"}},
    {PLY_PACKED_COLOR, {"rgba"}},
    {PLY_PACKED_COLOR, {"rgb"}},
    {PLY_MATERIAL_NUMBER, {"material_index"}},
    {PLY_TEXTURE_NUMBER, {"texnumber"}},
    {PLY_TEXTURE_NUMBER, {"texture_index"}},
    {PLY_INDEX_LIST, {"vertex_indices"}},
    {PLY_INDEX_LIST, {"vertex_index"}},
    {PLY_UV_LIST, {"texcoord"}},
    {PLY_UV_LIST, {"texcoords"}},
    {PLY_UV_LIST, {"uv"}},
    {PLY_COLOR_LIST, {"color"}},
    {PLY_COLOR_LIST, {"rgba"}},
    {PLY_COLOR_LIST, {"rgb"}},
};

static PlyKind kind_named(Text name) {
    static const struct {
        const char *name;
        PlyKind kind;
    } kinds[] = {{"vertex", PLY_VERTICES},  {"vertices", PLY_VERTICES}, {"face", PLY_FACES},
                 {"faces", PLY_FACES},      {"polygon", PLY_FACES},     {"triangle", PLY_FACES},
                 {"tristrips", PLY_STRIPS}, {"edge", PLY_EDGES},        {"material", PLY_MATERIALS}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_is(name, kinds[i].name))
            return kinds[i].kind;
    return PLY_OTHER;
}

static bool is_known_property(Text name) {
    for (const Spelling *spelling = spellings; spelling < spellings + COUNT_OF(spellings); spelling++)
        for (size_t i = 0; i < COUNT_OF(spelling->names) && spelling->names[i]; i++)
            if (text_is(name, spelling->names[i]))
                return true;
    return false;
}

/* Other non-ASCII names are legitimate: CloudCompare writes those that users give to scalar fields. */
static ScreeResult check_stray_bytes(Text name, bool is_element) {
    char ascii[32];
    size_t length = 0;
    for (const char *at = name.at; at < name.end && length < sizeof ascii; at++)
        if ((unsigned char)*at < 0x80)
            ascii[length++] = *at;
    Text bare = {ascii, ascii + length};
    if (length < text_length(name) && (is_element ? kind_named(bare) != PLY_OTHER : is_known_property(bare)))
        return FAIL(SCREE_ERROR_FORMAT, "the name '%.*s' in the header has stray non-ASCII bytes", TEXT_QUOTE(name));
    return SCREE_OK;
}

static PlyProperty *find_property(const PlyElement *element, const char *name, PlyRole role) {
    for (size_t i = 0; i < element->properties.count; i++) {
        PlyProperty *property = &element->properties.items[i];
        if (text_is(property->name, name) && (property->count_type != SCALAR_NONE) == (role >= PLY_INDEX_LIST))
            return property;
    }
    return NULL;
}

/* The type to read a property as, or SCALAR_NONE if it cannot have that role. Colours are unsigned whatever the header
 * says, and PCL packs one into the bits of a float. */
static ScalarType type_for(PlyRole role, ScalarType type, PlyFormat format) {
    if (role == PLY_PACKED_COLOR)
        return scalar_bytes(type) == 4 && (type != SCALAR_FLOAT32 || format != PLY_TEXT) ? SCALAR_UINT32 : SCALAR_NONE;
    bool is_color = (role >= PLY_RED && role <= PLY_ALPHA) || role == PLY_COLOR_LIST;
    return is_color && type == SCALAR_INT8 ? SCALAR_UINT8 : is_color && type == SCALAR_INT16 ? SCALAR_UINT16 : type;
}

/* "a" is alpha only with colours named r, g and b; otherwise it is some scalar field. */
static bool is_stray_alpha(const PlyElement *element, const Spelling *spelling) {
    const PlyProperty *red = find_property(element, "r", PLY_RED);
    return strcmp(spelling->names[0], "a") == 0 && !(red && red->role == PLY_RED);
}

static void try_spelling(PlyElement *element, const Spelling *spelling, PlyFormat format) {
    PlyProperty *found[COUNT_OF(spelling->names)];
    size_t count = 0;
    for (; count < COUNT_OF(found) && spelling->names[count]; count++) {
        found[count] = find_property(element, spelling->names[count], spelling->first);
        if (!found[count] || is_stray_alpha(element, spelling) ||
            !type_for(spelling->first, found[count]->type, format))
            return;
    }
    for (size_t i = 0; i < count; i++) {
        found[i]->role = (PlyRole)(spelling->first + i);
        found[i]->type = element->role_types[found[i]->role] = type_for(spelling->first, found[i]->type, format);
    }
}

static bool suggests_color(Text name) {
    return text_is(name, "red") || text_is(name, "green") || text_is(name, "blue") || text_find(name, "_red") ||
           text_find(name, "red_") == name.at || text_find(name, "color") || text_find(name, "colour") ||
           text_find(name, "rgb") || text_is(name, "f_dc_0");
}

static bool suggests_uvs(Text name) {
    return text_find(name, "texture") || text_starts_with(name, "tex") || text_starts_with(name, "uv");
}

static void warn_of_properties(const PlyElement *element, const ScreeLogger *logger) {
    const ScalarType *roles = element->role_types;
    bool has_uvs = roles[PLY_UV_LIST] || (element->kind == PLY_VERTICES && roles[PLY_U]);
    for (size_t i = 0; i < element->properties.count; i++) {
        PlyProperty property = element->properties.items[i];
        bool is_read = property.role && !(element->kind == PLY_VERTICES && property.role == PLY_TEXTURE_NUMBER);
        if (!is_read && ((!ply_has_colors(element) && suggests_color(property.name)) ||
                         ((!has_uvs || property.role) && suggests_uvs(property.name)))) {
            log_warning(logger, "ignored the property '%.*s' of '%.*s', which may hold colours or texture coordinates",
                        TEXT_QUOTE(property.name), TEXT_QUOTE(element->name));
            return;
        }
    }
}

ScreeResult ply_names_resolve(PlyElement *element, PlyFormat format, const ScreeLogger *logger) {
    TRY(check_stray_bytes(element->name, true));
    element->kind = kind_named(element->name);
    for (size_t i = 0; i < element->properties.count; i++)
        TRY(check_stray_bytes(element->properties.items[i].name, false));
    for (const Spelling *spelling = spellings; spelling < spellings + COUNT_OF(spellings); spelling++)
        if (!element->role_types[spelling->first])
            try_spelling(element, spelling, format);
    if (!element->row_count)
        return SCREE_OK;
    if (element->kind == PLY_VERTICES || element->kind == PLY_FACES)
        warn_of_properties(element, logger);
    if (element->kind == PLY_OTHER && (element->role_types[PLY_INDEX_LIST] || ply_has_colors(element) ||
                                       suggests_uvs(element->name) || suggests_color(element->name)))
        log_warning(logger, "ignored the element '%.*s', which may hold faces, colours or texture coordinates",
                    TEXT_QUOTE(element->name));
    return SCREE_OK;
}
