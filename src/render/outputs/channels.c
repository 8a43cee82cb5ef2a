#include "render/outputs/channels.h"

#include "cluster_channel_comp.shader.h"
#include "cluster_channel_lens_comp.shader.h"
#include "cluster_channel_portable_comp.shader.h"
#include "cluster_channel_portable_lens_comp.shader.h"
#include "drawn_channel_comp.shader.h"

_Static_assert(DEPTH_AXIS == SCREE_DEPTH_AXIS && DEPTH_RAY == SCREE_DEPTH_RAY, "shaders take ScreeDepthAlong as it is");

/* The second program of each pair is for lenses. */
static const Program CLUSTER_CHANNEL[TIER_COUNT][2] = {
    {{"cluster channel", .compute = &cluster_channel_comp}, {"cluster channel", .compute = &cluster_channel_lens_comp}},
    {{"cluster channel", .compute = &cluster_channel_portable_comp},
     {"cluster channel", .compute = &cluster_channel_portable_lens_comp}}};
static const Program DRAWN_CHANNEL = {"drawn channel", .compute = &drawn_channel_comp};

static const struct {
    const char *name, *pass;
    DrawAttribute drawn;
} CHANNELS[CHANNEL_COUNT] = {
    [CHANNEL_COLOR] = {"colours"},
    [CHANNEL_DEPTH] = {"depths", "write depths", DRAW_ATTRIBUTE_DEPTH},
    [CHANNEL_NORMAL] = {"normals", "write normals", DRAW_ATTRIBUTE_NORMAL},
    [CHANNEL_INSTANCE] = {"instance ids", "write instance ids", DRAW_ATTRIBUTE_INSTANCE},
    [CHANNEL_TRIANGLE] = {"triangle ids", "write triangle ids", DRAW_ATTRIBUTE_IDS},
    [CHANNEL_BARYCENTRIC] = {"barycentrics", "write barycentrics", DRAW_ATTRIBUTE_BARYCENTRIC},
    [CHANNEL_ID_PAIR] = {"ids", "write ids", DRAW_ATTRIBUTE_IDS},
};

const char *channel_name(uint32_t channel) {
    return CHANNELS[channel].name;
}

/* Allocates the exact size, without headroom, as the arrays can take much of the memory. */
static ScreeResult reserve(GpuBuffer *buffer, ScreeDevice *device, const char *name, ScreeBufferUsage usage,
                           uint64_t size_bytes) {
    if (size_bytes <= buffer->size_bytes)
        return SCREE_OK;
    gpu_buffer_free(buffer, device);
    *buffer = (GpuBuffer){.name = name, .usage = usage};
    return gpu_buffer_create(buffer, device, size_bytes);
}

ScreeResult channel_arrays_reserve(ChannelArrays *arrays, ScreeDevice *device, Channels channels, Extent extent) {
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        if (!(channels & CHANNEL_BIT(channel)))
            continue;
        uint64_t size_bytes = channel_image_bytes(channel, extent.width, extent.height) * extent.cameras;
        TRY(reserve(&arrays->gpu[channel], device, CHANNELS[channel].name, SCREE_BUFFER_STORAGE, size_bytes));
        if (arrays->readback)
            TRY(reserve(&arrays->host[channel], device, "readback", SCREE_BUFFER_READBACK, size_bytes));
    }
    return SCREE_OK;
}

void channel_arrays_free(ChannelArrays *arrays, ScreeDevice *device) {
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        gpu_buffer_free(&arrays->gpu[channel], device);
        gpu_buffer_free(&arrays->host[channel], device);
    }
}

/* One pass writes both the instance id and the triangle id. */
static DrawAttribute attribute_for(uint32_t channel, Channels channels) {
    return channel == CHANNEL_INSTANCE && channels & CHANNEL_BIT(CHANNEL_TRIANGLE) ? DRAW_ATTRIBUTE_IDS
                                                                                   : CHANNELS[channel].drawn;
}

DrawAttributes channels_draw_attributes(Channels channels) {
    DrawAttributes attributes = 0;
    for (uint32_t channel = CHANNEL_DEPTH; channel < CHANNEL_COUNT; channel++)
        if (channels & CHANNEL_BIT(channel))
            attributes |= 1U << attribute_for(channel, channels);
    return attributes;
}

static PipelineKey cluster_pipeline(Tier tier, uint32_t channel, const VisibilitySettings *visibility,
                                    SceneFeatures scene) {
    bool removes_bias = channel == CHANNEL_DEPTH && scene.has_normal_offsets;
    return (PipelineKey){.program = &CLUSTER_CHANNEL[tier][visibility_has_lenses(visibility)],
                         .variant = channel | visibility_views_variant(visibility) | deformation_variant(scene) |
                                    (removes_bias ? VARIANT_NORMAL_OFFSETS : 0)};
}

