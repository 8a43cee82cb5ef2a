/* What the front end refuses, on any back end. */
#include "fixture.h"

#include "add_comp.shader.h"
#include "atomics_comp.shader.h"
#include "attributes_vert.shader.h"
#include "color_frag.shader.h"
#include "mips_comp.shader.h"
#include "rect_mesh.shader.h"
#include "rect_vert.shader.h"
#include "table_read_comp.shader.h"

#define assert_refused(text) assert_fails(next_frame(NULL), SCREE_ERROR_ARGUMENT, text)

static ScreeResult try_buffer(ScreeBufferDesc desc) {
    return scree_buffer_create(device, &desc, &(ScreeBuffer){0});
}

static ScreeResult try_texture(ScreeTextureDesc desc) {
    return scree_texture_create(device, &desc, &(ScreeTexture){0});
}

static void stale_handles_are_refused_by_name(void **state) {
    ScreeBuffer buffer = new_buffer(16, SCREE_BUFFER_STORAGE);
    ScreeSet set;
    assert_ok(scree_set_create(
        device, &(ScreeSetDesc){"inputs", new_compute(add_comp), 0, &(ScreeBinding){.buffer = buffer}, 1}, &set));
    assert_ok(scree_buffer_destroy(device, buffer));
    assert_fails(scree_buffer_destroy(device, buffer), SCREE_ERROR_STALE_HANDLE, "buffer 'numbers' was destroyed");
    scree_cmd_bind_set(commands, set);
    assert_fails(next_frame(NULL), SCREE_ERROR_STALE_HANDLE, "set 'inputs': buffer 'numbers' was destroyed");
    assert_int_equal(new_buffer(16, 0).slot, buffer.slot);
    scree_cmd_fill_buffer(commands, buffer, 0, 0, 0);
    assert_fails(next_frame(NULL), SCREE_ERROR_STALE_HANDLE, "was destroyed");
    assert_ok(scree_buffer_destroy(device, (ScreeBuffer){0}));

    ScreeTexture texture = new_texture((ScreeTextureDesc){.width = 1, .height = 1}, SCREE_ACCESS_COPY_WRITE);
    ScreeTextureView view = mip_view(texture, 0);
    assert_ok(scree_texture_destroy(device, texture));
    scree_cmd_begin_render_pass(commands, &(ScreeRenderPassDesc){.colors[0].view = view});
    assert_fails(next_frame(NULL), SCREE_ERROR_STALE_HANDLE, "view of texture 'image' was destroyed");
}

static void descriptors_are_checked(void **state) {
    assert_fails(try_buffer((ScreeBufferDesc){.name = "empty"}), SCREE_ERROR_ARGUMENT,
                 "buffer 'empty': its size is zero");
    assert_fails(try_buffer((ScreeBufferDesc){.size_bytes = UINT64_MAX}), SCREE_ERROR_LIMIT, "the device allows");
    assert_fails(try_buffer((ScreeBufferDesc){.size_bytes = 4, .usage = SCREE_BUFFER_READBACK | SCREE_BUFFER_INDEX}),
                 SCREE_ERROR_ARGUMENT, "readback");
    assert_fails(try_texture((ScreeTextureDesc){.width = 1 << 20, .height = 1}), SCREE_ERROR_LIMIT, "a side");
    assert_fails(try_texture((ScreeTextureDesc){.width = 7, .height = 1, .mips = 4}), SCREE_ERROR_ARGUMENT, "allows 3");
    assert_fails(try_texture((ScreeTextureDesc){
                     .width = 1, .height = 1, .format = SCREE_FORMAT_RGBA8_SRGB, .usage = SCREE_TEXTURE_STORAGE}),
                 SCREE_ERROR_UNSUPPORTED, "STORAGE");
    assert_fails(try_texture((ScreeTextureDesc){
                     .width = 1, .height = 1, .usage = SCREE_TEXTURE_STORAGE | SCREE_TEXTURE_SRGB_VIEW}),
                 SCREE_ERROR_ARGUMENT, "no other usage");
    assert_fails(try_graphics((ScreeGraphicsPipelineDesc){.fragment = color_frag}), SCREE_ERROR_ARGUMENT,
                 "either a vertex or a mesh");
    assert_fails(try_graphics((ScreeGraphicsPipelineDesc){.vertex = color_frag}), SCREE_ERROR_ARGUMENT,
                 "vertex shader: the SPIR-V has no `main`");
    assert_fails(try_graphics((ScreeGraphicsPipelineDesc){.vertex = attributes_vert}), SCREE_ERROR_ARGUMENT,
                 "attribute 3 has no format");
    ScreeGraphicsPipelineDesc unaligned = {.vertex = attributes_vert,
                                           .vertex_buffers = {{.stride_bytes = 14}},
                                           .attributes = {[0] = {.format = SCREE_FORMAT_RG8, .offset_bytes = 2},
                                                          [3] = {.format = SCREE_FORMAT_RGBA8, .offset_bytes = 6}}};
    assert_fails(try_graphics(unaligned), SCREE_ERROR_ARGUMENT, "attribute 0 needs a stride");
    unaligned.vertex_buffers[0].stride_bytes = 12;
    assert_fails(try_graphics(unaligned), SCREE_ERROR_ARGUMENT, "attribute 3 needs a stride");
    assert_fails(scree_device_create(&(ScreeDeviceDesc){.frames_in_flight = 4}, &(ScreeDevice *){0}), SCREE_ERROR_LIMIT,
                 "frames in flight");
}

