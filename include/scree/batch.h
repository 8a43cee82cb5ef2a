/* Draws many cameras at once into arrays in GPU memory. The same few dispatches cull, rasterize and shade them all, and
 * each image is the one that scree_renderer_capture gives for its camera alone.
 *
 *     scree_batch_begin(batch, &frame, cameras, count);
 *     for (ScreeBatchImages images; scree_batch_next(batch, &images) == SCREE_OK && images.count;)
 *         use(&images);
 *
 * A batch belongs to its renderer's thread, and is used outside the device's frames. Several can be under way at once,
 * which keeps the GPU busy while you use the images of one. */
#ifndef SCREE_BATCH_H
#define SCREE_BATCH_H

#include <scree/cuda.h>
#include <scree/renderer.h>

typedef struct ScreeBatch ScreeBatch;

typedef struct ScreeBatchDesc {
    bool color, depth, normal, instance, triangle, barycentric; /* which arrays of ScreeBatchImages to make */
    bool readback;                                              /* also copy them to host memory */
    /* The most memory for the arrays, which always hold one image. Default: an eighth of the device's, and with
     * readback at most 1 GiB. */
    uint64_t max_bytes;
    uint64_t reserved[8];
} ScreeBatchDesc;

/* Images lie one after the other, top row first, with no gaps. All zero if the array was not asked for. */
typedef struct ScreeBatchArray {
    ScreeBuffer buffer; /* ready for copies and for shaders to read; it may be longer than its images */
    const void *host;   /* the same bytes, which any thread may read; NULL without `readback` */
    uint64_t image_bytes;
} ScreeBatchArray;

/* The images of cameras `first` to `first + count - 1`. They stay valid until the batch is next used. */
typedef struct ScreeBatchImages {
    uint32_t first, count;
    uint32_t width, height;
    ScreeBatchArray color; /* 4 bytes: sRGB red, green and blue, and alpha */
    ScreeBatchArray depth; /* a float, as the frame's `depth_along` says; 0 where nothing is hit */
    /* 3 floats: the mesh's unit normal in the frame's `normal_space`, on the side that is seen and before any normal
     * map; or 0 */
    ScreeBatchArray normal;
    ScreeBatchArray instance; /* a uint32_t: its number, or SCREE_NO_ID */
    ScreeBatchArray triangle; /* a uint32_t: its number in the source, or SCREE_NO_ID; see ScreePicture */
    /* 3 floats: the weights of the source triangle's corners, in the file's order; 0 where they are not known */
    ScreeBatchArray barycentric;
    uint32_t submissions; /* that these images took */
    uint32_t redrawn;     /* how many times an image was drawn again, for lack of pages or of list capacity */
    uint64_t reserved[16];
} ScreeBatchImages;

/* Your memory for all the images of one array, laid out as in ScreeBatchArray. A batch with `readback` takes `host`,
 * and another takes `buffer` or `cuda`, with which the GPU must be done. If each is a storage buffer under 4 GiB that a
 * shader can bind whole, or has one, the images are drawn in place; otherwise the GPU copies them there. */
typedef struct ScreeBatchTarget {
    ScreeBuffer buffer;
    const ScreeCudaMemory *cuda;
    void *host;
    uint64_t host_bytes;
} ScreeBatchTarget;

/* One target for each array of the batch, and none for the others. */
typedef struct ScreeBatchTargets {
    ScreeBatchTarget color, depth, normal, instance, triangle, barycentric;
    ScreeProgress progress; /* called on the drawing thread, before each submission and at the end */
    uint64_t reserved[16];
} ScreeBatchTargets;

/* Destroy a batch before its renderer. */
SCREE_API ScreeResult scree_batch_create(ScreeRenderer *renderer, const ScreeBatchDesc *desc, ScreeBatch **out);
SCREE_API void scree_batch_destroy(ScreeBatch *batch);

/* As scree_renderer_prepare, for the batch's arrays. Of `frame->camera`, only the lens is read. */
SCREE_API ScreeResult scree_batch_prepare(ScreeBatch *batch, const ScreeFrameDesc *frame);

/* Checks the cameras, which take the place of `frame->camera`, and submits as many as fit without waiting for the GPU.
 * Abandons any earlier cameras. Keep the scene as it is until the last image has come. Triangles and barycentrics draw
 * the source triangles unless the frame sets `error_px`. */
SCREE_API ScreeResult scree_batch_begin(ScreeBatch *batch, const ScreeFrameDesc *frame, const ScreeCamera *cameras,
                                        uint32_t count);

/* Waits for the next images, in order: all of them, unless they outgrow the arrays. After the last, `count` is 0.
 * Cameras that do not fit the memory or the pool together are drawn apart, so this fails only where
 * scree_renderer_capture would for one of them. A failure abandons the rest. */
SCREE_API ScreeResult scree_batch_next(ScreeBatch *batch, ScreeBatchImages *out);

/* In place of those two: draws any number of cameras into memory that you keep. When it returns, also after a
 * failure, the GPU is done with the targets. Buffers are then as ScreeBatchArray's are. */
SCREE_API ScreeResult scree_batch_draw(ScreeBatch *batch, const ScreeFrameDesc *frame, const ScreeCamera *cameras,
                                       uint32_t count, const ScreeBatchTargets *targets);

/* The camera that the batch's last failure was about, or SCREE_NO_ID. */
SCREE_API uint32_t scree_batch_failed_camera(const ScreeBatch *batch);

/* Of the newest finished submission of any of the renderer's batches, with its counts summed over its cameras. */
SCREE_API ScreeFrameStats scree_batch_stats(ScreeBatch *batch);

#endif
