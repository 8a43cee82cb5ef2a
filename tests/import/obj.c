#include "import/text.h"
#include "reading.h"

#include <stdio.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static void every_spelling_gives_the_same_triangle(void **state) {
    const char *const spellings[] = {
        "v 0 0 0\nv 1.5 0 0\nv 0 1 0\nf 1 2 3\n",
        "\xEF\xBB\xBFv 0 0 0\r\nv 1.5 0 0\r\nv 0 1 0\r\nf 1 2 3",
        "v 0 0 0\rv 1.5 0 0\rv 0 1 0\rf -3 -2 -1\r\x1A",
        "# C:\\models\\\n\tv  0 0 0 # origin\n\nv +15e-1\t-0 .0 1.0\nv 0 1. 0\ng caf\xE9\n# 9 faces\nf 1 2 3 # face\n",
        "v 0,0 0,0 0,0\nv 1,5 0 0\nv 0 1 0\nf 1 \\\r\n 2\\\n3\n",
        "f 1/1/1 2// 3/0/0\nv 0 0 0\nv 1.5 0 0\nv 0 1 0\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        Reading reading = read_text("tri\xC3\xA1ngulo.OBJ", spellings[i]);
        assert_warned(&reading, 0, "");
        assert_int_equal(reading.mesh->triangle_count, 1);
        assert_position(reading.mesh, 1, 1.5, 0, 0);
        assert_position(reading.mesh, 2, 0, 1, 0);
        assert_null(reading.mesh->normals);
        assert_true(part_material(&reading, 0)->factors.two_sided);
        source_free(&reading.source);
    }
}

static void vertices_split_only_where_corners_differ(void **state) {
    Reading reading = read_text("seam.obj", TRIANGLE "v 1 1 0\nvt 0 0\nvt 1 0.25 0\nvt 0.5\nvn 0 0 2\nf 4 2 1\n"
                                                     "f 1/1/1 2/2/1 3/3/1\nf 2/2/1 4/-1/-1 3/1/1\n");
    const PlainMesh *mesh = reading.mesh;
    assert_int_equal(mesh->vertex_count, 8);
    assert_int_equal(mesh->indices[4], mesh->indices[6]);
    assert_uv(mesh, 4, 1, 0.75F);
    assert_uv(mesh, 5, 0.5F, 1);
    assert_uv(mesh, 8, 0, 1);
    assert_position(mesh, 8, 0, 1, 0);
    assert_true(mesh->normals[mesh->indices[0]].z == 0);
    assert_true(mesh->normals[mesh->indices[3]].z == 1);
    source_free(&reading.source);
}

static void vertex_colours_show_as_they_are(void **state) {
    const char *const files[] = {
        "v 0 0 0\nv 1 0 0 1 0.2 0\nv 0 1 0 0 0 0\nf 1 2 3\n", "v 0 0 0\nv 1 0 0 255 51 0\nv 0 1 0 0 0 0 255\nf 1 2 3\n",
        "v 0 0 0 -1 -1 -1\nv 1 0 0 65535 13107 0\nv 0 1 0 0 0 0\nf 1 2 3\n",
        "v 0 0 0 1 1 1 0\nv 1 0 0 2.5 0.2 -0.1 0\nv 0 1 0 0 0 0 0\nf 1 2 3\n",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\n#MRGB ffFF3300\n#MRGB 00000000\nv 5 5 5\n#MRGB ff123456\nf 1 2 3\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Reading reading = read_text("colours.obj", files[i]);
        assert_color(reading.mesh, 0, 255, 255, 255);
        assert_color(reading.mesh, 1, 255, 51, 0);
        assert_color(reading.mesh, 2, 0, 0, 0);
        assert_true(part_material(&reading, 0)->factors.base_color[1] == 1);
        source_free(&reading.source);
    }
}

static void survey_coordinates_stay_sharp_beside_a_stray_vertex(void **state) {
    Reading reading = read_text("survey.obj", "v 0 0 0\nv 512345.001 -6123456.002 803.003\n"
                                              "v 512346.004 -6123456.005 803\nv 512345 -6123455.007 804\nf 2 3 4\n");
    assert_position(reading.mesh, 0, 512345.001, -6123456.002, 803.003);
    assert_position(reading.mesh, 1, 512346.004, -6123456.005, 803);
    source_free(&reading.source);
}

