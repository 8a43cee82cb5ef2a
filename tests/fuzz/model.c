/* Reads a bundle as a model with the extension in FORMAT, and cooks it if it is small. */
#include "asset/check.h"
#include "base/file.h"
#include "bundle.h"
#include "cook/cook.h"
#include "target.h"
#include "use.h"

#include <stdio.h>
#include <string.h>

#define MODEL_PATH "model." FORMAT

enum {
    MAX_COOKED_TRIANGLES = 2000
};

REPLACES(file_reader_open);
REPLACES(file_reader_open_from);
REPLACES(path_kind);
REPLACES(path_match_case);
REPLACES(path_resolve);

static Span bundle;

/* No path in an input leads to the disk. */
ScreeResult __wrap_file_reader_open(const char *path, FileReader **out) {
    Span file = bundle_find(bundle, strcmp(path, MODEL_PATH) == 0 ? NULL : path + 1);
    if (!file.start)
        return FAIL(SCREE_ERROR_IO, "cannot open: it is not in the bundle");
    return file_reader_from_input(&(ScreeInput){.bytes = file.start, .size_bytes = file.size}, out);
}

ScreeResult __wrap_file_reader_open_from(ScreeFileProvider provider, const char *path, FileReader **out) {
    return __wrap_file_reader_open(path, out);
}

PathKind __wrap_path_kind(const char *path) {
    return PATH_FILE;
}

ScreeResult __wrap_path_match_case(char *path) {
    return SCREE_OK;
}

/* The bundle is the top folder. */
ScreeResult __wrap_path_resolve(const char *path, char out[PATH_MAX_BYTES]) {
    bool is_top = strcmp(path, ".") == 0;
    snprintf(out, PATH_MAX_BYTES, "/%s", is_top ? "" : path);
    return is_top || bundle_find(bundle, path).start ? SCREE_OK : FAIL(SCREE_ERROR_IO, "it is not in the bundle");
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    bundle = (Span){bytes, size};
    Source source;
    was_accepted = succeeded(source_read(MODEL_PATH, NULL, &source));
    size_t triangles = 0;
    for (size_t i = 0; i < source.meshes.count; i++)
        triangles += source.meshes.items[i].triangle_count;
    ScreeAsset *asset = NULL;
    ScreeCookDesc desc = {.threads = 1, .face_ids = size % 2};
    if (was_accepted && triangles <= MAX_COOKED_TRIANGLES && succeeded(cook_source(&source, &desc, &asset))) {
        /* Whatever is cooked must open again from a file. */
        EXPECT(asset_check(asset) == SCREE_OK);
        EXPECT(use_asset(asset));
    }
    scree_asset_destroy(asset);
    source_free(&source);
    return 0;
}
