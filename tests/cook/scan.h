/* A textured surface as photogrammetry makes it: many small charts, turned and shuffled in atlases on a black ground.
 */
#ifndef SCREE_TESTS_COOK_SCAN_H
#define SCREE_TESTS_COOK_SCAN_H

#include "cook/textured.h"

typedef struct ScanDesc {
    uint32_t charts;       /* along a side */
    uint32_t chart_cells;  /* pairs of triangles along a chart's side */
    uint32_t chart_texels; /* of the square that a chart has in its atlas */
    uint32_t atlases;      /* each has a white material, and charts from all over the surface */
    uint8_t transparency;  /* 255 less the atlases' alpha, which their opaque materials ignore */
    bool has_label;        /* a second layer, just above the middle half, with charts in the same atlases */
} ScanDesc;

/* A gently curved square from -1 to 1 in x and y that faces +z. */
Source scan_make(ScanDesc desc);

double scan_height(double x, double y);

/* The linear colour that is seen from the front. */
DVec3 scan_color(ScanDesc desc, double x, double y);

#endif
