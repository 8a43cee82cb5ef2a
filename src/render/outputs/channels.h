/* The arrays of a batch, and the passes that fill them. Each channel has a pass of its own, so one that is not asked
 * for costs nothing. */
#ifndef SCREE_RENDER_OUTPUTS_CHANNELS_H
#define SCREE_RENDER_OUTPUTS_CHANNELS_H

#include "render/drawlist/draw_list.h"
#include "render/outputs/layout.h"
#include "render/post/post.h"

/* A set of channels. */
typedef uint32_t Channels;

#define CHANNEL_BIT(channel) (1U << (channel))

/* The channels that exist only for source triangles, not for simplified ones. */
#define SOURCE_CHANNELS                                                                                                \
    (CHANNEL_BIT(CHANNEL_TRIANGLE) | CHANNEL_BIT(CHANNEL_BARYCENTRIC) | CHANNEL_BIT(CHANNEL_ID_PAIR))

/* What a finished array is ready for. */
#define CHANNEL_ARRAY_ACCESS (SCREE_ACCESS_COPY_READ | SCREE_ACCESS_COMPUTE_READ | SCREE_ACCESS_GRAPHICS_READ)

/* All zero is empty. */
typedef struct ChannelArrays {
    GpuBuffer gpu[CHANNEL_COUNT];
    GpuBuffer host[CHANNEL_COUNT]; /* with `readback`, their copies */
    bool readback;
} ChannelArrays;

static inline uint64_t channel_image_bytes(uint32_t channel, uint32_t width, uint32_t height) {
    return (uint64_t)width * height * CHANNEL_WORDS(channel) * sizeof(uint32_t);
}

/* A plural, such as "depths". */
const char *channel_name(uint32_t channel);

/* Makes the arrays hold an image for each of the extent's cameras. Growing loses their contents. */
ScreeResult channel_arrays_reserve(ChannelArrays *arrays, ScreeDevice *device, Channels channels, Extent extent);
void channel_arrays_free(ChannelArrays *arrays, ScreeDevice *device);

/* The arrays as resources of one frame. */
typedef struct ChannelOutputs {
    Channels channels;
    ChannelConstants constants;
    ChannelArrays *arrays;
    const uint32_t *image_indices; /* for each camera, ascending; they last for the frame */
    ScreeResource indices, gpu[CHANNEL_COUNT];
} ChannelOutputs;

/* What the draw list has to draw for these channels. */
DrawAttributes channels_draw_attributes(Channels channels);

void channels_request_pipelines(PipelineRequests *requests, Channels channels, const VisibilitySettings *visibility,
                                SceneFeatures scene, bool has_draw_list);

/* Fills in the resources of `outputs`. `transfers` is an earlier pass, to which the upload of the indices is added. */
void channels_import(PassBuilder *builder, Transfers *transfers, uint32_t camera_count, ChannelOutputs *outputs);

/* Where tone mapping writes the colour channel, if there is one. */
PostOutput channels_color_output(ChannelOutputs *outputs, Extent extent);

/* Writes every channel but colour, and then reads all back if the arrays ask for that. It merges blended surfaces into
 * the visibility buffer, so it comes last. */
void channels_add_passes(PassBuilder *builder, Visibility *v, DrawList *draw_list, ChannelOutputs *outputs);

#endif