/* Reads one face through points in a plane, and checks that its triangles cover `area` once, facing one way. */
static void check_polygon(const double (*points)[2], uint32_t count, uint32_t start, DVec3 right, DVec3 up,
                          double area) {
    char text[8192];
    int length = 0;
    for (uint32_t i = 0; i < count; i++) {
        DVec3 point = dvec3_add(dvec3_scale(right, points[i][0]), dvec3_scale(up, points[i][1]));
        length += sprintf(text + length, "v %.9f %.9f %.9f\n", point.x, point.y, point.z);
    }
    for (uint32_t i = 0; i < count; i++)
        length += sprintf(text + length, "%s %u", i ? "" : "f", (start + i) % count + 1);
    Reading reading = read_text("polygon.obj", text);
    assert_int_equal(reading.mesh->source_triangle_count, count - 2);
    double covered = 0;
    for (uint32_t i = 0; i < reading.mesh->triangle_count; i++) {
        double piece = dvec3_dot(triangle_area(reading.mesh, i), dvec3_cross(right, up)) / 2;
        assert_true(piece > -1e-5);
        covered += piece;
    }
    assert_double_equal(covered, area, 1e-4);
    source_free(&reading.source);
}

static void concave_polygons_are_covered_exactly(void **state) {
    static const double dart[][2] = {{0, 0}, {2, 1}, {4, 0}, {2, 3}};
    static const double comb[][2] = {{0, 0}, {1, 0}, {3, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1},
                                     {3, 1}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    static const double keyhole[][2] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    static const DVec3 planes[][2] = {
        {{1, 0, 0}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, 1}}, {{0, 0, 1}, {0, 1, 0}}, {{0.6, 0.8, 0}, {0.48, -0.36, 0.8}}};
    for (size_t p = 0; p < COUNT_OF(planes); p++) {
        for (uint32_t start = 0; start < COUNT_OF(comb); start++) {
            check_polygon(dart, COUNT_OF(dart), start, planes[p][0], planes[p][1], 4);
            check_polygon(comb, COUNT_OF(comb), start, planes[p][0], planes[p][1], 11);
            check_polygon(keyhole, COUNT_OF(keyhole), start, planes[p][0], planes[p][1], 8);
        }
    }
}

static void random_stars_are_covered_exactly(void **state) {
    Random random = {3};
    for (int round = 0; round < 100; round++) {
        double points[64][2];
        uint32_t count = 4 + random_below(&random, 60);
        for (uint32_t i = 0; i < count; i++) {
            double radius = random_between(&random, 0.1, 2);
            points[i][0] = radius * cos(2 * PI * i / count);
            points[i][1] = radius * sin(2 * PI * i / count);
        }
        double area = 0;
        for (uint32_t i = 0; i < count; i++)
            area += (points[i][0] * points[(i + 1) % count][1] - points[i][1] * points[(i + 1) % count][0]) / 2;
        check_polygon((const double (*)[2])points, count, 0, (DVec3){0, 1, 0}, (DVec3){1, 0, 0}, area);
    }
}

static void points_and_lines_are_skipped(void **state) {
    Reading reading = read_text("mixed.obj", TRIANGLE "p 1\nl 1 2\nf 1 2 3\n");
    assert_warned(&reading, 1, "points and lines");
    source_free(&reading.source);
    assert_text_refused("points.obj", TRIANGLE, SCREE_ERROR_UNSUPPORTED, "only points or lines");
    assert_text_refused("nurbs.obj", TRIANGLE "surf 0 1 0 1 1 2 3\n", SCREE_ERROR_UNSUPPORTED, "free-form");
}

