/* Writes an asset's stored pages, which are most of a file. */
#ifndef SCREE_ASSET_PAGE_DATA_H
#define SCREE_ASSET_PAGE_DATA_H

#include "asset/asset.h"
#include "base/file.h"

/* Gets the fraction that is written, and fails to cancel. */
typedef struct SaveProgress {
    ScreeResult (*report)(const void *user, double fraction);
    const void *user;
} SaveProgress;

/* All page records must have loaded. `desc` has the threads or jobs to use, and may be NULL. */
ScreeResult page_data_write(const ScreeAsset *asset, FileWriter *writer, const ScreeCookDesc *desc,
                            SaveProgress progress);

#endif
