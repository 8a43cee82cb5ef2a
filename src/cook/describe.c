/* The public functions that describe models without cooking them. */
#include "asset/deferred.h"
#include "cook/cook.h"
#include "cook/open.h"
#include "import/files/read.h"

#include <string.h>

typedef struct Describer {
    const FileList *list;
    const ScreeCookDesc *desc;
    ScreePartVisitor visitor;
    ScreeAssetInfo total; /* of the assets so far */
    uint32_t part_count;  /* likewise */
    Array(ScreeTriangleRange) ranges;
} Describer;

/* Numbers the asset's parts and instances after those of the assets before it. With `root`, they get a parent of that
 * name, as the parts of merged source files do. */
static ScreeResult visit_parts(Describer *describer, const SceneDescription *description, const char *root) {
    ScreePartVisitor visitor = describer->visitor;
    uint32_t count = (uint32_t)description->names.parts.count, first_instance = describer->total.instances;
    uint32_t top = root ? describer->part_count++ : SCREE_NO_PART, first = describer->part_count;
    if (root) {
        const NamedPart *last = count ? &description->names.parts.items[count - 1] : NULL;
        uint32_t owned = last ? last->first_instance + last->instance_count : 0;
        visitor.visit(visitor.user, top,
                      &(ScreePart){.name = root,
                                   .mesh_name = "",
                                   .parent = SCREE_NO_PART,
                                   .descendant_count = count,
                                   .first_instance = first_instance + owned,
                                   .instance_count = (uint32_t)description->instances.count - owned});
    }
    for (uint32_t i = 0; i < count; i++) {
        ScreePart part = description_part(description, i);
        part.parent = part.parent == SCREE_NO_PART ? top : first + part.parent;
        part.depth += root != NULL;
        part.first_instance += first_instance;
        TRY(ARRAY_RESERVE(describer->ranges, part.range_count));
        for (uint32_t r = 0; r < part.range_count; r++) {
            describer->ranges.items[r] = part.ranges[r];
            describer->ranges.items[r].instance += first_instance;
        }
        part.ranges = part.range_count ? describer->ranges.items : NULL;
        visitor.visit(visitor.user, describer->part_count++, &part);
    }
    return SCREE_OK;
}

static void add_info(ScreeAssetInfo *total, const ScreeAssetInfo *info) {
    if (!total->meshes) {
        *total = *info;
        return;
    }
    total->triangles += info->triangles;
    total->unique_triangles += info->unique_triangles;
    total->instances += info->instances;
    total->meshes += info->meshes;
    total->materials += info->materials;
    total->cameras += info->cameras;
    for (int axis = 0; axis < 3; axis++) {
        total->bounds[0][axis] = fmin(total->bounds[0][axis], info->bounds[0][axis]);
        total->bounds[1][axis] = fmax(total->bounds[1][axis], info->bounds[1][axis]);
    }
    total->face_ids &= info->face_ids;
    total->has_captured_colors |= info->has_captured_colors;
    bool are_cooked = total->file_bytes && info->file_bytes;
    total->clusters = are_cooked ? total->clusters + info->clusters : 0;
    total->levels = are_cooked ? MAX(total->levels, info->levels) : 0;
    total->root_triangles = are_cooked ? MAX(total->root_triangles, info->root_triangles) : 0;
    total->pages = are_cooked ? total->pages + info->pages : 0;
    total->geometry_bytes = are_cooked ? total->geometry_bytes + info->geometry_bytes : 0;
    total->file_bytes = are_cooked ? total->file_bytes + info->file_bytes : 0;
}

static ScreeResult describe_cooked(Describer *describer, const ModelFile *file) {
    ScreeAsset *asset = NULL;
    TRY(open_cooked(file, describer->desc, false, &asset));
    const char *root = open_asset_count(describer->list) > 1 ? file->name : NULL;
    ScreeResult result = describer->visitor.visit ? asset_load(asset, DEFERRED_NAMES) : SCREE_OK;
    if (result == SCREE_OK && describer->visitor.visit)
        result = name_failure(file->path, visit_parts(describer, &asset->description, root));
    ScreeAssetInfo info = scree_asset_info(asset);
    add_info(&describer->total, &info);
    scree_asset_destroy(asset);
    return result;
}

static ScreeResult describe_source(Describer *describer, const Source *source) {
    const FileList *list = describer->list;
    ScreeAssetInfo info;
    TRY(source_summarize(source, &info));
    if (describer->visitor.visit)
        TRY(visit_parts(describer, &source->description,
                        list->sources.count == 1 && list->cooked.count ? list->sources.items->name : NULL));
    add_info(&describer->total, &info);
    return SCREE_OK;
}

static ScreeResult describe_sources(Describer *describer) {
    const FileList *list = describer->list;
    ScreeCookDesc desc = *describer->desc;
    desc.progress = (ScreeProgress){0};
    Source source = {0};
    Workspace workspace;
    ScreeResult result = name_failure(list->label, cook_workspace_create(&desc, &workspace));
    if (result == SCREE_OK)
        result = file_list_read(list, &desc, &workspace, &source);
    if (result == SCREE_OK)
        result = name_failure(list->label, describe_source(describer, &source));
    source_free(&source);
    workspace_free(&workspace);
    return result;
}

ScreeResult scree_assets_describe(const char *const *paths, size_t count, const ScreeCookDesc *desc,
                                  ScreePartVisitor visitor, ScreeAssetInfo *out) {
    if (!out)
        return FAIL(SCREE_ERROR_ARGUMENT, "describing a model needs a place for the description");
    FileList list;
    ScreeResult result = open_list(paths, count, &desc, &list);
    Describer describer = {.list = &list, .desc = desc, .visitor = visitor};
    for (size_t i = 0; result == SCREE_OK && i < open_asset_count(&list); i++) {
        const ModelFile *cooked = open_cooked_file(&list, i);
        result = cooked ? describe_cooked(&describer, cooked) : describe_sources(&describer);
    }
    *out = result == SCREE_OK ? describer.total : (ScreeAssetInfo){0};
    free(describer.ranges.items);
    file_list_free(&list);
    return result;
}

ScreeResult scree_asset_describe(const char *path, const ScreeCookDesc *desc, ScreeAssetInfo *out) {
    return scree_assets_describe(&path, 1, desc, (ScreePartVisitor){0}, out);
}

ScreeResult scree_asset_describe_parts(const char *path, const ScreeCookDesc *desc, ScreePartVisitor visitor) {
    if (!visitor.visit)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_describe_parts needs a visitor");
    return scree_assets_describe(&path, 1, desc, visitor, &(ScreeAssetInfo){0});
}

ScreeResult scree_asset_inspect(const char *path, const ScreeLogger *logger, ScreeAssetInfo *out) {
    return scree_asset_describe(path, &(ScreeCookDesc){.logger = logger ? *logger : (ScreeLogger){0}}, out);
}
