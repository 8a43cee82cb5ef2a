/* Textures that are split into a file for each unit square of UV space, numbered as UDIMs (1001 + u + 10 v) or as
 * RealityCapture and Mudbox do (u1_v1). */
#ifndef SCREE_IMPORT_UDIM_H
#define SCREE_IMPORT_UDIM_H

#include "import/faces.h"
#include "import/text.h"

/* From 0, with v upwards as in the file. */
typedef struct UvTile {
    uint32_t u, v;
} UvTile;

typedef enum UdimKind {
    UDIM_NONE,
    UDIM_FIRST_TILE, /* the name has 1001 or u1_v1 in it, perhaps by chance */
    UDIM_PATTERN,    /* it has <UDIM> or <UVTILE> */
} UdimKind;

UdimKind udim_kind(Text name);

/* The name of a tile's file, in `buffer`. `name` is not of UDIM_NONE. */
Text udim_name(Text name, UvTile tile, char buffer[PATH_MAX_BYTES]);

/* Gives the tile nearest to a triangle's centroid, and returns whether the whole triangle lies in it. */
bool udim_locate(const Uv uvs[3], UvTile *out);

#endif
