/* Draws a scene on a device, live or into memory.
 *
 * A renderer has what all cameras share: the scene in GPU memory, the geometry pool, textures and pipelines. A view has
 * what one live camera keeps between frames. A batch (<scree/batch.h>) draws many cameras at once. All of them submit,
 * so they belong to the device's submitting thread. */
#ifndef SCREE_RENDERER_H
#define SCREE_RENDERER_H

#include <scree/graph.h>
#include <scree/jobs.h>
#include <scree/scene.h>

#define SCREE_NO_ID 0xFFFFFFFFU
#define SCREE_MAX_SAMPLES 4096U

typedef struct ScreeRenderer ScreeRenderer;
typedef struct ScreeView ScreeView;

typedef struct ScreeRendererDesc {
    ScreeDevice *device; /* both must outlive the renderer */
    ScreeScene *scene;
    uint64_t pool_bytes;    /* the most GPU memory for streamed geometry; default: an eighth of the device's */
    uint64_t texture_bytes; /* the most for streamed texture tiles; default: 512 MiB, and more if a view needs it */
    uint32_t threads;       /* for recording, compiling, streaming and decoding; as in ScreeJobsDesc */
    ScreeLogger logger;
    ScreeJobs *jobs; /* the workers to use, in place of `threads` new ones */
    uint64_t reserved[15];
} ScreeRendererDesc;

/* Fails, naming what is missing, on a device that cannot run the renderer. */
SCREE_API ScreeResult scree_renderer_create(const ScreeRendererDesc *desc, ScreeRenderer **out);
SCREE_API void scree_renderer_destroy(ScreeRenderer *renderer);

/* On a device that lacks any of these, a renderer draws the same images more slowly, with its portable shaders. */
enum {
    SCREE_FULL_TIER = SCREE_CAN_ATOMICS_64 | SCREE_CAN_TABLE
};

typedef enum ScreePath {
    SCREE_PATH_GPU, /* clusters, and the draw list for what is not cooked */
    SCREE_PATH_CPU, /* the draw list for everything, in full detail */
} ScreePath;

/* Who rasterizes clusters. */
typedef enum ScreeRaster {
    SCREE_RASTER_AUTO, /* the fastest split between them for the device */
    SCREE_RASTER_COMPUTE,
    SCREE_RASTER_HARDWARE,
    SCREE_RASTER_MESH,
} ScreeRaster;

typedef enum ScreeSides {
    SCREE_SIDES_AUTO, /* as each material says */
    SCREE_SIDES_ONE,
    SCREE_SIDES_TWO,
} ScreeSides;

/* All but the first are views of data: no sky, fog, bloom or tone mapping, and black unless there is a background. */
typedef enum ScreeShow {
    SCREE_SHOW_SHADED,
    SCREE_SHOW_ALBEDO,
    SCREE_SHOW_NORMALS, /* in world space; a PNG's bytes are 255 * (n + 1) / 2 */
    SCREE_SHOW_CLUSTERS,
    SCREE_SHOW_TRIANGLES,
    SCREE_SHOW_LOD,
    SCREE_SHOW_OVERDRAW,
} ScreeShow;

typedef enum ScreeLighting {
    SCREE_LIGHTING_LIT,
    SCREE_LIGHTING_UNLIT, /* base colours exactly, as for a scan: no lights, shadows, fog, bloom or tone mapping */
} ScreeLighting;

/* Of lit surfaces and the sky. A flat background and unlit materials keep their colours. */
typedef enum ScreeTonemap {
    SCREE_TONEMAP_NEUTRAL, /* Khronos PBR Neutral */
    SCREE_TONEMAP_NONE,    /* clamps */
} ScreeTonemap;

/* What a depth measures, from the eye to the surface. */
typedef enum ScreeDepthAlong {
    SCREE_DEPTH_AUTO, /* along the ray for SCREE_LENS_FISHEYE and the lenses after it; otherwise along the axis */
    SCREE_DEPTH_AXIS, /* the view axis: z, which is negative behind the camera */
    SCREE_DEPTH_RAY,  /* the pixel's own ray: range */
} ScreeDepthAlong;

typedef enum ScreeNormalSpace {
    SCREE_NORMALS_WORLD,
    SCREE_NORMALS_CAMERA, /* OpenCV's axes: x right, y down, z along the view axis */
} ScreeNormalSpace;

/* The lit scene, before samples are averaged and before bloom and tone mapping. */
typedef struct ScreeFrameImages {
    uint32_t width, height;
    ScreeResource color; /* linear, RGBA16_FLOAT; replace it with the version that you write, or with its like */
    ScreeResource depth; /* R32_FLOAT: distance along the view axis or, with a lens, the ray; 0 where nothing is hit */
    uint64_t reserved[8];
} ScreeFrameImages;

/* Your own passes. `add` declares them in the renderer's graph, once for every frame; its failure fails the frame. */
typedef struct ScreeUserPasses {
    ScreeResult (*add)(ScreeGraph *graph, ScreeFrameImages *images, void *user);
    void *user;
} ScreeUserPasses;

