/* Opens a model from memory or a callback, by putting a provider in front of the caller's. */
#include "import/companion.h"

#include <stdio.h>

typedef struct InputProvider {
    const char *name;
    FileReader *model;
    const void *bytes; /* the model's, if it is in memory */
    const ScreeCookDesc *desc;
} InputProvider;

static bool read_through(void *reader, uint64_t offset, void *bytes, size_t size) {
    return file_reader_read(reader, offset, bytes, size) == SCREE_OK;
}

static void close_reader(void *reader) {
    file_reader_close(reader);
}

static ScreeResult open_in_root(const InputProvider *provider, const char *name, FileReader **out) {
    const char *root = provider->desc->root;
    char path[PATH_MAX_BYTES];
    Location location;
    if (snprintf(path, sizeof path, "%s/%s", *name == '/' ? "" : root, name) >= PATH_MAX_BYTES)
        return SCREE_ERROR_IO;
    TRY(path_match_case(path));
    TRY(root_locate(provider->name, root, path, &location));
    TRY(file_reader_open(location.resolved, out));
    file_reader_park(*out);
    return SCREE_OK;
}

static bool provide(void *user, const char *path, ScreeInput *out) {
    const InputProvider *provider = user;
    const ScreeCookDesc *desc = provider->desc;
    bool is_model = strcmp(path, provider->name) == 0;
    FileReader *reader = is_model ? file_reader_retain(provider->model) : NULL;
    if (!is_model && desc->provider.open)
        return desc->provider.open(desc->provider.user, path, out);
    if (!is_model && (!desc->root || open_in_root(provider, path, &reader) != SCREE_OK))
        return false;
    *out = (ScreeInput){.size_bytes = file_reader_size(reader),
                        .bytes = is_model ? provider->bytes : NULL,
                        .read = read_through,
                        .release = close_reader,
                        .user = reader};
    return true;
}

static ScreeResult open_model(InputProvider *provider, ScreeAsset **out) {
    if (!provider->name || !out)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_open_input needs a name and a place for the asset");
    TRY(root_check(provider->name, provider->desc->root));
    ScreeCookDesc own = *provider->desc;
    own.provider = (ScreeFileProvider){provide, provider};
    return scree_asset_open(provider->name, &own, out);
}

ScreeResult scree_asset_open_input(const char *name, const ScreeInput *input, const ScreeCookDesc *desc,
                                   ScreeAsset **out) {
    if (out)
        *out = NULL;
    if (!input)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_open_input needs an input");
    const ScreeCookDesc defaults = {0};
    InputProvider provider = {.name = name, .bytes = input->bytes, .desc = desc ? desc : &defaults};
    TRY(file_reader_from_input(input, &provider.model));
    ScreeResult result = open_model(&provider, out);
    file_reader_close(provider.model);
    return result;
}
