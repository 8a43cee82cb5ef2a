/* STL files, text or binary. Each facet has its own vertices. Its normal is ignored, since many tools write zero. */
#include "import/objects.h"
#include "import/polygons.h"
#include "import/window.h"

#include <inttypes.h>

enum {
    TITLE_BYTES = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50 /* a normal, three corners and two attribute bytes */
};

/* How a facet's attribute bytes encode its colour, at five bits per channel. VisCAM and SolidView put red highest, and
 * set the top bit if there is a colour. Materialise puts red lowest, and sets that bit for the colour in the title. */
typedef struct Palette {
    const uint8_t *title_color; /* after "COLOR="; NULL unless the file follows Materialise */
    bool ignores_top_bit, has_facet_colors;
} Palette;

typedef struct Stl {
    Window window;
    uint8_t header[HEADER_BYTES]; /* zeros past the file's end */
    Palette palette;
    Polygons polygons;

    /* For text. */
    Objects objects;
    Tape points;
    FileColor color; /* of the solid */
    bool in_facet, has_ended;
} Stl;

static uint32_t claimed_facets(const Stl *stl) {
    uint32_t count = 0;
    memcpy(&count, stl->header + TITLE_BYTES, sizeof count);
    return count;
}

static uint64_t facets_end(uint64_t count) {
    return HEADER_BYTES + count * FACET_BYTES;
}

/* A binary file's title may begin with "solid" too. But the top byte of its facet count is below a tab, which text
 * never has, unless the file is huge; and then its size matches the count. */
static bool is_text(const Stl *stl) {
    Text text = stl->window.rest;
    if (!text_starts_with(text_word(&text), "solid"))
        return false;
    uint64_t size = stl->window.file_bytes;
    return size < HEADER_BYTES || (stl->header[HEADER_BYTES - 1] >= '\t' && size != facets_end(claimed_facets(stl)));
}

/* ---- Binary ---- */

static uint16_t attribute_bytes(const void *facet) {
    uint16_t attribute = 0;
    memcpy(&attribute, (const uint8_t *)facet + FACET_BYTES - sizeof attribute, sizeof attribute);
    return attribute;
}

static ScreeResult find_palette(Stl *stl, uint32_t facet_count) {
    Text title = {(const char *)stl->header, (const char *)stl->header + TITLE_BYTES};
    Palette *palette = &stl->palette;
    for (const char *at = title.at; at + strlen("COLOR=rgba") <= title.end && !palette->title_color; at++)
        if (memcmp(at, "COLOR=", strlen("COLOR=")) == 0)
            palette->title_color = (const uint8_t *)at + strlen("COLOR=");
    /* MeshLab imitates Materialise under this title, but sets the top bit throughout. */
    palette->ignores_top_bit = text_starts_with(title, "color=\x7F\x7F\x7F material=");
    for (uint32_t i = 0; i < facet_count && palette->title_color && !palette->has_facet_colors; i++) {
        TRY(window_seek(&stl->window, facets_end(i)));
        TRY(window_hold(&stl->window, FACET_BYTES));
        palette->has_facet_colors = attribute_bytes(stl->window.rest.at);
    }
    return SCREE_OK;
}

/* Returns false if the facet has no colour. */
static bool facet_color(Palette palette, uint16_t attribute, float rgb[3]) {
    bool is_flagged = attribute >> 15;
    if (!palette.title_color && !is_flagged)
        return false;
    bool takes_title = palette.title_color && (!palette.has_facet_colors || (is_flagged && !palette.ignores_top_bit));
    for (int i = 0; i < 3; i++) {
        int value = attribute >> 5 * (palette.title_color ? i : 2 - i) & 31;
        int byte = takes_title ? palette.title_color[i] : (value * 255 + 15) / 31;
        rgb[i] = (float)byte;
    }
    return true;
}

