/* The public functions that open or cook models. */
#include "cook/open.h"

#include "base/file.h"
#include "cook/cache/cache.h"
#include "cook/cook.h"
#include "cook/files.h"
#include "cook/textures/old_images.h"

ScreeResult open_list(const char *const *paths, size_t count, const ScreeCookDesc **desc, FileList *out) {
    static const ScreeCookDesc defaults = {0};
    *out = (FileList){0};
    bool has_paths = paths && count;
    for (size_t i = 0; has_paths && i < count; i++)
        has_paths = paths[i];
    if (!has_paths)
        return FAIL(SCREE_ERROR_ARGUMENT, "opening or describing a model needs a path");
    TRY(CHECK_RESERVED(*desc));
    *desc = *desc ? *desc : &defaults;
    return file_list_make(paths, count, *desc, out);
}

size_t open_asset_count(const FileList *list) {
    return list->cooked.count + (list->sources.count > 0);
}

const ModelFile *open_cooked_file(const FileList *list, size_t index) {
    if (!list->sources.count || index < list->cooked_before_sources)
        return &list->cooked.items[index];
    return index == list->cooked_before_sources ? NULL : &list->cooked.items[index - 1];
}

ScreeResult open_cooked(const ModelFile *file, const ScreeCookDesc *desc, bool may_park, ScreeAsset **out) {
    FileReader *reader = NULL;
    TRY(name_failure(file->path, file_reader_open_from(desc->provider, file->path, &reader)));
    TRY(asset_reader_open(file->path, reader, out));
    if (may_park)
        file_reader_park((*out)->file);
    return SCREE_OK;
}

static ScreeResult open_asset(FileList *list, size_t index, const ScreeCookDesc *desc, ScreeAsset **out) {
    const size_t max_open_files = 128;
    const ModelFile *cooked = open_cooked_file(list, index);
    if (!cooked)
        return desc->cache_folder && !desc->provider.open ? cache_cook_files(list, desc, out)
                                                          : cook_files(list, desc, out);
    TRY(open_cooked(cooked, desc, index >= max_open_files, out));
    ScreeResult result = old_images_cook(*out, desc);
    if (result != SCREE_OK) {
        scree_asset_destroy(*out);
        *out = NULL;
    }
    return result;
}

ScreeResult scree_asset_open_files(const char *const *paths, size_t count, const ScreeCookDesc *desc,
                                   ScreeAsset **out) {
    if (!out)
        return FAIL(SCREE_ERROR_ARGUMENT, "opening a model needs a place for the asset");
    *out = NULL;
    FileList list;
    ScreeResult result = open_list(paths, count, &desc, &list);
    if (result == SCREE_OK && open_asset_count(&list) > 1)
        result = FAIL(SCREE_ERROR_UNSUPPORTED,
                      "%s: a cooked file cannot be merged with other files; cook all their sources together",
                      list.cooked.items->path);
    if (result == SCREE_OK)
        result = open_asset(&list, 0, desc, out);
    file_list_free(&list);
    return result;
}

ScreeResult scree_asset_open(const char *path, const ScreeCookDesc *desc, ScreeAsset **out) {
    return scree_asset_open_files(&path, 1, desc, out);
}

/* The cooked files come first, so that a broken one is reported before the sources take long to cook. */
static ScreeResult open_assets(FileList *list, const ScreeCookDesc *desc, ScreeAssets *out) {
    size_t count = open_asset_count(list);
    TRY(name_failure(list->label, ALLOCATE(out->items, count)));
    out->count = count;
    for (size_t i = 0; i < count; i++)
        if (open_cooked_file(list, i))
            TRY(open_asset(list, i, desc, &out->items[i]));
    size_t sources = list->cooked_before_sources;
    return list->sources.count ? open_asset(list, sources, desc, &out->items[sources]) : SCREE_OK;
}

ScreeResult scree_assets_open(const char *const *paths, size_t count, const ScreeCookDesc *desc, ScreeAssets *out) {
    if (!out)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_assets_open needs a place for the assets");
    *out = (ScreeAssets){0};
    FileList list;
    ScreeResult result = open_list(paths, count, &desc, &list);
    if (result == SCREE_OK)
        result = open_assets(&list, desc, out);
    if (result != SCREE_OK)
        scree_assets_destroy(out);
    file_list_free(&list);
    return result;
}

void scree_assets_destroy(ScreeAssets *assets) {
    if (!assets)
        return;
    for (size_t i = 0; i < assets->count; i++)
        scree_asset_destroy(assets->items[i]);
    free((void *)assets->items);
    *assets = (ScreeAssets){0};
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
