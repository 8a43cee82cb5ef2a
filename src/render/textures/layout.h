/* Virtual textures as shaders read them. C and GLSL both include this file.
 *
 * Each mip is cut into tiles of TILE_SIZE texels. A tile also holds a border to its right and below it, wrapped around
 * the mip's edges, so a bilinear sample always lies in one tile, and an anisotropic one nearly always. The mips of at
 * most TAIL_SIZE texels a side share one tile, the mip tail.
 *
 * A tile is known by its key. With c and r the bits that a column and a row take at its mip, that is
 *
 *     first_key + (the tail's mip - mip) + ((1 << r | row) << c | column)
 *
 * The page table is a hash table from keys to places in the pool, so its size follows the pool and not the textures.
 * The feedback image has a word for each of its entries. A shader writes the key that it looked for where the search
 * ended: at the tile's entry, or at an empty one. Missing tiles may overwrite each other there, and the loser is heard
 * in a later frame. After those words comes a flag for each camera, set if it missed any tile. */
#ifndef SCREE_RENDER_TEXTURES_LAYOUT_H
#define SCREE_RENDER_TEXTURES_LAYOUT_H

#include "render/core/layout.h"

#define TILE_BITS 7U
#define TILE_SIZE 128U
#define TILE_BORDER 8U /* but one texel along an axis of at most half a tile */

/* The tail's first mip is at its corner. The others lie beside it, from top to bottom. */
#define TAIL_SIZE 8U
#define TAIL_LEFT 9U
#define TAIL_STEP 5U

/* A place is layer << 2 * PLACE_BITS | y << PLACE_BITS | x, in texels. */
#define PLACE_BITS 11U
#define POOL_SIDE 2048U

/* Fibonacci hashing, with linear probing. A key of 0 marks an empty entry. */
#define KEY_HASH_FACTOR 0x9E3779B1U

/* The page table and the feedback are images with rows this long. The table has one more row on top, whose first texel
 * has the number of entries, and the pool's height << 16 | width. Asking the images for their sizes went wrong in
 * the small rasterizer under Wine. */
#define KEY_ROW 256U

#define MAX_ANISOTROPY 8U

#endif
