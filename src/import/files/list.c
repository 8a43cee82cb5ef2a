#include "import/files/list.h"

#include "import/companion.h"
#include "import/files/search.h"
#include "import/names.h"

#include <stdio.h>

typedef struct Lister {
    const ScreeCookDesc *desc;
    FileList *list;
    Names source_paths, cooked_paths; /* resolved; numbered as the list's files */
    PathList found;
} Lister;

ScreeResult name_failure(const char *path, ScreeResult result) {
    if (result != SCREE_OK)
        error_prefix("%s", path);
    return result;
}

static ScreeResult make_logger(Lister *lister, const char *path, ScreeLogger *out) {
    void *user = arena_copy(&lister->list->arena, &(PathLogger){path, &lister->desc->logger}, sizeof(PathLogger));
    *out = (ScreeLogger){log_with_path, user};
    return user ? SCREE_OK : SCREE_ERROR_MEMORY;
}

static ScreeResult measure(ModelFile *file) {
    FileReader *reader = NULL;
    TRY(file_reader_open(file->path, &reader));
    file->size_bytes = file_reader_size(reader);
    file_reader_close(reader);
    return SCREE_OK;
}

/* A folder is as untrusted as a model, so its links must not lead out of both it and the root. */
static ScreeResult check_inside(const ModelFile *file, const char *folder) {
    Location location;
    ScreeResult result = root_locate(file->path, folder, file->path, &location);
    return location.is_outside ? root_locate(file->path, file->root, file->path, &location) : result;
}

/* The absolute path, with links resolved in all but the last part of what the user gave. */
static ScreeResult spell_out(const char *path, const char *folder, char out[PATH_MAX_BYTES]) {
    char resolved[PATH_MAX_BYTES];
    TRY(folder ? path_resolve(folder, resolved) : path_resolve_folder_of(path, resolved));
    const char *rest = path + (folder ? strlen(folder) : path_folder_length(path));
    if (snprintf(out, PATH_MAX_BYTES, "%s/%s", resolved, rest + (*rest == '/')) >= PATH_MAX_BYTES)
        return FAIL(SCREE_ERROR_IO, "its path is too long");
    return SCREE_OK;
}

/* `folder` is the one that was searched, or NULL. */
static ScreeResult add_file(Lister *lister, const char *path, const char *folder) {
    const ScreeCookDesc *desc = lister->desc;
    FileList *list = lister->list;
    ModelFile file = {.path = path, .root = desc->root ? desc->root : folder, .is_found = folder};
    char resolved[PATH_MAX_BYTES], absolute[PATH_MAX_BYTES];
    const char *identity = desc->provider.open ? path : resolved;
    if (folder && desc->files.named)
        desc->files.named(desc->files.user, path);
    if (!desc->provider.open) {
        TRY(folder ? check_inside(&file, folder) : SCREE_OK);
        TRY(measure(&file));
        TRY(path_resolve(path, resolved));
        TRY(spell_out(path, folder, absolute));
    }
    file.name = desc->provider.open ? path : arena_string(&list->arena, absolute);
    TRY(file.name ? make_logger(lister, path, &file.logger) : SCREE_ERROR_MEMORY);

    bool is_cooked = path_is_cooked(path);
    ModelFiles *files = is_cooked ? &list->cooked : &list->sources;
    uint32_t number = 0;
    TRY(names_add(is_cooked ? &lister->cooked_paths : &lister->source_paths, text_of(identity), &number));
    if (number == files->count)
        TRY(ARRAY_PUSH(*files, file));
    else if (strcmp(file.name, identity) == 0 && strcmp(files->items[number].name, identity) != 0)
        files->items[number] = file; /* its textures lie beside it, and not beside a link to it */
    if (!list->sources.count)
        list->cooked_before_sources = list->cooked.count;
    return SCREE_OK;
}

static ScreeResult add_path(Lister *lister, const char *path) {
    if (lister->desc->provider.open || path_kind(path) != PATH_FOLDER)
        return name_failure(path, add_file(lister, path, NULL));
    lister->found.count = 0;
    TRY(search_folder(path, &lister->desc->logger, &lister->list->arena, &lister->found));
    for (size_t i = 0; i < lister->found.count; i++)
        TRY(name_failure(lister->found.items[i], add_file(lister, lister->found.items[i], path)));
    return SCREE_OK;
}

static void drop_common_folder(ModelFiles *files) {
    size_t common = files->count ? path_folder_length(files->items->name) : 0;
    for (size_t i = 1; i < files->count; i++)
        while (common && (files->items->name[common - 1] != '/' ||
                          strncmp(files->items[i].name, files->items->name, common) != 0))
            common--;
    for (size_t i = 0; i < files->count; i++)
        files->items[i].name += common;
}

static ScreeResult choose_label(Lister *lister, const char *const *paths, size_t count) {
    FileList *list = lister->list;
    char text[ERROR_MESSAGE_BYTES];
    snprintf(text, sizeof text, "%s and %zu more", paths[0], count - 1);
    if (list->sources.count + list->cooked.count == 1)
        list->label = (list->sources.count ? list->sources : list->cooked).items->path;
    else
        list->label = count == 1 ? paths[0] : arena_string(&list->arena, text);
    return name_failure(paths[0], list->label ? make_logger(lister, list->label, &list->logger) : SCREE_ERROR_MEMORY);
}

static ScreeResult fill(Lister *lister, const char *const *paths, size_t count) {
    if (!lister->desc->provider.open)
        TRY(root_check(paths[0], lister->desc->root));
    for (size_t i = 0; i < count; i++)
        TRY(add_path(lister, paths[i]));
    drop_common_folder(&lister->list->sources);
    drop_common_folder(&lister->list->cooked);
    return choose_label(lister, paths, count);
}

ScreeResult file_list_make(const char *const *paths, size_t count, const ScreeCookDesc *desc, FileList *out) {
    *out = (FileList){0};
    Lister lister = {.desc = desc, .list = out};
    ScreeResult result = fill(&lister, paths, count);
    names_free(&lister.source_paths);
    names_free(&lister.cooked_paths);
    free((void *)lister.found.items);
    return result;
}

void file_list_free(FileList *list) {
    free(list->sources.items);
    free(list->cooked.items);
    arena_free(&list->arena);
}
