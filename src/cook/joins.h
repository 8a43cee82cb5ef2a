/* Joins meshes that share borders, such as tiles, so that they are simplified as one surface without cracks. */
#ifndef SCREE_COOK_JOINS_H
#define SCREE_COOK_JOINS_H

#include "asset/asset.h"
#include "cook/body.h"
#include "cook/progress.h"

/* `bodies` and the asset have an item for each source mesh. Each joined mesh appends one to both, and takes its
 * members' pieces as its chunks. The members' boxes are left relative to the joined body's origin; the caller moves
 * them onto its grid. */
ScreeResult joins_make(Cook *cook, const SceneDescription *description, BodyList *bodies, ScreeAsset *asset);

#endif
