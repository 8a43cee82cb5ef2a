/* Gives the faces of an OBJ file their materials. */
#ifndef SCREE_IMPORT_MTL_H
#define SCREE_IMPORT_MTL_H

#include "import/names.h"
#include "import/polygons.h"

typedef struct MtlRequest {
    Names libraries; /* what follows each `mtllib` */
    Names materials; /* the `usemtl` names; faces before the first one get an empty name */
    bool has_faces_with_uvs, has_faces_without_uvs;
} MtlRequest;

/* Adds materials to the scene description, and changes each face's material from an index into `request->materials` to
 * an index of those. One name may need several materials: one per UV tile, and one for faces without UVs. Anything
 * missing or unreadable gives a warning and a default. */
ScreeResult mtl_read(const MtlRequest *request, Polygons *polygons);

#endif
