/* Small graphs whose plans are worked out in advance. */
#include "fixture.h"

enum {
    READ = SCREE_ACCESS_COMPUTE_READ,
    WRITE = SCREE_ACCESS_COMPUTE_WRITE,
    SAMPLE = SCREE_ACCESS_COMPUTE_SAMPLE,
    INDIRECT = SCREE_ACCESS_INDIRECT,
    COPY_READ = SCREE_ACCESS_COPY_READ,
    COPY_WRITE = SCREE_ACCESS_COPY_WRITE,
    MIB = 1 << 20,
};

typedef struct Expected {
    uint32_t passes_before;
    ScreeAccess before, after;
    uint32_t first_mip, mip_count;
    bool discard;
} Expected;

static void check_barriers(const Expected *expected, size_t count) {
    assert_int_equal(seen.barrier_count, count);
    for (size_t i = 0; i < count; i++) {
        const ScreeBarrier *barrier = &seen.barriers[i].barrier;
        assert_int_equal(seen.barriers[i].passes_before, expected[i].passes_before);
        assert_int_equal(barrier->before, expected[i].before);
        assert_int_equal(barrier->after, expected[i].after);
        assert_int_equal(barrier->range.first_mip, expected[i].first_mip);
        assert_int_equal(barrier->range.mip_count, expected[i].mip_count);
        assert_int_equal(barrier->discard, expected[i].discard);
    }
}

#define assert_barriers(...) check_barriers((Expected[]){__VA_ARGS__}, COUNT_OF(((Expected[]){__VA_ARGS__})))

static void passes_follow_their_data_and_else_their_order(void **state) {
    ScreePass a = add_pass("a reads the second version", true), b = add_pass("b writes it", false);
    add_pass("c stands alone", true);
    ScreePass d = add_pass("d reads the first version", true), e = add_pass("e writes that", false);
    add_pass("f stands alone", true);
    ScreeResource first = scree_pass_write(graph, e, add_buffer("data", 256), WRITE);
    scree_pass_read(graph, a, scree_pass_write(graph, b, first, WRITE), READ);
    scree_pass_read(graph, d, first, READ);
    assert_ok(fixture_run(NULL));
    assert_string_equal(seen.order, "cedbaf");
}

static void passes_that_lead_nowhere_are_dropped_with_their_memory(void **state) {
    ScreeBufferDesc desc = {.name = "result", .size_bytes = 256, .usage = SCREE_BUFFER_STORAGE};
    ScreeResource used = scree_pass_write(graph, add_pass("a", false), add_buffer("used", MIB), WRITE);
    ScreePass b = add_pass("b", false), c = add_pass("c", false), d = add_pass("d", false);
    scree_pass_read(graph, b, used, READ);
    scree_pass_read(graph, c, scree_pass_write(graph, b, add_buffer("unused", MIB), WRITE), READ);
    scree_pass_read(graph, d, used, READ);
    scree_pass_write(graph, d, scree_graph_persistent_buffer(graph, &desc, NULL), WRITE);
    scree_pass_write(graph, add_pass("e", false), used, WRITE);
    ScreeGraphPlan plan;
    assert_ok(fixture_run(&plan));
    assert_string_equal(seen.order, "ad");
    assert_int_equal(plan.passes, 2);
    assert_int_equal(plan.dropped_passes, 3);
    assert_int_equal(plan.transient_bytes, MIB);
    assert_int_equal(plan.saved_bytes, 0);
}

static void one_barrier_covers_all_reads_between_two_writes(void **state) {
    ScreeResource data = scree_pass_write(graph, add_pass("a", true), add_buffer("data", 256), COPY_WRITE);
    scree_pass_read(graph, add_pass("b", true), data, INDIRECT);
    scree_pass_read(graph, add_pass("c", true), data, READ);
    data = scree_pass_write(graph, add_pass("d", true), data, WRITE);
    scree_pass_write(graph, add_pass("e", true), data, WRITE);
    ScreeGraphPlan plan;
    assert_ok(fixture_run(&plan));
    assert_barriers({0, 0, COPY_WRITE, .discard = true}, {1, COPY_WRITE, INDIRECT | READ}, {3, INDIRECT | READ, WRITE},
                    {4, WRITE, WRITE});
    assert_int_equal(plan.barriers, 4);
}

static void a_mip_chain_gets_barriers_per_mip_in_one_call_per_pass(void **state) {
    ScreeResource chain = scree_pass_write_mips(graph, add_pass("a", false), add_texture("chain", 3), WRITE, 0, 1);
    for (uint32_t mip = 1; mip < 3; mip++) {
        ScreePass reduce = add_pass("reduce", false);
        scree_pass_read_mips(graph, reduce, chain, SAMPLE, mip - 1, 1);
        chain = scree_pass_write_mips(graph, reduce, chain, WRITE, mip, 1);
    }
    scree_pass_read(graph, add_pass("sample", true), chain, SCREE_ACCESS_GRAPHICS_SAMPLE);
    scree_pass_read_mips(graph, add_pass("copy", true), chain, COPY_READ, 0, 2);
    assert_ok(fixture_run(NULL));
    ScreeAccess both = SAMPLE | SCREE_ACCESS_GRAPHICS_SAMPLE;
    assert_barriers({0, 0, WRITE, 0, 3, true}, {1, WRITE, both, 0, 1}, {1, WRITE, WRITE, 1, 1}, {2, WRITE, both, 1, 1},
                    {2, WRITE, WRITE, 2, 1}, {3, WRITE, SCREE_ACCESS_GRAPHICS_SAMPLE, 2, 1},
                    {4, both, COPY_READ, 0, 2});
    assert_int_equal(seen.barrier_calls, 5);
}

