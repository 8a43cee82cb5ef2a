#include "import/gltf/fields.h"

#include "asset/stage.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

json_t *field_get(const json_t *object, const char *key) {
    json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

json_t *field_extension(const json_t *object, const char *name) {
    return field_get(field_get(object, "extensions"), name);
}

const char *field_text(const json_t *object, const char *key) {
    const char *text = json_string_value(field_get(object, key));
    return text ? text : "";
}

ScreeResult field_list(const json_t *object, const char *key, json_t **list) {
    *list = field_get(object, key);
    return !*list || json_is_array(*list) ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "\"%s\" is not a list", key);
}

ScreeResult field_flag(const json_t *object, const char *key, bool *flag) {
    const json_t *value = field_get(object, key);
    if (!value)
        return SCREE_OK;
    *flag = json_is_true(value);
    return json_is_boolean(value) ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "\"%s\" is neither true nor false", key);
}

static ScreeResult as_size(const json_t *value, const char *key, uint64_t *size) {
    double number = json_number_value(value);
    if (!json_is_number(value) || number < 0 || number > 0x1p53 || number != floor(number))
        return FAIL(SCREE_ERROR_FORMAT, "\"%s\" is not a whole number from 0 to 2^53", key);
    *size = (uint64_t)number;
    return SCREE_OK;
}

ScreeResult field_size(const json_t *object, const char *key, uint64_t *size) {
    const json_t *value = field_get(object, key);
    return value ? as_size(value, key, size) : SCREE_OK;
}

static ScreeResult as_double(const json_t *value, const char *key, double *number) {
    *number = json_number_value(value);
    return json_is_number(value) ? SCREE_OK
                                 : FAIL(SCREE_ERROR_FORMAT, "\"%s\" holds something other than a number", key);
}

/* Exporters write the largest double to mean infinity. */
static ScreeResult as_float(const json_t *value, const char *key, float *number) {
    double wide = 0;
    TRY(as_double(value, key, &wide));
    *number = (float)fmin(fmax(wide, -FLT_MAX), FLT_MAX);
    return SCREE_OK;
}

static ScreeResult list_of_length(const json_t *object, const char *key, size_t count, json_t **list) {
    TRY(field_list(object, key, list));
    if (*list && json_array_size(*list) != count)
        return FAIL(SCREE_ERROR_FORMAT, "\"%s\" has %zu numbers, not %zu", key, json_array_size(*list), count);
    return SCREE_OK;
}

ScreeResult field_double(const json_t *object, const char *key, double *number) {
    const json_t *value = field_get(object, key);
    return value ? as_double(value, key, number) : SCREE_OK;
}

ScreeResult field_doubles(const json_t *object, const char *key, size_t count, double *numbers) {
    json_t *list = NULL;
    TRY(list_of_length(object, key, count, &list));
    for (size_t i = 0; list && i < count; i++)
        TRY(as_double(json_array_get(list, i), key, &numbers[i]));
    return SCREE_OK;
}

ScreeResult field_float(const json_t *object, const char *key, float *number) {
    const json_t *value = field_get(object, key);
    return value ? as_float(value, key, number) : SCREE_OK;
}

ScreeResult field_floats(const json_t *object, const char *key, size_t count, float *numbers) {
    json_t *list = NULL;
    TRY(list_of_length(object, key, count, &list));
    for (size_t i = 0; list && i < count; i++)
        TRY(as_float(json_array_get(list, i), key, &numbers[i]));
    return SCREE_OK;
}

ScreeResult field_choice(const json_t *object, const char *key, const char *const *names, uint32_t *choice) {
    if (!field_get(object, key))
        return SCREE_OK;
    const char *text = field_text(object, key);
    for (*choice = 0; names[*choice]; ++*choice)
        if (strcmp(text, names[*choice]) == 0)
            return SCREE_OK;
    return FAIL(SCREE_ERROR_FORMAT, "unknown \"%s\" \"%.80s\"", key, text);
}

ScreeResult field_as_index(const json_t *value, const char *key, size_t count, uint32_t *index) {
    uint64_t number = 0;
    TRY(as_size(value, key, &number));
    if (number >= count)
        return FAIL(SCREE_ERROR_FORMAT, "\"%s\" %" PRIu64 " is out of range: there are %zu", key, number, count);
    *index = (uint32_t)number;
    return SCREE_OK;
}

ScreeResult field_index(const json_t *object, const char *key, size_t count, uint32_t *index) {
    const json_t *value = field_get(object, key);
    *index = NO_INDEX;
    return value ? field_as_index(value, key, count, index) : SCREE_OK;
}

ScreeResult field_required_index(const json_t *object, const char *key, size_t count, uint32_t *index) {
    TRY(field_index(object, key, count, index));
    return *index != NO_INDEX ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "\"%s\" is missing", key);
}
