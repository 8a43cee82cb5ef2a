#include "import/json.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>

static Arena arena;

static int free_arena(void **state) {
    arena_free(&arena);
    return 0;
}

static ScreeResult parse_bytes(const char *text, size_t size, JsonStream *stream, const Json **root) {
    char *exact = memcpy(calloc(size + !size, 1), text, size); /* so that a sanitizer sees a read past the end */
    ScreeResult result = json_parse(exact, size, stream, &arena, root);
    free(exact);
    return result;
}

static const Json *parse(const char *text) {
    const Json *root = NULL;
    assert_ok(parse_bytes(text, strlen(text), NULL, &root));
    return root;
}

static void assert_refused(const char *text, size_t size, const char *cause) {
    const Json *root = NULL;
    assert_fails(parse_bytes(text, size, NULL, &root), SCREE_ERROR_FORMAT, cause);
}

#define ASSERT_REFUSED(literal, cause) assert_refused(literal, sizeof(literal) - 1, cause)

static void every_kind_of_value_is_read(void **state) {
    const Json *root = parse("\xEF\xBB\xBF{\"z\":[true,false,null,-12.25e+2,[],{}],\r\n\t\"\xC3\xA9\" : "
                             "\"\\\"\\n\\u00e9\\ud83d\\uDE00\\u0000!\", \"z\\u0000\":1}");
    const JsonKind kinds[] = {JSON_TRUE, JSON_FALSE, JSON_NULL, JSON_NUMBER, JSON_ARRAY, JSON_OBJECT, JSON_ABSENT};
    const Json *list = json_get(root, "z"), *string = json_member_value(root, 1);
    assert_int_equal(json_count(list), 6);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        assert_int_equal(json_kind(json_at(list, i)), kinds[i]);
    assert_true(json_as_number(json_at(list, 3)) == -1225);
    assert_string_equal(json_member_key(root, 1), "\xC3\xA9");
    assert_int_equal(json_string_bytes(string), 10);
    assert_memory_equal(json_as_string(string), "\"\n\xC3\xA9\xF0\x9F\x98\x80\0!", 11);
    assert_null(json_get(list, "z"));
    assert_null(json_at(root, 0));
    assert_null(json_as_string(json_get(json_get(root, "absent"), "z")));
}

static void numbers_that_python_writes_come_back_exactly(void **state) {
    const Json *list = parse("[NaN, Infinity, -Infinity, 1e-99999999999999999999]");
    assert_true(isnan(json_as_number(json_at(list, 0))));
    assert_true(json_as_number(json_at(list, 1)) == INFINITY);
    assert_true(json_as_number(json_at(list, 2)) == -INFINITY);
    assert_true(json_as_number(json_at(list, 3)) == 0);
    Random random = {2};
    for (int round = 0; round < 5000; round++) {
        char text[64];
        double value = ldexp(random_between(&random, -1, 1) + random_between(&random, 0, 1e-9),
                             (int)random_below(&random, 400) - 200);
        snprintf(text, sizeof text, "%.17g", value);
        assert_true(json_as_number(parse(text)) == value);
    }
}

static void a_repeated_key_has_its_first_place_and_its_last_value(void **state) {
    for (int keys = 1; keys < 40; keys++) {
        char text[2048] = "{", key[16];
        for (int i = 0; i < 3 * keys; i++)
            snprintf(text + strlen(text), 32, "\"k%d\":%d%c", keys - i % keys, i, i + 1 < 3 * keys ? ',' : '}');
        const Json *object = NULL;
        assert_ok(json_clone(parse(text), &arena, &object));
        assert_int_equal(json_member_count(object), keys);
        for (int i = 0; i < keys; i++) {
            snprintf(key, sizeof key, "k%d", keys - i);
            assert_string_equal(json_member_key(object, (size_t)i), key);
            assert_true(json_as_number(json_get(object, key)) == 2 * keys + i);
            key[0] = 'K';
            assert_null(json_get(object, key));
            assert_true(json_as_number(json_get_any_case(object, key)) == 2 * keys + i);
        }
        assert_null(json_get(object, "k"));
        assert_null(json_get(object, "z"));
    }
}

static void an_error_names_its_line_and_its_cause(void **state) {
    ASSERT_REFUSED("", "line 1: the text is empty");
    ASSERT_REFUSED("{\n\"a\":\r\n[1,\r2,\n]}", "line 5: there is a trailing comma");
    ASSERT_REFUSED("{\"a\":1, }", "trailing comma");
    ASSERT_REFUSED("{\"a\":\xC2\xA0 1}", "stray non-ASCII bytes outside a string");
    ASSERT_REFUSED("{\"caf\xE9\":1}", "stray non-ASCII bytes that are not UTF-8");
    ASSERT_REFUSED("\xFF\xFE{\0}\0", "UTF-16");
    ASSERT_REFUSED("{\0}\0", "UTF-16");
    ASSERT_REFUSED("{} {}", "text follows");
    ASSERT_REFUSED("{}\0{}", "text follows");
    ASSERT_REFUSED("{// note\n}", "comment");
    ASSERT_REFUSED("[\"a\tb\"]", "control character");
    ASSERT_REFUSED("[\"C:\\photos\"]", "bad escape");
    ASSERT_REFUSED("[1e999]", "too large");
    const char whole[] = "{\"a\":[true,null,-1.5e3,NaN],\"b\":\"c\"}";
    for (size_t size = 1; size < sizeof whole - 1; size++)
        assert_refused(whole, size, "cut short");
}

static void nesting_is_limited(void **state) {
    static char text[100000];
    memset(text, '[', sizeof text);
    assert_refused(text, sizeof text, "past a depth of 256");
    memset(text + 256, ']', 256);
    text[512] = 0;
    assert_int_equal(json_count(parse(text)), 1);
}

static ScreeResult keep_item(void *user, size_t index, const Json *item) {
    const Json **kept = user;
    return json_kind(item) == JSON_FALSE ? FAIL(SCREE_ERROR_LIMIT, "no") : json_clone(item, &arena, &kept[index]);
}

static void a_streamed_list_is_handed_over_item_by_item(void **state) {
    const char *text = "{\"list\":[1,2,3,4],\"inner\":{\"list\":[5]},\"list\":[{\"list\":[6]},\"seven\"],\"last\":[8]}";
    const Json *kept[4] = {0}, *root = NULL;
    JsonStream stream = {.key = "list", .visit = keep_item, .user = (void *)kept};
    assert_ok(parse_bytes(text, strlen(text), &stream, &root));
    assert_int_equal(stream.count, 2);
    assert_true(json_as_number(json_at(json_get(kept[0], "list"), 0)) == 6);
    assert_string_equal(json_as_string(kept[1]), "seven");
    assert_int_equal(json_count(json_get(root, "list")), 0);
    assert_int_equal(json_count(json_get(json_get(root, "inner"), "list")), 1);
    assert_int_equal(json_count(json_get(root, "last")), 1);
    text = "{\"list\":[1,false]}";
    assert_int_equal(parse_bytes(text, strlen(text), &stream, &root), SCREE_ERROR_LIMIT);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_value_is_read),
        cmocka_unit_test(numbers_that_python_writes_come_back_exactly),
        cmocka_unit_test(a_repeated_key_has_its_first_place_and_its_last_value),
        cmocka_unit_test(an_error_names_its_line_and_its_cause),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(a_streamed_list_is_handed_over_item_by_item),
    };
    return RUN_TESTS(argc, argv, tests, NULL, free_arena);
}
