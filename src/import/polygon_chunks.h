/* The last pass over a Polygons: gives each corner a whole vertex, triangulates, and stores the mesh's chunks. */
#ifndef SCREE_IMPORT_POLYGON_CHUNKS_H
#define SCREE_IMPORT_POLYGON_CHUNKS_H

#include "import/polygons.h"

/* Drops each batch from the spill once it is done. */
ScreeResult polygon_chunks_make(Polygons *polygons, Defects *defects);

#endif