static void placements_are_checked(void **state) {
    ScreeHeap heap;
    ScreeBuffer buffer;
    assert_ok(scree_heap_create(device, &(ScreeHeapDesc){.name = "shared", .size_bytes = 1024}, &heap));
    assert_fails(try_buffer((ScreeBufferDesc){.size_bytes = 4, .placement = {heap, 4}}), SCREE_ERROR_ARGUMENT,
                 "not a multiple");
    assert_fails(try_buffer((ScreeBufferDesc){.size_bytes = 513, .placement = {heap, 512}}), SCREE_ERROR_ARGUMENT,
                 "pass the end of heap 'shared'");
    assert_ok(scree_buffer_create(device, &(ScreeBufferDesc){.size_bytes = 512, .placement = {heap, 512}}, &buffer));
    assert_fails(scree_heap_destroy(device, heap), SCREE_ERROR_ARGUMENT, "still holds 1");
    assert_ok(scree_buffer_destroy(device, buffer));
    assert_ok(scree_heap_destroy(device, heap));
}

static void missing_capabilities_are_named(void **state) {
    ScreeCapabilities off = SCREE_CAN_ATOMICS_64 | SCREE_CAN_MESH_SHADERS | SCREE_CAN_TABLE;
    assert_fails(scree_device_create(&(ScreeDeviceDesc){.backend = backend, .required = off, .disabled = off},
                                     &(ScreeDevice *){0}),
                 SCREE_ERROR_UNSUPPORTED, "lacks 64-bit atomics, mesh shaders, a resource table");
    reopen((ScreeDeviceDesc){.disabled = off});
    assert_fails(try_compute(atomics_comp, NO_CONSTANTS), SCREE_ERROR_UNSUPPORTED, "64-bit atomics");
    assert_fails(try_compute(table_read_comp, NO_CONSTANTS), SCREE_ERROR_UNSUPPORTED, "resource table");
    assert_fails(try_graphics((ScreeGraphicsPipelineDesc){.mesh = rect_mesh}), SCREE_ERROR_UNSUPPORTED, "mesh shaders");
}