typedef struct ScreeFrameDesc {
    uint32_t width, height; /* default 1920 by 1080 */
    ScreeCamera camera;
    const ScreeCamera *culling_camera; /* chooses what is drawn, to look at the cut from outside; default: `camera` */
    float error_px;                    /* the largest deviation allowed on screen; default 1, or 0 to capture ids */
    bool full_detail;                  /* an error of 0: draws the source triangles */
    ScreePath path;
    ScreeRaster raster;
    ScreeSides sides;
    ScreeShow show;
    ScreeTonemap tonemap;
    bool no_occlusion;
    const float *background; /* a flat linear red, green and blue, which is shown as it is; default: the sky */
    double sky_up[3];        /* where the sky is, and so the sun; default 0, 1, 0 */
    /* A scene with lights of its own has no default sun. Its brightest directional light, if any, is the sun. */
    double to_sun[3];       /* default: high, and to the left of a model that faces +z */
    const float *sun_color; /* linear irradiance; pi lights white to 1; default: about 3, and warm */
    float exposure;         /* multiplies the scene's own lights; default: what brings the brightest down to 3 */
    float fog_density;      /* exp(-density * distance) of a surface's light gets through */
    bool no_shadows, no_bloom;
    /* A smooth still is the mean of `samples` jittered frames; default 1. A capture draws them all. To smooth a live
     * view while it rests, count `sample` up from 0, one a frame: each image is the mean of the samples so far. */
    uint32_t samples, sample;
    ScreeUserPasses passes;
    ScreeTiming timing;
    uint64_t lighting; /* a ScreeLighting */
    bool transparent; /* no sky or background: alpha is the share of the pixel that surfaces cover. Otherwise it is 1 */
    bool wait_for_pipelines; /* scree_view_draw stalls while they compile, and leaves nothing out */
    uint64_t depth_along;    /* a ScreeDepthAlong, for the depths of captures and batches */
    uint64_t normal_space;   /* a ScreeNormalSpace, for a batch's normals */
    double time_seconds;     /* for material shaders, which get it as a float */
    uint64_t reserved[27];
} ScreeFrameDesc;

/* ---- Views ---- */

/* Give each live camera a view of its own: its occlusion history, streaming requests, sample accumulation, statistics
 * and image. Destroy a view before its renderer. */
SCREE_API ScreeResult scree_view_create(ScreeRenderer *renderer, ScreeView **out);
SCREE_API void scree_view_destroy(ScreeView *view);

/* The view that the renderer's own calls draw. The renderer owns it. */
SCREE_API ScreeView *scree_renderer_view(ScreeRenderer *renderer);

/* A texture of yours to draw into, at its first mip and layer.
 * - RGBA8 or BGRA8, with or without _SRGB: tone-mapped sRGB bytes, with straight alpha.
 * - RGBA16_FLOAT or RGBA32_FLOAT: linear light with bloom but no tone mapping, premultiplied by alpha.
 * An RGBA8 storage texture of the frame's size is written in place; anything else takes a copy. */
typedef struct ScreeViewTarget {
    ScreeTexture texture;
    ScreeAccess *state;       /* required; how it was last used, as in ScreeGraphImportDesc */
    ScreeAccess final_access; /* to leave it ready for; default: as the frame wrote it */
    uint32_t x, y;            /* of the image's top left corner. A frame without a size fills the rest of the texture */
    uint64_t reserved[8];
} ScreeViewTarget;

/* Submits one frame inside the device's current frame, and does not wait for it. `image` (may be NULL) receives the
 * target's texture or, if `target` is NULL, the view's own: RGBA8 with sRGB values, ready for SCREE_ACCESS_COPY_READ
 * and valid until the view next draws.
 *
 * Unless the frame asks to, this never waits for a pipeline. Meshes of the draw list whose pipelines are compiling are
 * left out. Clusters go without a material shader that is compiling, or are left out if it cuts their mask. If the
 * frame's own pipelines are compiling, nothing is drawn: `image` is zero and the last image stays. Either way the
 * statistics are not `settled`. A renderer with one thread has no worker, and compiles inside this call.
 *
 * If a list on the GPU overflows, the frame lacks geometry and its statistics say so; later frames have longer lists.
 */
SCREE_API ScreeResult scree_view_draw(ScreeView *view, const ScreeFrameDesc *frame, const ScreeViewTarget *target,
                                      ScreeTexture *image);

/* The short way: draws the renderer's own view into its own image, with `wait_for_pipelines`. */
SCREE_API ScreeResult scree_renderer_draw(ScreeRenderer *renderer, const ScreeFrameDesc *frame, ScreeTexture *image);

/* ---- Captures: complete images in host memory, from the renderer's own view ---- */

/* The caller's arrays of width * height pixels, top row first. Each may be NULL.
 *
 * A capture with ids draws the source triangles unless the frame sets `error_px`. Only a model that was cooked with
 * `face_ids` knows their numbers. Others give instances alone, with a warning, and never raise the detail. */
