/* The work lists that connect the passes of the cluster pipeline. C and GLSL both include this file. */
#ifndef SCREE_RENDER_CLUSTERS_LAYOUT_H
#define SCREE_RENDER_CLUSTERS_LAYOUT_H

#include "render/core/layout.h"

/* Two-phase occlusion culling. The early phase draws what last frame's HZB does not hide, and defers the rest. The late
 * phase tests the deferred items against a new HZB, built from the early phase's depth. */
#define PHASE_EARLY 0U
#define PHASE_LATE 1U
#define PHASE_COUNT 2U

#define MIN_VIEW_BITS 3U /* of an instance-view id; all that the full tier has without VARIANT_MANY_VIEWS */

/* A list's index is kind * PHASE_COUNT + phase. A work item is two words, given below for each kind. "id" is an
 * instance-view id; see ClusterSetup.view_bits. */
#define LIST_COMPUTE 0U            /* id, cluster: visible, for the compute rasterizer */
#define LIST_TINY 1U               /* the same, with at most TINY_TRIANGLES triangles */
#define LIST_HARDWARE 2U           /* the same, for the graphics pipeline */
#define LIST_LARGE 3U              /* triangle id, parts << 16 | part: part of a triangle too large for one thread */
#define LIST_DEFERRED_INSTANCES 4U /* id, unused: occluded in the early phase; only the late list is used */
#define LIST_DEFERRED_CLUSTERS 5U  /* id, cluster: the same */
#define LIST_CLUSTERS 6U           /* id, a run of clusters to test */
#define LIST_NODES 7U              /* id, a run of nodes to test; one kind per step of the BVH traversal */
#define LIST_COUNT ((LIST_NODES + MAX_TRAVERSAL_STEPS) * PHASE_COUNT)
#define LIST(kind, phase) ((kind) * PHASE_COUNT + (phase))
/* As LIST_LARGE, for the blended triangles of both phases. It takes the place of a list that is not used. */
#define LIST_BLENDED_LARGE LIST(LIST_DEFERRED_INSTANCES, PHASE_EARLY)

/* A run is first << RUN_BITS | count - 1, and takes RUN_LENGTH threads. */
#define RUN_BITS 3U
#define RUN_LENGTH 8U

/* A visibility buffer pixel is depth << 32 | triangle id, and a triangle id is slot << CORNER_BITS | 127 - triangle. A
 * slot is the index of a visible cluster in the buffer of all lists, where the visible lists come first.
 *
 * Slots depend on thread order, so atomicMax breaks depth ties differently in each run. In a saved image the lowest
 * (instance, cluster, triangle) must win, and there are two ways to ensure that. VARIANT_EXACT_TIES reads the value
 * that the atomic replaced and corrects it, which makes rasterization over twice as slow. VARIANT_CANONICAL_SLOTS
 * stores a canonical slot instead, which decreases with the cluster's scene-wide number, so atomicMax alone is right.
 * It needs a scene whose ClusterNumbers fit SLOT_BITS, and two more tables after the lists: from slot to canonical
 * slot, and from canonical slot to instance and cluster. */
#define SLOT_BITS 25U
#define MAX_SLOTS ((1U << SLOT_BITS) - 1U) /* the portable tier stores an id plus one */

/* Each list has a counter, which may exceed its capacity. Two statistics follow. Each counter has its own cache
 * line. */
#define COUNTER_INSTANCES LIST_COUNT
#define COUNTER_TRIANGLES (LIST_COUNT + 1U)
#define COUNTER_COUNT (LIST_COUNT + 2U)
#define COUNTER_STRIDE 32U
/* The counters are followed by a flag per view, set if the view's LOD cut needs a page that is not resident. */
#define VIEW_LACKS_PAGES(view) (COUNTER_COUNT * COUNTER_STRIDE + (view))

#define CULL_GROUP 128U
#define SMALL_GROUP 64U
#define LARGE_GROUP 32U
#define MESH_GROUP 32U
#define TINY_TRIANGLES 32U
#define TINY_PER_THREAD 8U /* triangles of a tiny cluster that one thread draws */

#define MESH_DRAW_WIDTH 256U /* mesh groups along x; one axis alone may exceed the device's limit */

/* Bits of specialization constant 0. */
#define VARIANT_EXACT_TIES 1U       /* equal depths go to the lowest (instance, cluster, triangle) */
#define VARIANT_OVERDRAW 2U         /* count fragments, at the pixel's index plus pixel_count */
#define VARIANT_DEPTH_ONLY 4U       /* a pixel is only its 32-bit depth; excludes the two above */
#define VARIANT_MASKS 8U            /* the scene has a material with an alpha mask */
#define VARIANT_NORMAL_OFFSETS 16U  /* the scene has a cluster with normal offsets */
#define VARIANT_CANONICAL_SLOTS 32U /* in place of VARIANT_EXACT_TIES, on the full tier */
#define VARIANT_LENS 64U            /* every view has a lens; see lenses/lens_rays.h */
#define VARIANT_ROUTES 0x800000U    /* the rasterizer draws only some materials; see raster.h */
#define VARIANT_BLENDS 0x1000000U   /* blended clusters go to the A-buffer, not the visibility buffer */

#define SIDES_AUTO 0U
#define SIDES_ONE 1U
#define SIDES_TWO 2U

SHARED_STRUCT(ClusterSetup) {
    uvec4 lists[LIST_COUNT]; /* x: the first item; y: the capacity */
    U32 instance_count;

    U32 sides;
    U32 occlusion;
    float hardware_from_px; /* clusters at least this large on screen go to LIST_HARDWARE */
    U32 pixel_count;
    U32 view_count;
    U32 view_bits;                                          /* an instance-view id is instance << view_bits | view */
    U32 first_canonical, canonical_count, first_renumbered; /* 0 without VARIANT_CANONICAL_SLOTS */
    U32 unused_0, unused_1;
};

/* Push constants of every cluster pass. */
SHARED_STRUCT(ClusterPassConstants) {
    U32 phase;
    U32 traversal_step;
    U32 quads_to_clear;    /* uvec4s of the visibility buffer */
    U32 draws_ids;         /* portable tier: set in the second raster pass, which follows all depths */
    U32 variant;           /* portable tier: the VARIANT_ bits other than MASKS, NORMAL_OFFSETS and ROUTES */
    U32 skipped_materials; /* with VARIANT_ROUTES: those with any of these MATERIAL_ bits are not drawn */
    U32 hook_word;         /* a RasterHook's own */
};

/* Indirect arguments of one phase's LIST_HARDWARE. */
SHARED_STRUCT(HardwareDraws) {
    uvec4 vertices;
    uvec4 mesh_groups;
};

#endif
