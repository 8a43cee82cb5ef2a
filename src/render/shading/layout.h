/* The bins of the material pass; see bins.h. C and GLSL both include this file. */
#ifndef SCREE_RENDER_SHADING_LAYOUT_H
#define SCREE_RENDER_SHADING_LAYOUT_H

#include "render/core/layout.h"

#define BIN_TILE 32U /* pixels a side, of the tiles that one group sorts */
#define BIN_TILE_PIXELS (BIN_TILE * BIN_TILE)
#define SORT_GROUP (BIN_TILE_PIXELS / 4U) /* a thread takes four pixels */
#define MAX_BINS 64U                      /* in one round */

/* A packet is a run of one tile's entries that have the same shader: its first entry * PACKET_LENGTH + count - 1. */
#define PACKET_LENGTH 16U
#define TILE_PACKETS (BIN_TILE_PIXELS / PACKET_LENGTH) /* the most that one tile adds to one bin */
#define BIN_GROUP 128U

/* A bin's counters are the three group counts of its dispatch, and then its number of packets. They have a cache line
 * to themselves. */
#define BIN_PACKET_COUNT 3U
#define BIN_COUNTER_STRIDE 32U

/* Push constants. One buffer has the counters, packets and entries; an entry is a triangle id and y << 16 | x. */
SHARED_STRUCT(BinConstants) {
    U32 counters, packets, entries; /* first words: of the round for sorting, and of one bin for shading */
    U32 bin_capacity;               /* in packets */
    U32 first_shader;
    U32 first_tile, tiles_x, camera_tiles;
};

#endif
