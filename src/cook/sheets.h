/* Back-to-back faces whose vertices differ lie on two sheets. Each is drawn from its own side only, and
 * they are simplified apart, as two layers. */
#ifndef SCREE_COOK_SHEETS_H
#define SCREE_COOK_SHEETS_H

#include "cook/simplify.h"

/* simplify_patch, for a patch that may have both sheets. */
ScreeResult sheets_simplify(Arena *arena, const SimplifyDesc *desc, Patch *patch, SimplifyCost *cost);

#endif
