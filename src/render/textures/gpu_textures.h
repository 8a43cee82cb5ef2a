/* A renderer's virtual textures: tiles stream by GPU feedback into one bounded pool (van Waveren, "Software Virtual
 * Textures", 2012). layout.h explains what shaders see. */
#ifndef SCREE_RENDER_TEXTURES_GPU_TEXTURES_H
#define SCREE_RENDER_TEXTURES_GPU_TEXTURES_H

#include "render/textures/tile_images.h"

/* The tiles that one live view, or one frame of a batch, needs. All zero is none; set `is_live` before its first use.
 * Live views share the pool. A frame of a batch must be complete, so it is ranked alone. */
typedef struct TileRequests {
    Array(uint32_t) keys;
    bool is_live, is_listed;
    uint64_t pixels;     /* of its image */
    uint64_t live_frame; /* GpuTextures.live_frames when they came */
    struct TileRequests *next;
} TileRequests;

typedef struct GpuTextures {
    ScreeDevice *device;
    TileResidency residency;
    TileLoader loader;
    TileImages images;

    /* Sizes of the pool, in slots. */
    uint32_t max_slots;    /* the user's limit, or a share of the device's memory */
    uint32_t usual_slots;  /* what it starts with in a large scene; by default, also the limit for a live 1080p view */
    uint32_t device_slots; /* the most that the device had memory for, or UINT32_MAX */
    uint32_t ranked_slots; /* the limit of the last ranking */
    bool has_own_limit;

    TileRequests *live_requests;    /* linked list */
    uint64_t live_frames;           /* whose requests have come; batches do not age live requests */
    const TileRequests *ranked_for; /* the requests ranked last, or NULL */
    Array(uint32_t) keys;           /* scratch */
    uint64_t frame;                 /* the one being built, counted from 1 */
    bool waits;                     /* that frame blocks until its requested tiles are read */
} GpuTextures;

/* ---- gpu_textures.c ---- */

/* A limit of 0 bytes means the default. */
GpuTextures gpu_textures_init(ScreeDevice *device, uint64_t limit_bytes, Jobs *jobs, const ScreeLogger *logger);
/* Removes the sets that are left. */
void gpu_textures_free(GpuTextures *textures);

/* An asset has one set, however often it is added. `out` is NULL if it has no textures, which the two functions after
 * this accept. */
ScreeResult gpu_textures_add(GpuTextures *textures, const ScreeAsset *asset, TextureSet **out);
void gpu_textures_remove(GpuTextures *textures, TextureSet *set);
/* NULL if the asset's material has no such map. */
const VirtualTexture *texture_set_find_map(const TextureSet *set, uint32_t material, MapKind kind);

/* Allows unreadable tiles to be retried, and a pool that found no memory to try growing again. */
void gpu_textures_reset_failures(GpuTextures *textures);

/* For a frame that samples textures: streams, and adds the passes that upload what has changed. */
TextureResources gpu_textures_sync(GpuTextures *textures, PassBuilder *builder, Transfers *transfers,
                                   uint32_t camera_count);
/* Call it after each such frame. */
void gpu_textures_submitted(GpuTextures *textures);

double gpu_textures_pool_mib(const GpuTextures *textures);

/* ---- tile_requests.c ---- */

/* The feedback image of frame `frame`. Its view had been unchanged for `still_frames` frames. */
typedef struct TileFeedback {
    const uint32_t *words;
    uint32_t table_entries, camera_count, still_frames;
    uint64_t frame, pixels;
} TileFeedback;

static inline bool tile_feedback_camera_missed(const TileFeedback *feedback, uint32_t camera) {
    return feedback->words[feedback->table_entries + camera] != 0;
}

/* Replaces `requests` with a finished frame's, ranks the tiles, and returns that frame's streaming status. */
ScreeResult gpu_textures_learn(GpuTextures *textures, TileRequests *requests, const TileFeedback *feedback,
                               StreamingStatus *out);

/* Makes the next frame stream for `requests`, ranking again if another view or batch was ranked last. */
ScreeResult gpu_textures_prioritize(GpuTextures *textures, const TileRequests *requests);

void gpu_textures_drop_requests(GpuTextures *textures, TileRequests *requests);

#endif
