/* Jansson's own parser is the reference. */
#include "import/gltf/json.h"
#include "support/test.h"

#include <stdio.h>

static bool both_accept(const char *text, size_t size) {
    char *exact = memcpy(malloc(size), text, size); /* so that a sanitizer sees a read past the end */
    JsonParser parser = {.start = exact, .rest = {exact, exact + size}};
    json_t *ours = NULL,
           *theirs = json_loadb(text, size, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
    ScreeResult result = parser_read_value(&parser, &ours);
    if (result == SCREE_OK)
        result = parser_read_end(&parser);
    if (theirs ? result != SCREE_OK || !json_equal(ours, theirs) : result != SCREE_ERROR_FORMAT)
        fail_msg("result %d for %.*s", result, (int)size, text);
    json_decref(ours);
    json_decref(theirs);
    arena_free(&parser.unescaped);
    free(exact);
    return result == SCREE_OK;
}

static void a_text_and_its_mutations_parse_as_in_jansson(void **state) {
    static const char text[] = "{\"a\\n\":[true,false,null,-0,0.5,-12.25e+2,1E-3,[],{}],\r\n\t\"\xC3\xA9\" : "
                               "\"\\\"\\\\\\/\\b\\f\\r\\t\\u0000\\u0041\\u00e9\\u20AC\\ud83d\\uDE00\"}";
    static const char marks[] = "\"\\{}[],:.-+eEu019dD \n\x80\xFF";
    for (size_t size = 1; size < sizeof text; size++)
        assert_int_equal(both_accept(text, size), size == sizeof text - 1);
    Random random = {1};
    uint32_t accepted = 0;
    for (int round = 0; round < 20000; round++) {
        char changed[sizeof text];
        memcpy(changed, text, sizeof text);
        for (int i = 0; i <= round % 2; i++)
            changed[random_below(&random, sizeof text - 1)] = marks[random_below(&random, sizeof marks - 1)];
        accepted += both_accept(changed, sizeof text - 1);
    }
    assert_uint_in_range(accepted, 1000, 19000);
}

static void numbers_round_as_in_jansson(void **state) {
    Random random = {2};
    for (int round = 0; round < 5000; round++) {
        char text[512];
        double value = ldexp(random_between(&random, -1, 1) + random_between(&random, 0, 1e-9),
                             (int)random_below(&random, 400) - 200);
        int digits = (int)random_below(&random, 100);
        assert_true(both_accept(text, (size_t)snprintf(text, sizeof text, round % 2 ? "%.*e" : "%.*f", digits, value)));
    }
    assert_true(both_accept("1e-99999999999999999999", 23));
    assert_false(both_accept("1e99999999999999999999", 22));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_text_and_its_mutations_parse_as_in_jansson),
        cmocka_unit_test(numbers_round_as_in_jansson),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
