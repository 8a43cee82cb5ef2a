#include "contender.h"

#include <scree/rhi.h>

#include "draw_frag.shader.h"
#include "draw_vert.shader.h"

static ScreeDevice *device;
static ScreeCommands *list;
static ScreeTextureView target;
static ScreePipeline pipelines[PIPELINES];
static ScreeSet materials[MATERIALS];
static ScreeBuffer vertices[MESHES], indices[MESHES];

static void check(ScreeResult result) {
    if (result != SCREE_OK)
        give_up("RHI", scree_error_message());
}

static ScreeBuffer make_buffer(ScreeBufferUsage usage) {
    ScreeBuffer buffer;
    check(scree_buffer_create(device, &(ScreeBufferDesc){.size_bytes = BUFFER_BYTES, .usage = usage}, &buffer));
    return buffer;
}

static void open_device(const char *device_name, bool validate) {
    (void)device_name; /* it is the RHI's first choice */
    check(scree_device_create(&(ScreeDeviceDesc){.frames_in_flight = 1, .validate = validate}, &device));
    ScreeTextureDesc canvas = {.width = TARGET_SIDE, .height = TARGET_SIDE, .usage = SCREE_TEXTURE_TARGET};
    ScreeTextureViewDesc view = {0};
    check(scree_texture_create(device, &canvas, &view.texture));
    check(scree_texture_view(device, &view, &target));
    for (int i = 0; i < PIPELINES; i++) {
        ScreeGraphicsPipelineDesc desc = {.vertex = draw_vert,
                                          .fragment = draw_frag,
                                          .vertex_buffers = {{VERTEX_BYTES}},
                                          .attributes = {{SCREE_FORMAT_RGB32_FLOAT}},
                                          .cull = i & 1 ? SCREE_CULL_BACK : SCREE_CULL_NONE,
                                          .clockwise = i & 2,
                                          .color_formats = {SCREE_FORMAT_RGBA8}};
        check(scree_graphics_pipeline_create(device, &desc, &pipelines[i]));
    }
    for (int i = 0; i < MATERIALS; i++) {
        ScreeBinding binding = {.buffer = make_buffer(SCREE_BUFFER_STORAGE)};
        ScreeSetDesc desc = {.pipeline = pipelines[0], .bindings = &binding, .binding_count = 1};
        check(scree_set_create(device, &desc, &materials[i]));
    }
    for (int i = 0; i < MESHES; i++) {
        vertices[i] = make_buffer(SCREE_BUFFER_VERTEX);
        indices[i] = make_buffer(SCREE_BUFFER_INDEX);
    }
}

static void begin(void) {
    check(scree_frame_begin(device));
    check(scree_commands_begin(device, &list));
    scree_cmd_begin_render_pass(list, &(ScreeRenderPassDesc){.colors = {{target}}});
}

static void record(const Draw *draws, size_t count) {
    ScreeCommands *commands = list;
    for (const Draw *draw = draws; draw < draws + count; draw++) {
        if (draw->pipeline != KEEP)
            scree_cmd_set_pipeline(commands, pipelines[draw->pipeline]);
        if (draw->material != KEEP)
            scree_cmd_bind_set(commands, materials[draw->material]);
        if (draw->mesh != KEEP) {
            scree_cmd_set_vertex_buffer(commands, 0, vertices[draw->mesh], 0);
            scree_cmd_set_index_buffer(commands, indices[draw->mesh], 0, 2);
        }
        scree_cmd_push(commands, draw->transform, sizeof draw->transform);
        scree_cmd_draw_indexed(commands, &(ScreeIndexedDraw){.index_count = INDEX_COUNT, .instance_count = 1});
    }
}

static void end(void) {
    scree_cmd_end_render_pass(list);
    /* A list that has failed ignores calls, which would look fast; it also gives no memory. */
    if (!scree_cmd_stage(list, 4).bytes)
        check(scree_commands_submit(device, &list, 1, NULL));
    check(scree_frame_end(device));
}

static void close_device(void) {
    check(scree_device_wait_idle(device)); /* reports what validation found */
    scree_device_destroy(device);
}

const Contender rhi_contender = {"RHI", open_device, begin, record, end, close_device};
