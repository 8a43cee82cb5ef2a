/* Twins are faces that a mesh has more than once. If they stayed, they would hide its boundary edges, stall
 * simplification, and z-fight. */
#ifndef SCREE_COOK_TWINS_H
#define SCREE_COOK_TWINS_H

#include "asset/description.h"
#include "cook/body.h"
#include "cook/orientation.h"
#include "cook/progress.h"

/* Whether the mesh has any. */
ScreeResult twins_detect(const PlainMesh *mesh, bool *has_twins);

/* A sheet is a connected surface of back-to-back pairs. All its pieces must agree on its front. */
typedef struct Sheets {
    Cook *cook;
    const AssetMaterial *materials;
    Body *body;
    SheetEdges *edges; /* per piece */
} Sheets;

/* Also gives the body, which has none yet, the face-state table that pairing needs. `out` needs freeing even after a
 * failure. */
ScreeResult twins_find_sheets(Cook *cook, const AssetMaterial *materials, Body *body, Sheets *out);
void twins_free_sheets(Sheets *sheets);

/* Drops copies that can never be seen, and pairs back-to-back faces. A pair becomes one two-sided triangle if their
 * vertex attributes match, and otherwise two one-sided ones. The loaded piece gets keys of that table. */
ScreeResult twins_pair(const Sheets *sheets, uint32_t piece, PlainMesh *mesh);

#endif
