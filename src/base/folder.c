#include "base/folder.h"

#include <stdio.h>
#include <string.h>

ScreeResult folder_listing_path(FolderListing *listing, const char *folder, const char *name, char **out) {
    size_t size = strlen(folder) + strlen(name) + 2;
    TRY(ARENA_ALLOCATE(&listing->paths, *out, size));
    snprintf(*out, size, "%s/%s", folder, name);
    return SCREE_OK;
}

void folder_listing_free(FolderListing *listing) {
    free(listing->files.items);
    arena_free(&listing->paths);
}
