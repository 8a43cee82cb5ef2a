/* Tells scattered texture atlases from textures whose mips can be trusted. */
#ifndef SCREE_COOK_BAKING_ATLASES_H
#define SCREE_COOK_BAKING_ATLASES_H

#include "cook/baking/surface.h"

/* Sets `is_baked` for the materials whose charts would bleed in parents with this error, or would keep those from being
 * simplified, and for all that have baked triangles. */
ScreeResult atlases_choose(Arena *arena, Surface *surface, float error);

#endif
