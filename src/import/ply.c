/* PLY files: their elements in order, and their textures. */
#include "import/companion.h"
#include "import/ply_faces.h"
#include "import/ply_vertices.h"
#include "import/textures.h"

typedef struct Ply {
    PlyHeader header;
    PlyRows rows;
    PlyColors colors;
    PlyFaces faces;
    Polygons polygons;
    Tape vertices; /* unless they stay in the file */
} Ply;

static ScreeResult read_element(Ply *ply, const PlyElement *element) {
    if (!element->row_count)
        return SCREE_OK;
    if (element->kind == PLY_VERTICES && ply->polygons.vertices.table.count)
        return FAIL(SCREE_ERROR_FORMAT, "there are two 'vertex' elements");
    if (element->kind == PLY_VERTICES)
        return ply_vertices_read(&ply->rows, element, &ply->colors, &ply->vertices, &ply->polygons.vertices);
    if (element->kind == PLY_FACES)
        return ply_faces_read(&ply->faces, &ply->rows, element);
    if (element->kind == PLY_STRIPS)
        return ply_faces_read_strips(&ply->faces, &ply->rows, element);
    ply->polygons.skipped_points_or_lines |= element->kind == PLY_EDGES;
    PlyRowUser user = {.use_row = ply_colors_add_material, .user = &ply->colors};
    return ply_rows_read(&ply->rows, element, element->row_count, &user);
}

static void warn_of_textures(const Ply *ply, bool has_uvs, const ScreeLogger *logger) {
    size_t count = ply->header.texture_names.count;
    if (count && !has_uvs)
        log_warning(logger, "faces without texture coordinates cannot show '%.*s'",
                    TEXT_QUOTE(ply->header.texture_names.items[0]));
    else if (count > 1 && !ply->faces.has_texture_numbers)
        log_warning(logger, "there are %zu textures, and faces have no 'texnumber' to choose by; using the first",
                    count);
    else if (ply->faces.lacks_a_texture)
        log_warning(logger, "some faces have a 'texnumber' that no 'comment TextureFile' line is there for");
}

static ScreeResult add_materials(const Ply *ply, const ReadRequest *request, Textures *textures) {
    bool has_uvs = polygons_have_uvs(&ply->polygons);
    warn_of_textures(ply, has_uvs, request->logger);
    for (size_t i = 0; i < ply->header.texture_names.count; i++) {
        Text name = ply->header.texture_names.items[i];
        AssetMaterial material = polygons_material();
        uint32_t file = NO_INDEX;
        TRY(has_uvs ? textures_open(textures, request->path, name, &file)
                    : companion_mention(request, request->path, name));
        TRY(textures_use(textures, file, &material.maps[MAP_BASE_COLOR].image));
        if (file != NO_INDEX)
            material_whiten(&material);
        TRY(ARRAY_PUSH(textures->description->materials, material));
    }
    return ARRAY_PUSH(textures->description->materials, polygons_material());
}

static ScreeResult read_file(Ply *ply, const ReadRequest *request, Source *source) {
    TRY(polygons_open(request, source, &ply->polygons));
    ply->polygons.is_capture = true;
    TRY(window_open(request, &ply->rows.window));
    TRY(ply_header_read(&ply->rows.window, &ply->header));
    ply->rows.format = ply->header.format;
    ply->colors = ply_colors_make(&ply->header);
    ply_faces_begin(&ply->faces, &ply->header, &ply->colors, &ply->polygons);
    for (size_t i = 0; i < ply->header.elements.count; i++)
        TRY(read_element(ply, &ply->header.elements.items[i]));
    TRY(ply_rows_check_end(&ply->rows));
    TRY(polygons_end(&ply->polygons));
    TRY(ply_colors_finish(&ply->colors, &ply->polygons));
    Textures textures = {.description = &source->description, .model = request};
    ScreeResult result = add_materials(ply, request, &textures);
    textures_free(&textures);
    return result;
}

ScreeResult ply_read(const ReadRequest *request, Source *source, Defects *defects) {
    Ply ply = {.vertices.spill = request->workspace->scratch};
    ScreeResult result = read_file(&ply, request, source);
    ply_rows_free(&ply.rows);
    result = polygons_close(&ply.polygons, result, defects);
    ply_header_free(&ply.header);
    ply_colors_free(&ply.colors);
    tape_free(&ply.vertices);
    return result;
}
