/* The material pass of a scene with users' shaders. One dispatch sorts the visibility buffer's pixels into a bin for
 * each shader, and then each shader's own program shades its bin, as in Wihlidal, "Nanite GPU-Driven Materials" (2024).
 *
 * Pixels are sorted only within their tile, and a bin is a list of packets, which are short runs of them. So nothing
 * waits for a global count, and no list can overflow. To bound the memory, a round takes at most MAX_BINS shaders and
 * a few million pixels. */
#ifndef SCREE_RENDER_SHADING_BINS_H
#define SCREE_RENDER_SHADING_BINS_H

#include "render/clusters/visibility.h"
#include "render/lighting/lighting.h"
#include "render/lighting/scene_images.h"

/* `variant` is that of shading.h. */
bool bins_are_needed(const VisibilitySettings *settings, SceneFeatures scene, uint32_t variant);

/* Those that every such frame needs. */
void bins_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                            uint32_t variant);
void bins_request_shader(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                         uint32_t variant, const ScreeMaterialShader *shader);

/* The pixels of a shader that is compiling look as their material would without it. `setup` is an earlier pass, to
 * which a clear is added. */
void bins_add_passes(PassBuilder *builder, Transfers *setup, Visibility *v, LightingResources *lighting,
                     uint32_t variant, SceneImages *images);

#endif
