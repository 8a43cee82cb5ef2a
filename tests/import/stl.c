#include "reading.h"

#define FACET "facet normal 0 0 0\n outer loop\n  vertex 0 0 0\n  vertex 1 0 0\n  vertex 0 1 0\n endloop\nendfacet\n"

enum {
    BINARY_BYTES = 84 + 2 * 50,
    PADDED_BYTES = BINARY_BYTES + 57
};

static void write_binary(char bytes[PADDED_BYTES], const char *title, uint32_t claimed) {
    memset(bytes, ' ', PADDED_BYTES);
    memcpy(bytes, title, strlen(title) + 1);
    memcpy(bytes + 80, &claimed, sizeof claimed);
    for (size_t i = 0; i < 2; i++) {
        const float facet[] = {NAN, NAN, NAN, 0, 0, (float)i, 1, 0, 0, 0, 1, 0};
        memcpy(bytes + 84 + i * 50, facet, sizeof facet);
    }
}

static void binary_is_told_from_text(void **state) {
    const struct {
        const char *title;
        uint32_t claimed;
        size_t size;
    } cases[] = {{"part", 2, BINARY_BYTES},
                 {"solid part\nfacet normal", 2, BINARY_BYTES},
                 {"solid part", 2, PADDED_BYTES},
                 {"streamed", 0, BINARY_BYTES}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char bytes[PADDED_BYTES];
        write_binary(bytes, cases[i].title, cases[i].claimed);
        Reading reading = read_bytes("binary.stl", bytes, cases[i].size);
        assert_warned(&reading, 0, "");
        assert_int_equal(reading.mesh->triangle_count, 2);
        assert_position(reading.mesh, 3, 0, 0, 1);
        assert_null(reading.mesh->normals);
        source_free(&reading.source);
    }
}

static void text_with_several_solids(void **state) {
    Reading reading = read_text("text.stl", "\xEF\xBB\xBF solid vertex 1\n" FACET "endsolid vertex 1\nSOLID\r\n"
                                            "FACET NORMAL -1.#IND 0 0\r\nOUTER LOOP\r\nVERTEX 0 0 2,5E-001\r\n"
                                            "VERTEX 1 0 0\r\nVERTEX 0 1 0\r\nENDLOOP\r\nENDFACET\r\nENDSOLID");
    assert_warned(&reading, 0, "");
    assert_int_equal(reading.mesh->triangle_count, 2);
    assert_position(reading.mesh, 3, 0, 0, 0.25);
    source_free(&reading.source);
}

static void cut_files_and_false_claims_are_named(void **state) {
    char bytes[PADDED_BYTES];
    write_binary(bytes, "solid part", 2);
    assert_bytes_refused("cut.stl", bytes, BINARY_BYTES - 1, SCREE_ERROR_FORMAT,
                         "claims 2 triangles and has room for 1");
    write_binary(bytes, "part", 4000000000);
    assert_bytes_refused("huge.stl", bytes, BINARY_BYTES, SCREE_ERROR_FORMAT, "claims 4000000000 triangles");
    assert_bytes_refused("short.stl", bytes, 40, SCREE_ERROR_FORMAT, "cut short");
    assert_text_refused("cut.stl", "solid\n" FACET "facet normal 0 0 1\nouter lo", SCREE_ERROR_FORMAT, "cut short");
    assert_text_refused("nbsp.stl", "solid\nfacet\nvertex\u00A01 2 3\n", SCREE_ERROR_FORMAT, "stray non-ASCII bytes");
    assert_text_refused("wrong.stl", "solid\nfacet\nvertex 1 two 3\n", SCREE_ERROR_FORMAT, "line 3: 'two'");

    Reading reading = read_text("open.stl", "solid\n" FACET);
    assert_warned(&reading, 1, "endsolid");
    source_free(&reading.source);
}

static void a_count_that_is_too_low_loses_no_facet(void **state) {
    char bytes[PADDED_BYTES];
    write_binary(bytes, "part", 1);
    Reading reading = read_bytes("low.stl", bytes, BINARY_BYTES);
    assert_warned(&reading, 1, "claims 1 triangles but holds 2");
    assert_int_equal(reading.mesh->triangle_count, 2);
    source_free(&reading.source);
    bytes[BINARY_BYTES] = 'x';
    assert_bytes_refused("low.stl", bytes, BINARY_BYTES + 1, SCREE_ERROR_FORMAT, "51 bytes after those");
}

static void facets_have_colours_in_either_convention(void **state) {
    const struct {
        const char *title;
        uint16_t spare[2];
        uint8_t rgb[2][3];
        bool second_is_plain;
    } cases[] = {
        {"VisCAM", {0x8000 | 31 << 10 | 16 << 5, 31}, {{255, 132, 0}, {255, 255, 255}}, true},
        {"Magics COLOR=\x01\x02\x03\xFF", {31 | 16 << 5, 0x8000}, {{255, 132, 0}, {1, 2, 3}}},
        {"COLOR=\x01\x02\x03\xFF", {0, 0}, {{1, 2, 3}, {1, 2, 3}}},
        {"COLOR=\x7F\x7F\x7F MATERIAL=", {0x8000 | 31, 0x8000 | 31 << 10}, {{255, 0, 0}, {0, 0, 255}}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char bytes[PADDED_BYTES];
        write_binary(bytes, cases[i].title, 2);
        for (size_t facet = 0; facet < 2; facet++)
            memcpy(bytes + 84 + facet * 50 + 48, &cases[i].spare[facet], 2);
        Reading reading = read_bytes("colours.stl", bytes, BINARY_BYTES);
        for (uint32_t facet = 0; facet < 2; facet++)
            assert_color(reading.mesh, facet * 3, cases[i].rgb[facet][0], cases[i].rgb[facet][1],
                         cases[i].rgb[facet][2]);
        assert_base_color(&reading, 0, 1, 1, 1);
        if (cases[i].second_is_plain)
            assert_base_color(&reading, 1, 0.6F, 0.6F, 0.6F);
        source_free(&reading.source);
    }
}

static void a_solid_may_have_a_colour(void **state) {
    Reading reading =
        read_text("colour.stl", "solid a\ncolor 1 0.2 0\n" FACET "endsolid\nsolid b\n" FACET "endsolid\n");
    assert_color(reading.mesh, 0, 255, 51, 0);
    assert_base_color(&reading, 0, 1, 1, 1);
    assert_base_color(&reading, 1, 0.6F, 0.6F, 0.6F);
    source_free(&reading.source);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_is_told_from_text),
        cmocka_unit_test(text_with_several_solids),
        cmocka_unit_test(cut_files_and_false_claims_are_named),
        cmocka_unit_test(a_count_that_is_too_low_loses_no_facet),
        cmocka_unit_test(facets_have_colours_in_either_convention),
        cmocka_unit_test(a_solid_may_have_a_colour),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
