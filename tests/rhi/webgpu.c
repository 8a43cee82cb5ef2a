/* What WebGPU refuses comes back as an error, and the device goes on working. */
#include "fixture.h"

#include "add_comp.shader.h"
#include "mips_comp.shader.h"
#include "pick_mip_comp.shader.h"

static void expect_a_working_device(void) {
    expect_words(filled_buffer(&(uint32_t){5}, 4, 0, SCREE_ACCESS_COPY_WRITE), SCREE_ACCESS_COPY_WRITE, WORDS(5));
}

static void a_conflict_in_a_dispatch_fails_the_submission(void **state) {
    ScreeBuffer both = new_buffer(16, SCREE_BUFFER_STORAGE | SCREE_BUFFER_UNIFORM);
    scree_cmd_set_pipeline(commands, new_compute(add_comp));
    scree_cmd_bind(commands, 0, &(ScreeBinding){.buffer = both}, 1);
    scree_cmd_bind(commands, 2, &(ScreeBinding){.binding = 5, .buffer = both}, 1);
    scree_cmd_push(commands, (uint32_t[2]){0}, 8);
    scree_cmd_dispatch(commands, 1, 1, 1);
    assert_fails(next_frame(NULL), SCREE_ERROR_DEVICE, "conflicting usages");
    assert_non_null(strstr(scree_error_message(), "'numbers'"));
    assert_null(strchr(scree_error_message(), '\n'));
    expect_a_working_device();
}

static void a_view_of_the_wrong_format_fails_the_submission(void **state) {
    ScreeTexture colors =
        new_texture((ScreeTextureDesc){.width = 2, .height = 2, .mips = 2, .usage = SCREE_TEXTURE_STORAGE},
                    SCREE_ACCESS_COMPUTE_WRITE);
    ScreeBinding mips[] = {{.binding = 3, .view = mip_view(colors, 0)},
                           {.binding = 3, .view = mip_view(colors, 1), .element = 1}};
    scree_cmd_begin_label(commands, "writing mips");
    scree_cmd_set_pipeline(commands, new_compute(mips_comp));
    scree_cmd_bind(commands, 0, mips, 2);
    scree_cmd_dispatch(commands, 1, 1, 1);
    scree_cmd_end_label(commands);
    assert_fails(next_frame(NULL), SCREE_ERROR_DEVICE, "set 0 in 'writing mips'");
    expect_a_working_device();
}

static void an_upload_of_depth_fails_the_submission(void **state) {
    ScreeTexture depth =
        new_texture((ScreeTextureDesc){.width = 1, .height = 1, .format = SCREE_FORMAT_D32}, SCREE_ACCESS_COPY_WRITE);
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = depth}, &(float){1});
    assert_fails(next_frame(NULL), SCREE_ERROR_DEVICE, "Depth32Float");
    expect_a_working_device();
}

static void shaders_that_do_not_translate_are_refused(void **state) {
    enum {
        OP_I_MUL = 132,
        OP_UNKNOWN = 4000,
    };
    assert_fails(try_compute(pick_mip_comp, NO_CONSTANTS), SCREE_ERROR_UNSUPPORTED,
                 "binding 3 takes only constant indices");
    uint32_t words[COUNT_OF(add_comp_spirv)], *instruction = words + 5;
    memcpy(words, add_comp_spirv, sizeof words);
    while ((*instruction & 0xFFFF) != OP_I_MUL)
        instruction += *instruction >> 16;
    *instruction += OP_UNKNOWN - OP_I_MUL;
    assert_fails(try_compute((ScreeShader){words, sizeof words}, NO_CONSTANTS), SCREE_ERROR_DEVICE,
                 "pipeline 'kernel': WebGPU:");
    expect_a_working_device();
}

int run_webgpu_tests(void) {
    const struct CMUnitTest webgpu[] = {
        GPU_TEST(a_conflict_in_a_dispatch_fails_the_submission),
        GPU_TEST(a_view_of_the_wrong_format_fails_the_submission),
        GPU_TEST(an_upload_of_depth_fails_the_submission),
        GPU_TEST(shaders_that_do_not_translate_are_refused),
    };
    return cmocka_run_group_tests(webgpu, NULL, NULL);
}
