#include "import/companion.h"

#include <stdio.h>

#define OUTSIDE_ROOT "outside the model's root folder; allow it with --root (ScreeCookDesc.root)"

enum {
    MAX_PARTS_KEPT = 4 /* trailing path components to try if the full name is not found */
};

/* ---- The root ---- */

ScreeResult root_check(const char *model_path, const char *root) {
    char folder[PATH_MAX_BYTES], resolved[PATH_MAX_BYTES];
    if (!root)
        return SCREE_OK;
    if (!*root || snprintf(folder, sizeof folder, "%s/.", root) >= PATH_MAX_BYTES)
        return FAIL(SCREE_ERROR_ARGUMENT, "%s: the root folder's path is empty or too long", model_path);
    ScreeResult result = path_resolve(folder, resolved);
    if (result != SCREE_OK)
        error_prefix("%s: the root folder %s", model_path, root);
    return result;
}

static bool is_within(const char *resolved, const char *folder) {
    size_t length = strlen(folder);
    length -= folder[length - 1] == '/';
    return strncmp(resolved, folder, length) == 0 && (resolved[length] == '/' || !resolved[length]);
}

ScreeResult path_resolve_folder_of(const char *path, char out[PATH_MAX_BYTES]) {
    char folder[PATH_MAX_BYTES];
    if (snprintf(folder, sizeof folder, "%.*s.", (int)path_folder_length(path), path) >= PATH_MAX_BYTES)
        return FAIL(SCREE_ERROR_IO, "its path is too long");
    return path_resolve(folder, out);
}

ScreeResult root_locate(const char *model_path, const char *root, const char *path, Location *out) {
    char resolved_root[PATH_MAX_BYTES];
    out->is_outside = false;
    TRY(root ? path_resolve(root, resolved_root) : path_resolve_folder_of(model_path, resolved_root));
    TRY(path_resolve(path, out->resolved));
    if (path_kind(out->resolved) != PATH_FILE)
        return FAIL(SCREE_ERROR_IO, "not a regular file");
    out->is_outside = !is_within(out->resolved, resolved_root);
    return out->is_outside ? FAIL(SCREE_ERROR_IO, "it lies " OUTSIDE_ROOT) : SCREE_OK;
}

/* ---- Names ---- */

typedef struct Search {
    const ReadRequest *model;
    ReferenceUse use;
    bool found_outside; /* a file of that name exists, but outside the root */
    char *path;
    FileReader **reader;
} Search;

static bool is_separator(char character) {
    return character == '/' || character == '\\';
}

static Text last_parts(Text name, int count) {
    for (const char *at = name.end; at > name.at; at--)
        if (is_separator(at[-1]) && --count == 0)
            return (Text){at, name.end};
    return name;
}

static ScreeResult expand_own_name(const char *model_path, char path[PATH_MAX_BYTES]) {
    const char *token = text_find(text_of(path), OWN_NAME);
    if (token) {
        char expanded[PATH_MAX_BYTES];
        Text stem = text_path_stem(model_path);
        if (snprintf(expanded, sizeof expanded, "%.*s%.*s%s", (int)(token - path), path, (int)text_length(stem),
                     stem.at, token + strlen(OWN_NAME)) >= PATH_MAX_BYTES)
            return FAIL(SCREE_ERROR_IO, "its path is too long");
        memcpy(path, expanded, strlen(expanded) + 1);
    }
    return SCREE_OK;
}

ScreeResult companion_spell(const char *model_path, char path[PATH_MAX_BYTES]) {
    TRY(expand_own_name(model_path, path));
    return path_match_case(path);
}

static ScreeResult take_from_disk(Search *search) {
    Location location;
    ScreeResult result = root_locate(search->model->path, search->model->root, search->path, &location);
    search->found_outside |= location.is_outside;
    return result == SCREE_OK && search->use == REFERENCE_READ ? file_reader_open(location.resolved, search->reader)
                                                               : result;
}

