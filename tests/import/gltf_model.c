#include "gltf_model.h"

#include <stdio.h>

int model_create(void **state) {
    *state = calloc(1, sizeof(Model));
    return *state ? 0 : -1;
}

int model_destroy(void **state) {
    source_free(&((Model *)*state)->source);
    free(*state);
    return 0;
}

#define APPEND(text, ...)                                                                                              \
    assert_true((size_t)snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__) < sizeof(text))

void model_view(Model *model, const void *bytes, size_t size, const char *more) {
    assert_true(model->binary_size + size <= sizeof model->binary);
    memcpy(model->binary + model->binary_size, bytes, size);
    const char *comma = model->view_count++ ? "," : "";
    APPEND(model->views, "%s{'buffer':0,'byteOffset':%zu,'byteLength':%zu%s}", comma, model->binary_size, size, more);
    model->binary_size += size; /* unpadded, so that the reader meets every alignment */
}

void model_accessor(Model *model, const char *members) {
    const char *comma = model->accessors[0] ? "," : "";
    APPEND(model->accessors, "%s{%s}", comma, members);
}

void model_array(Model *model, const char *type, GltfComponent component, const void *bytes, size_t size,
                 const char *more) {
    size_t width = type[0] == 'S' ? 1 : type[0] == 'M' ? 16 : (size_t)(type[3] - '0');
    size_t component_bytes = component <= GLTF_UINT8 ? 1 : component <= GLTF_UINT16 ? 2 : 4;
    char members[512];
    snprintf(members, sizeof members, "'bufferView':%zu,'type':'%s','componentType':%d,'count':%zu%s",
             model->view_count, type, component, size / width / component_bytes, more);
    model_view(model, bytes, size, "");
    model_accessor(model, members);
}

void model_triangle(Model *model) {
    MODEL_FLOATS(model, "VEC3", 0, 0, 0, 1, 0, 0, 0, 1, 0);
}

static void keep_warning(void *user, const char *message) {
    Model *model = user;
    model->warning_count++;
    APPEND(model->warnings, "%s\n", message);
}

ScreeResult model_read_file(Model *model, const char *path) {
    source_free(&model->source);
    model->warning_count = 0;
    model->warnings[0] = 0;
    return source_read(path, &(ScreeLogger){keep_warning, model}, &model->source);
}

static void double_the_quotes(char *text) {
    while ((text = strchr(text, '\'')))
        *text = '"';
}

ScreeResult model_read_text(Model *model, const char *json) {
    char text[MODEL_BYTES] = "";
    APPEND(text, "%s", json);
    double_the_quotes(text);
    return model_read_file(model, scratch_file("model.gltf", text, strlen(text)).text);
}

static void add_to_glb(Model *model, const void *bytes, size_t size) {
    memcpy(model->glb + model->glb_size, bytes, size);
    model->glb_size += size;
}

ScreeResult model_read(Model *model, const char *members) {
    enum {
        GLTF = 0x46546C67,
        JSON = 0x4E4F534A,
        BIN = 0x004E4942
    };
    char text[2 * MODEL_BYTES] = "";
    APPEND(text, "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}],'bufferViews':[%s],'accessors':[%s],%s}",
           model->binary_size, model->views, model->accessors, members);
    double_the_quotes(text);
    uint32_t length = ALIGN_UP(strlen(text), 4); /* padded with zeros, as some exporters do */
    model->glb_size = 0;
    add_to_glb(model, (uint32_t[]){GLTF, 2, 28 + length + model->binary_size, length, JSON}, 20);
    add_to_glb(model, text, length);
    add_to_glb(model, (uint32_t[]){model->binary_size, BIN}, 8);
    add_to_glb(model, model->binary, model->binary_size);
    return model_read_file(model, scratch_file("model.glb", model->glb, model->glb_size).text);
}

void assert_refusals(Model *model, const Refusal *cases, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (model_read(model, cases[i].members) == SCREE_OK)
            fail_msg("accepted %s", cases[i].members);
        if (!strstr(scree_error_message(), cases[i].cause))
            fail_msg("expected \"%s\", got \"%s\"", cases[i].cause, scree_error_message());
    }
}

void assert_warns(Model *model, const char *members, const char *text) {
    assert_ok(model_read(model, members));
    if (model->warning_count != (text != NULL) || (text && !strstr(model->warnings, text)))
        fail_msg("expected \"%s\", got \"%s\"", text ? text : "", model->warnings);
}