static void what_is_not_understood_gives_a_warning(void **state) {
    const char *const cases[][2] = {
        {"#\u00E9\n\uFEFF# joined\nusemtl\u00A0red\n" TRIANGLE "f 1 2 3\n",
         "'usemtl\u00A0red' (it has non-ASCII bytes)"},
        {"o part\ng group\n" TRIANGLE "f 1 2 3\ncall other.obj\n", "unknown statement 'call'"},
        {"#x offset: 747594.5\n#y offset: 4407371\n" TRIANGLE "f 1 2 3\n", "'#x offset: 747594.5' is not applied"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = read_text("odd.obj", cases[i][0]);
        assert_warned(&reading, 1, cases[i][1]);
        source_free(&reading.source);
    }
}

static void mistakes_are_named(void **state) {
    const char *const cases[][2] = {
        {"v 0 0 0\r\nv 1 x 0\r\n", "line 2: 'x' is not a number"},
        {"v\u00A05 5 5\n" TRIANGLE "f 1 2 3\n", "line 1: the keyword 'v\u00A05' has stray non-ASCII bytes"},
        {TRIANGLE "\uFEFFf 1 2 3\n", "line 4: the keyword '\uFEFFf' has stray non-ASCII bytes"},
        {"v 0 \u22121 0\n", "is not a number (it has non-ASCII bytes)"},
        {"v 0 +-1 0\n", "'+-1' is not a number"},
        {"v 0 1e 0\n", "'1e' is not a number"},
        {"v 1 2 3 4 5\n", "five numbers"},
        {TRIANGLE "#MRGB ff00000\n", "eight hexadecimal digits"},
        {"v 0 0 0\n#MRGB ff000000ff000000\n", "2 colours for 1 vertices"},
        {TRIANGLE "s 1\nvn 0 0 1\nf 1 2 3\nf 1//1 2//1 3//2\n", "normal 2 is out of range"},
        {TRIANGLE "v 1 2", "line 4: a number is missing"},
        {TRIANGLE "f 1 2 3\nf 1 2", "line 5: the file is cut short"},
        {TRIANGLE "f 1 2 4\n", "vertex index 4 is out of range"},
        {TRIANGLE "f 0 1 2\n", "line 4: the corner '0'"},
        {TRIANGLE "f 1 2 -4\n", "the corner '-4'"},
        {TRIANGLE "f 1 2 4294967299\n", "the corner '4294967299'"},
        {TRIANGLE "vt 0 0\nf 1/1 2/1 3/2\n", "texture coordinate 2 is out of range"},
        {TRIANGLE "vn 0 0 1\nf 1//1 2//1 3//7\n", "normal 7 is out of range"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_text_refused("wrong.obj", cases[i][0], SCREE_ERROR_FORMAT, cases[i][1]);
}

static void numbers_are_rounded_correctly_in_any_spelling(void **state) {
    const struct {
        const char *text;
        double value;
    } cases[] = {{"9007199254740993.0000001", 9007199254740994.0},
                 {"+1,25E-002", 0.0125},
                 {"-,5", -0.5},
                 {"1e999", INFINITY},
                 {"-1.#INF00", -INFINITY},
                 {"+Infinity", INFINITY},
                 {"-nan(ind)", NAN},
                 {"1.#QNAN", NAN}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double value = 0;
        Text text = text_of(cases[i].text);
        assert_true(text_try_number(&text, &value) && !text_length(text));
        assert_true(isnan(cases[i].value) ? isnan(value) : value == cases[i].value);
    }
}

static void vertex_alpha_blends_only_its_own_faces(void **state) {
    Reading reading = read_text("alpha.obj", "v 0 0 0 1 0 0 1\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0 1\nv 1 1 0 1 0 0 0.2\n"
                                             "f 1 2 3\nf 2 4 3\n");
    assert_int_equal(part_material(&reading, 0)->factors.alpha_mode, SCREE_ALPHA_OPAQUE);
    assert_int_equal(part_material(&reading, 1)->factors.alpha_mode, SCREE_ALPHA_BLEND);
    assert_int_equal(reading.mesh->colors[reading.mesh->indices[4]][3], 51);
    source_free(&reading.source);
}

static void smoothing_groups_give_normals(void **state) {
    /* A quad facing +z and a triangle facing +y meet at right angles in vertex 1. */
    const float half = sqrtf(0.5F);
    const struct {
        const char *faces;
        Vec3 quad, triangle;
    } cases[] = {
        {"s 1\nf 1 2 3 4\ns 2\ns 1\nf 1 5 2\n", {0, half, half}, {0, half, half}},
        {"s on\nf 1//1 2//1 3//1 4//1\nf 1//2 5//2 2//2\n", {0, half, half}, {0, half, half}},
        {"s 1\nf 1 2 3 4\ns 2\nf 1 5 2\n", {0, 0, 1}, {0, 1, 0}},
        {"s off\nf 1 2 3 4\nf 1 5 2\n", {0, 0, 1}, {0, 1, 0}},
        {"f 1 2 3 4\ns 1\nf 1 5 2\n", {0, 0, 1}, {0, 1, 0}},
        {"s 0\nvn 1 0 0\nf 1//1 2//1 3//1 4//1\nf 1 5 2\n", {1, 0, 0}, {0, 1, 0}},
        {"s 1\nf 1 2 3 4\nf 1 4 3 2\n", {0}, {0}}, /* back to back, so left for the cooker */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 3\n%s", cases[i].faces);
        Reading reading = read_text("fold.obj", text);
        const PlainMesh *mesh = reading.mesh;
        Vec3 errors[] = {vec3_sub(mesh->normals[mesh->indices[0]], cases[i].quad),
                         vec3_sub(mesh->normals[mesh->indices[6]], cases[i].triangle)};
        assert_true(vec3_dot(errors[0], errors[0]) + vec3_dot(errors[1], errors[1]) < 1e-10);
        source_free(&reading.source);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_triangle),
        cmocka_unit_test(vertices_split_only_where_corners_differ),
        cmocka_unit_test(vertex_colours_show_as_they_are),
        cmocka_unit_test(survey_coordinates_stay_sharp_beside_a_stray_vertex),
        cmocka_unit_test(concave_polygons_are_covered_exactly),
        cmocka_unit_test(random_stars_are_covered_exactly),
        cmocka_unit_test(points_and_lines_are_skipped),
        cmocka_unit_test(what_is_not_understood_gives_a_warning),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(numbers_are_rounded_correctly_in_any_spelling),
        cmocka_unit_test(vertex_alpha_blends_only_its_own_faces),
        cmocka_unit_test(smoothing_groups_give_normals),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
