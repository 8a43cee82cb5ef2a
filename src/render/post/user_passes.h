/* Lets the caller add passes of their own between shading and post-processing. */
#ifndef SCREE_RENDER_POST_USER_PASSES_H
#define SCREE_RENDER_POST_USER_PASSES_H

#include "render/drawlist/draw_list.h"

/* Returns the colour that they leave. */
ScreeResource user_passes_add(PassBuilder *builder, const ScreeFrameDesc *frame, Visibility *visibility, uint32_t view,
                              DrawList *draw_list, ScreeResource color);

#endif
