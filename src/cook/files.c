#include "cook/files.h"

#include "cook/cook.h"
#include "import/files/read.h"

ScreeResult cook_files(const FileList *list, const ScreeCookDesc *desc, ScreeAsset **out) {
    Source source;
    Workspace workspace;
    ScreeCookDesc own = *desc;
    own.logger = list->logger;
    ScreeResult result = name_failure(list->label, cook_workspace_create(desc, &workspace));
    if (result == SCREE_OK)
        result = file_list_read(list, desc, &workspace, &source);
    if (result == SCREE_OK)
        result = name_failure(list->label, cook_source(&source, &own, out));
    workspace_free(&workspace);
    return result;
}
