#ifndef SCREE_RENDER_DRAWLIST_CULL_H
#define SCREE_RENDER_DRAWLIST_CULL_H

#include <scree/drawlist.h>

/* scree_frustum_cull as a processor without AVX2 runs it. */
uint32_t cull_boxes_portably(const ScreeFrustum *frustum, const ScreeBoxes *boxes, uint32_t *visible);

#endif
