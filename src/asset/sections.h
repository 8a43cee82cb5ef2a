/* What the sections of a .scree file hold. docs/file-format.md lists the same records. */
#ifndef SCREE_ASSET_SECTIONS_H
#define SCREE_ASSET_SECTIONS_H

#include "asset/archive.h"
#include "asset/asset.h"
#include "asset/container.h"

enum {
    REQUIRED_SECTION_COUNT = 14,  /* these come first; a file may lack the others, and a reader may skip them */
    VERSION_1_SECTION_COUNT = 11, /* of those */
    VERSION_2_SECTION_COUNT = 12,
    SECTION_KIND_COUNT = 21
};

typedef struct SectionKind {
    const char *name;
    uint32_t stride; /* bytes from one value to the next of its kind, which helps compression */
    void (*transfer)(Archive *archive, ScreeAsset *asset);
} SectionKind;

/* Every section that is read and written whole. */
const SectionKind *section_kind(uint32_t index);

/* Reads one section of the asset's file into the asset, with `arena` for what its records point to. */
ScreeResult section_read(const SectionKind *kind, const Section *section, Arena *arena, ScreeAsset *asset);

#endif
