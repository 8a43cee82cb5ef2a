/* Cooks a model and its material library from memory, and counts what they hold. Nothing is read from the disk. */
#include "example.h"

#include <scree/asset.h>

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char roof_obj[] = "mtllib roof.mtl\nusemtl slate\nv 0 0 0\nv 1 0 0\nv 1 1 1\nv 0 1 1\nf 1 2 3 4\n";
static const char roof_mtl[] = "newmtl slate\nKd 0.1 0.1 0.2\n";

/* An archive or an HTTP client would set `read` and `release` in place of `bytes`. */
static bool open_file(void *user, const char *path, ScreeInput *out) {
    (void)user;
    *out = (ScreeInput){.bytes = roof_mtl, .size_bytes = strlen(roof_mtl)};
    return strcmp(path, "roof.mtl") == 0;
}

int main(void) {
    ScreeAsset *asset;
    ScreeInput input = {.bytes = roof_obj, .size_bytes = strlen(roof_obj)};
    check(scree_asset_open_input("roof.obj", &input, &(ScreeCookDesc){.provider = {.open = open_file}}, &asset));
    ScreeAssetInfo info = scree_asset_info(asset);
    printf("%" PRIu64 " triangles, %" PRIu32 " material\n", info.triangles, info.materials);
    scree_asset_destroy(asset);
}
