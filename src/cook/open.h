/* What opening and describing models share. A list of files gives one asset for all its sources, in the place of the
 * first, and one for each cooked file. */
#ifndef SCREE_COOK_OPEN_H
#define SCREE_COOK_OPEN_H

#include "import/files/list.h"

/* Checks a public call's arguments, replaces a NULL `*desc` with the defaults, and lists the files. `out` needs freeing
 * even after a failure. */
ScreeResult open_list(const char *const *paths, size_t count, const ScreeCookDesc **desc, FileList *out);

size_t open_asset_count(const FileList *list);

/* The file of that asset, or NULL for the one of the sources. */
const ModelFile *open_cooked_file(const FileList *list, size_t index);

/* `may_park` lets a scene have more cooked files than a process has file descriptors. */
ScreeResult open_cooked(const ModelFile *file, const ScreeCookDesc *desc, bool may_park, ScreeAsset **out);

#endif
