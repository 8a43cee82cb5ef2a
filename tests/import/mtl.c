#include "import/image.h"
#include "reading.h"

#include <stdio.h>
#include <sys/stat.h>

#define VERTICES "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
#define FACE "f 1/1 2/1 3/1\n"

static const uint8_t opaque[] = {200, 10, 20, 255, 30, 40, 50, 255};
static const uint8_t cut_out[] = {200, 10, 20, 255, 30, 40, 50, 0};

static int write_images(void **state) {
    assert_int_equal(mkdir(scratch_path("Maps").text, 0700), 0);
    write_png("opaque.png", opaque);
    write_png("Maps/Fa\303\247ade one.png", opaque);
    write_png("2 #1.png", opaque);
    write_png("stripes.png", (uint8_t[]){0, 255, 0, 255, 255, 0, 0, 255});
    write_png("cut_out.png", cut_out);
    write_png("grey.png", (uint8_t[]){7, 7, 7, 255, 251, 251, 251, 255});
    write_png("normals.png", (uint8_t[]){128, 128, 255, 255, 100, 160, 245, 255});
    return 0;
}

static Reading read_material(const char *statements) {
    char text[2048];
    snprintf(text, sizeof text, "newmtl unused\nmap_Kd absent.png\nnewmtl the one \r\n%s", statements);
    write_text("one.mtl", text);
    return read_text("one.obj", "mtllib one.mtl\n" VERTICES "usemtl the one\n" FACE);
}

static void assert_map_pixels(const Reading *reading, MapKind kind, const uint8_t rgba[8]) {
    uint32_t index = part_material(reading, 0)->maps[kind].image;
    assert_true(index < reading->source.description.images.count);
    const AssetImage *encoded = &reading->source.description.images.items[index];
    Image image;
    assert_ok(image_decode(encoded, &image));
    assert_memory_equal(image.rgba, rgba, 8);
    free(image.rgba);
}

static void factors_become_metallic_roughness(void **state) {
    const struct {
        const char *statements;
        float green, alpha, roughness, metallic, emitted_blue;
    } cases[] = {
        {"Kd 0.1 0.2 0.3\nKs 1 1 1\nNs 250\nKe 0 0 4", 0.2F, 1, 0.5F, 0, 4},
        {"kd 0.25\nKs 0 0 0\nNs 900\nTr 1", 0.25F, 1, 1, 0, 0},
        {"Kd 2 2 2\nPr 0.3\nNs 900\nPm 1\nTr 0.25", 1, 0.75F, 0.3F, 1, 0},
        {"d 0.5\nTr 0.9\nKe nan nan nan", 0.6F, 0.5F, 0.6F, 0, 0},
        {"Kd 0 0.5 0#green\nNs 810\nd 0\nTr 0\nPs 0", 0.5F, 1, 0.1F, 0, 0},
        {"Ns 5000\nillum 4\nTf 0.25 0.25 0.25", 0.6F, 0.25F, 0, 0, 0},
        {"Ns 900\nillum 1\nTf 0.25 0.25 0.25", 0.6F, 1, 1, 0, 0},
        {"Kd 0.01\nKs 0.9 0.8 0.7\nNs 1000\nillum 5", 0.8F, 1, 0, 1, 0},
        {"Ka 1 1 1\nKd 0.5\nKs 0.5\nillum 3", 0.5F, 1, 0.6F, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = read_material(cases[i].statements);
        ScreeMaterialDesc factors = part_material(&reading, 0)->factors;
        assert_warned(&reading, 0, "");
        assert_float_equal(factors.base_color[1], cases[i].green, 1e-6);
        assert_float_equal(factors.base_color[3], cases[i].alpha, 1e-6);
        assert_float_equal(factors.roughness, cases[i].roughness, 1e-6);
        assert_float_equal(factors.metallic, cases[i].metallic, 1e-6);
        assert_float_equal(factors.emissive[2], cases[i].emitted_blue, 1e-6);
        assert_int_equal(factors.alpha_mode, cases[i].alpha < 1 ? SCREE_ALPHA_BLEND : SCREE_ALPHA_OPAQUE);
        source_free(&reading.source);
    }
}

static void textures_are_found_however_they_are_named(void **state) {
    const char *const statements[] = {
        "Kd 0 0 0\nmap_Kd Maps/Fa\303\247ade one.png",
        "map_Kd .\\maps\\\\FA\303\247ADE ONE.PNG \r\n",
        "map_Kd \"C:\\Users\\Me\\My models\\maps\\Fa\303\247ade one.png\"",
        "map_Kd -blendu off -mm 0 1 /no/such/folder/opaque.png",
        "map_kd Maps/../opaque.png -bm 1",
        "map_Ka opaque.png\nmap_Kd opaque.png # a comment",
        "map_Kd -bm 1 2 #1.png",
    };
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        Reading reading = read_material(statements[i]);
        assert_warned(&reading, 0, "");
        assert_map_pixels(&reading, MAP_BASE_COLOR, opaque);
        assert_true(part_material(&reading, 0)->factors.base_color[0] == 1);
        assert_int_equal(part_material(&reading, 0)->factors.alpha_mode, SCREE_ALPHA_OPAQUE);
        source_free(&reading.source);
    }
}

