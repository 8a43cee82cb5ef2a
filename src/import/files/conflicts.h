/* Finds files in a folder that do not belong in one scene, such as one tile in two formats or levels of detail. */
#ifndef SCREE_IMPORT_FILES_CONFLICTS_H
#define SCREE_IMPORT_FILES_CONFLICTS_H

#include "import/files/list.h"

typedef struct Footprint {
    const ModelFile *file;
    DBox bounds; /* in the world */
} Footprint;

/* Fails, naming both, if two files that were found in folders are surely versions of one tile. Warns if they may be,
 * and if glTF files seem to have another up axis than the rest. Reorders `footprints`. */
ScreeResult conflicts_check(Footprint *footprints, size_t count);

#endif
