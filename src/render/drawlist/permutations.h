/* The draw list's pipelines. A graphics pipeline is one kind of pass, drawing one Permutation. */
#ifndef SCREE_RENDER_DRAWLIST_PERMUTATIONS_H
#define SCREE_RENDER_DRAWLIST_PERMUTATIONS_H

#include "render/drawlist/draws.h"

/* The per-pixel outputs other than colour. */
typedef enum DrawAttribute {
    DRAW_ATTRIBUTE_DEPTH,
    DRAW_ATTRIBUTE_INSTANCE,
    DRAW_ATTRIBUTE_IDS, /* instance and triangle */
    DRAW_ATTRIBUTE_NORMAL,
    DRAW_ATTRIBUTE_BARYCENTRIC,
    DRAW_ATTRIBUTE_COUNT
} DrawAttribute;

/* A bit for each DrawAttribute. */
typedef uint32_t DrawAttributes;

/* The settings that select a frame's passes and their pipelines. */
typedef struct DrawSettings {
    ScreeSides sides;
    ScreeShow show;
    uint32_t lighting; /* LIT_ bits */
    DrawAttributes attributes;
    bool shades, has_textures, has_lenses;
    bool appends_fragments;   /* blended items go to the A-buffer */
    bool waits_for_pipelines; /* if not, draws whose pipelines are compiling are skipped */
} DrawSettings;

typedef enum DrawPassKind {
    DRAW_PASS_DEPTH,
    DRAW_PASS_GBUFFER, /* or the count of overdraw */
    DRAW_PASS_BLENDED,
    DRAW_PASS_BLENDED_COVERAGE,
    DRAW_PASS_FRAGMENTS, /* in place of the two above */
    DRAW_PASS_CASTERS,
    DRAW_PASS_ATTRIBUTE, /* plus a DrawAttribute */
} DrawPassKind;

/* Passes that need only the alpha do without a user's shader that leaves it alone. Those builds of it are empty. */
bool draw_runs_shader(const DrawSettings *settings, uint32_t pass_kind, const Permutation *permutation);

PipelineKey draw_pipeline(const DrawSettings *settings, uint32_t pass_kind, const Permutation *permutation);
PipelineKey draw_cull_casters_pipeline(void);
PipelineKey draw_merge_depth_pipeline(void);
PipelineKey draw_light_gbuffer_pipeline(const DrawSettings *settings);

/* Whether the pass draws without an index buffer, so that each vertex knows its triangle. */
bool draw_pass_is_by_triangle(const DrawSettings *settings, uint32_t pass_kind);

/* Depth needs no pass of its own if another attribute has one. */
bool draw_attribute_has_pass(const DrawSettings *settings, DrawAttribute attribute);

/* The compute pipelines that any draws need. */
void draw_request_compute_pipelines(PipelineRequests *requests, const DrawSettings *settings);

/* The graphics pipelines that a permutation needs in the cameras' passes. */
void draw_request_camera_pipelines(PipelineRequests *requests, const DrawSettings *settings,
                                   const Permutation *permutation);

#endif
