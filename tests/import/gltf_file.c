/* Containers and URIs, and files that must be refused. */
#include "gltf_model.h"

#include "base/file.h"

#include <stdio.h>
#include <sys/stat.h>

static ScreeResult read_with_buffer(Model *model, const char *uri) {
    char text[1024];
    snprintf(
        text, sizeof text,
        "\xEF\xBB\xBF{\r\n'asset' : {'version':'2.0'},\r\n'buffers':[{'uri':'%s','byteLength':9}],"
        "'bufferViews':[{'buffer':0,'byteLength':9}],'extras':12345678901234567890123,'nodes' : [ {'mesh':0} , {} ],"
        "'accessors':[{'bufferView':0,'type':'VEC3','componentType':5121,'count':3}]," TRIANGLE_MESH "\r\n}\r\n",
        uri);
    return model_read_text(model, text);
}

static void buffers_come_from_data_uris_and_paths(void **state) {
    Model *model = *state;
    const uint8_t bytes[] = {0, 0, 0, 251, 255, 254, 0, 1, 0};
    TestPath absolute = scratch_file("a b❤.bin", bytes, sizeof bytes);
    scratch_file("100%.bin", bytes, sizeof bytes);
    const char *uris[] = {"data:application/octet-stream;base64,AAAA+//+AAEA",
                          "data:;base64,AAAA+//+AAEAAA==",
                          "a b❤.bin",
                          "a%20b%e2%9D%A4.bin",
                          ".\\\\100%.bin",
                          "./100%25.bin",
                          "C:\\\\Users\\\\a b❤.bin",
                          "file:///C:/Users/100%25.bin",
                          absolute.text};
    for (size_t i = 0; i < COUNT_OF(uris); i++) {
        assert_ok(read_with_buffer(model, uris[i]));
        assert_numbers((float *)model->source.meshes.items->positions, 0, 0, 0, 251, 255, 254, 0, 1, 0);
    }
}

static void other_uris_are_refused(void **state) {
    scratch_file("short.bin", "1234", 4);
    assert_int_equal(mkfifo(scratch_path("pipe").text, 0600), 0);
    const char *uris[] = {"scheme:short.bin", "//host.invalid/short.bin"};
    for (size_t i = 0; i < COUNT_OF(uris); i++)
        assert_fails(read_with_buffer(*state, uris[i]), SCREE_ERROR_UNSUPPORTED, "only relative paths");
    assert_fails(read_with_buffer(*state, "pipe"), SCREE_ERROR_IO, "pipe: not a regular file");
    assert_fails(read_with_buffer(*state, "."), SCREE_ERROR_IO, "not a regular file");
    assert_fails(read_with_buffer(*state, "short.bin%00"), SCREE_ERROR_IO, "short.bin%00: cannot open");
    assert_fails(read_with_buffer(*state, "short.bin"), SCREE_ERROR_FORMAT, "buffer 0: it is cut short");
    assert_fails(read_with_buffer(*state, "data:;base64,AA*A"), SCREE_ERROR_FORMAT, "not valid base64");
}

static void text_that_is_not_gltf_2(void **state) {
    assert_fails(model_read_text(*state, "solid"), SCREE_ERROR_FORMAT, "not a glTF file");
    assert_fails(model_read_text(*state, "{}"), SCREE_ERROR_FORMAT, "no asset version");
    assert_fails(model_read_text(*state, "{'asset':{'version':'1.0'},'nodes':{'a':{}}}"), SCREE_ERROR_UNSUPPORTED,
                 "version 1.0");
    assert_fails(model_read_text(*state, "{'asset':{'version':'2.1','minVersion':'2.1'}}"), SCREE_ERROR_UNSUPPORTED,
                 "needs glTF 2.1");
    assert_fails(model_read_text(*state, "{'asset':{'version':'2.1','minVersion':'2.0'}}"), SCREE_ERROR_FORMAT,
                 "no triangles");
    assert_fails(model_read_text(*state, "{\n'nodes':[{},\n{'a':}\n]}"), SCREE_ERROR_FORMAT, "line 3");
    assert_fails(model_read_text(*state, "{'nodes':[{}"), SCREE_ERROR_FORMAT, "cut short");
    assert_fails(model_read_text(*state, "{} {}"), SCREE_ERROR_FORMAT, "text follows");
    char deep[8192] = "{'extras':";
    memset(deep + strlen(deep), '[', 8000);
    assert_fails(model_read_text(*state, deep), SCREE_ERROR_FORMAT, "depth");
}

