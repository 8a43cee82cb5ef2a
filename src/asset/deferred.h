/* Sections that stay in the file until something uses them. */
#ifndef SCREE_ASSET_DEFERRED_H
#define SCREE_ASSET_DEFERRED_H

#include "asset/sections.h"

typedef enum DeferredKind {
    DEFERRED_IMAGES, /* stage.images; the materials' image indices are unchecked until it has loaded */
    DEFERRED_NAMES,  /* stage.names */
    DEFERRED_KIND_COUNT,
} DeferredKind;

/* While opening: notes where the section lies, if it is of such a kind. */
ScreeResult asset_defer(ScreeAsset *asset, const SectionKind *kind, const Section *section, bool *is_deferred);

/* Call this before reading that member of the stage, even its count. The first call reads and checks the section; after
 * a failure, whose message begins with the file's path, the next tries again. Safe on any thread. */
ScreeResult asset_load(const ScreeAsset *asset, DeferredKind kind);
ScreeResult asset_load_all(const ScreeAsset *asset);

/* Compares the section's checksum without loading it. */
ScreeResult asset_verify(const ScreeAsset *asset, DeferredKind kind);

void deferred_destroy(struct Deferred *deferred);

#endif
