/* The material pass: shades the visibility buffer into the scene's linear colour. */
#ifndef SCREE_RENDER_SHADING_SHADING_H
#define SCREE_RENDER_SHADING_SHADING_H

#include "render/clusters/visibility.h"
#include "render/lighting/lighting.h"
#include "render/lighting/scene_images.h"

/* `variant` is a ScreeShow with LIT_ bits. */
void shading_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                               uint32_t variant);

/* Shades the clusters' pixels and the background. `setup` is an earlier pass, to which clears are added. */
SceneImages shading_add_passes(PassBuilder *builder, Transfers *setup, Visibility *v, LightingResources *lighting,
                               uint32_t variant);

#endif