void channels_request_pipelines(PipelineRequests *requests, Channels channels, const VisibilitySettings *visibility,
                                SceneFeatures scene, bool has_draw_list) {
    for (uint32_t channel = CHANNEL_DEPTH; channel < CHANNEL_COUNT; channel++) {
        if (!(channels & CHANNEL_BIT(channel)))
            continue;
        pipelines_request(requests, cluster_pipeline(requests->tier, channel, visibility, scene));
        if (has_draw_list)
            pipelines_request(requests, (PipelineKey){.program = &DRAWN_CHANNEL, .variant = channel});
    }
}

void channels_import(PassBuilder *builder, Transfers *transfers, uint32_t camera_count, ChannelOutputs *outputs) {
    outputs->indices =
        transfers_constants(transfers, "image indices", outputs->image_indices, camera_count * sizeof(uint32_t));
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++) {
        GpuBuffer *array = &outputs->arrays->gpu[channel];
        ScreeGraphImportDesc import = {
            .buffer = array->handle, .state = &array->state, .final_access = CHANNEL_ARRAY_ACCESS};
        if (outputs->channels & CHANNEL_BIT(channel))
            outputs->gpu[channel] = scree_graph_import(builder->graph, &import);
    }
}

PostOutput channels_color_output(ChannelOutputs *outputs, Extent extent) {
    return (PostOutput){.buffer = outputs->channels & CHANNEL_BIT(CHANNEL_COLOR) ? &outputs->gpu[CHANNEL_COLOR] : NULL,
                        .image_indices = outputs->indices,
                        .encoding = ENCODING_RGBA8,
                        .row_words = extent.width};
}

static void add_channel(PassBuilder *builder, Visibility *v, ChannelOutputs *outputs, uint32_t channel,
                        ScreeResource drawn) {
    pass_add(builder, &(ShaderPass){
                          .name = CHANNELS[channel].pass,
                          .pipeline = cluster_pipeline(builder->tier, channel, &v->settings, v->scene->features),
                          .uses = {READS_VISIBILITY(v), READS(BIND_INSTANCES, v->scene->instances),
                                   READS(BIND_MESHES, v->scene->meshes), READS(BIND_IMAGE_INDICES, outputs->indices),
                                   WRITES(BIND_OUTPUT, outputs->gpu[channel]), USES_LENSES(v->lenses)},
                          .push = &outputs->constants,
                          .push_bytes = sizeof outputs->constants,
                          .groups = SCREEN_GROUPS_BY(v->extent, ROWS_PER_THREAD),
                      });
    if (!drawn.id)
        return;
    pass_add(builder,
             &(ShaderPass){
                 .name = CHANNELS[channel].pass,
                 .pipeline = {&DRAWN_CHANNEL, channel},
                 .uses = {UNIFORM_VIEWS(v->views), READS(BIND_PIXELS, v->pixels), SAMPLES_LAYERS(BIND_INPUT, drawn),
                          READS(BIND_IMAGE_INDICES, outputs->indices), WRITES(BIND_OUTPUT, outputs->gpu[channel])},
                 .push = &outputs->constants,
                 .push_bytes = sizeof outputs->constants,
                 .groups = SCREEN_GROUPS_BY(v->extent, ROWS_PER_THREAD),
             });
}

/* One copy for each run of neighbouring images. */
static void add_readback(PassBuilder *builder, Transfers *transfers, Extent extent, const ChannelOutputs *outputs,
                         uint32_t channel) {
    const uint32_t *indices = outputs->image_indices;
    uint64_t image_bytes = channel_image_bytes(channel, extent.width, extent.height);
    ScreeResource host = gpu_buffer_import(&outputs->arrays->host[channel], builder->graph);
    for (uint32_t first = 0, end = 1; first < extent.cameras; first = end++) {
        while (end < extent.cameras && indices[end] == indices[end - 1] + 1)
            end++;
        uint64_t offset = indices[first] * image_bytes;
        transfers_copy(transfers, &host, offset, outputs->gpu[channel], offset, (end - first) * image_bytes);
    }
}

void channels_add_passes(PassBuilder *builder, Visibility *v, DrawList *draw_list, ChannelOutputs *outputs) {
    ScreeResource drawn[DRAW_ATTRIBUTE_COUNT] = {0};
    draw_list_add_attributes(draw_list, builder, v, drawn);
    for (uint32_t channel = CHANNEL_DEPTH; channel < CHANNEL_COUNT; channel++)
        if (outputs->channels & CHANNEL_BIT(channel))
            add_channel(builder, v, outputs, channel, drawn[attribute_for(channel, outputs->channels)]);
    if (!outputs->arrays->readback)
        return;
    Transfers *transfers = transfers_begin(builder, "read images back");
    for (uint32_t channel = 0; channel < CHANNEL_COUNT; channel++)
        if (outputs->channels & CHANNEL_BIT(channel))
            add_readback(builder, transfers, v->extent, outputs, channel);
}
