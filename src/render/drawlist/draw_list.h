/* The draw list is the conventional, CPU-submitted path. It draws what clusters cannot or, with SCREE_PATH_CPU,
 * everything. The depth of its opaque surfaces is merged into the visibility buffer, which is otherwise empty on the
 * CPU path. It adds no passes when it has nothing to draw. */
#ifndef SCREE_RENDER_DRAWLIST_DRAW_LIST_H
#define SCREE_RENDER_DRAWLIST_DRAW_LIST_H

#include "render/clusters/visibility.h"
#include "render/drawlist/draw_sets.h"
#include "render/drawlist/draws.h"
#include "render/drawlist/permutations.h"
#include "render/lighting/lighting.h"
#include "render/lighting/scene_images.h"

/* Set geometry.scene, and leave the rest zero. */
typedef struct DrawList {
    DrawGeometry geometry;
    Candidates candidates;
    Draws main, casters;
    GpuBuffer caster_boxes, caster_arguments;
    PassSets pass_sets;
    DrawSets block_sets, vertex_sets; /* of whole blocks, and of their vertices alone */

    /* State of the current frame. */
    DrawSettings settings;
    Array(CameraDraws) cameras; /* none if there is nothing to draw */
    bool has_opaque, has_blended;
    ScreeResource depth;        /* of its opaque draws, once they are in the visibility buffer */
    uint32_t pipelines_pending; /* still compiling, so their draws were skipped */
    double record_seconds;
} DrawList;

/* Conservative bounds of a shadow cascade. The GPU fits the exact View later. */
typedef struct CasterView {
    uint32_t view, max_width, max_height;
    DVec3 eye, forward;
    ScreeFrustum frustum; /* relative to the eye */
} CasterView;

/* Applies the scene's changes, then decodes and allocates the meshes that `path` needs. */
ScreeResult draw_list_update(DrawList *list, ScreeDevice *device, Jobs *jobs, ScreePath path);

static inline bool draw_list_has_candidates(const DrawList *list) {
    return list->candidates.instances.count > 0;
}

/* Prewarms the pipelines of every candidate, visible or not. */
void draw_list_request_pipelines(DrawList *list, PipelineRequests *requests, const DrawSettings *settings);

/* Starts a frame: culls, sorts and uploads each camera's draws. `culling` has as many Views as `drawing`. */
void draw_list_begin(DrawList *list, PassBuilder *builder, const DrawSettings *settings, const View *drawing,
                     const View *culling, uint32_t camera_count);

/* Requests the pipelines for `draws`, and marks the permutations to skip because they are still compiling. False if all
 * draws must be skipped. */
bool draw_list_check_pipelines(DrawList *list, PassBuilder *builder, Draws *draws);

/* NULL if no camera has any draws. */
static inline const CameraDraws *draw_list_camera(const DrawList *list, uint32_t camera) {
    return list->cameras.count ? &list->cameras.items[camera] : NULL;
}

/* The passes follow in frame order. The depth prepass merges opaque surfaces into the visibility buffer. */
void draw_list_add_depth(DrawList *list, PassBuilder *builder, Visibility *v);

/* Draws whatever is at least half opaque into shadow maps. */
void draw_list_add_casters(DrawList *list, PassBuilder *builder, Visibility *maps, const CasterView *views,
                           uint32_t count);

/* Lights the opaque surfaces' G-buffer, and draws the blended ones over the images. */
void draw_list_add_shading(DrawList *list, PassBuilder *builder, Visibility *v, LightingResources *lighting,
                           SceneImages *images);

static inline bool draw_list_appends_fragments(const DrawList *list) {
    return list->has_blended && list->settings.appends_fragments;
}

/* In a frame that has an A-buffer: shades the blended surfaces into it instead. `a_buffer` has its two bindings. */
void draw_list_add_fragments(DrawList *list, PassBuilder *builder, Visibility *v, LightingResources *lighting,
                             const PassUse a_buffer[2]);

/* Merges everything that is at least half opaque into the visibility buffer. Returns a texture for each requested
 * attribute, unless there is nothing to draw. Any of them also serves to correct depths, which a lens does not need. */
void draw_list_add_attributes(DrawList *list, PassBuilder *builder, Visibility *v,
                              ScreeResource textures[DRAW_ATTRIBUTE_COUNT]);

void draw_list_free(DrawList *list, ScreeDevice *device);

#endif
