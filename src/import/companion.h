/* Finds the files that a model names, such as material libraries and textures. */
#ifndef SCREE_IMPORT_COMPANION_H
#define SCREE_IMPORT_COMPANION_H

#include "import/reader.h"
#include "import/text.h"

enum {
    COMPANION_PATH_BYTES = 4096
};

typedef struct Companion {
    char path[COMPANION_PATH_BYTES];
    MappedFile file;
} Companion;

/* Maps the regular file that `name` means in the file at `beside`. The name may be quoted, have backslashes or the
 * wrong letter case, or begin with folders of its author's machine, which are dropped one by one until the rest is
 * found. */
ScreeResult companion_map(const ReadRequest *model, const char *beside, Text name, Companion *out);

/* Turns a failure with a companion into a warning, unless memory ran out. */
ScreeResult companion_warn(const ScreeLogger *logger, const char *kind, Text name, ScreeResult result);

#endif