static ScreeResult decode_facets(void *user, const uint8_t *facets, uint32_t count, Faces *out) {
    const Palette *palette = user;
    size_t corner_count = 3 * (size_t)count;
    TRY(ARRAY_RESERVE(out->positions, corner_count));
    TRY(ARRAY_RESERVE(out->indices, corner_count));
    out->positions.count = out->indices.count = corner_count;
    for (uint32_t i = 0; i < corner_count; i++)
        out->indices.items[i] = i;
    for (size_t corner = 0; corner < corner_count; corner += 3, facets += FACET_BYTES) {
        memcpy(&out->positions.items[corner], facets + sizeof(Vec3), 3 * sizeof(Vec3));
        FileColor color = NO_COLOR;
        if (!facet_color(*palette, attribute_bytes(facets), color.rgba))
            continue;
        TRY(ARRAY_PUSH(out->colors, color));
        TRY(faces_pad(out, CORNER_COLOR));
        for (size_t i = 0; i < 3; i++)
            out->attributes[CORNER_COLOR].items[corner + i] = (uint32_t)out->colors.count;
    }
    return parts_extend(&out->parts, count, 0);
}

static ScreeResult is_padding_after(Window *window, uint64_t facet_count, bool *out) {
    TRY(window_seek(window, facets_end(facet_count)));
    return window_is_padding(window, out);
}

/* Tools that write to a pipe leave the count at 0, and those that append facets forget to raise it. */
static ScreeResult count_facets(Stl *stl, uint64_t *count) {
    uint64_t size = stl->window.file_bytes;
    if (size < HEADER_BYTES)
        return FAIL(SCREE_ERROR_FORMAT, "not an STL file, or cut short in its header");
    uint64_t capacity = (size - HEADER_BYTES) / FACET_BYTES;
    *count = claimed_facets(stl);
    if (*count > capacity)
        return FAIL(SCREE_ERROR_FORMAT,
                    "not an STL file, or cut short: it claims %" PRIu64 " triangles and has room for %" PRIu64, *count,
                    capacity);
    bool is_padding = true;
    if (*count < capacity)
        TRY(is_padding_after(&stl->window, *count, &is_padding));
    if (is_padding)
        return SCREE_OK;
    TRY(is_padding_after(&stl->window, capacity, &is_padding));
    if (!is_padding)
        return FAIL(SCREE_ERROR_FORMAT,
                    "it claims %" PRIu64 " triangles, and the %" PRIu64 " bytes after those are not whole triangles",
                    *count, size - facets_end(*count));
    if (*count)
        log_warning(stl->window.request->logger, "it claims %" PRIu64 " triangles but holds %" PRIu64 "; reading all",
                    *count, capacity);
    *count = capacity;
    return SCREE_OK;
}

static ScreeResult read_binary(Stl *stl) {
    uint64_t count = 0;
    TRY(count_facets(stl, &count));
    if (count > POLYGONS_MAX_TRIANGLES)
        return FAIL(SCREE_ERROR_LIMIT, "more than %d triangles", POLYGONS_MAX_TRIANGLES);
    TRY(find_palette(stl, (uint32_t)count));
    Extent extent = extent_slice(extent_of_file(stl->window.request->file), HEADER_BYTES, count * FACET_BYTES);
    Table facets = {extent, FACET_BYTES, (uint32_t)count, FACET_BYTES};
    return polygons_add_rows(&stl->polygons, &(FaceRows){facets, 1, decode_facets, &stl->palette});
}

/* ---- Text ---- */

static ScreeResult read_three_numbers(Window *window, double out[3]) {
    for (int i = 0; i < 3; i++) {
        TRY(window_hold_word(window));
        TRY(text_number(&window->rest, &out[i]));
    }
    return SCREE_OK;
}

static ScreeResult read_vertex(Stl *stl) {
    double xyz[3];
    TRY(read_three_numbers(&stl->window, xyz));
    Corner *corner = NULL;
    TRY(faces_add_corner(&stl->polygons.pending, stl->window.request->workspace, &corner));
    corner->vertex = (uint32_t)(stl->points.size / sizeof xyz);
    stl->in_facet = true;
    return tape_append(&stl->points, xyz, sizeof xyz);
}

static ScreeResult end_face(Stl *stl) {
    Faces *faces = &stl->polygons.pending;
    if (faces->face.count >= 3 && !color_is_missing(stl->color)) {
        TRY(ARRAY_PUSH(faces->colors, stl->color));
        for (size_t i = 0; i < faces->face.count; i++)
            faces->face.items[i].attributes[CORNER_COLOR] = (uint32_t)faces->colors.count;
    }
    return polygons_add_face(&stl->polygons, 0);
}

