/* Searches a folder and its subfolders for models. */
#ifndef SCREE_IMPORT_FILES_SEARCH_H
#define SCREE_IMPORT_FILES_SEARCH_H

#include "base/memory.h"

typedef Array(const char *) PathList;

bool path_is_cooked(const char *path);

/* Appends the paths of the source files or, if there are none, of the .scree files. They begin with `folder`, lie in
 * `arena`, and are sorted by their bytes. Hidden entries are skipped, and links are followed. Finding nothing is an
 * error. Errors and warnings begin with a path. */
ScreeResult search_folder(const char *folder, const ScreeLogger *logger, Arena *arena, PathList *out);

#endif
