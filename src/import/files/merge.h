/* Merges the sources of several files into one. Coordinates stay as they are, and each mesh keeps its own origin. */
#ifndef SCREE_IMPORT_FILES_MERGE_H
#define SCREE_IMPORT_FILES_MERGE_H

#include "import/names.h"
#include "import/source.h"

/* Give `source` its workspace, and leave the rest zero. */
typedef struct Merger {
    Source source;
    Names image_keys;                /* sizes and, where sizes are equal, hashes of the content */
    Array(uint32_t) key_images;      /* per key: the first image that had it */
    Array(bool) is_hashed;           /* per image */
    Array(uint32_t) first_materials; /* per mesh: what merger_finish adds to its material numbers */
} Merger;

/* Takes the meshes of `from`, which is in the same workspace, and copies the rest. Its parts go under a new root called
 * `name`. An image that an earlier file had too is kept once. */
ScreeResult merger_add(Merger *merger, Source *from, const char *name);

/* Moves the merged source to `out`. */
ScreeResult merger_finish(Merger *merger, Source *out);

void merger_free(Merger *merger);

#endif
