/* The point that a mesh's positions are stored relative to, so that survey coordinates keep their precision. */
#ifndef SCREE_IMPORT_ORIGIN_H
#define SCREE_IMPORT_ORIGIN_H

#include "import/polygons.h"

/* A rounded point among the triangles, or zero along an axis on which they are near that. It uses the medians of a
 * sample, so that outliers cannot move it. */
ScreeResult origin_choose(const Polygons *polygons, DVec3 *out);

#endif
