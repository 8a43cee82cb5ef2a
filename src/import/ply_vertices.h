/* The vertices of a PLY file. */
#ifndef SCREE_IMPORT_PLY_VERTICES_H
#define SCREE_IMPORT_PLY_VERTICES_H

#include "import/ply_colors.h"

/* Passes over the element's rows. Short binary ones without lists stay in the file; any others go to the tape. */
ScreeResult ply_vertices_read(PlyRows *rows, const PlyElement *element, const PlyColors *colors, Tape *tape,
                              VertexRows *out);

#endif
