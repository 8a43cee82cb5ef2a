/* Most changed bytes would only break the syntax, so two times in three this changes a value of the input's JSON. */
#include "base/memory.h"
#include "support/test.h"
#include "target.h"

#include <jansson.h>

typedef struct Place {
    json_t *owner, *value;
    const char *key; /* or NULL, in an array */
    size_t index;
} Place;

/* Gives each place within `owner` an equal chance to end up in `chosen`. */
static void choose_place(json_t *owner, Random *random, uint32_t *seen, Place *chosen) {
    void *member = json_object_iter(owner);
    for (size_t i = 0; member || i < json_array_size(owner); i++, member = json_object_iter_next(owner, member)) {
        json_t *value = member ? json_object_iter_value(member) : json_array_get(owner, i);
        if (random_below(random, ++*seen) == 0)
            *chosen = (Place){owner, value, json_object_iter_key(member), i};
        choose_place(value, random, seen, chosen);
    }
}

static json_t *make_value(const json_t *other, Random *random) {
    static const json_int_t integers[] = {-1, 255, 5120, 5121, 5122, 5123, 5125, 5126, 65535, INT32_MAX, UINT32_MAX};
    static const double reals[] = {0, -0.5, 1e-320, 1e-40, 1e-20, 1e20, 3e38, -3e38, 1e150, 1e308};
    switch (random_below(random, 4)) {
    case 0:
        return json_integer(random_below(random, 13));
    case 1:
        return json_integer(integers[random_below(random, COUNT_OF(integers))]);
    case 2:
        return json_real(reals[random_below(random, COUNT_OF(reals))]);
    default:
        return json_deep_copy(other);
    }
}

/* Removes, repeats or replaces a value. */
static void change_value(json_t *root, Random *random) {
    Place place = {0}, other = {0};
    choose_place(root, random, &(uint32_t){0}, &place);
    choose_place(root, random, &(uint32_t){0}, &other);
    uint32_t action = random_below(random, 6);
    if (action == 0 && place.key)
        json_object_del(place.owner, place.key);
    else if (action == 0)
        json_array_remove(place.owner, place.index);
    else if (action == 1 && !place.key)
        json_array_append_new(place.owner, json_deep_copy(place.value));
    else if (place.key)
        json_object_set_new(place.owner, action == 1 && other.key ? other.key : place.key,
                            action == 1 ? json_deep_copy(other.value) : make_value(other.value, random));
    else
        json_array_set_new(place.owner, place.index, make_value(other.value, random));
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    Random random = {seed};
    char *start = random_below(&random, 3) ? memchr(bytes, '{', size) : NULL, *end = (char *)bytes + size;
    json_error_t read;
    json_t *root = start ? json_loadb(start, end - start, JSON_DISABLE_EOF_CHECK, &read) : NULL;
    if (!root)
        return LLVMFuzzerMutate(bytes, size, room);
    change_value(root, &random);
    char *text = json_dumps(root, JSON_COMPACT);
    size_t old_length = read.position, length = strlen(text);
    if (size - old_length + length <= room) {
        memmove(start + length, start + old_length, end - start - old_length);
        memcpy(start, text, length); /* NOLINT(bugprone-not-null-terminated-result): an input is not a string */
        size = size - old_length + length;
    }
    free(text);
    json_decref(root);
    return size;
}
