/* Writes sample_asset() to the path that it is given; see docs/file-format.md. */
#include "sample.h"

#include <stdio.h>

int main(int argc, char **argv) {
    ScreeAsset *asset = sample_asset(4);
    ScreeResult result = scree_asset_save(asset, argc == 2 ? argv[1] : NULL, NULL);
    scree_asset_destroy(asset);
    if (result != SCREE_OK)
        fprintf(stderr, "%s\n", scree_error_message());
    return result != SCREE_OK;
}
