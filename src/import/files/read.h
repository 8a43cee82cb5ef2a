/* Reads the source files of a list as one source. */
#ifndef SCREE_IMPORT_FILES_READ_H
#define SCREE_IMPORT_FILES_READ_H

#include "import/files/list.h"

/* Several files are read side by side, and merged in the list's order. Empty tiles among them are left out with a
 * warning. Neither the result nor the order of warnings depends on the workspace. Errors begin with a path. */
ScreeResult file_list_read(const FileList *list, const ScreeCookDesc *desc, Workspace *workspace, Source *out);

/* Fills in the fields that need no cooking. The source may be in chunks. */
ScreeResult source_summarize(const Source *source, ScreeAssetInfo *out);

#endif