static void wrong_references_and_claims_name_their_cause(void **state) {
    Model *model = *state;
    model_triangle(model);
    MODEL_UINT8S(model, "SCALAR", 0, 1, 3);
    model_accessor(model, "'type':'VEC3','componentType':5126,'count':900");
    model_accessor(model, "'bufferView':0,'type':'VEC3','componentType':5126,'count':4");
    model_accessor(model, "'type':'VEC3','componentType':5126,'count':9e9");
    model_accessor(model, "'type':'VEC3','componentType':5126,'count':3,'sparse':{'count':3,"
                          "'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':0}}");
    model_view(model, "", 1,
               ",'extensions':{'EXT_meshopt_compression':{'buffer':0,'byteLength':1,'count':3,'byteStride':14}}");
    model_accessor(model, "'bufferView':2,'type':'VEC3','componentType':5126,'count':3");
    static const struct {
        const char *members;
        ScreeResult result;
        const char *cause;
    } cases[] = {
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':1"), SCREE_ERROR_FORMAT,
         "mesh 0: primitive 0: vertex index 3 is out of range"},
        {PRIMITIVE("'attributes':{'POSITION':1}"), SCREE_ERROR_FORMAT, "1 components to an element, not 3"},

        {PRIMITIVE("'attributes':{'POSITION':3}"), SCREE_ERROR_FORMAT, "accessor 3: its 4 elements run past"},
        {PRIMITIVE("'attributes':{'POSITION':4},'indices':1"), SCREE_ERROR_LIMIT, "9000000000 elements"},
        {PRIMITIVE("'attributes':{'POSITION':5}"), SCREE_ERROR_FORMAT, "sparse index 3 is out of range"},
        {PRIMITIVE("'attributes':{'POSITION':6}"), SCREE_ERROR_FORMAT, "stride do not go together"},
        {PRIMITIVE("'attributes':{'POSITION':7}"), SCREE_ERROR_FORMAT, "\"POSITION\" 7 is out of range"},
        {PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':2}"), SCREE_ERROR_FORMAT, "but POSITION has 3"},
        {PRIMITIVE("'attributes':{'POSITION':0},'targets':[{'NORMAL':2}]"), SCREE_ERROR_FORMAT, "morph target 0"},
        {PRIMITIVE("'attributes':{'POSITION':0},'material':-1"), SCREE_ERROR_FORMAT,
         "\"material\" is not a whole number"},
        {PRIMITIVE("'attributes':{'POSITION':0},'mode':0"), SCREE_ERROR_UNSUPPORTED, "only points or lines"},
        {TRIANGLE_MESH ",'extensionsRequired':['ACME_nurbs']", SCREE_ERROR_UNSUPPORTED, "ACME_nurbs"},
        {TRIANGLE_MESH ",'nodes':[{'mesh':1}]", SCREE_ERROR_FORMAT, "node 0: \"mesh\" 1 is out of range"},
        {TRIANGLE_MESH ",'nodes':[{},{'scale':[1,1]}]", SCREE_ERROR_FORMAT, "node 1: \"scale\" has 2 numbers"},
        {TRIANGLE_MESH ",'nodes':[{'mesh':0,'scale':[1,NaN,1]}]", SCREE_ERROR_FORMAT, "node 0: \"scale\" holds NaN"},
        {TRIANGLE_MESH ",'nodes':[{'mesh':NaN}]", SCREE_ERROR_FORMAT, "\"mesh\" is not a whole number"},
        {TRIANGLE_MESH ",'materials':[{'alphaCutoff':-Infinity}]", SCREE_ERROR_FORMAT,
         "\"alphaCutoff\" holds Infinity"},
        {TRIANGLE_MESH ",'nodes':[{'children':[0]}]", SCREE_ERROR_FORMAT, "cycle"},
        {TRIANGLE_MESH ",'nodes':[{'children':[1]},{'children':[0]}],'scenes':[{'nodes':[0]}]", SCREE_ERROR_FORMAT,
         "cycle"},
        {TRIANGLE_MESH ",'nodes':[{'children':[1]},{'children':[2]},{'children':[1]}]", SCREE_ERROR_FORMAT, "cycle"},

    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_fails(model_read(model, cases[i].members), cases[i].result, cases[i].cause);
}

static void a_glb_cut_anywhere_is_refused(void **state) {
    Model *model = *state;
    model_triangle(model);
    assert_ok(model_read(model, TRIANGLE_MESH));
    for (size_t size = 4; size < model->glb_size; size++)
        assert_fails(model_read_file(model, scratch_file("cut.glb", model->glb, size).text), SCREE_ERROR_FORMAT,
                     "cut short");
}

static void numbers_that_are_not_used_need_not_be_finite(void **state) {
    Model *model = *state;
    model_array(model, "VEC3", GLTF_FLOAT, (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36, ",'min':[NaN,0,-Infinity]");
    assert_ok(model_read(model, TRIANGLE_MESH ",'nodes':[{'mesh':0,'extras':{'depth':Infinity}}]"));
    assert_int_equal(model->warning_count, 0);
}

static ScreeResult read_glb_with(Model *model, uint32_t header_length, const char *tail) {
    uint8_t bytes[1024];
    memcpy(bytes, model->glb, model->glb_size);
    memcpy(bytes + 8, &header_length, sizeof header_length);
    memcpy(bytes + model->glb_size, tail, strlen(tail) + 1);
    return model_read_file(model, scratch_file("changed.glb", bytes, model->glb_size + strlen(tail)).text);
}

static void a_glb_holds_nothing_but_its_chunks(void **state) {
    Model *model = *state;
    model_triangle(model);
    assert_ok(model_read(model, TRIANGLE_MESH));
    uint32_t size = (uint32_t)model->glb_size;
    assert_ok(read_glb_with(model, size, "        \r\n"));
    assert_ok(read_glb_with(model, size - 44, "")); /* without the binary chunk */
    assert_numbers((float *)model->source.meshes.items->positions, 0, 0, 0, 1, 0, 0, 0, 1, 0);
    assert_fails(read_glb_with(model, size, "glTF and a second model"), SCREE_ERROR_FORMAT, "its GLB header says");
}

static void counts_must_agree_with_the_content(void **state) {
    Model *model = *state;
    model_triangle(model);
    MODEL_UINT8S(model, "SCALAR", 0, 1, 2, 0);
    model_accessor(model, "'bufferView':0,'type':'VEC3','componentType':5126,'count':2");
    model_accessor(model, "'bufferView':0,'type':'VEC3','componentType':5126");
    model_accessor(model, "'type':'VEC3','componentType':5126,'count':3,'sparse':{'count':4}");
    static const Refusal cases[] = {
        {PRIMITIVE("'attributes':{'POSITION':0},'indices':1"), "indices, 4, is not a multiple of 3"},
        {PRIMITIVE("'attributes':{'POSITION':2}"), "vertices, 2, is not a multiple of 3"},
        {PRIMITIVE("'attributes':{'POSITION':3}"), "accessor 3: \"count\" is missing"},
        {PRIMITIVE("'attributes':{'POSITION':4}"), "sparse \"count\" is 4, but it has 3"},
        {PRIMITIVE("'attributes':{'POSITION':0},'targets':[{}]},{'attributes':{'POSITION':0},'targets':[{},{}]"),
         "it has 2 morph targets, but an earlier primitive has 1"},
        {PRIMITIVE("'attributes':{'POSITION':0},'targets':[{}]") ",'nodes':[{'mesh':0,'weights':[1,1]}]",
         "\"weights\" has 2 numbers, not 1"},
        {TRIANGLE_MESH ",'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                       "{'attributes':{'TRANSLATION':0,'SCALE':2}}}}]",
         "differ in length: 3 and 2"},
        {TRIANGLE_MESH ",'buffers':[{'byteLength':44}]", "it has 40 bytes, but its \"byteLength\" is 44"},
        {TRIANGLE_MESH ",'buffers':[{'byteLength':24}]",
         "it ends at byte 36, but the \"byteLength\" of buffer 0 is 24"},
    };
    assert_refusals(model, cases, COUNT_OF(cases));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        MODEL_TEST(buffers_come_from_data_uris_and_paths),
        MODEL_TEST(other_uris_are_refused),
        MODEL_TEST(text_that_is_not_gltf_2),
        MODEL_TEST(wrong_references_and_claims_name_their_cause),
        MODEL_TEST(numbers_that_are_not_used_need_not_be_finite),
        MODEL_TEST(a_glb_holds_nothing_but_its_chunks),
        MODEL_TEST(counts_must_agree_with_the_content),
        MODEL_TEST(a_glb_cut_anywhere_is_refused),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
