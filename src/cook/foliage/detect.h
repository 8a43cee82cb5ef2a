/* Recognizes foliage by its geometry: most triangles are in many small sheets or slender tubes, which stand free of
 * each other and point in unrelated directions. Bricks, grilles, pebbles and the patches of a CAD model do not. */
#ifndef SCREE_COOK_FOLIAGE_DETECT_H
#define SCREE_COOK_FOLIAGE_DETECT_H

#include "cook/body.h"

/* Sets `is_foliage`, `leaf_materials` and `leaf_width`, from a sample of the body's pieces. */
ScreeResult foliage_detect(const Spill *spill, Body *body);

/* Marks the triangles of one of the body's pieces that are in leaves, needles or twigs. */
ScreeResult foliage_mark_leaves(const Body *body, const PlainMesh *piece, bool *is_leaf);

#endif
