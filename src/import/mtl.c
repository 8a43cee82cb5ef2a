#include "import/mtl.h"

#include "import/mtl_library.h"
#include "import/reassign.h"

/* One material name that faces select with `usemtl`. */
typedef struct Selection {
    const MtlEntry *entry; /* NULL if no library defines it */
    atomic_bool uses_first_tile, uses_other_tiles, crosses_tiles;
} Selection;

/* What a name's variants depend on. */
enum {
    HAS_MAPS = 1,
    IS_TILED = 2
};

/* A variant is 0 for faces without UVs, and otherwise 1 plus its tile's u and v in these digits. */
enum {
    TILE_RADIX = 256
};

typedef struct Mtl {
    const MtlRequest *request;
    Polygons *polygons;
    MtlLibrary library;
    MtlContext context;
    Selection *selections; /* by name */
} Mtl;

static void warn_of_selections(const Mtl *mtl) {
    const Names *names = &mtl->request->materials;
    const ScreeLogger *logger = mtl->library.model->logger;
    size_t undefined_count = 0, conflict_count = 0;
    Text undefined = {0};
    for (size_t i = 0; i < names->list.count; i++) {
        const MtlEntry *entry = mtl->selections[i].entry;
        if (!entry && text_length(names->list.items[i]) && !undefined_count++)
            undefined = names->list.items[i];
        if (entry && entry->has_conflict && !conflict_count++)
            log_warning(logger, "material '%.*s' is defined more than once; using the first",
                        TEXT_QUOTE(entry->definition.name));
    }
    if (!undefined_count || mtl->library.lacks_a_file)
        return;
    const char *note = text_ascii_note(undefined);
    for (size_t i = 0; !*note && i < mtl->library.entries.count; i++)
        note =
            text_is_ascii(mtl->library.entries.items[i].definition.name) ? "" : " (their names have non-ASCII bytes)";
    log_warning(logger, "no material library defines '%.*s'%s%s; using grey", TEXT_QUOTE(undefined), note,
                undefined_count > 1 ? " and others" : "");
}

static ScreeResult select_materials(Mtl *mtl) {
    const Names *names = &mtl->request->materials;
    const MtlLibrary *library = &mtl->library;
    bool selects_none = names->list.count == 1 && !text_length(names->list.items[0]);
    TRY(mtl_library_read(&mtl->library, &mtl->request->libraries, !selects_none));
    TRY(ALLOCATE(mtl->selections, names->list.count));
    for (size_t i = 0; i < names->list.count; i++)
        mtl->selections[i].entry = mtl_library_find(library, names->list.items[i]);
    /* The YCB scans have one material and no `usemtl`. */
    if (selects_none && library->entries.count == 1)
        mtl->selections[0].entry = library->entries.items;
    if (selects_none && !mtl->selections[0].entry && library->entries.count)
        log_warning(library->model->logger, "no 'usemtl' selects one of the %zu materials; using grey",
                    library->entries.count);
    warn_of_selections(mtl);
    return SCREE_OK;
}

/* Returns false if the triangle has no UVs. */
static bool get_uvs(const Faces *faces, size_t triangle, Uv out[3]) {
    bool has_any = false;
    for (size_t i = 0; i < 3; i++) {
        uint32_t index = faces_attribute(faces, CORNER_UV, triangle * 3 + i);
        out[i] = index ? faces->uvs.items[index - 1] : (Uv){0};
        has_any |= index != 0;
    }
    return has_any;
}

static bool may_be_tiled(const Selection *selection) {
    return selection->entry && selection->entry->udim == UDIM_FIRST_TILE;
}

static void survey_part(const Faces *faces, MeshPart part, Selection *selection) {
    for (size_t i = part.first_triangle; i < part.first_triangle + part.triangle_count; i++) {
        Uv uvs[3];
        UvTile tile;
        if (!get_uvs(faces, i, uvs))
            continue;
        atomic_bool *fact = !udim_locate(uvs, &tile) ? &selection->crosses_tiles
                            : tile.u || tile.v       ? &selection->uses_other_tiles
                                                     : &selection->uses_first_tile;
        if (!*fact)
            *fact = true;
    }
}

