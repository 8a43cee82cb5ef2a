#include "import/ply_colors.h"

PlyColors ply_colors_make(const PlyHeader *header) {
    PlyColors colors = {0};
    for (size_t i = 0; i < header->elements.count; i++) {
        const PlyElement *element = &header->elements.items[i];
        const PlyElement **first = element->kind == PLY_VERTICES    ? &colors.vertices
                                   : element->kind == PLY_FACES     ? &colors.faces
                                   : element->kind == PLY_MATERIALS ? &colors.materials
                                                                    : NULL;
        if (!first || !element->row_count)
            continue;
        if (!*first && ply_has_colors(element))
            *first = element;
        if (first != &colors.materials && element->role_types[PLY_MATERIAL_NUMBER])
            colors.material_user = element;
    }
    if (!colors.materials || colors.vertices || colors.faces)
        colors.material_user = NULL;
    return colors;
}

ScreeResult ply_colors_get(const PlyElement *element, const PlyRows *rows, size_t corner, FileColor *out) {
    const ScalarType *types = element->role_types;
    const double *values = &rows->values[PLY_RED];
    size_t count = types[PLY_ALPHA] ? 4 : 3;
    if (!types[PLY_RED] && !types[PLY_COLOR_LIST]) {
        double packed = rows->values[PLY_PACKED_COLOR];
        uint32_t bits = fabs(packed) <= UINT32_MAX ? (uint32_t)(int64_t)packed : 0;
        *out = (FileColor){
            {(float)(bits >> 16 & 0xFF), (float)(bits >> 8 & 0xFF), (float)(bits & 0xFF), (float)(bits >> 24)}};
        return SCREE_OK;
    }
    if (!types[PLY_RED]) {
        size_t corners = rows->colors.count > 4 ? MAX(rows->indices.count, 1) : 1;
        count = rows->colors.count / corners;
        if ((count != 3 && count != 4) || count * corners != rows->colors.count)
            return FAIL(SCREE_ERROR_FORMAT, "a list of %zu values is not a colour, or one for each corner",
                        rows->colors.count);
        values = &rows->colors.items[corner % corners * count];
    }
    *out =
        (FileColor){{(float)values[0], (float)values[1], (float)values[2], count == 4 ? (float)values[3] : INFINITY}};
    return SCREE_OK;
}

ScreeResult ply_colors_add_material(void *user, const PlyElement *element, const PlyRows *rows) {
    PlyColors *colors = user;
    FileColor color;
    if (element != colors->materials)
        return SCREE_OK;
    TRY(ply_colors_get(element, rows, 0, &color));
    if (!colors->palette.count) {
        TRY(workspace_require(rows->window.request->workspace, 4 * element->row_count * sizeof color,
                              "so many materials"));
        TRY(ARRAY_PUSH(colors->palette, NO_COLOR));
    }
    return ARRAY_PUSH(colors->palette, color);
}

ScreeResult ply_colors_add_face(const PlyColors *colors, const PlyElement *element, const PlyRows *rows, Faces *faces) {
    FileColors *table = &faces->colors;
    bool has_colors = colors->faces && ply_has_colors(element);
    uint32_t index = 0;
    if (element == colors->material_user)
        TRY(palette_index(colors->materials->row_count, rows->values[PLY_MATERIAL_NUMBER], &index));
    for (size_t i = 0; i < faces->face.count; i++) {
        if (has_colors && (!i || rows->colors.count)) {
            FileColor color;
            TRY(ply_colors_get(element, rows, i, &color));
            if (faces->face.count >= 3)
                TRY(ARRAY_PUSH(*table, color));
            index = (uint32_t)table->count;
        }
        faces->face.items[i].attributes[CORNER_COLOR] = index;
    }
    return SCREE_OK;
}

static ColorRange infer_range(const PlyElement *element, const ColorSurvey *survey) {
    const ScalarType *roles = element->role_types;
    ColorType types[4];
    for (int channel = 0; channel < 4; channel++) {
        ScalarType type = roles[PLY_RED] ? roles[PLY_RED + channel] : roles[PLY_COLOR_LIST];
        types[channel] = type >= SCALAR_FLOAT32 ? COLOR_REAL : type > SCALAR_UINT8 ? COLOR_INTEGER : COLOR_BYTE;
    }
    return color_range_infer(survey, types);
}

static ScreeResult use_palette(PlyColors *colors, Polygons *polygons) {
    FileColors materials = {.items = colors->palette.items + 1, .count = colors->palette.count - 1};
    ColorSurvey survey = {0};
    color_survey_add(&survey, materials.items, materials.count);
    ColorRange range = infer_range(colors->materials, &survey);
    if (colors->material_user->kind == PLY_FACES) {
        colors->palette_blob =
            (Blob){.bytes = (uint8_t *)colors->palette.items, .size = colors->palette.count * sizeof(FileColor)};
        polygons->tables[CORNER_COLOR] = (Table){extent_of_blob(NULL, &colors->palette_blob), sizeof(FileColor),
                                                 (uint32_t)colors->palette.count, sizeof(FileColor)};
        polygons->corner_colors = range;
        return SCREE_OK;
    }
    polygons->vertices.palette = materials;
    polygons->vertex_colors = range;
    polygons->vertex_colors.lacks_some = true;
    return vertex_rows_survey_colors(&polygons->vertices, polygons->request, &survey); /* which checks their numbers */
}

/* A grey is a placeholder only if the file itself has it opaque. */
static bool is_painted(const ColorRange *range) {
    return !range->is_placeholder || range->ignores_alpha;
}

ScreeResult ply_colors_finish(PlyColors *colors, Polygons *polygons) {
    const ScreeLogger *logger = polygons->request->logger;
    if (colors->material_user)
        return use_palette(colors, polygons);
    if (colors->materials && !colors->vertices && !colors->faces)
        log_warning(logger, "ignored the element 'material', as nothing has a 'material_index'");
    if (colors->vertices) {
        ColorSurvey survey;
        TRY(vertex_rows_survey_colors(&polygons->vertices, polygons->request, &survey));
        polygons->vertex_colors = infer_range(colors->vertices, &survey);
    }
    if (!colors->faces)
        return SCREE_OK;
    ColorRange faces = infer_range(colors->faces, &polygons->survey.colors);
    bool faces_are_painted = faces.is_present && is_painted(&faces);
    if (!colors->vertices || (faces_are_painted && !is_painted(&polygons->vertex_colors)))
        polygons->corner_colors = faces;
    else if (faces_are_painted)
        log_warning(logger, "both vertices and faces have colours; showing those of the vertices");
    return SCREE_OK;
}

void ply_colors_free(PlyColors *colors) {
    free(colors->palette.items);
}
