/* The public functions that open, cook or describe a model. */
#include "asset/deferred.h"
#include "base/file.h"
#include "cook/cache/cache.h"
#include "cook/cook.h"
#include "import/companion.h"

static bool is_cooked(const char *path) {
    return path_has_extension(path, ".scree");
}

/* The caller's options, or the defaults, with warnings that begin with the path. */
static ScreeCookDesc name_warnings(const ScreeCookDesc *desc, PathLogger *named) {
    ScreeCookDesc own = desc ? *desc : (ScreeCookDesc){0};
    named->logger = desc ? &desc->logger : NULL;
    own.logger = (ScreeLogger){log_with_path, named};
    return own;
}

ScreeResult scree_asset_open(const char *path, const ScreeCookDesc *desc, ScreeAsset **out) {
    if (out)
        *out = NULL;
    if (!path || !out)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_open needs a path and a place for the asset");
    TRY(CHECK_RESERVED(desc));
    TRY(root_check(path, desc ? desc->root : NULL));
    if (is_cooked(path))
        return asset_file_open(path, out);

    PathLogger named = {.path = path};
    ScreeCookDesc own = name_warnings(desc, &named);
    ScreeResult result = own.cache_folder ? cache_cook_file(path, &own, out) : cook_file(path, &own, NULL, out);
    if (result != SCREE_OK)
        error_prefix("%s", path);
    return result;
}

ScreeResult scree_asset_from_mesh(const ScreeMeshDesc *mesh, const ScreeMaterialDesc *material,
                                  const ScreeCookDesc *desc, ScreeAsset **out) {
    if (out)
        *out = NULL;
    if (!mesh || !out)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_from_mesh needs a mesh and a place for the asset");
    TRY(CHECK_RESERVED(mesh));
    TRY(CHECK_RESERVED(material));
    TRY(CHECK_RESERVED(desc));
    Source source;
    TRY(source_from_mesh(mesh, material, desc ? &desc->logger : NULL, &source));
    return cook_source(&source, desc, out);
}

static ScreeResult describe_source(const Source *source, ScreeAssetInfo *out) {
    MeshSummary *meshes = NULL;
    TRY(ALLOCATE(meshes, source->meshes.count));
    for (size_t i = 0; i < source->meshes.count; i++) {
        const PlainMesh *mesh = &source->meshes.items[i];
        meshes[i] = (MeshSummary){plain_mesh_bounds(mesh, 0, mesh->triangle_count), mesh->source_triangle_count, mesh};
    }
    ScreeResult result = description_summarize(&source->description, meshes, source->meshes.count, out);
    free(meshes);
    return result;
}

ScreeResult scree_asset_describe(const char *path, const ScreeCookDesc *desc, ScreeAssetInfo *out) {
    if (out)
        *out = (ScreeAssetInfo){0};
    if (!path || !out)
        return FAIL(SCREE_ERROR_ARGUMENT, "describing a file needs a path and a place for the description");
    TRY(CHECK_RESERVED(desc));
    TRY(root_check(path, desc ? desc->root : NULL));
    if (is_cooked(path)) {
        ScreeAsset *asset = NULL;
        TRY(asset_file_open(path, &asset));
        *out = scree_asset_info(asset);
        scree_asset_destroy(asset);
        return SCREE_OK;
    }
    Source source;
    PathLogger named = {.path = path};
    ScreeCookDesc own = name_warnings(desc, &named);
    ScreeResult result = source_read_watched(path, &own, NULL, NULL, &source);
    if (result == SCREE_OK)
        result = describe_source(&source, out);
    source_free(&source);
    if (result != SCREE_OK)
        error_prefix("%s", path);
    return result;
}

static void visit_parts(const SceneDescription *description, ScreePartVisitor visitor) {
    for (uint32_t i = 0; i < description->names.parts.count; i++) {
        ScreePart part = description_part(description, i);
        visitor.visit(visitor.user, i, &part);
    }
}

ScreeResult scree_asset_describe_parts(const char *path, const ScreeCookDesc *desc, ScreePartVisitor visitor) {
    if (!path || !visitor.visit)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_describe_parts needs a path and a visitor");
    TRY(CHECK_RESERVED(desc));
    TRY(root_check(path, desc ? desc->root : NULL));
    if (is_cooked(path)) {
        ScreeAsset *asset = NULL;
        TRY(asset_file_open(path, &asset));
        ScreeResult result = asset_load(asset, DEFERRED_NAMES);
        if (result == SCREE_OK)
            visit_parts(&asset->description, visitor);
        scree_asset_destroy(asset);
        return result;
    }
    Source source;
    PathLogger named = {.path = path};
    ScreeCookDesc own = name_warnings(desc, &named);
    ScreeResult result = source_read_watched(path, &own, NULL, NULL, &source);
    if (result == SCREE_OK)
        visit_parts(&source.description, visitor);
    else
        error_prefix("%s", path);
    source_free(&source);
    return result;
}

ScreeResult scree_asset_inspect(const char *path, const ScreeLogger *logger, ScreeAssetInfo *out) {
    return scree_asset_describe(path, &(ScreeCookDesc){.logger = logger ? *logger : (ScreeLogger){0}}, out);
}
