#include "import/files/search.h"

#include "base/file.h"
#include "base/folder.h"
#include "import/names.h"
#include "import/source.h"

typedef struct Search {
    Arena *arena;
    Names visited; /* resolved folders, so that a loop of links ends */
    PathList folders, sources, cooked, libraries, dangling;
} Search;

bool path_is_cooked(const char *path) {
    return path_has_extension(path, ".scree");
}

/* Also the folders in which systems keep deleted files, thumbnails and resource forks. */
static bool is_hidden(const char *name) {
    static const char *const system_names[] = {"__MACOSX", "@eaDir", "$RECYCLE.BIN", "System Volume Information",
                                               "lost+found"};
    for (size_t i = 0; i < COUNT_OF(system_names); i++)
        if (strcmp(name, system_names[i]) == 0)
            return true;
    return *name == '.';
}

static int compare_paths(const void *first, const void *second) {
    return strcmp(*(const char *const *)first, *(const char *const *)second);
}

static void sort_from(PathList *list, size_t first) {
    if (first < list->count)
        qsort((void *)(list->items + first), list->count - first, sizeof *list->items, compare_paths);
}

/* A dangling link with a model's extension is listed, so that opening it reports the missing tile. */
static PathList *list_for(Search *search, const char *path) {
    if (is_hidden(path + path_folder_length(path)))
        return NULL;
    PathKind kind = path_kind(path);
    if (kind == PATH_FOLDER)
        return &search->folders;
    if (source_has_reader(path))
        return &search->sources;
    if (path_has_extension(path, ".mtl"))
        return &search->libraries;
    if (path_is_cooked(path))
        return &search->cooked;
    return kind == PATH_ABSENT ? &search->dangling : NULL;
}

static ScreeResult add_entries(Search *search, const FolderListing *listing) {
    size_t first_folder = search->folders.count;
    for (size_t i = 0; i < listing->files.count; i++) {
        PathList *list = list_for(search, listing->files.items[i].path);
        const char *path = list ? arena_string(search->arena, listing->files.items[i].path) : NULL;
        if (list)
            TRY(path ? ARRAY_PUSH(*list, path) : SCREE_ERROR_MEMORY);
    }
    sort_from(&search->folders, first_folder); /* which of a folder's names is met first must not be left to chance */
    return SCREE_OK;
}

static ScreeResult visit(Search *search, const char *folder) {
    char resolved[PATH_MAX_BYTES];
    size_t known = search->visited.list.count;
    uint32_t number = 0;
    TRY(path_resolve(folder, resolved));
    TRY(names_add(&search->visited, text_of(resolved), &number));
    if (number < known)
        return SCREE_OK;
    FolderListing listing;
    ScreeResult result = folder_list(folder, NULL, &listing);
    if (result == SCREE_OK)
        result = add_entries(search, &listing);
    folder_listing_free(&listing);
    return result;
}

static Text without_extension(const char *path) {
    return (Text){path, strrchr(path, '.')};
}

/* Where material libraries are named after their tiles, one that is left over shows that a tile is missing. */
static ScreeResult warn_of_missing_tiles(const Search *search, const ScreeLogger *logger, Names *stems) {
    uint32_t number = 0;
    size_t paired = 0;
    for (size_t i = 0; i < search->sources.count; i++)
        TRY(names_add(stems, without_extension(search->sources.items[i]), &number));
    for (size_t i = 0; i < search->libraries.count; i++)
        paired += names_find(stems, without_extension(search->libraries.items[i])) != NO_INDEX;
    for (size_t i = 0; 2 * paired > search->libraries.count && i < search->libraries.count; i++) {
        Text stem = without_extension(search->libraries.items[i]);
        if (names_find(stems, stem) == NO_INDEX)
            log_warning(logger, "%.*s.obj: this tile seems to be missing, as only its material library is there",
                        (int)text_length(stem), stem.at);
    }
    return SCREE_OK;
}

static ScreeResult search_tree(Search *search, const char *folder, const ScreeLogger *logger, PathList *out) {
    TRY(ARRAY_PUSH(search->folders, folder));
    for (size_t i = 0; i < search->folders.count; i++) {
        ScreeResult result = visit(search, search->folders.items[i]);
        if (result != SCREE_OK)
            return FAIL(result, "%s: %s", search->folders.items[i], scree_error_message());
    }
    sort_from(&search->sources, 0);
    sort_from(&search->cooked, 0);
    sort_from(&search->libraries, 0);
    sort_from(&search->dangling, 0);
    if (search->dangling.count)
        log_warning(logger, "%s: cannot follow it, so any tiles behind it are missing", search->dangling.items[0]);
    const PathList *found = search->sources.count ? &search->sources : &search->cooked;
    if (!found->count)
        return FAIL(SCREE_ERROR_IO,
                    "%s: not a regular file, nor a folder with a .glb, .gltf, .obj, .ply, .stl or .scree file", folder);
    if (search->sources.count && search->cooked.count)
        log_warning(logger, "%s: left out%s, as the folder has source files; name a cooked file to open it",
                    search->cooked.items[0], search->cooked.count > 1 ? " with the other cooked files" : "");
    for (size_t i = 0; i < found->count; i++)
        TRY(ARRAY_PUSH(*out, found->items[i]));
    Names stems = {0};
    ScreeResult result = warn_of_missing_tiles(search, logger, &stems);
    names_free(&stems);
    return result;
}

ScreeResult search_folder(const char *folder, const ScreeLogger *logger, Arena *arena, PathList *out) {
    Search search = {.arena = arena};
    ScreeResult result = search_tree(&search, folder, logger, out);
    names_free(&search.visited);
    free((void *)search.folders.items);
    free((void *)search.sources.items);
    free((void *)search.cooked.items);
    free((void *)search.libraries.items);
    free((void *)search.dangling.items);
    return result;
}
