#include "fixture.h"

#include "table_read_comp.shader.h"
#include "table_storage_comp.shader.h"

#define EMPTY 0x00FFFFFFU /* what table_read.comp gives: white, and "not filled" as its alpha */

/* Two texels, of which the default sampler reads the first, and a clamping one the second. */
static ScreeTexture loaded_texture(uint32_t color) {
    ScreeTexture texture = new_texture((ScreeTextureDesc){.width = 2, .height = 1}, SCREE_ACCESS_COPY_WRITE);
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = texture}, (uint32_t[]){color, BLUE});
    texture_barrier(texture, SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_COMPUTE_SAMPLE);
    return texture;
}

static ScreeSlot insert(ScreeTableEntry entry) {
    ScreeSlot slot;
    assert_ok(scree_table_insert(device, &entry, &slot));
    return slot;
}

static ScreeSlot insert_texture(ScreeTexture texture) {
    return insert((ScreeTableEntry){.texture = mip_view(texture, 0)});
}

/* Gives a buffer of the slots' colours, padded to a multiple of 8. */
static ScreeBuffer read_slots(uint32_t sampler, const uint32_t *slots, size_t count) {
    static uint32_t padded[4096];
    uint32_t groups = (uint32_t)(count + 7) / 8;
    memcpy(padded, slots, count * 4);
    ScreeBuffer buffer = filled_buffer(padded, groups * 32, SCREE_BUFFER_STORAGE, SCREE_ACCESS_COMPUTE_WRITE);
    scree_cmd_set_pipeline(commands, new_compute(table_read_comp));
    scree_cmd_bind(commands, 0, &(ScreeBinding){.buffer = buffer}, 1);
    scree_cmd_push(commands, &sampler, 4);
    scree_cmd_dispatch(commands, groups, 1, 1);
    return buffer;
}

static void expect_colors(ScreeBuffer buffer, const uint32_t *colors, size_t count) {
    expect_words(buffer, SCREE_ACCESS_COMPUTE_WRITE, colors, count);
}

static void one_dispatch_reads_4096_textures(void **state) {
    NEED(SCREE_CAN_TABLE);
    enum {
        COUNT = 4096
    };
    static uint32_t slots[COUNT], colors[COUNT];
    static ScreeBarrier barriers[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        barriers[i] = (ScreeBarrier){.after = SCREE_ACCESS_COPY_WRITE};
        assert_ok(scree_texture_create(device, &(ScreeTextureDesc){.width = 1, .height = 1}, &barriers[i].texture));
        colors[i] = 0xFF000000 | i * 2654435761U;
    }
    scree_cmd_barriers(commands, barriers, COUNT);
    for (uint32_t i = 0; i < COUNT; i++) {
        scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = barriers[i].texture}, &colors[i]);
        barriers[i].before = SCREE_ACCESS_COPY_WRITE;
        barriers[i].after = SCREE_ACCESS_COMPUTE_SAMPLE;
        slots[i] = insert_texture(barriers[i].texture).slot;
    }
    scree_cmd_barriers(commands, barriers, COUNT);
    expect_colors(read_slots(0, slots, COUNT), colors, COUNT);
}

static void wrong_slots_read_the_defaults(void **state) {
    NEED(SCREE_CAN_TABLE);
    ScreeSampler clamp;
    assert_ok(scree_sampler_create(device, &(ScreeSamplerDesc){.wrap_u = SCREE_WRAP_CLAMP}, &clamp));
    ScreeTexture texture = loaded_texture(RED);
    assert_ok(next_frame(NULL));
    uint32_t red = insert_texture(texture).slot, sampler = insert((ScreeTableEntry){.sampler = clamp}).slot;
    uint32_t reserved = insert((ScreeTableEntry){0}).slot;
    expect_colors(read_slots(sampler, WORDS(red, 0, sampler, reserved, 999, 32768, UINT32_MAX)),
                  WORDS(BLUE, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY));
    expect_colors(read_slots(red, WORDS(red)), WORDS(RED));
}

static void slots_are_updated_removed_and_reused_late(void **state) {
    NEED(SCREE_CAN_TABLE);
    ScreeTexture red = loaded_texture(RED), green = loaded_texture(GREEN);
    assert_ok(next_frame(NULL));
    ScreeSlot updated = insert_texture(red), removed = insert_texture(red), orphaned = insert_texture(red);
    ScreeBuffer before = read_slots(0, WORDS(updated.slot, removed.slot, orphaned.slot));
    assert_ok(next_frame(NULL));

    assert_ok(scree_table_update(device, updated, &(ScreeTableEntry){.texture = mip_view(green, 0)}));
    assert_ok(scree_table_remove(device, removed));
    assert_ok(scree_texture_destroy(device, red));
    assert_int_not_equal(insert_texture(green).slot, removed.slot);
    expect_colors(read_slots(0, WORDS(updated.slot, removed.slot, orphaned.slot)), WORDS(GREEN, EMPTY, EMPTY));
    expect_colors(before, WORDS(RED, RED, RED));

    assert_int_equal(insert_texture(green).slot, removed.slot);
    assert_fails(scree_table_remove(device, removed), SCREE_ERROR_STALE_HANDLE, "was removed");
    expect_colors(read_slots(0, WORDS(removed.slot)), WORDS(GREEN));
}

