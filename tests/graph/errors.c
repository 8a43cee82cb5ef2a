/* Each mistake gets a message that names it, and leaves the graph usable. */
#include "fixture.h"

enum {
    READ = SCREE_ACCESS_COMPUTE_READ,
    WRITE = SCREE_ACCESS_COMPUTE_WRITE,
};

#define assert_refused(text)                                                                                           \
    do {                                                                                                               \
        assert_fails(fixture_run(NULL), SCREE_ERROR_ARGUMENT, text);                                                   \
        fixture_begin();                                                                                               \
    } while (0)

static ScreeResource written(ScreeResource resource) {
    return scree_pass_write(graph, add_pass("fill", false), resource, WRITE);
}

static void a_cycle_names_its_passes_and_no_others(void **state) {
    ScreePass after = add_pass("after", true), hen = add_pass("hen", false), egg = add_pass("egg", false);
    ScreeResource laid = scree_pass_write(graph, hen, written(add_buffer("laid", 4)), WRITE);
    scree_pass_read(graph, hen, scree_pass_write(graph, egg, add_buffer("hatched", 4), WRITE), READ);
    scree_pass_read(graph, egg, laid, READ);
    scree_pass_read(graph, after, laid, READ);
    assert_refused("a cycle: pass 'hen' must run after 'egg', which must run after 'hen'");
    assert_string_equal(scree_error_message(), "a cycle: pass 'hen' must run after 'egg', which must run after 'hen'");
}

static void reading_a_version_and_its_successor_is_a_cycle(void **state) {
    ScreeResource old = written(add_buffer("data", 4));
    ScreeResource young = scree_pass_write(graph, add_pass("update", false), old, WRITE);
    ScreePass compare = add_pass("compare", true);
    scree_pass_read(graph, compare, old, READ);
    scree_pass_read(graph, compare, young, READ);
    assert_refused("must run after 'compare'");
}

static void reads_of_what_nothing_wrote(void **state) {
    scree_pass_read(graph, add_pass("shade", true), add_buffer("lights", 4), READ);
    scree_pass_read(graph, add_pass("second mistake", true), (ScreeResource){0}, READ);
    assert_refused("pass 'shade': it reads 'lights', which nothing wrote");

    ScreeResource chain = scree_pass_write_mips(graph, add_pass("top", false), add_texture("chain", 4), WRITE, 0, 2);
    scree_pass_read(graph, add_pass("cull", true), chain, READ);
    assert_refused("pass 'cull': it reads mip 2 of 'chain', which nothing wrote");

    ScreeBufferDesc desc = {.name = "history", .size_bytes = 4, .usage = SCREE_BUFFER_STORAGE};
    scree_pass_read(graph, add_pass("blend", true), scree_graph_persistent_buffer(graph, &desc, NULL), READ);
    assert_refused("pass 'blend': it reads 'history', which nothing wrote");

    ScreeGraphImportDesc import = {.state = &(ScreeAccess){SCREE_ACCESS_NONE}};
    assert_ok(scree_buffer_create(device, &desc, &import.buffer));
    scree_pass_read(graph, add_pass("blend", true), scree_graph_import(graph, &import), READ);
    assert_refused("pass 'blend': it reads 'history', which nothing wrote");
}

static void impossible_uses(void **state) {
    ScreeResource data = add_buffer("data", 4);
    written(data);
    scree_pass_write(graph, add_pass("again", true), data, WRITE);
    assert_refused("pass 'again': it writes a version of 'data' that pass 'fill' already wrote over");

    scree_pass_read(graph, add_pass("a", true), written(add_buffer("data", 4)), WRITE);
    assert_refused("pass 'a': the read of 'data' has an access that writes");
    scree_pass_write(graph, add_pass("a", true), add_buffer("data", 4), READ);
    assert_refused("pass 'a': the write of 'data' has an access that only reads");
    scree_pass_write(graph, add_pass("a", true), add_buffer("data", 4), SCREE_ACCESS_COLOR_TARGET);
    assert_refused("pass 'a': buffer 'data' cannot have the access");
    scree_pass_write_mips(graph, add_pass("a", true), add_texture("image", 3), WRITE, 1, UINT32_MAX);
    assert_refused("pass 'a': it uses mips past the 3 of 'image'");

    ScreeResource image = written(add_texture("image", 3));
    ScreePass blur = add_pass("blur", true);
    scree_pass_read(graph, blur, image, SCREE_ACCESS_COMPUTE_SAMPLE);
    scree_pass_write_mips(graph, blur, image, WRITE, 2, 1);
    assert_refused("pass 'blur': it uses one mip of 'image' with accesses that cannot be combined");

    ScreeBufferDesc readback = {.name = "counts", .size_bytes = 4, .usage = SCREE_BUFFER_READBACK};
    written(scree_graph_buffer(graph, &readback));
    assert_refused("pass 'fill': the usage of 'counts' does not allow");
}

