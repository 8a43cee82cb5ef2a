#include "fixture.h"

#include "add_comp.shader.h"
#include "atomics_comp.shader.h"
#include "constants_comp.shader.h"
#include "depth_comp.shader.h"
#include "mips_comp.shader.h"
#include "sample_comp.shader.h"

static ScreeBuffer zeros(void) {
    return filled_buffer((uint32_t[16]){0}, 64, SCREE_BUFFER_STORAGE, SCREE_ACCESS_COMPUTE_WRITE);
}

static void bind_term(uint32_t term) {
    ScreeStaging staged = scree_cmd_stage(commands, 16);
    assert_non_null(staged.bytes);
    *(uint32_t *)staged.bytes = term;
    scree_cmd_bind(
        commands, 2,
        &(ScreeBinding){.binding = 5, .buffer = staged.buffer, .offset_bytes = staged.offset_bytes, .size_bytes = 16},
        1);
}

static void sets_and_constants_reach_dispatches(void **state) {
    ScreePipeline plain = new_compute(add_comp), tripled;
    assert_ok(scree_compute_pipeline_create(
        device, &(ScreeComputePipelineDesc){.shader = add_comp, .constants = {1, {3}}}, &tripled));
    ScreeBuffer values = zeros();
    ScreeBuffer groups = filled_buffer((uint32_t[]){9, 1, 1, 1}, 16, SCREE_BUFFER_INDIRECT, SCREE_ACCESS_INDIRECT);
    ScreeBinding bindings[] = {{.binding = 9, .buffer = groups}, {.binding = 0, .buffer = values}};
    ScreeSet set;
    assert_ok(scree_set_create(device, &(ScreeSetDesc){"values", plain, 0, bindings, 2}, &set));

    scree_cmd_bind_set(commands, set);
    scree_cmd_push(commands, (uint32_t[]){0, 1000}, 8);
    scree_cmd_set_pipeline(commands, plain);
    bind_term(100);
    scree_cmd_dispatch(commands, 2, 1, 1);
    buffer_barrier(values, SCREE_ACCESS_COMPUTE_WRITE, SCREE_ACCESS_COMPUTE_WRITE);
    scree_cmd_set_pipeline(commands, tripled);
    scree_cmd_dispatch_indirect(commands, groups, 4);
    assert_ok(scree_commands_submit(device, &commands, 1, NULL));
    assert_int_equal(scree_frame_counts(device).dispatches, 2);
    assert_ok(scree_commands_begin(device, &commands));
    expect_words(values, SCREE_ACCESS_COMPUTE_WRITE, WORDS(2200, 2204, 2208, 2212, 1104, 1105, 1106, 1107));
}

static void a_dispatch_writes_the_buffer_that_holds_its_arguments(void **state) {
    const ScreeAccess both = SCREE_ACCESS_COMPUTE_WRITE | SCREE_ACCESS_INDIRECT;
    ScreeBuffer values =
        filled_buffer((uint32_t[]){0, 0, 0, 0, 1, 1, 1}, 28, SCREE_BUFFER_STORAGE | SCREE_BUFFER_INDIRECT, both);
    scree_cmd_set_pipeline(commands, new_compute(add_comp));
    scree_cmd_bind(commands, 0, &(ScreeBinding){.buffer = values, .size_bytes = 16}, 1);
    scree_cmd_push(commands, (uint32_t[]){0, 0}, 8);
    bind_term(10);
    for (int round = 0; round < 2; round++) {
        scree_cmd_dispatch_indirect(commands, values, 16);
        buffer_barrier(values, both, both);
    }
    expect_words(values, both, WORDS(20, 22, 24, 26));
}

static void shaders_compute_with_their_constants(void **state) {
    const uint32_t minus_seven = (uint32_t)-7, two_and_a_half = 0x40200000;
    ScreeComputePipelineDesc desc = {.shader = constants_comp, .constants = {4, {13, minus_seven, 1, two_and_a_half}}};
    ScreePipeline pipeline;
    assert_ok(scree_compute_pipeline_create(device, &desc, &pipeline));
    ScreeBuffer results = zeros();
    scree_cmd_set_pipeline(commands, pipeline);
    scree_cmd_bind(commands, 0, &(ScreeBinding){.buffer = results}, 1);
    scree_cmd_dispatch(commands, 1, 1, 1);
    expect_words(results, SCREE_ACCESS_COMPUTE_WRITE, WORDS(66, 20, (uint32_t)-37, 1, ~13U, 10, 9));
}

