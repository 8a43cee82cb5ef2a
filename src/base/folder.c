#include "base/folder.h"

#include <stdio.h>
#include <string.h>

ScreeResult folder_listing_path(FolderListing *listing, const char *folder, const char *name, char **out) {
    size_t size = strlen(folder) + strlen(name) + 2;
    TRY(ARENA_ALLOCATE(&listing->paths, *out, size));
    bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
    snprintf(*out, size, "%s%s%s", folder, has_slash ? "" : "/", name);
    return SCREE_OK;
}

void folder_listing_free(FolderListing *listing) {
    free(listing->files.items);
    arena_free(&listing->paths);
}
