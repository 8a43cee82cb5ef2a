/* From the scene's linear colour to the picture. */
#ifndef SCREE_RENDER_POST_POST_H
#define SCREE_RENDER_POST_POST_H

#include <scree/renderer.h>

#include "render/pass.h"

void post_add_passes(PassBuilder *builder, const ScreeFrameDesc *frame, ScreeResource color, ScreeResource *picture);

#endif