static void bindings_must_match_the_shaders(void **state) {
    ScreePipeline add = new_compute(add_comp);
    ScreeBinding storage = {.buffer = new_buffer(1 << 20, SCREE_BUFFER_STORAGE)};
    ScreeBinding uniform = {.binding = 5, .buffer = new_buffer(1 << 20, SCREE_BUFFER_UNIFORM)};
    ScreeSet set;
    assert_fails(scree_set_create(device, &(ScreeSetDesc){NULL, add, 2, &storage, 1}, &set), SCREE_ERROR_ARGUMENT,
                 "set 2, binding 5 ('Terms') of pipeline 'kernel': it is missing");
    assert_fails(scree_set_create(device, &(ScreeSetDesc){NULL, add, 2, &uniform, 1}, &set), SCREE_ERROR_LIMIT,
                 "allows 65536");
    assert_fails(
        scree_set_create(device, &(ScreeSetDesc){NULL, add, 0, &(ScreeBinding){.buffer = uniform.buffer}, 1}, &set),
        SCREE_ERROR_ARGUMENT, "without SCREE_BUFFER_STORAGE");
    assert_fails(
        scree_set_create(device,
                         &(ScreeSetDesc){NULL, add, 0, &(ScreeBinding){.buffer = storage.buffer, .offset_bytes = 4}, 1},
                         &set),
        SCREE_ERROR_ARGUMENT, "multiple of 256");

    scree_cmd_set_pipeline(commands, add);
    scree_cmd_push(commands, (uint32_t[1]){0}, 4);
    scree_cmd_dispatch(commands, 1, 1, 1);
    assert_refused("reads 8 bytes of push constants, but 4");
    scree_cmd_set_pipeline(commands, add);
    scree_cmd_push(commands, (uint32_t[2]){0}, 8);
    scree_cmd_bind(commands, 0, &storage, 1);
    scree_cmd_dispatch(commands, 1, 1, 1);
    assert_refused("set 2 is not bound");
    scree_cmd_set_pipeline(commands, add);
    scree_cmd_bind(commands, 0, &storage, 1);
    scree_cmd_set_pipeline(commands, new_compute(mips_comp));
    scree_cmd_dispatch(commands, 1, 1, 1);
    assert_refused("set 0 was made for other declarations");
}

static void a_list_reports_its_first_error(void **state) {
    ScreeBuffer buffer = new_buffer(16, 0);
    scree_cmd_begin_label(commands, "clearing");
    scree_cmd_fill_buffer(commands, buffer, 8, 12, 0);
    scree_cmd_draw(commands, &(ScreeDraw){0});
    assert_null(scree_cmd_stage(commands, 4).bytes);
    assert_refused("scree_cmd_fill_buffer in 'clearing': 12 bytes at offset 8 pass the end of buffer 'numbers'");
    scree_cmd_copy_buffer(commands, buffer, 4, buffer, 0, 8);
    assert_refused("overlap");
    new_texture((ScreeTextureDesc){.width = 1, .height = 1}, SCREE_ACCESS_COMPUTE_WRITE);
    assert_refused("without SCREE_TEXTURE_STORAGE");
    new_texture((ScreeTextureDesc){.width = 1, .height = 1}, SCREE_ACCESS_COPY_READ | SCREE_ACCESS_COPY_WRITE);
    assert_refused("cannot have the access");
    ScreeTexture texture = new_texture((ScreeTextureDesc){.width = 2, .height = 2}, SCREE_ACCESS_COPY_WRITE);
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = texture, .rect = {1, 0, 2, 1}},
                             (uint32_t[2]){0});
    assert_refused("no part of mip 0");
}

static void render_passes_are_checked(void **state) {
    ScreeRenderPassDesc pass = {.width = 4, .height = 4};
    ScreePipeline pipeline;
    assert_ok(scree_graphics_pipeline_create(
        device, &(ScreeGraphicsPipelineDesc){.vertex = rect_vert, .color_formats = {SCREE_FORMAT_RGBA8}}, &pipeline));
    scree_cmd_draw(commands, &(ScreeDraw){0});
    assert_refused("no render pass is open");
    scree_cmd_begin_render_pass(commands, &pass);
    assert_refused("ends inside a render pass");
    scree_cmd_begin_render_pass(commands, &pass);
    scree_cmd_fill_buffer(commands, new_buffer(4, 0), 0, 0, 0);
    assert_refused("not allowed inside a render pass");
    scree_cmd_begin_render_pass(commands, &pass);
    scree_cmd_set_pipeline(commands, pipeline);
    scree_cmd_push(commands, (uint32_t[6]){0}, 24);
    scree_cmd_draw(commands, &(ScreeDraw){0});
    assert_refused("formats differ");
    scree_cmd_begin_render_pass(commands, &(ScreeRenderPassDesc){.width = 4, .height = 4, .continues = true});
    scree_cmd_end_render_pass(commands);
    assert_refused("none resumes");
    scree_cmd_begin_render_pass(commands, &(ScreeRenderPassDesc){.width = 4, .height = 4, .continues = true});
    scree_cmd_end_render_pass(commands);
    scree_cmd_begin_render_pass(commands, &(ScreeRenderPassDesc){.width = 4, .height = 5, .resumes = true});
    assert_refused("different descriptors");
}