typedef struct ScreePicture {
    uint8_t *rgba; /* sRGB */
    float *depth;  /* as the frame's `depth_along` says; 0 where nothing is hit */
    uint32_t *ids; /* instance, then source triangle; SCREE_NO_ID if there is none or it is not known */
    uint64_t reserved[8];
} ScreePicture;

/* Takes in the scene's changes, and has worker threads compile the pipelines that frames like this one need, wherever
 * their camera looks. Optional: call it before loading a model and again after, so that no frame stops to compile.
 * `capture` is NULL for live frames; only which of its arrays are NULL matters. */
SCREE_API ScreeResult scree_renderer_prepare(ScreeRenderer *renderer, const ScreeFrameDesc *frame,
                                             const ScreePicture *capture);

/* How many pipelines are still compiling. Poll it after scree_renderer_prepare to know when a frame can be drawn whole.
 */
SCREE_API uint32_t scree_renderer_pending_pipelines(ScreeRenderer *renderer);

/* Draws frames until one is complete, which is often the first, and waits for it. The same scene and descriptor always
 * give the same image, if the view fits the pool. Fails if a page that it needs is unreadable, or if full detail does
 * not fit. Call it outside the device's frames. */
SCREE_API ScreeResult scree_renderer_capture(ScreeRenderer *renderer, const ScreeFrameDesc *frame,
                                             const ScreePicture *picture);

/* For many images: several captures of one renderer can be under way at once, each with its own memory, which the GPU
 * fills and any thread may read. Images and failures are those of scree_renderer_capture. */
typedef struct ScreeCapture ScreeCapture;

typedef struct ScreeCaptureDesc {
    bool rgba, depth, ids; /* which of ScreePicture's arrays to make */
    uint64_t reserved[4];
} ScreeCaptureDesc;

typedef struct ScreeCaptured {
    bool is_complete;    /* if not, the rest is zero */
    const uint8_t *rgba; /* the arrays are valid until the capture begins again or is destroyed */
    size_t rgba_pitch;   /* bytes from one row to the next; the other arrays have no gaps */
    const float *depth;
    const uint32_t *ids;
    uint64_t reserved[8];
} ScreeCaptured;

/* Destroy a capture before its renderer. */
SCREE_API ScreeResult scree_capture_create(ScreeRenderer *renderer, const ScreeCaptureDesc *desc, ScreeCapture **out);
SCREE_API void scree_capture_destroy(ScreeCapture *capture);

/* Submits a first frame and does not wait for it. Call it outside the device's frames. Until the image is complete,
 * keep the scene and whatever `frame` points at as they are. */
SCREE_API ScreeResult scree_capture_begin(ScreeCapture *capture, const ScreeFrameDesc *frame);

/* Waits for the capture's image, and draws it again as often as it takes to be complete. */
SCREE_API ScreeResult scree_capture_continue(ScreeCapture *capture, ScreeCaptured *out);

/* ---- Statistics ---- */

typedef struct ScreeFrameStats {
    uint64_t frame; /* counted from 1; zero if no frame has finished */
    uint32_t instances_drawn, clusters_drawn;
    uint64_t triangles_drawn; /* in the main view, before per-triangle tests */
    bool overflow;            /* a list on the GPU was too short */
    bool settled;             /* nothing overflowed, and nothing that the view needs is still on its way */
    bool pool_too_small;      /* for the view, which is drawn coarser than asked */
    uint64_t resident_bytes;  /* of geometry in GPU memory */
    uint64_t pool_bytes;      /* the most that it may take */
    uint64_t texture_bytes;   /* of the pool of texture tiles there */
    uint64_t draw_list_bytes; /* of its meshes there, which are outside the pool */
    uint32_t draw_calls, dispatches;
    uint32_t pipelines_compiled; /* that this frame had to wait for */
    double cpu_ms;               /* in the call that drew it */
    double record_ms;            /* of that, recording the draw list's passes */
    double frame_ms;             /* all GPU work */
    double visibility_ms;        /* clearing, culling, building the HZB and rasterizing the main view */
    ScreeGraphTimes gpu;
    uint64_t pipelines_pending;      /* that were still compiling when the view last drew, and that it went without */
    uint64_t tile_bytes;             /* the part of `texture_bytes` that holds tiles */
    uint64_t tiles_resident;         /* in that pool */
    uint64_t tiles_requested;        /* by the view */
    uint64_t texture_pool_too_small; /* 1 if the view's tiles do not fit, so that it is blurred */
    uint64_t reserved[11];
} ScreeFrameStats;

/* Of the view's newest frame that the GPU has finished. Never waits. */
SCREE_API ScreeFrameStats scree_view_stats(ScreeView *view);

/* The last frame's graph, for scree_graph_dot. The view owns it. */
SCREE_API ScreeGraph *scree_view_graph(ScreeView *view);

/* The same two, for the renderer's own view. */
SCREE_API ScreeFrameStats scree_renderer_stats(ScreeRenderer *renderer);
SCREE_API ScreeGraph *scree_renderer_graph(ScreeRenderer *renderer);

#endif
