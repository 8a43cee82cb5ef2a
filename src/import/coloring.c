#include "import/coloring.h"

#include "import/reassign.h"

typedef enum Tint {
    TINT_NONE,
    TINT_OPAQUE,
    TINT_BLENDED,
} Tint;

/* Of one source material, which gets at most one variant for each tint. */
typedef struct Original {
    ScreeMaterialDesc factors;
    bool is_taken; /* the first variant keeps the material's index */
} Original;

typedef struct Coloring {
    SceneDescription *description;
    Original *originals; /* by material */
} Coloring;

static Tint corner_tint(const PolygonBatch *batch, size_t corner) {
    uint32_t own = faces_attribute(&batch->faces, CORNER_COLOR, corner), vertex = batch->faces.indices.items[corner];
    if (!own && (!batch->colors.count || (batch->lacks_color.count && batch->lacks_color.items[vertex])))
        return TINT_NONE;
    Color color = own ? batch->corner_colors.items[own - 1] : batch->colors.items[vertex];
    return color.rgba[3] < 255 ? TINT_BLENDED : TINT_OPAQUE;
}

static ScreeResult whiten_triangle(PolygonBatch *batch, size_t triangle) {
    Colors *colors = &batch->corner_colors;
    TRY(ARRAY_PUSH(*colors, (Color){{255, 255, 255, 255}}));
    TRY(faces_pad(&batch->faces, CORNER_COLOR));
    for (size_t i = 0; i < 3; i++)
        batch->faces.attributes[CORNER_COLOR].items[triangle * 3 + i] = (uint32_t)colors->count;
    return SCREE_OK;
}

static ScreeResult choose_tint(PolygonBatch *batch, size_t triangle, uint8_t shows_colors, uint32_t *out) {
    Tint tint = TINT_NONE;
    for (size_t i = 0; i < 3; i++) {
        Tint own = corner_tint(batch, triangle * 3 + i);
        tint = MAX(tint, own);
    }
    *out = shows_colors ? tint : TINT_NONE;
    return *out == tint ? SCREE_OK : whiten_triangle(batch, triangle);
}

static ScreeResult add_variant(void *user, uint32_t material, uint32_t tint, uint32_t *out) {
    const Coloring *coloring = user;
    SceneDescription *description = coloring->description;
    Original *original = &coloring->originals[material];
    AssetMaterial variant = description->materials.items[material];
    if (original->is_taken)
        variant.factors = original->factors;
    else
        original->factors = variant.factors;
    if (tint != TINT_NONE)
        material_whiten(&variant);
    if (tint == TINT_BLENDED)
        variant.factors.alpha_mode = SCREE_ALPHA_BLEND;
    *out = original->is_taken ? (uint32_t)description->materials.count : material;
    if (original->is_taken)
        return ARRAY_PUSH(description->materials, variant);
    description->materials.items[material] = variant;
    original->is_taken = true;
    return SCREE_OK;
}

static bool shows_colors(const Polygons *polygons, size_t index) {
    const AssetMaterial *material = &polygons->source->description.materials.items[index];
    const float *base = material->factors.base_color;
    bool is_grey = base[0] == base[1] && base[1] == base[2];
    bool is_placeholder = !polygons->corner_colors.is_present && polygons->vertex_colors.is_placeholder;
    return material->maps[MAP_BASE_COLOR].image == NO_INDEX && (is_grey || !is_placeholder);
}

static ScreeResult split_by_tint(Polygons *polygons, Coloring *coloring) {
    size_t count = polygons->survey.uses_material.count;
    ReassignDesc desc = {.classify = choose_tint, .make = add_variant, .user = coloring};
    TRY(ALLOCATE(coloring->originals, count));
    TRY(ALLOCATE(desc.traits, count));
    for (size_t i = 0; i < count; i++)
        desc.traits[i] = shows_colors(polygons, i);
    return polygons_reassign(polygons, &desc);
}

static bool is_opaque_throughout(const Polygons *polygons) {
    const ColorRange *vertices = &polygons->vertex_colors, *corners = &polygons->corner_colors;
    bool covers_corners = polygons->survey.corners_with[CORNER_COLOR] == 3 * (uint64_t)polygons->stored_triangles;
    return !vertices->is_translucent && !corners->is_translucent &&
           ((vertices->is_present && !vertices->lacks_some) || (corners->is_present && covers_corners));
}

ScreeResult coloring_resolve(Polygons *polygons) {
    if (!polygons->vertex_colors.is_present && !polygons->corner_colors.is_present)
        return SCREE_OK;
    SceneDescription *description = &polygons->source->description;
    const bool *is_used = polygons->survey.uses_material.items;
    size_t count = polygons->survey.uses_material.count, used = 0, showing = 0;
    for (size_t i = 0; i < count; i++) {
        used += is_used[i];
        showing += is_used[i] && shows_colors(polygons, i);
    }
    if (!showing) {
        polygons->vertex_colors = polygons->corner_colors = (ColorRange){0};
        return SCREE_OK;
    }
    if (showing < used || !is_opaque_throughout(polygons)) {
        Coloring coloring = {.description = description};
        ScreeResult result = split_by_tint(polygons, &coloring);
        free(coloring.originals);
        return result;
    }
    for (size_t i = 0; i < count; i++)
        if (is_used[i])
            material_whiten(&description->materials.items[i]);
    return SCREE_OK;
}
