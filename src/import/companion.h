/* Finds the files that a model references, such as material libraries, textures and buffers. Models are untrusted, so
 * no file is read from outside the model's root folder. */
#ifndef SCREE_IMPORT_COMPANION_H
#define SCREE_IMPORT_COMPANION_H

#include "import/reader.h"
#include "import/text.h"

/* Fails unless `root` is NULL or a folder. The message starts with `model_path`. */
ScreeResult root_check(const char *model_path, const char *root);

/* As path_resolve, for the folder that `path` is in. */
ScreeResult path_resolve_folder_of(const char *path, char out[PATH_MAX_BYTES]);

typedef struct Location {
    bool is_outside;
    char resolved[PATH_MAX_BYTES]; /* the path to open, with links resolved */
} Location;

/* Fails with SCREE_ERROR_IO unless `path` leads to a file inside `root` or, if that is NULL, inside the model's
 * folder. The message has no path in it. */
ScreeResult root_locate(const char *model_path, const char *root, const char *path, Location *out);

/* A placeholder for the model's file name without its extension, as in MeshLab's files. Readers leave it unexpanded so
 * that the cache, which is keyed by content, learns that the result depends on the model's name. */
#define OWN_NAME "<this>"

/* Expands OWN_NAME, and gives the path the letter case that it has on disk. */
ScreeResult companion_spell(const char *model_path, char path[PATH_MAX_BYTES]);

typedef struct CompanionReader {
    char path[PATH_MAX_BYTES];
    FileReader *reader; /* NULL after a failure; park it if it is kept, as a model may name thousands of files */
} CompanionReader;

/* Opens the regular file that the file at `beside` refers to as `name`. The name may be quoted, have backslashes or the
 * wrong letter case, or begin with folders of its author's machine, which are dropped one by one until the rest is
 * found. */
ScreeResult companion_open(const ReadRequest *model, const char *beside, Text name, CompanionReader *out);

/* Likewise, but no folder is dropped. */
ScreeResult companion_open_exactly(const ReadRequest *model, const char *beside, Text name, CompanionReader *out);

typedef struct Companion {
    char path[PATH_MAX_BYTES];
    MappedFile file;
} Companion;

/* companion_open for a small file that is needed whole. */
ScreeResult companion_map(const ReadRequest *model, const char *beside, Text name, Companion *out);

/* Notifies the watchers of a file that the model references but the reader does not open. Fails only if memory runs
 * out. */
ScreeResult companion_mention(const ReadRequest *model, const char *beside, Text name);

/* Downgrades a failure to load a referenced file to a warning, unless memory ran out. */
ScreeResult companion_warn(const ScreeLogger *logger, const char *kind, Text name, ScreeResult result);

#endif
