/* Draws the triangles whose alpha comes from a user's shader, with rasterizers that are built around that shader. The
 * standard ones skip them; see raster.h. */
#ifndef SCREE_RENDER_CLUSTERS_SHADER_MASKS_H
#define SCREE_RENDER_CLUSTERS_SHADER_MASKS_H

#include "render/clusters/visibility.h"

/* Requests nothing for a shader that has no masks. */
void shader_masks_request_pipelines(PipelineRequests *requests, const VisibilitySettings *settings, SceneFeatures scene,
                                    const MaterialShader *shader);

/* Leaves out the triangles of shaders that are compiling. */
void shader_masks_add_passes(PassBuilder *builder, Visibility *v, ClusterPassConstants constants);

#endif