static void a_texture_that_is_being_written_reads_the_default(void **state) {
    NEED(SCREE_CAN_TABLE);
    ScreeTexture texture = new_texture((ScreeTextureDesc){.width = 1, .height = 1}, SCREE_ACCESS_COPY_WRITE);
    uint32_t slot = insert_texture(texture).slot;
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = texture}, &(uint32_t){RED});
    ScreeBuffer loading = read_slots(0, WORDS(slot));
    texture_barrier(texture, SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_COMPUTE_SAMPLE);
    ScreeBuffer loaded = read_slots(0, WORDS(slot));
    texture_barrier(texture, SCREE_ACCESS_COMPUTE_SAMPLE, SCREE_ACCESS_COPY_WRITE);
    expect_colors(read_slots(0, WORDS(slot)), WORDS(EMPTY));
    expect_colors(loading, WORDS(EMPTY));
    expect_colors(loaded, WORDS(RED));
}

static void a_slot_inserted_after_its_barrier_follows_one_submission_late(void **state) {
    NEED(SCREE_CAN_TABLE);
    uint32_t slot = insert_texture(loaded_texture(GREEN)).slot;
    expect_colors(read_slots(0, WORDS(slot)), WORDS(EMPTY));
    expect_colors(read_slots(0, WORDS(slot)), WORDS(GREEN));
}

static void storage_is_writable_read_only_or_out_of_reach(void **state) {
    NEED(SCREE_CAN_TABLE_STORAGE);
    ScreeTexture image = new_texture((ScreeTextureDesc){.width = 1, .height = 1, .usage = SCREE_TEXTURE_STORAGE},
                                     SCREE_ACCESS_COPY_WRITE);
    ScreeBuffer buffer = new_buffer(4, SCREE_BUFFER_STORAGE), seen = new_buffer(64, SCREE_BUFFER_STORAGE);
    uint32_t push[3] = {insert((ScreeTableEntry){.storage_texture = mip_view(image, 0)}).slot,
                        insert((ScreeTableEntry){.buffer = buffer}).slot};
    scree_cmd_upload_texture(commands, &(ScreeTextureRegion){.texture = image}, &(uint32_t){1});
    scree_cmd_fill_buffer(commands, buffer, 0, 0, 2);
    scree_cmd_set_pipeline(commands, new_compute(table_storage_comp));
    scree_cmd_bind(commands, 0, &(ScreeBinding){.buffer = seen}, 1);
    const ScreeAccess accesses[] = {SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_COMPUTE_WRITE, SCREE_ACCESS_COMPUTE_READ,
                                    SCREE_ACCESS_COPY_WRITE, SCREE_ACCESS_COMPUTE_READ};
    for (uint32_t round = 0; round < 4; round++) {
        texture_barrier(image, accesses[round], accesses[round + 1]);
        buffer_barrier(buffer, accesses[round], accesses[round + 1]);
        buffer_barrier(seen, SCREE_ACCESS_COMPUTE_WRITE, SCREE_ACCESS_COMPUTE_WRITE);
        push[2] = round;
        scree_cmd_push(commands, push, sizeof push);
        scree_cmd_dispatch(commands, 1, 1, 1);
    }
    /* Each round: the texel, the word, how many of the four questions on usage say yes, and the stray loads. */
    expect_words(seen, SCREE_ACCESS_COMPUTE_WRITE, WORDS(1, 2, 4, 0, 100, 200, 2, 0, 0, 0, 0, 0, 100, 200, 2, 0));
}

int run_table_tests(void) {
    const struct CMUnitTest table[] = {
        GPU_TEST(one_dispatch_reads_4096_textures),
        GPU_TEST(wrong_slots_read_the_defaults),
        GPU_TEST(slots_are_updated_removed_and_reused_late),
        GPU_TEST(a_texture_that_is_being_written_reads_the_default),
        GPU_TEST(a_slot_inserted_after_its_barrier_follows_one_submission_late),
        GPU_TEST(storage_is_writable_read_only_or_out_of_reach),
    };
    return cmocka_run_group_tests(table, NULL, NULL);
}
