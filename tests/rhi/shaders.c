/* What the front end reads from SPIR-V, and refuses, on any back end. */
#include "fixture.h"

#include "rhi/spirv.h"

#include "add_comp.shader.h"
#include "groups_comp.shader.h"
#include "integers_vert.shader.h"
#include "matrix_vert.shader.h"

enum {
    WORD_COUNT = COUNT_OF(add_comp_spirv)
};

static uint32_t words[WORD_COUNT];

/* Makes `words` a fresh copy, and gives its first instruction with this opcode, and this value in its word 2. */
static uint32_t *fresh_instruction(SpvOp op, uint32_t second) {
    memcpy(words, add_comp_spirv, sizeof words);
    uint32_t *at = words + SPIRV_HEADER_WORDS;
    while (spirv_opcode(at) != op || spirv_word(at, 2) != second)
        at += spirv_length(at);
    return at;
}

static ScreeResult try_words(void) {
    return try_compute((ScreeShader){words, sizeof words}, NO_CONSTANTS);
}

static void spirv_that_is_cut_short_or_damaged_is_an_error(void **state) {
    for (size_t bytes = 0; bytes < add_comp.spirv_bytes; bytes++)
        assert_fails(try_compute((ScreeShader){add_comp_spirv, bytes}, NO_CONSTANTS), SCREE_ERROR_FORMAT, "SPIR-V");
    Random random = {2};
    size_t refused = 0;
    for (int round = 0; round < 3000; round++) {
        memcpy(words, add_comp_spirv, sizeof words);
        for (int i = 0; i < 3; i++)
            words[4 + random_below(&random, WORD_COUNT - 4)] ^= 1U << random_below(&random, 32);
        refused += try_words() != SCREE_OK;
    }
    assert_uint_in_range(refused, 1000, 3000);
}

static void spirv_that_would_mislead_a_back_end_is_an_error(void **state) {
    const uint32_t *binding = fresh_instruction(SpvOpDecorate, SpvDecorationBinding);
    assert_ok(try_words());
    const uint32_t rebinding[] = {binding[0], binding[1], binding[2], 1 << 20};
    uint32_t *end = words + WORD_COUNT - 1; /* of the function, after a store and a return */
    memcpy(end - COUNT_OF(rebinding), rebinding, sizeof rebinding);
    assert_fails(try_words(), SCREE_ERROR_FORMAT, "malformed");

    fresh_instruction(SpvOpDecorate, SpvDecorationBinding)[2] = SpvDecorationLocation;
    assert_fails(try_words(), SCREE_ERROR_FORMAT, "no set or no binding");
    fresh_instruction(SpvOpTypeInt, 32)[1] = 2; /* the id of void */
    assert_fails(try_words(), SCREE_ERROR_FORMAT, "malformed");
    words[SPIRV_VERSION_WORD] = 0x10700;
    assert_fails(try_words(), SCREE_ERROR_UNSUPPORTED, "1.0 to 1.6");
}

static void groups_are_measured_with_their_constants(void **state) {
    assert_ok(try_compute(groups_comp, CONSTANTS(512, 2, 4096)));
    assert_fails(try_compute(groups_comp, CONSTANTS(512, 3)), SCREE_ERROR_LIMIT,
                 "1536 threads; the device allows 1024");
    assert_fails(try_compute(groups_comp, CONSTANTS(1 << 16, 1 << 16)), SCREE_ERROR_LIMIT, "threads");
    assert_fails(try_compute(groups_comp, CONSTANTS(0)), SCREE_ERROR_ARGUMENT, "no threads");
    assert_fails(try_compute(groups_comp, CONSTANTS(1, 1, 4097)), SCREE_ERROR_LIMIT, "share 32776 bytes");
    assert_fails(try_compute(groups_comp, CONSTANTS(1, 1, 1 << 29)), SCREE_ERROR_LIMIT, "share");
}

static void each_column_of_a_matrix_needs_an_attribute(void **state) {
    assert_fails(
        try_graphics((ScreeGraphicsPipelineDesc){.vertex = matrix_vert, .attributes[2].format = SCREE_FORMAT_RGBA8}),
        SCREE_ERROR_ARGUMENT, "attribute 3 has no format");
}

static void an_attribute_has_the_type_of_its_format(void **state) {
    ScreeGraphicsPipelineDesc desc = {
        .vertex = matrix_vert, .attributes = {[2].format = SCREE_FORMAT_RGBA8, [3].format = SCREE_FORMAT_RGBA8_UINT}};
    assert_fails(try_graphics(desc), SCREE_ERROR_ARGUMENT, "attribute 3 has format RGBA8_UINT, so the shader must");
    desc = (ScreeGraphicsPipelineDesc){.vertex = integers_vert,
                                       .attributes = {{SCREE_FORMAT_RG32_FLOAT}, {SCREE_FORMAT_R32_UINT}}};
    assert_fails(try_graphics(desc), SCREE_ERROR_ARGUMENT, "attribute 0 has format RG32_FLOAT");
    desc.attributes[0].format = SCREE_FORMAT_RG32_UINT;
    assert_fails(try_graphics(desc), SCREE_ERROR_ARGUMENT, "attribute 1 has format R32_UINT");
}

int run_shader_tests(void) {
    const struct CMUnitTest shaders[] = {
        GPU_TEST(spirv_that_is_cut_short_or_damaged_is_an_error),
        GPU_TEST(spirv_that_would_mislead_a_back_end_is_an_error),
        GPU_TEST(groups_are_measured_with_their_constants),
        GPU_TEST(each_column_of_a_matrix_needs_an_attribute),
        GPU_TEST(an_attribute_has_the_type_of_its_format),
    };
    return cmocka_run_group_tests(shaders, NULL, NULL);
}