/* Each pass reads the buffer of the one before, so only neighbours are alive together. */
static ScreeGraphPlan run_chain(void) {
    static const uint64_t sizes[] = {4 * MIB, MIB, 2 * MIB, 2 * MIB};
    ScreeResource last = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        ScreePass pass = add_pass("link", true);
        if (i)
            scree_pass_read(graph, pass, last, COPY_READ);
        last = scree_pass_write(graph, pass, add_buffer("link", sizes[i]), COPY_WRITE);
    }
    ScreeGraphPlan plan;
    assert_ok(fixture_run(&plan));
    return plan;
}

static void small_resources_share_the_memory_of_a_large_one(void **state) {
    ScreeGraphPlan plan = run_chain();
    assert_int_equal(plan.transient_bytes, 5 * MIB);
    assert_int_equal(plan.saved_bytes, 4 * MIB);
}

static void without_heaps_nothing_is_shared(void **state) {
    fixture_open((ScreeDeviceDesc){.backend = SCREE_BACKEND_NULL, .disabled = SCREE_CAN_PLACE_RESOURCES});
    ScreeGraphPlan plan = run_chain();
    assert_int_equal(plan.transient_bytes, 9 * MIB);
    assert_int_equal(plan.saved_bytes, 0);
}

static void an_import_carries_its_state_between_frames(void **state) {
    ScreeAccess access = COPY_WRITE;
    ScreeGraphImportDesc import = {.state = &access};
    assert_ok(scree_buffer_create(device, &(ScreeBufferDesc){.size_bytes = 4, .usage = SCREE_BUFFER_STORAGE},
                                  &import.buffer));
    for (uint32_t frame = 0; frame < 2; frame++) {
        fixture_begin();
        scree_pass_read(graph, add_pass("a", true), scree_graph_import(graph, &import), READ);
        assert_ok(fixture_run(NULL));
        check_barriers(&(Expected){0, COPY_WRITE, READ}, frame == 0);
        assert_int_equal(access, READ);
    }
    fixture_begin();
    import.final_access = COPY_READ;
    scree_pass_write(graph, add_pass("a", false), scree_graph_import(graph, &import), WRITE);
    assert_ok(fixture_run(NULL));
    assert_barriers({0, READ, WRITE}, {1, WRITE, COPY_READ});
    assert_int_equal(access, COPY_READ);
}

static void an_imported_texture_ends_with_one_state_for_all_mips(void **state) {
    ScreeAccess access = SAMPLE;
    ScreeGraphImportDesc import = {.state = &access};
    assert_ok(scree_texture_create(device, &(ScreeTextureDesc){.width = 8, .height = 8, .mips = 4}, &import.texture));
    scree_pass_write_mips(graph, add_pass("a", false), scree_graph_import(graph, &import), COPY_WRITE, 1, 1);
    assert_ok(fixture_run(NULL));
    assert_barriers({0, SAMPLE, COPY_WRITE, 1, 1}, {1, SAMPLE, COPY_WRITE, 0, 1}, {1, SAMPLE, COPY_WRITE, 2, 2});
    assert_int_equal(access, COPY_WRITE);
}

static void dot_shows_the_plan_and_keeps_names_as_text(void **state) {
    ScreeResource data = add_buffer("a \"b\"];\n&lt;\\", MIB);
    data = scree_pass_write(graph, add_pass("fill", false), data, COPY_WRITE);
    scree_pass_read(graph, add_pass("caf\xC3\xA9 %s", true), data, INDIRECT | READ);
    scree_pass_read(graph, add_pass("idle", false), data, READ);
    const char *text;
    assert_fails(scree_graph_dot(graph, &text), SCREE_ERROR_ARGUMENT, "scree_graph_compile");
    assert_ok(scree_graph_compile(graph, NULL));
    assert_ok(scree_graph_dot(graph, &text));
    assert_string_equal(text, "digraph frame {\n"
                              "  label=\"1048576 transient bytes, 0 saved by sharing\";\n"
                              "  p0 [shape=box, style=filled, label=\"1. fill\\nbarriers: 1\"];\n"
                              "  p1 [shape=box, style=filled, label=\"2. caf\xC3\xA9 %s\\nbarriers: 1\"];\n"
                              "  p2 [shape=box, style=dashed, label=\"idle\\ndropped\"];\n"
                              "  v1 [label=\"a \\\"b\\\"]; &amp;lt;\\\\\\n1048576 bytes at 0 in heap 0\"];\n"
                              "  p0 -> v1 [label=\"copy write\"];\n"
                              "  v1 -> p1 [label=\"indirect, compute read\"];\n"
                              "  v1 -> p2 [label=\"compute read\"];\n"
                              "}\n");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(passes_follow_their_data_and_else_their_order),
        FIXTURE_TEST(passes_that_lead_nowhere_are_dropped_with_their_memory),
        FIXTURE_TEST(one_barrier_covers_all_reads_between_two_writes),
        FIXTURE_TEST(a_mip_chain_gets_barriers_per_mip_in_one_call_per_pass),
        FIXTURE_TEST(small_resources_share_the_memory_of_a_large_one),
        FIXTURE_TEST(without_heaps_nothing_is_shared),
        FIXTURE_TEST(an_import_carries_its_state_between_frames),
        FIXTURE_TEST(an_imported_texture_ends_with_one_state_for_all_mips),
        FIXTURE_TEST(dot_shows_the_plan_and_keeps_names_as_text),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
