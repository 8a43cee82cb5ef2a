/* Builds small GLB files and reads them back. In all JSON here, ' stands for ". */
#ifndef SCREE_TESTS_GLTF_MODEL_H
#define SCREE_TESTS_GLTF_MODEL_H

#include "import/gltf/elements.h"
#include "import/source.h"
#include "support/test.h"

enum {
    MODEL_BYTES = 16384
};

typedef struct Model {
    char views[MODEL_BYTES], accessors[MODEL_BYTES];
    uint8_t binary[MODEL_BYTES];
    size_t binary_size, view_count;
    uint8_t glb[4 * MODEL_BYTES];
    size_t glb_size;
    Source source;
    char warnings[MODEL_BYTES]; /* a line each */
    int warning_count;
} Model;

/* A test whose state is an empty Model. */
#define MODEL_TEST(name) cmocka_unit_test_setup_teardown(name, model_create, model_destroy)
int model_create(void **state);
int model_destroy(void **state);

/* Views and accessors are numbered in the order in which they are added. `more` is further members, each with a comma
 * before it. */
void model_view(Model *model, const void *bytes, size_t size, const char *more);
void model_accessor(Model *model, const char *members);

/* Adds a view and an accessor of all of it. */
void model_array(Model *model, const char *type, GltfComponent component, const void *bytes, size_t size,
                 const char *more);
#define MODEL_FLOATS(model, type, ...)                                                                                 \
    model_array(model, type, GLTF_FLOAT, (float[]){__VA_ARGS__}, sizeof((float[]){__VA_ARGS__}), "")
#define MODEL_UINT8S(model, type, ...)                                                                                 \
    model_array(model, type, GLTF_UINT8, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}), "")

/* Adds an accessor of the positions (0, 0, 0), (1, 0, 0) and (0, 1, 0). As the first, it suits TRIANGLE_MESH. */
void model_triangle(Model *model);
#define TRIANGLE_MESH "'meshes':[{'primitives':[{'attributes':{'POSITION':0}}]}]"
#define PRIMITIVE(members) "'meshes':[{'primitives':[{" members "}]}]"

/* Reads the model, with `members` added to its outer object, into model->source. */
ScreeResult model_read(Model *model, const char *members);
ScreeResult model_read_text(Model *model, const char *json);
ScreeResult model_read_file(Model *model, const char *path);

typedef struct Refusal {
    const char *members, *cause;
} Refusal;

/* The model fails with each case's members, and the message holds its cause. */
void assert_refusals(Model *model, const Refusal *cases, size_t count);

/* The model is read with these members and one warning that holds `text`, or with none if that is NULL. */
void assert_warns(Model *model, const char *members, const char *text);

/* `actual` points to floats or doubles. */
#define assert_numbers(actual, ...)                                                                                    \
    do {                                                                                                               \
        const double expected_[] = {__VA_ARGS__};                                                                      \
        for (size_t at_ = 0; at_ < COUNT_OF(expected_); at_++)                                                         \
            assert_true(fabs((actual)[at_] - expected_[at_]) < 1e-5);                                                  \
    } while (0)

#define assert_indices(mesh, ...)                                                                                      \
    do {                                                                                                               \
        const uint32_t expected_[] = {__VA_ARGS__};                                                                    \
        assert_int_equal(3 * (mesh)->triangle_count, COUNT_OF(expected_));                                             \
        assert_memory_equal((mesh)->indices, expected_, sizeof expected_);                                             \
    } while (0)

#endif