static ScreeResult survey_tiles(void *user, PolygonBatch *batch) {
    Selection *selections = user;
    for (size_t i = 0; i < batch->faces.parts.count; i++) {
        MeshPart part = batch->faces.parts.items[i];
        if (may_be_tiled(&selections[part.material]))
            survey_part(&batch->faces, part, &selections[part.material]);
    }
    return SCREE_OK;
}

/* A map named after the first UDIM tile stands for all tiles only if the UVs are laid out in tiles. Otherwise it
 * repeats. */
static bool is_tiled(const Selection *selection) {
    return selection->entry &&
           (selection->entry->udim == UDIM_PATTERN ||
            (selection->uses_first_tile && selection->uses_other_tiles && !selection->crosses_tiles));
}

static ScreeResult add_material(void *user, uint32_t name, uint32_t variant, uint32_t *out) {
    Mtl *mtl = user;
    SceneDescription *description = &mtl->polygons->source->description;
    const Selection *selection = &mtl->selections[name];
    AssetMaterial material = polygons_material();
    MtlUse use = {.has_uvs = variant, .is_tiled = is_tiled(selection)};
    if (variant)
        use.tile = (UvTile){(variant - 1) % TILE_RADIX, (variant - 1) / TILE_RADIX};
    if (selection->entry)
        TRY(mtl_material_read(&mtl->context, &selection->entry->definition, use, &material));
    *out = (uint32_t)description->materials.count;
    return ARRAY_PUSH(description->materials, material);
}

static ScreeResult choose_variant(PolygonBatch *batch, size_t triangle, uint8_t traits, uint32_t *variant) {
    Uv uvs[3];
    UvTile tile = {0};
    bool has_uvs = traits & HAS_MAPS && get_uvs(&batch->faces, triangle, uvs);
    if (has_uvs && traits & IS_TILED)
        udim_locate(uvs, &tile);
    *variant = has_uvs + tile.u + tile.v * TILE_RADIX;
    return SCREE_OK;
}

static ScreeResult add_variants(Mtl *mtl) {
    size_t count = mtl->request->materials.list.count;
    ReassignDesc desc = {.classify = choose_variant, .make = add_material, .user = mtl};
    TRY(ALLOCATE(desc.traits, count));
    for (size_t i = 0; i < count; i++) {
        const Selection *selection = &mtl->selections[i];
        desc.traits[i] =
            (selection->entry && selection->entry->has_maps ? HAS_MAPS : 0) | (is_tiled(selection) ? IS_TILED : 0);
    }
    return polygons_reassign(mtl->polygons, &desc);
}

static ScreeResult assign_materials(Mtl *mtl) {
    const MtlRequest *request = mtl->request;
    uint32_t count = (uint32_t)request->materials.list.count;
    TRY(select_materials(mtl));
    bool needs_survey = false;
    for (uint32_t i = 0; i < count; i++)
        needs_survey |= may_be_tiled(&mtl->selections[i]);
    if (needs_survey)
        TRY(polygons_visit(mtl->polygons, PASS_EVERYTHING, survey_tiles, mtl->selections));
    bool has_uvs = request->has_faces_with_uvs && polygons_have(mtl->polygons, CORNER_UV);
    bool varies = has_uvs && request->has_faces_without_uvs;
    for (uint32_t i = 0; i < count; i++)
        varies |= is_tiled(&mtl->selections[i]);
    if (varies)
        return add_variants(mtl);
    for (uint32_t i = 0, material = 0; i < count; i++)
        TRY(add_material(mtl, i, has_uvs, &material));
    return SCREE_OK;
}

ScreeResult mtl_read(const MtlRequest *request, Polygons *polygons) {
    const ReadRequest *model = polygons->request;
    SceneDescription *description = &polygons->source->description;
    Mtl mtl = {.request = request,
               .polygons = polygons,
               .library.model = model,
               .context.textures = {.description = description, .model = model}};
    ScreeResult result = assign_materials(&mtl);
    textures_free(&mtl.context.textures);
    mtl_library_free(&mtl.library);
    free(mtl.selections);
    return result;
}
