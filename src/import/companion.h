/* Finds the files that a model names, such as material libraries, textures and buffers. Models come from strangers, so
 * none is read from outside the model's root folder. */
#ifndef SCREE_IMPORT_COMPANION_H
#define SCREE_IMPORT_COMPANION_H

#include "import/reader.h"
#include "import/text.h"

/* Fails, blaming the model at `model_path`, unless `root` is NULL or a folder. */
ScreeResult root_check(const char *model_path, const char *root);

typedef struct Location {
    bool is_outside;
    char resolved[PATH_MAX_BYTES]; /* open this, which has no links */
} Location;

/* Fails with SCREE_ERROR_IO unless `path` leads to a file inside `root` or, if that is NULL, inside the model's
 * folder. The message has no path in it. */
ScreeResult root_locate(const char *model_path, const char *root, const char *path, Location *out);

/* In a name, this stands for the model's own without its extension, as in MeshLab's files. Readers leave it to be put
 * in here, so that the cache, which finds a model under any name, learns that the name matters. */
#define OWN_NAME "<this>"

/* Puts in the model's name, and gives the path the letter case that it has on disk. */
ScreeResult companion_spell(const char *model_path, char path[PATH_MAX_BYTES]);

typedef struct Companion {
    char path[PATH_MAX_BYTES];
    MappedFile file;
} Companion;

/* Maps the regular file that `name` means in the file at `beside`. The name may be quoted, have backslashes or the
 * wrong letter case, or begin with folders of its author's machine, which are dropped one by one until the rest is
 * found. */
ScreeResult companion_map(const ReadRequest *model, const char *beside, Text name, Companion *out);

/* Likewise, but no folder is dropped. */
ScreeResult companion_map_exactly(const ReadRequest *model, const char *beside, Text name, Companion *out);

/* Tells the watchers of a file that the model names and the reader does not open. Fails only for want of memory. */
ScreeResult companion_mention(const ReadRequest *model, const char *beside, Text name);

/* Turns a failure with a companion into a warning, unless memory ran out. */
ScreeResult companion_warn(const ScreeLogger *logger, const char *kind, Text name, ScreeResult result);

#endif
