/* Lazy loading of sections, which stay in the file until their first use. */
#ifndef SCREE_ASSET_DEFERRED_H
#define SCREE_ASSET_DEFERRED_H

#include "asset/sections.h"

typedef enum DeferredKind {
    DEFERRED_NAMES, /* description.names */
    DEFERRED_KIND_COUNT,
} DeferredKind;

bool section_is_deferred(const SectionKind *kind);

/* While opening: records where the section lies, if it is of a deferred kind. */
ScreeResult asset_defer(ScreeAsset *asset, const SectionKind *kind, const Section *section, bool *is_deferred);

/* Call this before reading that member of the scene description, even its count. The first call reads and checks the
 * section. After a failure, whose message begins with the file's path, the next call tries again. Safe on any
 * thread. */
ScreeResult asset_load(const ScreeAsset *asset, DeferredKind kind);
ScreeResult asset_load_all(const ScreeAsset *asset);

/* Compares the section's checksum without loading it. */
ScreeResult asset_verify(const ScreeAsset *asset, DeferredKind kind);

void deferred_destroy(struct Deferred *deferred);

#endif
