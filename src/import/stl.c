/* STL files, as text or binary. Each facet has vertices of its own, and its normal is ignored: many tools write zero.
 */
#include "import/polygons.h"
#include "import/text.h"

enum {
    TITLE_BYTES = 80,
    HEADER_BYTES = 84,
    FACET_BYTES = 50 /* a normal, three corners and two spare bytes */
};

static uint32_t claimed_facets(MappedFile file) {
    uint32_t count = 0;
    memcpy(&count, file.bytes + TITLE_BYTES, sizeof count);
    return count;
}

static bool has_room_for_facets(MappedFile file) {
    return file.size >= HEADER_BYTES && claimed_facets(file) <= (file.size - HEADER_BYTES) / FACET_BYTES;
}

/* A binary file's title may begin with "solid" too. But its count has a top byte that text lacks, below a tab, unless
 * the file is huge; and then its size gives it away. */
static bool is_text(MappedFile file, Text text) {
    Text first = text_word(&text);
    if (text_length(first) < 5 || !text_is((Text){first.at, first.at + 5}, "solid"))
        return false;
    return file.size < HEADER_BYTES || (file.bytes[HEADER_BYTES - 1] >= '\t' &&
                                        file.size != HEADER_BYTES + (uint64_t)claimed_facets(file) * FACET_BYTES);
}

static ScreeResult read_binary(Polygons *polygons, MappedFile file) {
    if (file.size < HEADER_BYTES)
        return FAIL(SCREE_ERROR_FORMAT, "not an STL file, or cut short in its header");
    size_t room = (file.size - HEADER_BYTES) / FACET_BYTES;
    if (!has_room_for_facets(file))
        return FAIL(SCREE_ERROR_FORMAT, "not an STL file, or cut short: it claims %u triangles and has room for %zu",
                    claimed_facets(file), room);
    /* Tools that write to a pipe cannot go back to fill in the count. */
    size_t count = claimed_facets(file) ? claimed_facets(file) : room;
    if (count > POLYGONS_MAX_VERTICES / 3)
        return FAIL(SCREE_ERROR_LIMIT, "more than %d triangles", POLYGONS_MAX_VERTICES / 3);
    PlainMesh *mesh = polygons->mesh;
    TRY(ALLOCATE(mesh->positions, count * 3));
    TRY(ARRAY_RESERVE(polygons->indices, count * 3));
    for (size_t i = 0; i < count; i++)
        memcpy(&mesh->positions[i * 3], file.bytes + HEADER_BYTES + i * FACET_BYTES + sizeof(Vec3), 3 * sizeof(Vec3));
    polygons->indices.count = mesh->vertex_count = (uint32_t)count * 3;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        polygons->indices.items[i] = i;
    return polygons_assign_material(polygons, 0);
}

static ScreeResult read_vertex(Polygons *polygons, Text *text) {
    double xyz[3];
    for (int axis = 0; axis < 3; axis++)
        TRY(text_number(text, &xyz[axis]));
    TRY(ARRAY_PUSH(polygons->face, (Corner){.vertex = (uint32_t)polygons->points.count}));
    return ARRAY_PUSH(polygons->points, dvec3_load(xyz));
}

static ScreeResult read_text(Polygons *polygons, const ReadRequest *request, Text text) {
    bool in_facet = false;
    bool has_ended = false;
    while (text_skip_space(&text)) {
        Text word = text_word(&text);
        ScreeResult result = SCREE_OK;
        if (text_is(word, "vertex")) {
            result = read_vertex(polygons, &text);
            in_facet = true;
        } else if (text_is(word, "endloop") || text_is(word, "endfacet") || text_is(word, "facet")) {
            result = polygons_add_face(polygons, 0);
            in_facet = text_is(word, "facet");
        } else if (text_is(word, "solid") || text_is(word, "endsolid")) {
            has_ended = text_is(word, "endsolid");
            text_line(&text); /* the name, which may hold keywords */
        }
        if (result != SCREE_OK)
            return text_blame_line(request->file, word.at, result);
    }
    if (in_facet)
        return FAIL(SCREE_ERROR_FORMAT, "the file is cut short in a facet");
    if (!has_ended && polygons->indices.count)
        log_warning(request->logger, "there is no 'endsolid'; the file may be cut short");
    return polygons_count_points(polygons);
}

static ScreeResult read_file(Polygons *polygons, const ReadRequest *request, Stage *stage) {
    TRY(ARRAY_PUSH(stage->materials, polygons_material()));
    Text text;
    ScreeResult as_text = text_open(request->file, &text);
    if (as_text != SCREE_OK && !has_room_for_facets(request->file))
        return as_text;
    return is_text(request->file, text) ? read_text(polygons, request, text) : read_binary(polygons, request->file);
}

ScreeResult stl_read(const ReadRequest *request, Source *source, bool *skipped_points_or_lines) {
    Polygons polygons = {0};
    TRY(source_add_lone_mesh(source, &polygons.mesh));
    ScreeResult result = read_file(&polygons, request, &source->stage);
    return polygons_close(&polygons, result, &source->stage, skipped_points_or_lines);
}