static void depth_is_fetched_and_compared(void **state) {
    ScreeTexture depth = new_texture(
        (ScreeTextureDesc){
            .width = 1, .height = 1, .format = SCREE_FORMAT_D32, .usage = SCREE_TEXTURE_SAMPLED | SCREE_TEXTURE_TARGET},
        SCREE_ACCESS_DEPTH_TARGET);
    ScreeTextureView view = mip_view(depth, 0);
    scree_cmd_begin_render_pass(commands, &(ScreeRenderPassDesc){.depth = {view, .clear = {0.25F}}});
    scree_cmd_end_render_pass(commands);
    texture_barrier(depth, SCREE_ACCESS_DEPTH_TARGET, SCREE_ACCESS_COMPUTE_SAMPLE);
    ScreeBinding bindings[] = {
        {.buffer = zeros()}, {.binding = 1, .view = view}, {.binding = 2, .view = view}, {.binding = 3}};
    assert_ok(scree_sampler_create(device, &(ScreeSamplerDesc){.compare = SCREE_COMPARE_LESS}, &bindings[3].sampler));
    scree_cmd_set_pipeline(commands, new_compute(depth_comp));
    scree_cmd_bind(commands, 0, bindings, 4);
    scree_cmd_dispatch(commands, 1, 1, 1);
    expect_words(bindings[0].buffer, SCREE_ACCESS_COMPUTE_WRITE, WORDS(25, 1, 0));
}

static void a_list_binds_hundreds_of_sets(void **state) {
    ScreeBuffer values = zeros();
    scree_cmd_set_pipeline(commands, new_compute(add_comp));
    scree_cmd_bind(commands, 0, &(ScreeBinding){.buffer = values}, 1);
    scree_cmd_push(commands, (uint32_t[]){0, 0}, 8);
    for (uint32_t term = 1; term <= 600; term++) {
        bind_term(term);
        scree_cmd_dispatch(commands, 1, 1, 1);
        buffer_barrier(values, SCREE_ACCESS_COMPUTE_WRITE, SCREE_ACCESS_COMPUTE_WRITE);
    }
    expect_words(values, SCREE_ACCESS_COMPUTE_WRITE, WORDS(600 * 601 / 2));
}

static void wide_atomics_and_subgroups_work(void **state) {
    NEED(SCREE_CAN_ATOMICS_64 | SCREE_CAN_SUBGROUPS);
    ScreeBuffer results = zeros();
    scree_cmd_set_pipeline(commands, new_compute(atomics_comp));
    scree_cmd_bind(commands, 0, &(ScreeBinding){.buffer = results}, 1);
    scree_cmd_dispatch(commands, 2, 1, 1);
    expect_words(results, SCREE_ACCESS_COMPUTE_WRITE, WORDS(1000 - 127, 127, 127 * 128 / 2));
}

typedef struct Sample {
    float position[3], lod;
    uint32_t index;
} Sample;

static void sample_into(const ScreeBinding bindings[3], Sample sample) {
    scree_cmd_bind(commands, 0, bindings, 3);
    scree_cmd_push(commands, &sample, sizeof sample);
    scree_cmd_dispatch(commands, 1, 1, 1);
    buffer_barrier(bindings[0].buffer, SCREE_ACCESS_COMPUTE_WRITE, SCREE_ACCESS_COMPUTE_WRITE);
}

