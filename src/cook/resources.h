/* Shares the working memory among the tables that grow with the model, the caches, and the threads. */
#ifndef SCREE_COOK_RESOURCES_H
#define SCREE_COOK_RESOURCES_H

#include "asset/asset.h"
#include "cook/progress.h"
#include "import/source.h"

typedef struct CookResources {
    uint64_t texel_cache_bytes;
    uint64_t probe_cache_bytes; /* of probed pieces and contacts */
    uint64_t needed_bytes;      /* with one thread */
    Jobs *own_jobs;             /* if the workspace has too many threads */
} CookResources;

/* Fails if the user's limit is too low for the source's chunks. Also adds them to the work expected. */
ScreeResult resources_plan(Cook *cook, const Source *source, CookResources *out);

/* May replace the cook's jobs with fewer. */
ScreeResult resources_limit_threads(Cook *cook, CookResources *resources);

/* Plain parts stay in memory. */
ScreeResult resources_add_plain_parts(Cook *cook, const ScreeAsset *asset, CookResources *resources);

#endif
