/* Decides which triangles show their vertex or face colours. Scree multiplies those by the material's base colour; OBJ,
 * PLY and STL do not. */
#ifndef SCREE_IMPORT_COLORING_H
#define SCREE_IMPORT_COLORING_H

#include "import/polygons.h"

/* A textured triangle shows only its texture, since its colours are a blurred copy or an exporter's default. Any other
 * shows its colours, blended if they have alpha, or else its material. Materials get a white base colour, or are
 * duplicated, as needed. */
ScreeResult coloring_resolve(Polygons *polygons);

#endif
