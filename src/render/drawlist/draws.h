/* Turns candidates into draws: frustum-culls them, makes an item and a sort key for each part, sorts, and merges equal
 * neighbours into instanced draws. */
#ifndef SCREE_RENDER_DRAWLIST_DRAWS_H
#define SCREE_RENDER_DRAWLIST_DRAWS_H

#include <scree/renderer.h>

#include "render/drawlist/candidates.h"
#include "render/drawlist/layout.h"

/* The pipeline state that an item needs, in any pass. */
typedef struct Permutation {
    uint32_t variant; /* DRAW_ bits */
    ScreeCull cull;
    const ScreeMaterialShader *shader; /* or NULL */
    bool is_used;                      /* by some merged draw */
    bool is_skipped;                   /* in this frame, as its pipelines are compiling */
    bool blends;                       /* it is drawn after the opaque items */
} Permutation;

/* One draw call: of a single item, or instanced. */
typedef struct MergedDraw {
    uint32_t permutation, block;
    uint32_t first_index, index_count;
    uint32_t first_row, item_count;
} MergedDraw;

typedef union DrawRow {
    DrawItem item;
    float floats[4];
} DrawRow;

typedef struct UnsortedDraw {
    MergedDraw merged;
    DrawItem item;
} UnsortedDraw;

/* The draws of one or more views. Its arrays are kept from frame to frame. All zero is empty. */
typedef struct Draws {
    Array(Permutation) permutations; /* in pairs, of which the second has DRAW_INSTANCED */
    Array(MergedDraw) merged_draws;
    Array(DrawRow) rows;
    uint64_t triangles;
    GpuBuffer buffer; /* of the rows */
    ScreeResource resource;

    Array(uint32_t) deformation_rows; /* by candidate, shared by all views; NO_INDEX until needed */
    Array(uint32_t) visible;
    Array(UnsortedDraw) unsorted;
    Array(ScreeSortItem) order;
} Draws;

typedef struct DrawsRequest {
    const Candidates *candidates;
    const DrawGeometry *geometry;
    ScreeFrustum frustum; /* in the world */
    DVec3 eye, forward;
    bool is_orthographic, is_for_shadows;
    bool has_lens; /* then view distances are from the eye, and not along `forward` */
    ScreeSides sides;
    bool all_solid; /* treat blended parts as opaque where alpha is at least 0.5 */
} DrawsRequest;

typedef struct CameraDraws {
    Range opaque, blended; /* ranges of merged draws; `blended` follows `opaque` */
    uint32_t instances;    /* drawn only by the draw list */
    uint64_t triangles;
    /* Bounds of the blended draws as shadow receivers: in world space, and in view distance. */
    DBox blended_bounds;
    double blended_near, blended_far;
} CameraDraws;

/* Converts eye-relative planes to world space, padded for float rounding. */
ScreeFrustum draws_world_frustum(ScreeFrustum frustum, DVec3 eye);

void draws_clear(Draws *draws);
ScreeResult draws_add_view(Draws *draws, const DrawsRequest *request, CameraDraws *out);
/* Adds the permutations of all candidates, and no draws. It ignores the request's camera. */
ScreeResult draws_list_permutations(Draws *draws, const DrawsRequest *request);
/* Call it after the last view, and only if there are merged draws. */
void draws_upload(Draws *draws, PassBuilder *builder);
void draws_free(Draws *draws, ScreeDevice *device);

#endif
