#include "reading.h"

#include <stdio.h>

#define TEXT_HEADER "ply\nformat ascii 1.0\n"
#define XYZ "property float x\nproperty float y\nproperty float z\n"
#define SQUARE_HEADER TEXT_HEADER "element vertex 4\n" XYZ
#define SQUARE_BODY "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"
#define INDICES "property list uchar int vertex_indices\n"

typedef struct Bytes {
    char data[1024];
    size_t size;
    bool big_endian;
} Bytes;

static void append(Bytes *bytes, const void *value, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes->data[bytes->size++] = ((const char *)value)[bytes->big_endian ? size - 1 - i : i];
}

#define APPEND(bytes, Type, value) append(bytes, &(Type){value}, sizeof(Type))

/* A triangle and a quad, among properties and elements of no use. The first byte of the rows is a line feed. */
static Bytes binary_sample(bool big_endian, const char *line_end) {
    Bytes bytes = {.big_endian = big_endian};
    const char *const lines[] = {"ply",
                                 big_endian ? "format binary_big_endian 1.0" : "format binary_little_endian 1.0",
                                 "comment end_header is not here",
                                 "element vertex 4",
                                 "property uchar red",
                                 "property short z",
                                 "property list ushort char extra",
                                 "property float64 x",
                                 "property ushort green",
                                 "property float y",
                                 "property float blue",
                                 "element camera 1",
                                 "property uint x",
                                 "element face 2",
                                 "property list uint8 uint32 vertex_index",
                                 "end_header"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        bytes.size += (size_t)sprintf(bytes.data + bytes.size, "%s%s", lines[i], line_end);
    for (int i = 0; i < 4; i++) {
        APPEND(&bytes, uint8_t, '\n');
        APPEND(&bytes, int16_t, -300);
        APPEND(&bytes, uint16_t, 1);
        APPEND(&bytes, int8_t, 5);
        APPEND(&bytes, double, 7000000.001 + (i == 1 || i == 2));
        APPEND(&bytes, uint16_t, 51 * 257);
        APPEND(&bytes, float, i >= 2 ? 0.5F : 0);
        APPEND(&bytes, float, 1);
    }
    APPEND(&bytes, uint32_t, 9);
    for (uint8_t corners = 3; corners <= 4; corners++) {
        APPEND(&bytes, uint8_t, corners);
        for (uint32_t i = 0; i < corners; i++)
            APPEND(&bytes, uint32_t, i);
    }
    return bytes;
}

static void binary_rows_of_any_type_and_order(void **state) {
    const char *const line_ends[] = {"\n", "\r\n", "\r", " \n"};
    for (size_t i = 0; i < 2 * COUNT_OF(line_ends); i++) {
        Bytes bytes = binary_sample(i % 2, line_ends[i / 2]);
        Reading reading = read_bytes("binary.ply", bytes.data, bytes.size);
        assert_int_equal(reading.mesh->triangle_count, 3);
        assert_position(reading.mesh, 1, 7000001.001, 0, -300);
        assert_position(reading.mesh, 8, 7000000.001, 0.5, -300);
        assert_color(reading.mesh, 0, '\n', 51, 255);
        assert_true(part_material(&reading, 0)->factors.base_color[0] == 1);
        source_free(&reading.source);
    }
}

/* Three triangles with a seam between the last two, then a quad, at which the fast way must hand over. */
static Bytes textured_scan(bool big_endian) {
    Bytes bytes = {.big_endian = big_endian};
    bytes.size =
        (size_t)sprintf(bytes.data,
                        "ply\nformat binary_%s_endian 1.0\ncomment TextureFile gone.png\nelement vertex 4\n" XYZ
                        "property float nx\nproperty float ny\nproperty float nz\nelement face 4\n" INDICES
                        "property list uchar float texcoord\nproperty int texnumber\nend_header\n",
                        big_endian ? "big" : "little");
    for (int i = 0; i < 4; i++) {
        const float values[] = {i == 1 || i == 2, i >= 2, 0, i == 0, i == 1, i >= 2};
        for (size_t k = 0; k < COUNT_OF(values); k++)
            APPEND(&bytes, float, values[k]);
    }
    for (int face = 0; face < 4; face++) {
        int corners = face < 3 ? 3 : 4;
        APPEND(&bytes, uint8_t, corners);
        for (int i = 0; i < corners; i++)
            APPEND(&bytes, int32_t, (face + i) % 4);
        APPEND(&bytes, uint8_t, 2 * corners);
        for (int i = 0; i < 2 * corners; i++)
            APPEND(&bytes, float, i % 2 ? (face == 2) * 0.25F : (face + i / 2) % 4);
        APPEND(&bytes, int32_t, face == 1 ? -1 : 0);
    }
    return bytes;
}

static void the_fast_ways_agree_with_the_general_one(void **state) {
    Bytes little = textured_scan(false), big = textured_scan(true);
    Reading fast = read_bytes("little.ply", little.data, little.size);
    Reading general = read_bytes("big.ply", big.data, big.size);
    const PlainMesh *a = fast.mesh, *b = general.mesh;
    assert_true(a->vertex_count == 7 && b->vertex_count == 7 && a->triangle_count == 5 &&
                a->part_count == b->part_count);
    assert_memory_equal(a->indices, b->indices, 15 * sizeof *a->indices);
    assert_memory_equal(a->positions, b->positions, 7 * sizeof *a->positions);
    assert_memory_equal(a->normals, b->normals, 7 * sizeof *a->normals);
    assert_memory_equal(a->uvs[0], b->uvs[0], 7 * sizeof *a->uvs[0]);
    assert_memory_equal(a->parts, b->parts, a->part_count * sizeof *a->parts);
    source_free(&fast.source);
    source_free(&general.source);
    for (size_t size = strlen("ply"); size < little.size; size++)
        assert_bytes_refused("cut.ply", little.data, size, SCREE_ERROR_FORMAT, "cut short");
}

static void a_cut_anywhere_is_refused(void **state) {
    Bytes bytes = binary_sample(false, "\n");
    for (size_t size = strlen("ply"); size < bytes.size; size++)
        assert_bytes_refused("cut.ply", bytes.data, size, SCREE_ERROR_FORMAT, "cut short");
}

static void text_with_faces_before_vertices(void **state) {
    Reading reading =
        read_text("text.ply", "\xEF\xBB\xBFply\r\nformat ascii 1.0\r\nMade by a tool\r\n"
                              "element face 1\n" INDICES "element vertex 3\n" XYZ
                              "property float nx\nproperty float ny\nproperty float nz\n"
                              "property float s\nproperty float t\nend_header\n3 2 1 0\n\n"
                              "4000000.001 0 0 0 0 1 0 0\n4000001 0 0 0 0 1 1 0\n4000000 1 0 0 -3 0 0 .75");
    assert_position(reading.mesh, 2, 4000000.001, 0, 0);
    assert_uv(reading.mesh, 0, 0, 0.25F);
    assert_true(reading.mesh->normals[2].y == -1);
    source_free(&reading.source);
}

static void strips_keep_their_winding(void **state) {
    Reading reading =
        read_text("strips.ply", SQUARE_HEADER "element tristrips 1\nproperty list int int vertex_indices\n" SQUARE_BODY
                                              "10 0 1 3 2 -1 1 1 0 2 -1\n");
    assert_warned(&reading, 0, "");
    assert_int_equal(reading.mesh->triangle_count, 3);
    for (uint32_t i = 0; i < 3; i++)
        assert_true(triangle_area(reading.mesh, i).z == 1);
    source_free(&reading.source);
}

static void faces_have_colours_of_their_own(void **state) {
    Reading reading = read_text("faces.ply", SQUARE_HEADER
                                "element face 2\n" INDICES
                                "property uchar red\nproperty uchar green\nproperty uchar blue\n" SQUARE_BODY
                                "3 0 1 2 255 1 2\n3 0 2 3 0 0 0\n");
    assert_color(reading.mesh, 0, 255, 1, 2);
    assert_color(reading.mesh, 3, 0, 0, 0);
    source_free(&reading.source);
}

static void textures_as_meshlab_writes_them(void **state) {
    write_png("second page.png", (uint8_t[]){1, 2, 3, 255, 4, 5, 6, 255});
    Reading reading =
        read_text("wedges.ply", SQUARE_HEADER "comment TextureFile gone.png\ncomment TextureFile second page.png\n"
                                              "element face 2\n" INDICES
                                              "property list uchar float texcoord\nproperty int texnumber\n" SQUARE_BODY
                                              "3 0 1 2 6 0 0 1 0 1 1 1\n3 0 2 3 6 0 0 0.5 0.25 0 1 0\n");
    assert_warned(&reading, 1, "gone.png");
    assert_int_equal(reading.mesh->vertex_count, 5);
    assert_uv(reading.mesh, 2, 1, 0);
    assert_uv(reading.mesh, 4, 0.5F, 0.75F);
    assert_int_equal(part_material(&reading, 0)->maps[MAP_BASE_COLOR].image, 0);
    assert_int_equal(part_material(&reading, 1)->maps[MAP_BASE_COLOR].image, NO_INDEX);
    source_free(&reading.source);
}

static void counts_that_are_too_low_are_refused(void **state) {
    assert_text_refused("more.ply", SQUARE_HEADER "element face 1\n" INDICES SQUARE_BODY "3 0 1 2\n3 0 2 3\n",
                        SCREE_ERROR_FORMAT, "8 bytes follow the rows");
    Bytes bytes = binary_sample(false, "\n");
    memcpy(bytes.data + bytes.size, "\r\n\0", 4);
    Reading reading = read_bytes("padded.ply", bytes.data, bytes.size + 4);
    assert_warned(&reading, 0, "");
    source_free(&reading.source);
    strstr(bytes.data, "face 2")[strlen("face ")] = '1';
    assert_bytes_refused("more.ply", bytes.data, bytes.size, SCREE_ERROR_FORMAT, "17 bytes follow the rows");
}

static void mistakes_and_false_claims_are_named(void **state) {
    const char *const cases[][2] = {
        {"solid\n", "not a PLY file"},
        {"ply\u00A0\n", "non-ASCII bytes"},
        {SQUARE_HEADER "\uFEFFelement face 1\n" INDICES SQUARE_BODY,
         "line 7: the header line '\uFEFFelement face 1' has"},
        {SQUARE_HEADER "property\u00A0uchar red\n" SQUARE_BODY, "stray non-ASCII bytes"},
        {SQUARE_HEADER "property uchar\u00A0red\n" SQUARE_BODY, "stray non-ASCII bytes"},
        {SQUARE_HEADER "property uchar red\u00A0\n" SQUARE_BODY, "stray non-ASCII bytes"},
        {SQUARE_HEADER "element face\xA0 1\n" SQUARE_BODY, "stray non-ASCII bytes"},
        {SQUARE_HEADER "comment TextureFile\u00A0a.png\n" SQUARE_BODY, "stray non-ASCII bytes"},
        {SQUARE_HEADER "end_header\u00A0\n0 0 0\n", "stray non-ASCII bytes"},
        {SQUARE_HEADER "end_header\n0 0 0 9\n1 0 0\n1 1 0\n0 1\n", "vertex 1 of 4: the line '0 0 0 9' has more values"},
        {SQUARE_HEADER "end_header\n0 0 0\n1 0\n1 1 0\n0 1 0 0\n", "vertex 2 of 4: the line '1 0' has fewer values"},
        {SQUARE_HEADER "element face 1\n" INDICES "property list uchar float texcoord\n" SQUARE_BODY "3 0 1 2 2 0 0\n",
         "2 texture coordinates for 3 corners"},
        {TEXT_HEADER "element vertex 2000000000\n" XYZ SQUARE_BODY, "no room for 2000000000 rows"},
        {TEXT_HEADER "element vertex -1\n" XYZ SQUARE_BODY, "line 3"},
        {TEXT_HEADER "element vertex 4\nproperty half x\n" SQUARE_BODY, "line 4: unknown property type 'half'"},
        {TEXT_HEADER "element vertex 4\nproperty float x\n" SQUARE_BODY, "no x, y and z"},
        {TEXT_HEADER "element nothing 2000000000\nend_header\n", "no triangles"},
        {SQUARE_HEADER "element face 1\n" INDICES SQUARE_BODY "3 0 1 4\n", "vertex index 4 is out of range"},
        {SQUARE_HEADER "element face 1\n" INDICES SQUARE_BODY "3 0 1 -1\n", "face 1 of 1: vertex index -1"},
        {SQUARE_HEADER "element face 1\n" INDICES SQUARE_BODY "4000000000 0 1 2\n", "claims 4000000000 values"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text_refused("wrong.ply", cases[i][0], SCREE_ERROR_FORMAT, cases[i][1]);
    assert_text_refused("huge.ply", TEXT_HEADER "element vertex 9000000000\n" XYZ SQUARE_BODY, SCREE_ERROR_LIMIT,
                        "9000000000");
    assert_text_refused("cloud.ply", SQUARE_HEADER "element face 0\n" SQUARE_BODY, SCREE_ERROR_UNSUPPORTED, "points");
}

/* A triangle. `header` follows the vertices' positions, and `vertices` has the rest of each of their rows. */
static Reading read_triangle(const char *header, const char *const vertices[3], const char *face_header,
                             const char *rest) {
    char text[1024];
    snprintf(text, sizeof text,
             TEXT_HEADER "element vertex 3\n" XYZ "%selement face 1\n" INDICES
                         "%send_header\n0 0 0 %s\n1 0 0 %s\n0 1 0 %s\n3 0 1 2 %s\n",
             header, face_header, vertices[0], vertices[1], vertices[2], rest);
    return read_text("triangle.ply", text);
}

#define THREE(type, a, b, c) "property " type " " a "\nproperty " type " " b "\nproperty " type " " c "\n"
#define RGB(type) THREE(type, "red", "green", "blue")
#define MATERIALS "element material 2\n" THREE("uchar", "diffuse_red", "diffuse_green", "diffuse_blue")

static void vertex_colours_in_any_spelling_and_range(void **state) {
    const char *const cases[][4] = {
        {THREE("UCHAR", "Red", "GREEN", "Blue") "property float Intensit\u00E9\n", "1 0 0 7", "255 51 0 7", "0 0 0 7"},
        {"property float r\n" RGB("uchar") "property uchar alpha\n", "9 1 0 0 0", "9 255 51 0 0", "9 0 0 0 0"},
        {THREE("float", "r", "g", "b"), "1 0 0", "255 51 0", "0 0 0"},
        {RGB("uchar") "property float a\n", "1 0 0 0.5", "255 51 0 0.2", "0 0 0 0.1"},
        {RGB("double") "property double alpha\n", "0.004 0 0 1", "2.5 0.2 0 1", "0 0 0 1"},
        {RGB("ushort"), "257 0 0", "65535 13107 0", "0 0 0"},
        {RGB("ushort"), "1 0 0", "255 51 0", "0 0 0"},
        {"property uint rgb\n", "65536", "16724736", "0"},
        {"property list uchar uchar color\n", "3 1 0 0", "4 255 51 0 255", "3 0 0 0"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = read_triangle(cases[i][0], &cases[i][1], "", "");
        assert_warned(&reading, 0, "");
        assert_color(reading.mesh, 0, 1, 0, 0);
        assert_color(reading.mesh, 1, 255, 51, 0);
        assert_int_equal(part_material(&reading, 0)->factors.alpha_mode, SCREE_ALPHA_OPAQUE);
        source_free(&reading.source);
    }
}

static void colours_come_from_faces_corners_and_materials(void **state) {
    const char *const cases[][7] = {
        {RGB("uchar"), "192 192 192", "192 192 192", "192 192 192", RGB("float"), "1 0.2 0", ""},
        {RGB("uchar"), "0 0 0", "255 51 0", "0 0 0", RGB("uchar"), "255 255 255", ""},
        {RGB("uchar"), "0 0 0", "255 51 0", "0 0 0", RGB("uchar"), "0 0 255", "showing those of the vertices"},
        {"", "", "", "", "property list uchar float color\n", "9 0 0 0 1 0.2 0 0 0 1", ""},
        {"", "", "", "", "property int material_index\n" MATERIALS, "1\n0 0 0\n255 51 0", ""},
        {"property int material_index\n", "0", "1", "-1", MATERIALS, "\n0 0 0\n255 51 0", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = read_triangle(cases[i][0], &cases[i][1], cases[i][4], cases[i][5]);
        assert_warned(&reading, *cases[i][6] != 0, cases[i][6]);
        assert_color(reading.mesh, 1, 255, 51, 0);
        assert_base_color(&reading, 0, 1, 1, 1);
        source_free(&reading.source);
    }
}

static void alpha_is_blended(void **state) {
    Reading reading =
        read_triangle("", (const char *[]){"", "", ""}, RGB("uchar") "property uchar alpha\n", "9 9 9 51");
    assert_int_equal(part_material(&reading, 0)->factors.alpha_mode, SCREE_ALPHA_BLEND);
    assert_int_equal(reading.mesh->colors[0][3], 51);
    source_free(&reading.source);
}

static void textures_and_uvs_in_any_spelling(void **state) {
    write_png("triangle.png", (uint8_t[]){1, 2, 3, 255, 4, 5, 6, 255});
    const char *const cases[][2] = {
        {"COMMENT textureFILE Triangle.PNG\nproperty float t\nproperty float Texture_U\nproperty float Texture_V\n",
         "9 1 0.25"},
        {"comment TextureFile <this>.png\nproperty list uchar float texcoord\n", "2 1 0.25"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = read_triangle(cases[i][0], (const char *[]){cases[i][1], cases[i][1], cases[i][1]}, "", "");
        assert_warned(&reading, 0, "");
        assert_uv(reading.mesh, 0, 1, 0.75F);
        assert_int_equal(part_material(&reading, 0)->maps[MAP_BASE_COLOR].image, 0);
        source_free(&reading.source);
    }
}

static void what_is_left_out_gives_a_warning(void **state) {
    write_png("a.png", (uint8_t[]){1, 2, 3, 255, 4, 5, 6, 255});
    const char *const cases[][3] = {
        {"property uchar red\n", "9", "ignored the property 'red' of 'face'"},
        {"element multi_texture_vertex 1\nproperty float u\n", "\n0", "ignored the element 'multi_texture_vertex'"},
        {MATERIALS, "\n0 0 0\n1 1 1", "ignored the element 'material'"},
        {"comment TextureFile a.png\n", "", "faces without texture coordinates cannot show 'a.png'"},
        {"comment TextureFile a.png\nproperty list uchar float texcoord\nproperty int texnumber\n", "6 0 0 1 0 0 1 1",
         "'texnumber' that no"},
        {"comment TextureFile a.png\ncomment TextureFile a.png\nproperty list uchar float texcoord\n", "6 0 0 1 0 0 1",
         "no 'texnumber' to choose by"},
        {"comment shiftx 0.0\ncomment offsetx 352796.8\n", "", "'offsetx 352796.8' is not applied"},
        {"", "\nMade by hand", "ignored 13 bytes of text"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = read_triangle("", (const char *[]){"", "", ""}, cases[i][0], cases[i][1]);
        assert_warned(&reading, 1, cases[i][2]);
        source_free(&reading.source);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_rows_of_any_type_and_order),
        cmocka_unit_test(the_fast_ways_agree_with_the_general_one),
        cmocka_unit_test(a_cut_anywhere_is_refused),
        cmocka_unit_test(text_with_faces_before_vertices),
        cmocka_unit_test(strips_keep_their_winding),
        cmocka_unit_test(faces_have_colours_of_their_own),
        cmocka_unit_test(textures_as_meshlab_writes_them),
        cmocka_unit_test(counts_that_are_too_low_are_refused),
        cmocka_unit_test(mistakes_and_false_claims_are_named),
        cmocka_unit_test(vertex_colours_in_any_spelling_and_range),
        cmocka_unit_test(colours_come_from_faces_corners_and_materials),
        cmocka_unit_test(alpha_is_blended),
        cmocka_unit_test(textures_and_uvs_in_any_spelling),
        cmocka_unit_test(what_is_left_out_gives_a_warning),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
