#include "fixture.h"

static void buffers_are_uploaded_filled_and_copied(void **state) {
    ScreeBuffer source = filled_buffer((uint32_t[]){1, 2, 3, 4}, 16, 0, SCREE_ACCESS_COPY_READ);
    ScreeBuffer target = new_buffer(24, 0);
    scree_cmd_fill_buffer(commands, target, 0, 4, 7);
    scree_cmd_copy_buffer(commands, target, 4, source, 8, 8);
    scree_cmd_upload_buffer(commands, target, 12, &(uint32_t){8}, 4);
    scree_cmd_fill_buffer(commands, target, 16, 0, 9);
    expect_words(target, SCREE_ACCESS_COPY_WRITE, WORDS(7, 3, 4, 8, 9, 9));
}

static void a_buffer_is_copied_within_itself(void **state) {
    ScreeBuffer buffer =
        filled_buffer((uint32_t[]){1, 2, 3, 4}, 16, 0, SCREE_ACCESS_COPY_READ | SCREE_ACCESS_COPY_WRITE);
    scree_cmd_copy_buffer(commands, buffer, 8, buffer, 0, 8);
    expect_words(buffer, SCREE_ACCESS_COPY_READ | SCREE_ACCESS_COPY_WRITE, WORDS(1, 2, 1, 2));
}

static void uploads_of_any_size_share_a_frame(void **state) {
    enum {
        COUNT = 400000
    };
    static uint32_t words[COUNT];
    Random random = {1};
    for (size_t i = 0; i < COUNT; i++)
        words[i] = random_u32(&random);
    ScreeBuffer buffer = new_buffer(sizeof words, 0);
    for (size_t first = 0, count = 1; first < COUNT; first += count, count = count * 3 / 2 + 1)
        scree_cmd_upload_buffer(commands, buffer, first * 4, words + first,
                                (count < COUNT - first ? count : COUNT - first) * 4);
    expect_words(buffer, SCREE_ACCESS_COPY_WRITE, words, COUNT);
}

static void staging_on_the_device_mixes_with_the_usual_kind(void **state) {
    enum {
        SIZE_BYTES = 300000
    };
    ScreeBuffer buffer = new_buffer(16, 0);
    for (uint32_t i = 0; i < 4; i++) {
        ScreeStaging staged = (i % 2 ? scree_cmd_stage : scree_cmd_stage_on_device)(commands, SIZE_BYTES);
        assert_non_null(staged.bytes);
        ((uint32_t *)staged.bytes)[SIZE_BYTES / 4 - 1] = 10 + i;
        scree_cmd_copy_buffer(commands, buffer, i * sizeof i, staged.buffer, staged.offset_bytes + SIZE_BYTES - 4, 4);
    }
    expect_words(buffer, SCREE_ACCESS_COPY_WRITE, WORDS(10, 11, 12, 13));
}

static void regions_of_mips_and_layers_are_copied(void **state) {
    ScreeTextureDesc desc = {.width = 7, .height = 5, .mips = 3, .layers = 2};
    ScreeTexture source = new_texture(desc, SCREE_ACCESS_COPY_WRITE),
                 target = new_texture(desc, SCREE_ACCESS_COPY_WRITE);
    ScreeTextureRegion from = {.texture = source, .mip = 1, .layer = 1}, to = {.texture = target, .mip = 1};
    scree_cmd_upload_texture(commands, &from, (uint32_t[]){1, 2, 3, 4, 5, 6});
    expect_texels(from, SCREE_ACCESS_COPY_WRITE, WORDS(1, 2, 3, 4, 5, 6));

    uint32_t pitch = scree_format_row_pitch(SCREE_FORMAT_RGBA8, 1);
    ScreeStaging column = scree_cmd_stage(commands, pitch + 4);
    assert_non_null(column.bytes);
    ((uint32_t *)column.bytes)[0] = 10;
    ((uint32_t *)column.bytes)[pitch / 4] = 20;
    scree_cmd_copy_buffer_to_texture(commands, &(ScreeTextureRegion){target, 1, 0, {2, 0, 1, 2}}, column.buffer,
                                     column.offset_bytes);
    texture_barrier(target, SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_COPY_WRITE);
    from.rect = (ScreeRect){1, 0, 2, 2};
    scree_cmd_copy_texture(commands, &(ScreeTextureRegion){target, 1, 0, {0, 0, 2, 2}}, &from);
    expect_texels(to, SCREE_ACCESS_COPY_WRITE, WORDS(2, 3, 10, 5, 6, 20));
}

static void placed_resources_take_over_memory(void **state) {
    NEED(SCREE_CAN_PLACE_RESOURCES);
    ScreeBufferDesc buffer_desc = {.size_bytes = 8};
    ScreeTextureDesc texture_desc = {.width = 2, .height = 1};
    ScreeMemoryNeeds buffer_needs, texture_needs;
    assert_ok(scree_buffer_needs(device, &buffer_desc, &buffer_needs));
    assert_ok(scree_texture_needs(device, &texture_desc, &texture_needs));
    ScreeHeap buffer_heap, texture_heap;
    assert_ok(scree_heap_create(
        device,
        &(ScreeHeapDesc){"buffers", buffer_needs.alignment_bytes + buffer_needs.size_bytes, buffer_needs.heap_class},
        &buffer_heap));
    assert_ok(scree_heap_create(
        device, &(ScreeHeapDesc){"textures", texture_needs.size_bytes, texture_needs.heap_class}, &texture_heap));

    ScreeBuffer first, alias, beside;
    buffer_desc.placement.heap = buffer_heap;
    assert_ok(scree_buffer_create(device, &buffer_desc, &beside));
    buffer_desc.placement.offset_bytes = buffer_needs.alignment_bytes;
    assert_ok(scree_buffer_create(device, &buffer_desc, &first));
    assert_ok(scree_buffer_create(device, &buffer_desc, &alias));
    scree_cmd_fill_buffer(commands, first, 0, 0, 5);
    scree_cmd_fill_buffer(commands, beside, 0, 0, 6);
    expect_words(alias, SCREE_ACCESS_COPY_WRITE, WORDS(5, 5));
    expect_words(beside, SCREE_ACCESS_COPY_WRITE, WORDS(6, 6));

    texture_desc.placement.heap = texture_heap;
    for (uint32_t round = 0; round < 2; round++) {
        ScreeBarrier take_over = {.before = SCREE_ACCESS_COPY_READ | SCREE_ACCESS_INDIRECT,
                                  .after = SCREE_ACCESS_COPY_WRITE,
                                  .discard = true};
        assert_ok(scree_texture_create(device, &texture_desc, &take_over.texture));
        scree_cmd_barriers(commands, &take_over, 1);
        ScreeTextureRegion region = {.texture = take_over.texture};
        scree_cmd_upload_texture(commands, &region, (uint32_t[]){RED, round});
        expect_texels(region, SCREE_ACCESS_COPY_WRITE, WORDS(RED, round));
    }
}

int run_copy_tests(void) {
    const struct CMUnitTest copies[] = {
        GPU_TEST(buffers_are_uploaded_filled_and_copied), GPU_TEST(a_buffer_is_copied_within_itself),
        GPU_TEST(uploads_of_any_size_share_a_frame),      GPU_TEST(regions_of_mips_and_layers_are_copied),
        GPU_TEST(placed_resources_take_over_memory),      GPU_TEST(staging_on_the_device_mixes_with_the_usual_kind),
    };
    return cmocka_run_group_tests(copies, NULL, NULL);
}