static void textures_are_relative_to_their_library(void **state) {
    write_png("Maps/opaque.png", cut_out);
    write_text("Maps/inner.mtl", "newmtl inner\nmap_Kd opaque.png\n");
    write_text("outer.mtl", "newmtl outer\nmap_Kd opaque.png\n");
    Reading reading = read_text("two.obj", "mtllib outer.mtl\nmtllib maps\\inner.mtl\n" VERTICES "usemtl inner\n" FACE
                                           "usemtl outer\n" FACE);
    assert_int_equal(reading.source.description.images.count, 2);
    assert_map_pixels(&reading, MAP_BASE_COLOR, cut_out);
    source_free(&reading.source);
}

static void options_place_the_map(void **state) {
    Reading reading = read_material("map_Kd -s 2 3 1 -o 0.25 0.5 -clamp on opaque.png");
    AssetMap map = part_material(&reading, 0)->maps[MAP_BASE_COLOR];
    /* The file's (1, 1) is our (1, 0). It goes to the file's (2.25, 3.5), which is our (2.25, -2.5). */
    assert_memory_equal(map.transform, ((float[]){2, 0, 0.25F, 0, 3, -2.5F}), sizeof map.transform);
    assert_int_equal(map.wrap_v, MAP_WRAP_CLAMP);
    source_free(&reading.source);
}

