/* From the visibility buffer to the scene's linear colour. */
#ifndef SCREE_RENDER_SHADING_SHADING_H
#define SCREE_RENDER_SHADING_SHADING_H

#include "render/clusters/visibility.h"
#include "render/shading/layout.h"

Lighting lighting_for_frame(const ScreeFrameDesc *frame);

/* Returns the colour of one view. `lighting` is a buffer that holds a Lighting. */
ScreeResource shading_add_passes(PassBuilder *builder, Visibility *v, uint32_t view, ScreeResource lighting,
                                 ScreeShow show);

#endif