static void impossible_resources(void **state) {
    add_texture("tower", 40);
    assert_refused("'tower' cannot have 40 mips");
    scree_pass_write(graph, add_pass("a", true), add_buffer("void", 0), WRITE);
    assert_refused("'void'");

    ScreeBufferDesc desc = {.name = "data", .size_bytes = 4};
    scree_graph_persistent_buffer(graph, &desc, NULL);
    scree_graph_persistent_buffer(graph, &desc, NULL);
    assert_refused("'data' is declared twice");

    ScreeGraphImportDesc import = {0};
    scree_graph_import(graph, &import);
    assert_refused("either a buffer or a texture");
    assert_ok(scree_buffer_create(device, &desc, &import.buffer));
    scree_graph_import(graph, &import);
    assert_refused("importing 'data': it needs a state");
    import.state = &(ScreeAccess){SCREE_ACCESS_NONE};
    scree_graph_import(graph, &import);
    scree_graph_import(graph, &import);
    assert_refused("importing 'data': it is imported twice");
    import.final_access = SCREE_ACCESS_HOST_READ;
    scree_graph_import(graph, &import);
    assert_refused("importing 'data': its final access");
}

static void handles_go_stale_with_their_frame(void **state) {
    ScreePass pass = add_pass("old", true);
    ScreeResource data = add_buffer("old", 4);
    fixture_begin();
    add_buffer("young", 4);
    written(data);
    assert_fails(fixture_run(NULL), SCREE_ERROR_STALE_HANDLE, "pass 'fill': the resource was not declared since");
    fixture_begin();
    add_pass("young", true);
    scree_pass_write(graph, pass, add_buffer("young", 4), WRITE);
    assert_fails(fixture_run(NULL), SCREE_ERROR_STALE_HANDLE, "the pass was not added since");
}

static void calls_out_of_turn(void **state) {
    assert_fails(scree_graph_execute(graph, SCREE_TIMING_OFF, NULL), SCREE_ERROR_ARGUMENT, "after scree_graph_compile");
    assert_ok(fixture_run(NULL));
    assert_refused("executes once");
    assert_ok(scree_graph_compile(graph, NULL));
    add_pass("late", true);
    assert_refused("nothing can be declared");
    assert_int_equal(scree_pass_buffer(graph, add_buffer("data", 4)).generation, 0);
    assert_refused("outside of one");
}

static ScreeResult ask_for_buffer(ScreeGraph *owner, ScreeCommands *commands, void *resource) {
    assert_int_equal(scree_pass_buffer(owner, *(ScreeResource *)resource).generation, 0);
    return SCREE_OK;
}

static void a_pass_gets_only_what_it_declared(void **state) {
    ScreeResource resource = scree_pass_write(graph, add_pass("a", true), add_buffer("data", 4), WRITE);
    ScreePassDesc desc = {.name = "peek", .record = ask_for_buffer, .user = &resource, .keep = true};
    scree_graph_add_pass(graph, &desc);
    assert_refused("pass 'peek': it did not declare a use of 'data'");
    resource = scree_pass_write(graph, scree_graph_add_pass(graph, &desc), add_texture("image", 1), WRITE);
    assert_refused("pass 'peek': 'image' is not a buffer");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_cycle_names_its_passes_and_no_others),
        FIXTURE_TEST(reading_a_version_and_its_successor_is_a_cycle),
        FIXTURE_TEST(reads_of_what_nothing_wrote),
        FIXTURE_TEST(impossible_uses),
        FIXTURE_TEST(impossible_resources),
        FIXTURE_TEST(handles_go_stale_with_their_frame),
        FIXTURE_TEST(calls_out_of_turn),
        FIXTURE_TEST(a_pass_gets_only_what_it_declared),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