static ScreeResult try_path(Search *search, Text folder, Text name) {
    const ReadRequest *model = search->model;
    char *path = search->path;
    if (text_length(folder) + text_length(name) >= PATH_MAX_BYTES)
        return FAIL(SCREE_ERROR_IO, "its path is too long");
    memcpy(path, folder.at, text_length(folder));
    char *end = path + text_length(folder);
    for (const char *c = name.at; c < name.end; c++)
        *end++ = (char)(is_separator(*c) ? '/' : *c);
    *end = 0;

    if (model->watcher)
        model->watcher->looking_for(model->watcher->user, path, text_length(name) && is_separator(*name.at),
                                    search->use);
    TRY((model->provider.open ? expand_own_name : companion_spell)(model->path, path));
    if (model->files.named)
        model->files.named(model->files.user, path);
    if (!model->provider.open)
        return take_from_disk(search);
    return search->use == REFERENCE_READ ? file_reader_open_from(model->provider, path, search->reader) : SCREE_OK;
}

static ScreeResult find(Search *search, const char *beside, Text name, int parts_kept) {
    Text folder = {beside, beside + path_folder_length(beside)};
    if (text_length(name) >= 2 && *name.at == '"' && name.end[-1] == '"')
        name = (Text){name.at + 1, name.end - 1};
    /* Two leading separators would make a UNC path, to another machine. */
    while (text_length(name) >= 2 && is_separator(name.at[0]) && is_separator(name.at[1]))
        name.at++;

    bool is_absolute = name.at < name.end && is_separator(*name.at);
    ScreeResult result = try_path(search, is_absolute ? (Text){beside, beside} : folder, name);
    for (int parts = parts_kept; parts > 0 && result == SCREE_ERROR_IO; parts--) {
        Text tail = last_parts(name, parts);
        if (tail.at != name.at)
            result = try_path(search, folder, tail);
    }
    return result;
}

static ScreeResult take(Search search, const char *beside, Text name, int parts_kept) {
    ScreeResult result = find(&search, beside, name, parts_kept);
    if (result == SCREE_OK && search.found_outside)
        log_warning(search.model->logger,
                    "using a file of the same name beside the model for '%.*s', which lies " OUTSIDE_ROOT,
                    TEXT_QUOTE(name));
    if (result == SCREE_ERROR_IO && search.found_outside)
        return FAIL(result, "it lies " OUTSIDE_ROOT);
    if (result == SCREE_ERROR_IO && !text_is_ascii(name))
        return FAIL(result, "%s; its name has non-ASCII bytes, which may be stray or in another encoding than UTF-8",
                    scree_error_message());
    return result;
}

ScreeResult companion_open(const ReadRequest *model, const char *beside, Text name, CompanionReader *out) {
    out->reader = NULL;
    return take((Search){.model = model, .path = out->path, .reader = &out->reader}, beside, name, MAX_PARTS_KEPT);
}

ScreeResult companion_open_exactly(const ReadRequest *model, const char *beside, Text name, CompanionReader *out) {
    out->reader = NULL;
    return take((Search){.model = model, .path = out->path, .reader = &out->reader}, beside, name, 0);
}

ScreeResult companion_map(const ReadRequest *model, const char *beside, Text name, Companion *out) {
    FileReader *reader = NULL;
    out->file = (MappedFile){0};
    TRY(take((Search){.model = model, .path = out->path, .reader = &reader}, beside, name, MAX_PARTS_KEPT));
    ScreeResult result = file_reader_map(reader, &out->file);
    file_reader_close(reader);
    return result;
}

ScreeResult companion_mention(const ReadRequest *model, const char *beside, Text name) {
    if (!text_length(name) || !(model->watcher || model->files.named))
        return SCREE_OK;
    char path[PATH_MAX_BYTES];
    Search search = {.model = model, .use = REFERENCE_MENTIONED, .path = path};
    ScreeResult result = find(&search, beside, name, MAX_PARTS_KEPT);
    return result == SCREE_ERROR_MEMORY ? result : SCREE_OK;
}

ScreeResult companion_warn(const ScreeLogger *logger, const char *kind, Text name, ScreeResult result) {
    if (result == SCREE_OK || result == SCREE_ERROR_MEMORY)
        return result;
    log_warning(logger, "going on without %s '%.*s': %s", kind, TEXT_QUOTE(name), scree_error_message());
    return SCREE_OK;
}
