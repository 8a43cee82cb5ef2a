/* The GPU's side of virtual textures: the pool of tiles, the page table and the feedback image. */
#ifndef SCREE_RENDER_TEXTURES_TILE_IMAGES_H
#define SCREE_RENDER_TEXTURES_TILE_IMAGES_H

#include "render/core/gpu_buffer.h"
#include "render/textures/tile_loader.h"

typedef struct TileImage {
    ScreeTexture handle;
    ScreeAccess state;
    PoolShape shape;
} TileImage;

/* All zero is empty. */
typedef struct TileImages {
    TileImage pool, page_table;
    TileImage outgrown; /* holds the tiles until a frame has copied them to a larger `pool` */
    KeyEntry header;    /* the page table's first texel */
    ScreeSampler sampler;
    GpuBuffer zeros; /* the RHI clears a texture only by a copy */
} TileImages;

/* The images, as resources of this frame's graph. All zero in a frame that samples no textures. */
typedef struct TextureResources {
    ScreeResource pool, page_table, feedback;
    ScreeSampler sampler;
    uint32_t table_entries; /* the feedback's words before the cameras' flags */
    uint64_t feedback_bytes;
} TextureResources;

/* What a pass needs to sample textures, if `samples`; see shaders/shading/maps.glsl. */
#define USES_TEXTURES(samples, t)                                                                                      \
    OPTIONAL_USE(samples, BIND_TILE_TABLE, (t).page_table, SCREE_ACCESS_COMPUTE_SAMPLE, .kind = USE_TEXTURE),          \
        OPTIONAL_USE(samples, BIND_TILE_FEEDBACK, (t).feedback, SCREE_ACCESS_COMPUTE_WRITE, .kind = USE_TEXTURE),      \
        OPTIONAL_USE(samples, BIND_TILE_POOL, (t).pool, SCREE_ACCESS_COMPUTE_SAMPLE, .kind = USE_LAYERS),              \
        OPTIONAL_USE(samples, BIND_TILE_POOL_SRGB, (t).pool, SCREE_ACCESS_COMPUTE_SAMPLE, .kind = USE_SRGB_LAYERS),    \
        OPTIONAL_USE(samples, BIND_TILE_SAMPLER, (t).pool, SCREE_ACCESS_COMPUTE_SAMPLE, .kind = USE_LAYERS,            \
                     .sampler = (t).sampler)

/* Leaves them empty. */
void tile_images_free(TileImages *images, ScreeDevice *device);

/* Replaces the pool with a larger one, which gets its tiles in the next frame. A failure changes nothing. */
ScreeResult tile_images_grow_pool(TileImages *images, ScreeDevice *device, PoolShape shape);

/* Adds the passes that upload the loader's installed tiles. The page table's upload and the clearing of the feedback
 * go into `transfers`. */
TextureResources tile_images_sync(TileImages *images, PassBuilder *builder, Transfers *transfers,
                                  const TileResidency *residency, const TileLoader *loader, uint32_t camera_count);
void tile_images_submitted(TileImages *images, ScreeDevice *device);

#endif