static void samplers_filter_wrap_and_pick_mips(void **state) {
    ScreeTexture texture =
        new_texture((ScreeTextureDesc){.width = 2, .height = 1, .mips = 2, .layers = 2}, SCREE_ACCESS_COPY_WRITE);
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = texture, .layer = 1}, (uint32_t[]){40, 80});
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = texture, .layer = 1, .mip = 1},
                             (uint32_t[]){200});
    texture_barrier(texture, SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_COMPUTE_SAMPLE);
    static const struct {
        ScreeSamplerDesc sampler;
        float u, lod;
    } cases[] = {
        {{0}, 0.5F, 0},
        {{.mag_filter = SCREE_FILTER_NEAREST}, 0.55F, 0},
        {{.wrap_u = SCREE_WRAP_REPEAT}, 1.25F, 0},
        {{.wrap_u = SCREE_WRAP_CLAMP}, 2.25F, 0},
        {{.wrap_u = SCREE_WRAP_MIRROR}, 1.75F, 0},
        {{0}, 0.25F, 0.5F},
        {{.mip_filter = SCREE_FILTER_NEAREST}, 0.25F, 0.8F},
        {{.first_mip_only = true}, 0.25F, 1},
        {{.first_mip_only = true, .min_filter = SCREE_FILTER_NEAREST}, 0.55F, 1},
        {{.mag_filter = SCREE_FILTER_NEAREST, .anisotropy = 99}, 0.55F, 0},
    };
    ScreeBinding bindings[] = {{.buffer = zeros()}, {.binding = 1}, {.binding = 2}};
    assert_ok(scree_texture_view(device, &(ScreeTextureViewDesc){.texture = texture}, &bindings[1].view));
    scree_cmd_set_pipeline(commands, new_compute(sample_comp));
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(scree_sampler_create(device, &cases[i].sampler, &bindings[2].sampler));
        sample_into(bindings, (Sample){{cases[i].u, 0.5F, 1}, cases[i].lod, i});
    }
    expect_words(bindings[0].buffer, SCREE_ACCESS_COMPUTE_WRITE, WORDS(60, 80, 40, 80, 40, 120, 200, 40, 80, 80));
}

/* The mean of 0 and 200 is 100, and in linear light 0.289. */
static void an_srgb_view_decodes_before_it_filters(void **state) {
    ScreeTexture texture = new_texture(
        (ScreeTextureDesc){.width = 2, .height = 1, .usage = SCREE_TEXTURE_SAMPLED | SCREE_TEXTURE_SRGB_VIEW},
        SCREE_ACCESS_COPY_WRITE);
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = texture}, (uint32_t[]){0, 200});
    texture_barrier(texture, SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_COMPUTE_SAMPLE);
    ScreeBinding bindings[] = {{.buffer = zeros()}, {.binding = 1}, {.binding = 2}};
    assert_ok(scree_sampler_create(device, &(ScreeSamplerDesc){0}, &bindings[2].sampler));
    scree_cmd_set_pipeline(commands, new_compute(sample_comp));
    for (uint32_t as_srgb = 0; as_srgb < 2; as_srgb++) {
        ScreeTextureViewDesc view = {texture, .array = true, .as_srgb = as_srgb};
        assert_ok(scree_texture_view(device, &view, &bindings[1].view));
        sample_into(bindings, (Sample){{0.5F, 0.5F, 0}, 0, as_srgb});
    }
    expect_words(bindings[0].buffer, SCREE_ACCESS_COMPUTE_WRITE, WORDS(100, 74));
}

static void an_array_of_views_writes_each_mip(void **state) {
    ScreeTexture texture = new_texture(
        (ScreeTextureDesc){
            .width = 2, .height = 2, .mips = 2, .format = SCREE_FORMAT_R32_UINT, .usage = SCREE_TEXTURE_STORAGE},
        SCREE_ACCESS_COMPUTE_WRITE);
    ScreeBinding mips[] = {{.binding = 3, .view = mip_view(texture, 1), .element = 1},
                           {.binding = 3, .view = mip_view(texture, 0)}};
    assert_int_equal(mip_view(texture, 1).slot, mips[0].view.slot);
    scree_cmd_set_pipeline(commands, new_compute(mips_comp));
    scree_cmd_bind(commands, 0, mips, 2);
    scree_cmd_dispatch(commands, 1, 1, 1);
    expect_texels((ScreeTextureRegion){.texture = texture}, SCREE_ACCESS_COMPUTE_WRITE, WORDS(0, 1, 2, 3));
    expect_texels((ScreeTextureRegion){.texture = texture, .mip = 1}, SCREE_ACCESS_COPY_READ, WORDS(77));
}

int run_compute_tests(void) {
    const struct CMUnitTest compute[] = {
        GPU_TEST(sets_and_constants_reach_dispatches),
        GPU_TEST(a_list_binds_hundreds_of_sets),
        GPU_TEST(wide_atomics_and_subgroups_work),
        GPU_TEST(samplers_filter_wrap_and_pick_mips),
        GPU_TEST(an_array_of_views_writes_each_mip),
        GPU_TEST(shaders_compute_with_their_constants),
        GPU_TEST(an_srgb_view_decodes_before_it_filters),
        GPU_TEST(depth_is_fetched_and_compared),
        GPU_TEST(a_dispatch_writes_the_buffer_that_holds_its_arguments),
    };
    return cmocka_run_group_tests(compute, NULL, NULL);
}
