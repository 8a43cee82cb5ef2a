/* Turns a body's chunks into pieces: compact, welded, and with the digests that their neighbours read. */
#ifndef SCREE_COOK_PIECES_H
#define SCREE_COOK_PIECES_H

#include "asset/description.h"
#include "cook/body.h"
#include "cook/progress.h"

/* For a mesh of the source, which has triangles. Also pairs its twins. */
ScreeResult pieces_from_source(Cook *cook, const AssetMaterial *materials, Body *body);

/* For a joined body, whose chunks are its members' pieces. */
ScreeResult pieces_from_members(Cook *cook, const AssetMaterial *materials, Body *body);

#endif
