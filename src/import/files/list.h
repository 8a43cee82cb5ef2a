/* The files of a scene that is given as files and folders. */
#ifndef SCREE_IMPORT_FILES_LIST_H
#define SCREE_IMPORT_FILES_LIST_H

#include "import/source.h"

typedef struct ModelFile {
    const char *path;
    const char *name; /* the path from the folder that holds all files of its kind; never shows where that folder is */
    const char *root; /* as ScreeCookDesc.root */
    uint64_t size_bytes; /* 0 if it comes from a provider */
    bool is_found;       /* in a folder, and not named by the user */
    /* For reading it. The cache puts its own in their place. */
    ScreeLogger logger; /* adds the path */
    const SourceWatcher *watcher;
} ModelFile;

typedef Array(ModelFile) ModelFiles;

/* Each file is there once, in the order of the paths that were given. */
typedef struct FileList {
    ModelFiles sources, cooked;
    size_t cooked_before_sources; /* how many of them come before the first source */
    const char *label;            /* stands for the whole in messages */
    ScreeLogger logger;           /* adds the label */
    Arena arena;
} FileList;

/* Checks that every file opens, and tells desc->files of those in folders. Errors and warnings begin with a path. The
 * list points into `paths` and `desc`, and needs freeing even after a failure. */
ScreeResult file_list_make(const char *const *paths, size_t count, const ScreeCookDesc *desc, FileList *out);
void file_list_free(FileList *list);

/* Puts `path` before the message of a failure, and returns `result`. */
ScreeResult name_failure(const char *path, ScreeResult result);

#endif
