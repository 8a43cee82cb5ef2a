/* The instances that the draw list may draw, with their bounding boxes as a structure of arrays for frustum culling.
 * Updates are incremental. */
#ifndef SCREE_RENDER_DRAWLIST_CANDIDATES_H
#define SCREE_RENDER_DRAWLIST_CANDIDATES_H

#include <scree/drawlist.h>

#include "render/drawlist/geometry.h"

typedef enum CandidateKind {
    CANDIDATES_NONE,
    CANDIDATES_LISTED, /* instances that the cluster pipeline cannot draw entirely */
    CANDIDATES_ALL,
} CandidateKind;

/* All zero is empty. */
typedef struct Candidates {
    CandidateKind kind;
    uint64_t instances_seen; /* position in the scene's change log */
    Array(uint32_t) instances;
    Array(float) corners[2][3]; /* min and max corners, in world space */
    Array(uint32_t) places;     /* index into those arrays, by instance slot; or NO_INDEX */
} Candidates;

/* Applies the scene's changes, and requests the candidates' meshes from `geometry`. */
ScreeResult candidates_update(Candidates *candidates, CandidateKind kind, DrawGeometry *geometry);

static inline bool candidates_draw_leaves(const Candidates *candidates, const SceneMesh *mesh) {
    return (candidates->kind == CANDIDATES_ALL || mesh->path.needs_leaves) && !asset_mesh_repeats_plain(mesh->shape);
}

ScreeBoxes candidates_boxes(const Candidates *candidates);
void candidates_free(Candidates *candidates);

#endif
