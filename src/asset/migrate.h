/* All of the migration from older versions of the file.
 *
 * Versions 1 and 2 have the table of pages in two ordinary sections, and whole BVHs. So they open as an asset that has
 * just been cooked, and asset_summarize makes their node pages. Version 1's pages are those of version 2 that use none
 * of the newer flags, and the section that it lacks would be empty.
 *
 * Both hold whole image files, which only the cooker can make into textures: see cook/textures/old_images.h. */
#ifndef SCREE_ASSET_MIGRATE_H
#define SCREE_ASSET_MIGRATE_H

#include "asset/sections.h"

/* How many of the first kinds of section a file of this version must have. */
uint32_t migrate_required_count(uint32_t version);

/* Whether only older versions have a section of this name. */
bool migrate_knows(const char *name);

/* Reads and checks the table of pages of version 1 or 2, once the levels are read. */
ScreeResult migrate_read_pages(const Container *container, const Section *data, ScreeAsset *asset);

/* Fills description.images from the asset's file, if that is of version 1 or 2. `arena` holds their bytes. */
ScreeResult migrate_read_images(ScreeAsset *asset, Arena *arena);

#endif
