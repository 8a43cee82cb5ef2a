/* Cooks the source files of a list into one asset. */
#ifndef SCREE_COOK_FILES_H
#define SCREE_COOK_FILES_H

#include "import/files/list.h"

/* Warnings go to the list's loggers. Errors begin with a path. */
ScreeResult cook_files(const FileList *list, const ScreeCookDesc *desc, ScreeAsset **out);

#endif
