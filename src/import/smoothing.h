/* Normals from OBJ's smoothing groups. */
#ifndef SCREE_IMPORT_SMOOTHING_H
#define SCREE_IMPORT_SMOOTHING_H

#include "import/polygons.h"

/* Gives a normal to each corner that has none: its face's in group 0, and otherwise the mean of the group's faces at
 * that vertex, weighted by angle. Where those cancel out, it is left for the cooker. The mesh has its positions, and
 * its polygons are still fans. */
ScreeResult smoothing_apply(Polygons *polygons);

#endif
