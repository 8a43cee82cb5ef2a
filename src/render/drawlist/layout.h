/* The draw list as shaders read it. C and GLSL both include this file. */
#ifndef SCREE_RENDER_DRAWLIST_LAYOUT_H
#define SCREE_RENDER_DRAWLIST_LAYOUT_H

#include "render/core/layout.h"

#define BLOCK_SET 1 /* binding 0 is the block of geometry */

/* The bits of specialization constant 0, which makes each permutation from the one source. */
#define DRAW_SKINNED 1U
#define DRAW_MORPHED 2U
#define DRAW_MASKED 4U
#define DRAW_BLENDED 8U
#define DRAW_BY_TRIANGLE 16U /* without an index buffer, so that each vertex knows its triangle */
#define DRAW_CASTS 256U      /* into a shadow cascade; bits 5 to 7 are the LIT_ bits */
#define DRAW_NORMALS 512U    /* this and the next replace the ids that STAGE_IDS writes */
#define DRAW_BARYCENTRICS 1024U
#define DRAW_INSTANCED 2048U /* each instance reads its item from the draw buffer; else the one item is pushed */
#define DRAW_SHOW_SHIFT 12U

#define WHITE_VERTEX 0xFFFFFFFFU /* the colour of a mesh that has none */

#define ITEM_MIRRORED 0x80000000U
#define ITEM_CROSSES_EYE_PLANE 0x40000000U /* some of its instance may be behind the eye */

/* One part of one instance. It is a row of the draw buffer, which instanced draws index by gl_InstanceIndex. */
SHARED_STRUCT(DrawItem) {
    U32 instance;
    U32 material;    /* with the ITEM_ bits */
    U32 piece;       /* its piece's word offset in the block */
    U32 deformation; /* first row of: a count; that many (morph target, weight) rows; three rows per joint */
};
SHARED_SIZE(DrawItem, 16)

/* An item that may cast into a shadow cascade, with its box relative to the eye. */
SHARED_STRUCT(Caster) {
    uvec4 item; /* a DrawItem */
    float center_x, center_y, center_z;
    U32 view;
    float extent_x, extent_y, extent_z;
    U32 draw; /* the merged draw that it belongs to */
};
SHARED_SIZE(Caster, 48)

/* A piece's header. Most words are the offset of a PlainMesh array in the block, or 0 if the array is missing. */
#define PIECE_TO_GRID 0U /* four floats: an offset, and a scale that is applied first */
#define PIECE_INDICES 4U
#define PIECE_POSITIONS 5U
#define PIECE_NORMALS 6U
#define PIECE_TANGENTS 7U
#define PIECE_UVS 8U /* two words, one per UV set */
#define PIECE_COLORS 10U
#define PIECE_JOINTS 11U
#define PIECE_WEIGHTS 12U
#define PIECE_FACE_IDS 13U /* an offset, or FACE_IDS_IN_ORDER if each face id is the triangle's index */
#define FACE_IDS_IN_ORDER 1U
#define PIECE_MORPHS 14U /* three for each target: its positions, normals and tangents */

/* Push constants of every draw. */
SHARED_STRUCT(DrawConstants) {
    U32 view;
    float viewport_width, viewport_height; /* with DRAW_CASTS; the shadow map is the viewport's top left part */
    U32 unused;
    DrawItem item; /* without DRAW_INSTANCED */
};

#endif