static void transparent_maps_give_masks(void **state) {
    const struct {
        const char *statements;
        const uint8_t *pixels;
    } cases[] = {
        {"map_Kd cut_out.png", cut_out},
        {"d 0\nmap_Kd cut_out.png\nmap_d cut_out.png", cut_out},
        {"map_Kd opaque.png\nmap_d cut_out.png", cut_out},
        {"map_d grey.png\nmap_Kd opaque.png", (uint8_t[]){200, 10, 20, 7, 30, 40, 50, 251}},
        {"map_d -imfchan r stripes.png", (uint8_t[]){255, 255, 255, 0, 255, 255, 255, 255}},
        {"map_d grey.png", (uint8_t[]){255, 255, 255, 7, 255, 255, 255, 251}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = read_material(cases[i].statements);
        assert_int_equal(part_material(&reading, 0)->factors.alpha_mode, SCREE_ALPHA_MASK);
        assert_int_equal(reading.source.description.images.count, 1);
        assert_map_pixels(&reading, MAP_BASE_COLOR, cases[i].pixels);
        source_free(&reading.source);
    }
}

static void other_maps_reach_their_channels(void **state) {
    Reading reading = read_material("norm grey.png\nmap_Bump -bm 0.5 normals.png\nmap_Pr grey.png\nmap_Ke opaque.png");
    assert_map_pixels(&reading, MAP_NORMAL, (uint8_t[]){128, 128, 255, 255, 100, 160, 245, 255});
    assert_map_pixels(&reading, MAP_METALLIC_ROUGHNESS, (uint8_t[]){255, 7, 255, 255, 255, 251, 255, 255});
    assert_map_pixels(&reading, MAP_EMISSIVE, opaque);
    ScreeMaterialDesc factors = part_material(&reading, 0)->factors;
    assert_true(factors.normal_scale == 0.5F && factors.roughness == 1 && factors.metallic == 0);
    assert_true(factors.emissive[1] == 1);
    source_free(&reading.source);

    reading = read_material("bump grey.png");
    assert_int_equal(reading.source.description.images.count, 0);
    source_free(&reading.source);
}

static void what_is_missing_warns_once_and_the_rest_goes_on(void **state) {
    write_text("image.tga", "no image that Scree decodes");
    const char *const cases[][2] = {
        {"Kd 0.5\nmap_Kd gone.png\nmap_d gone.png", "texture 'gone.png': cannot open"},
        {"Kd 0.5\nmap_Kd image.tga", "texture 'image.tga'"},
        {"Kd 0.5\nmap_Kd Maps", "not a regular file"},
        {"Kd 0.5\nmap_Kd\u00A0gone.png", "non-ASCII bytes"},
        {"Kd 0.5\nmap_Kd fa\347ade.png", "non-ASCII bytes"},
        {"Kd 0.5\nmap_Kd gone.<UDIM>.png", "texture 'gone.1001.png'"},
        {"Kd 127.5 0 255", "is taken to run to 255"},
        {"Kd 0.5\nKs spectral file.rfl", "'Ks spectral file.rfl' is ignored"},
        {"Kd 0.5\nKe 1 0", "'Ke 1 0' is ignored"},
        {"Kd 0.5\nd -halo 0.5", "'d -halo 0.5' is ignored"},
        {"Kd 0.5\nd 0", "invisible"},
        {"Kd 0.5\nPc 1", "clear coat"},
        {"Kd 0.5\nillum 7", "refraction"},
        {"Kd 0.5\nmap_Ks grey.png", "'map_Ks grey.png' is ignored"},
        {"Kd 0.5\nmap_Ns grey.png", "'map_Ns grey.png' is ignored"},
        {"Kd 0.5\nmap_Px grey.png", "'map_Px grey.png' is ignored"},
        {"Kd 0.5\nbump grey.png", "not a tangent-space normal map"},
        {"Kd 0.5\nmap_Ke -mm 0.5 2 grey.png", "without its -mm"},
        {"Kd 0.5\nmap_Pr grey.png\nmap_Pm -s 2 2 grey.png", "takes the -s and -o"},
        {"Kd 0.5\nnewmtl the one\nKd 1 0 0", "defined more than once"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = read_material(cases[i][0]);
        assert_warned(&reading, 1, cases[i][1]);
        assert_int_equal(part_material(&reading, 0)->maps[MAP_BASE_COLOR].image, NO_INDEX);
        assert_true(part_material(&reading, 0)->factors.base_color[0] == 0.5F);
        source_free(&reading.source);
    }
    Reading reading = read_text("lost.obj", "mtllib gone.mtl\n" VERTICES "usemtl red\n" FACE);
    assert_warned(&reading, 1, "material library 'gone.mtl'");
    source_free(&reading.source);
    reading = read_text("lost.obj", VERTICES "usemtl red\n" FACE);
    assert_warned(&reading, 1, "no material library defines 'red'");
    source_free(&reading.source);
}

static void a_material_per_face_keeps_the_files_order(void **state) {
    enum {
        MATERIALS = 100,
        FACES = 250
    };
    char text[FACES * 32];
    for (int half = 0; half < 2; half++) {
        for (int i = half, length = 0; i < MATERIALS; i += 2)
            length += sprintf(text + length, "newmtl m%d\nKe %d\nmap_Kd opaque.png\n", i, i);
        write_text(half ? "odd.mtl" : "even ones.mtl", text);
    }
    int length = sprintf(text, "mtllib even ones.mtl ODD.mtl\n" VERTICES);
    for (int i = 0; i < FACES; i++)
        length += sprintf(text + length, "usemtl m%d\n" FACE, i * 7 % MATERIALS);

    Reading reading = read_text("many.obj", text);
    assert_int_equal(reading.source.description.materials.count, MATERIALS);
    assert_int_equal(reading.source.description.images.count, 1);
    for (uint32_t i = 0; i < FACES; i++)
        assert_int_equal((int)part_material(&reading, i)->factors.emissive[0], i * 7 % MATERIALS);
    source_free(&reading.source);
}

static void a_map_that_is_translucent_throughout_is_blended(void **state) {
    write_png("veil.png", (uint8_t[]){9, 9, 9, 80, 9, 9, 9, 90});
    write_png("spare.png", (uint8_t[]){9, 9, 9, 0, 9, 9, 9, 0});
    Reading reading = read_material("map_Kd veil.png");
    assert_int_equal(part_material(&reading, 0)->factors.alpha_mode, SCREE_ALPHA_BLEND);
    source_free(&reading.source);
    reading = read_material("map_Kd spare.png");
    assert_int_equal(part_material(&reading, 0)->factors.alpha_mode, SCREE_ALPHA_OPAQUE);
    source_free(&reading.source);
}

static void colours_may_be_in_xyz(void **state) {
    Reading reading = read_material("Kd xyz 0.4124 0.2126 0.0193");
    assert_base_color(&reading, 0, 1, 0, 0);
    source_free(&reading.source);
}

static void blender_materials_survive(void **state) {
    write_text("blender.mtl", "# Blender 4.2.0 MTL File: 'None'\nnewmtl metal\nNs 490\nKa 0.75 0.75 0.75\nillum 3\n"
                              "newmtl plastic\nNs 40\nKa 1 1 1\nillum 2\n"
                              "newmtl mapped\nmap_Ns grey.png\nmap_refl opaque.png\n");
    Reading reading = read_text("blender.obj", "mtllib blender.mtl\n" VERTICES "usemtl mapped\n" FACE
                                               "usemtl metal\n" FACE "usemtl plastic\n" FACE);
    assert_warned(&reading, 0, "");
    assert_map_pixels(&reading, MAP_METALLIC_ROUGHNESS, (uint8_t[]){255, 7, 20, 255, 255, 251, 50, 255});
    const float expected[][2] = {{1, 1}, {0.3F, 0.75F}, {0.8F, 0}};
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        assert_float_equal(part_material(&reading, i)->factors.roughness, expected[i][0], 1e-6);
        assert_float_equal(part_material(&reading, i)->factors.metallic, expected[i][1], 1e-6);
    }
    source_free(&reading.source);
}

static void faces_find_their_material(void **state) {
    write_text("lone.mtl", "newmtl Paint\nKd 1 0 0\n");
    write_text("twins.mtl", "newmtl paint\nKd 0 1 0\nnewmtl Paint\nKd 1 0 0\nnewmtl paint\nKd 0 1 0\n");
    write_text("scan.obj.mtl", "newmtl Paint\nKd 1 0 0\n");
    const struct {
        const char *name, *start;
        bool is_red;
        const char *warning;
    } cases[] = {
        {"a.obj", "mtllib lone.mtl # comment\n", true, ""},
        {"a.obj", "mtllib lone.mtl\nusemtl PAINT\n", true, ""},
        {"a.obj", "mtllib \"lone.mtl\" lone.mtl\nusemtl \"Paint\" # comment\n", true, ""},
        {"a.obj", "mtllib twins.mtl\nusemtl Paint\n", true, ""},
        {"a.obj", "mtllib twins.mtl\nusemtl PAINT\n", false, "no material library defines 'PAINT'"},
        {"a.obj", "mtllib twins.mtl\n", false, "no 'usemtl' selects one of the 2 materials"},
        {"a.obj", "mtllib lone.mtl\nusemtl \xB2\xC4\xD6\xCA\n", false, "non-ASCII bytes"},
        {"lone.obj", "mtllib old name.mtl\nusemtl Paint\n", true, "'lone.mtl' in place of the material library 'old"},
        {"lone.obj", "mtllib \x83\x82\x83\x66.mtl\n", true, "non-ASCII bytes"},
        {"lone.obj", "usemtl Paint\n", true, ""},
        {"lone.obj", "", false, ""},
        {"scan.obj", "mtllib ./old.obj.mtl\nusemtl Paint\n", true, "'scan.obj.mtl' in place of"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "%s" VERTICES FACE, cases[i].start);
        Reading reading = read_text(cases[i].name, text);
        assert_warned(&reading, *cases[i].warning != 0, cases[i].warning);
        float grey = cases[i].is_red ? 0 : 0.6F;
        assert_base_color(&reading, 0, cases[i].is_red ? 1 : grey, grey, grey);
        source_free(&reading.source);
    }
}

static void vertex_colours_leave_other_faces_alone(void **state) {
    write_text("mixed.mtl", "newmtl red\nKd 1 0 0\nnewmtl photo\nmap_Kd opaque.png\n");
    Reading reading = read_text("mixed.obj", "mtllib mixed.mtl\nv 5 0 0 0 1 0\nv 6 0 0 0 1 0\nv 5 1 0 0 1 0\n" VERTICES
                                             "usemtl red\n" FACE "f 4/1 5/1 6/1\nusemtl photo\n" FACE);
    assert_base_color(&reading, 0, 1, 1, 1);
    assert_color(reading.mesh, 0, 0, 255, 0);
    assert_base_color(&reading, 1, 1, 0, 0);
    assert_color(reading.mesh, 3, 255, 255, 255);
    assert_color(reading.mesh, 6, 255, 255, 255);
    source_free(&reading.source);

    reading =
        read_text("white.obj", "mtllib mixed.mtl\nv 0 0 0 1 1 1\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nusemtl red\nf 1 2 3");
    assert_base_color(&reading, 0, 1, 0, 0);
    assert_null(reading.mesh->colors);
    source_free(&reading.source);
}

static void faces_without_uvs_show_the_plain_colour(void **state) {
    write_text("bare.mtl", "newmtl photo\nKd 0 0 1\nmap_Kd opaque.png\n");
    Reading reading = read_text("bare.obj", "mtllib bare.mtl\n" VERTICES "usemtl photo\n" FACE "f 1 2 3\n");
    assert_warned(&reading, 1, "faces without texture coordinates cannot show 'opaque.png'");
    assert_map_pixels(&reading, MAP_BASE_COLOR, opaque);
    assert_base_color(&reading, 1, 0, 0, 1);
    assert_int_equal(part_material(&reading, 1)->maps[MAP_BASE_COLOR].image, NO_INDEX);
    source_free(&reading.source);
}

/* A face in the first tile, and one with a corner at `corner` and the rest in the tile at (2, 1). */
static Reading read_tiles(const char *map, const char *corner) {
    char text[256];
    snprintf(text, sizeof text, "newmtl skin\nmap_Kd %s\n", map);
    write_text("tiles.mtl", text);
    snprintf(text, sizeof text, "mtllib tiles.mtl\n" VERTICES "vt 2 1\nvt 3 1\nvt %s\n" FACE "f 1/2 2/3 3/4\n", corner);
    return read_text("tiles.obj", text);
}

static void each_uv_tile_has_its_own_file(void **state) {
    const char *const cases[][3] = {{"skin.<UDIM>.png", "skin.1001.png", "skin.1013.png"},
                                    {"skin.1001.png", "skin.1001.png", "skin.1013.png"},
                                    {"scan_<UVTILE>_diffuse.png", "scan_u1_v1_diffuse.png", "scan_u3_v2_diffuse.png"},
                                    {"scan_u1_v1.png", "scan_u1_v1.png", "scan_u3_v2.png"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_png(cases[i][1], opaque);
        write_png(cases[i][2], opaque);
        Reading reading = read_tiles(cases[i][0], "2 2");
        assert_warned(&reading, 0, "");
        for (uint32_t part = 0; part < 2; part++) {
            uint32_t image = part_material(&reading, part)->maps[MAP_BASE_COLOR].image;
            assert_string_equal(reading.source.description.images.items[image].name, cases[i][1 + part]);
        }
        /* The file's (2, 1) is our (2, 0), and goes to the tile's lower left corner, which is our (0, 1). */
        AssetMap map = part_material(&reading, 1)->maps[MAP_BASE_COLOR];
        assert_memory_equal(map.transform, ((float[]){1, 0, -2, 0, 1, 1}), sizeof map.transform);
        assert_int_equal(map.wrap_u, MAP_WRAP_CLAMP);
        source_free(&reading.source);
    }
    Reading reading = read_tiles("skin.1001.png", "2 2.5");
    assert_int_equal(reading.mesh->part_count, 1);
    assert_int_equal(part_material(&reading, 0)->maps[MAP_BASE_COLOR].wrap_u, MAP_WRAP_REPEAT);
    source_free(&reading.source);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(factors_become_metallic_roughness),
        cmocka_unit_test(textures_are_found_however_they_are_named),
        cmocka_unit_test(textures_are_relative_to_their_library),
        cmocka_unit_test(options_place_the_map),
        cmocka_unit_test(transparent_maps_give_masks),
        cmocka_unit_test(other_maps_reach_their_channels),
        cmocka_unit_test(what_is_missing_warns_once_and_the_rest_goes_on),
        cmocka_unit_test(a_material_per_face_keeps_the_files_order),
        cmocka_unit_test(a_map_that_is_translucent_throughout_is_blended),
        cmocka_unit_test(colours_may_be_in_xyz),
        cmocka_unit_test(blender_materials_survive),
        cmocka_unit_test(faces_find_their_material),
        cmocka_unit_test(vertex_colours_leave_other_faces_alone),
        cmocka_unit_test(faces_without_uvs_show_the_plain_colour),
        cmocka_unit_test(each_uv_tile_has_its_own_file),
    };
    return RUN_TESTS(argc, argv, tests, write_images, NULL);
}