/* Some CAD programs give a solid's colour after its name. */
static ScreeResult read_solid_color(Stl *stl) {
    double rgb[3];
    TRY(read_three_numbers(&stl->window, rgb));
    for (int i = 0; i < 3; i++)
        stl->color.rgba[i] = color_byte((float)(rgb[i] * 255));
    return SCREE_OK;
}

static ScreeResult read_keyword(Stl *stl, Text word) {
    if (text_is(word, "vertex"))
        return read_vertex(stl);
    if (text_is(word, "endloop") || text_is(word, "endfacet") || text_is(word, "facet")) {
        stl->in_facet = text_is(word, "facet");
        return end_face(stl);
    }
    if (text_is(word, "solid") || text_is(word, "endsolid")) {
        stl->has_ended = text_is(word, "endsolid");
        stl->color = NO_COLOR;
        TRY(window_hold_line(&stl->window));
        Text name = text_trim(text_line(&stl->window.rest)); /* it may hold keywords */
        return stl->has_ended ? SCREE_OK
                              : objects_begin_object(&stl->objects, name, polygons_triangle_count(&stl->polygons));
    }
    if (text_is(word, "color"))
        return read_solid_color(stl);
    if (stl->in_facet && !text_is_ascii(word))
        return FAIL(SCREE_ERROR_FORMAT, "'%.*s' has stray non-ASCII bytes", TEXT_QUOTE(word));
    return SCREE_OK;
}

static ScreeResult read_text(Stl *stl) {
    Window *window = &stl->window;
    while (window_left(window)) {
        TRY(window_hold_word(window));
        uint64_t offset = window_offset(window);
        ScreeResult result = read_keyword(stl, text_word(&window->rest));
        if (result != SCREE_OK)
            return window_prefix_line_number(window, offset, result);
    }
    if (stl->in_facet)
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short in a facet");
    if (!stl->has_ended && polygons_triangle_count(&stl->polygons))
        log_warning(window->request->logger, "there is no 'endsolid'; the file may be cut short");
    vertex_rows_add_fields(&stl->polygons.vertices, VERTEX_X, 3, SCALAR_FLOAT64);
    return polygons_finish_table(&stl->points, sizeof(DVec3), &stl->polygons.vertices.table);
}

static ScreeResult read_file(Stl *stl, const ReadRequest *request, Source *source) {
    Polygons *polygons = &stl->polygons;
    TRY(polygons_open(request, source, polygons));
    polygons->repeats_vertices = true;
    TRY(ARRAY_PUSH(source->description.materials, polygons_material()));
    TRY(window_open(request, &stl->window));
    memcpy(stl->header, stl->window.rest.at, MIN(text_length(stl->window.rest), HEADER_BYTES));
    ScreeResult as_text = window_begin_text(&stl->window);
    if (as_text != SCREE_OK && stl->window.file_bytes < facets_end(claimed_facets(stl)))
        return as_text;
    bool is_binary = !is_text(stl);
    if (is_binary) {
        TRY(read_binary(stl));
    } else {
        stl->objects = (Objects){.tree = &source->description.names, .workspace = request->workspace};
        ScreeResult result = read_text(stl);
        TRY(objects_close(&stl->objects, result, polygons_triangle_count(polygons)));
    }
    TRY(polygons_end(polygons));
    ColorRange colors = color_range_infer(&polygons->survey.colors, (ColorType[4]){COLOR_BYTE});
    if (!(is_binary && colors.is_white)) /* tools write white for a part that has no colour */
        polygons->corner_colors = colors;
    return SCREE_OK;
}

ScreeResult stl_read(const ReadRequest *request, Source *source, Defects *defects) {
    Stl stl = {.points.spill = request->workspace->scratch, .color = NO_COLOR};
    ScreeResult result = read_file(&stl, request, source);
    window_free(&stl.window);
    result = polygons_close(&stl.polygons, result, defects);
    tape_free(&stl.points);
    return result;
}