static void depth_is_copied_whole_and_cleared_within_its_range(void **state) {
    ScreeTexture depth = new_texture(
        (ScreeTextureDesc){.width = 2, .height = 1, .format = SCREE_FORMAT_D32, .usage = SCREE_TEXTURE_TARGET},
        SCREE_ACCESS_COPY_WRITE);
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = depth, .rect = {0, 0, 1, 1}}, &(float){0});
    assert_refused("copied only whole");
    scree_cmd_begin_render_pass(commands, &(ScreeRenderPassDesc){.depth = {mip_view(depth, 0), .clear = {2}}});
    assert_refused("outside 0 to 1");
}

static void frames_and_timers_keep_their_order(void **state) {
    ScreeTimer timer;
    assert_ok(scree_timer_create(device, 2, &timer));
    assert_fails(scree_timer_read(device, timer, 1, &(double){0}), SCREE_ERROR_ARGUMENT, "not written");
    for (int i = 0; i < 2; i++)
        scree_cmd_timestamp(commands, timer, 0);
    assert_refused("written again");
    ScreeCommands *lists[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(scree_commands_begin(device, &lists[i]));
        scree_cmd_timestamp(lists[i], timer, 0);
    }
    assert_fails(scree_commands_submit(device, lists, 2, NULL), SCREE_ERROR_ARGUMENT, "written again");
    scree_cmd_timestamp(commands, timer, 0);
    assert_ok(next_frame(NULL));
    scree_cmd_timestamp(commands, timer, 0);
    assert_refused("written again");
    assert_fails(scree_frame_begin(device), SCREE_ERROR_ARGUMENT, "has not ended");
    assert_fails(scree_fence_wait(device, (ScreeFence){99}), SCREE_ERROR_ARGUMENT, "never submitted");
    assert_ok(scree_commands_submit(device, &commands, 1, NULL));
    assert_fails(scree_commands_submit(device, &commands, 1, NULL), SCREE_ERROR_ARGUMENT, "already submitted");
    assert_ok(scree_frame_end(device));
    assert_fails(scree_commands_begin(device, &commands), SCREE_ERROR_ARGUMENT, "needs a frame");
}

static void a_full_table_has_free_slots_once_the_gpu_is_done(void **state) {
    ScreeTableEntry entry = {
        .texture = mip_view(new_texture((ScreeTextureDesc){.width = 1, .height = 1}, SCREE_ACCESS_COPY_WRITE), 0)};
    ScreeSlot last, extra;
    for (int i = 0; i < 32767; i++)
        assert_ok(scree_table_insert(device, &entry, &last));
    assert_ok(scree_table_remove(device, last));
    assert_fails(scree_table_insert(device, &entry, &extra), SCREE_ERROR_LIMIT, "room for 32767");
    assert_ok(next_frame(NULL));
    assert_ok(scree_device_wait_idle(device));
    assert_ok(scree_table_insert(device, &entry, &extra));
}

int run_error_tests(void) {
    const struct CMUnitTest errors[] = {
        GPU_TEST(stale_handles_are_refused_by_name),
        GPU_TEST(descriptors_are_checked),
        GPU_TEST(placements_are_checked),
        GPU_TEST(missing_capabilities_are_named),
        GPU_TEST(bindings_must_match_the_shaders),
        GPU_TEST(a_list_reports_its_first_error),
        GPU_TEST(render_passes_are_checked),
        GPU_TEST(depth_is_copied_whole_and_cleared_within_its_range),
        GPU_TEST(frames_and_timers_keep_their_order),
        GPU_TEST(a_full_table_has_free_slots_once_the_gpu_is_done),
    };
    return cmocka_run_group_tests(errors, NULL, NULL);
}
