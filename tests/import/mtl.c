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
    write_png("cut_out.png", cut_out);
    write_png("grey.png", (uint8_t[]){7, 7, 7, 255, 201, 201, 201, 255});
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
    assert_true(index < reading->source.stage.images.count);
    const StageImage *encoded = &reading->source.stage.images.items[index];
    Image image;
    assert_ok(image_decode(encoded->bytes, encoded->size, &image));
    assert_memory_equal(image.rgba, rgba, 8);
    free(image.rgba);
}

static void factors_become_metallic_roughness(void **state) {
    const struct {
        const char *statements;
        float green, alpha, roughness, metallic, emitted_blue;
    } cases[] = {
        {"Kd 0.1 0.2 0.3\nKs 1 1 1\nNs 30\nKe 0 0 4", 0.2F, 1, 0.5F, 0, 4},
        {"kd 0.25\nKs 0 0 0\nNs 900\nTr 1", 0.25F, 1, 1, 0, 0},
        {"Kd 2 2 2\nPr 0.3\nNs 900\nPm 1\nTr 0.25", 1, 0.75F, 0.3F, 1, 0},
        {"Kd spectral file.rfl\nd 0.5\nTr 0.9\nKe nan nan nan", 0.6F, 0.5F, 0.6F, 0, 0},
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
    assert_int_equal(reading.source.stage.images.count, 2);
    assert_map_pixels(&reading, MAP_BASE_COLOR, cut_out);
    source_free(&reading.source);
}

static void options_place_the_map(void **state) {
    Reading reading = read_material("map_Kd -s 2 3 1 -o 0.25 0.5 -clamp on opaque.png");
    StageMap map = part_material(&reading, 0)->maps[MAP_BASE_COLOR];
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
        {"map_d grey.png\nmap_Kd opaque.png", (uint8_t[]){200, 10, 20, 7, 30, 40, 50, 201}},
        {"map_d grey.png", (uint8_t[]){255, 255, 255, 7, 255, 255, 255, 201}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Reading reading = read_material(cases[i].statements);
        assert_int_equal(part_material(&reading, 0)->factors.alpha_mode, SCREE_ALPHA_MASK);
        assert_int_equal(reading.source.stage.images.count, 1);
        assert_map_pixels(&reading, MAP_BASE_COLOR, cases[i].pixels);
        source_free(&reading.source);
    }
}

static void other_maps_reach_their_channels(void **state) {
    Reading reading = read_material("norm grey.png\nmap_Bump -bm 0.5 normals.png\nmap_Pr grey.png\nmap_Ke opaque.png");
    assert_map_pixels(&reading, MAP_NORMAL, (uint8_t[]){128, 128, 255, 255, 100, 160, 245, 255});
    assert_map_pixels(&reading, MAP_METALLIC_ROUGHNESS, (uint8_t[]){255, 7, 255, 255, 255, 201, 255, 255});
    assert_map_pixels(&reading, MAP_EMISSIVE, opaque);
    ScreeMaterialDesc factors = part_material(&reading, 0)->factors;
    assert_true(factors.normal_scale == 0.5F && factors.roughness == 1 && factors.metallic == 0);
    assert_true(factors.emissive[1] == 1);
    source_free(&reading.source);

    reading = read_material("bump grey.png");
    assert_int_equal(reading.source.stage.images.count, 0);
    source_free(&reading.source);
}

static void what_is_missing_warns_once_and_the_rest_goes_on(void **state) {
    write_text("picture.tga", "no image that Scree decodes");
    const char *const cases[][2] = {
        {"Kd 0.5\nmap_Kd gone.png\nmap_d gone.png", "texture 'gone.png': cannot open"},
        {"Kd 0.5\nmap_Kd picture.tga", "texture 'picture.tga'"},
        {"Kd 0.5\nmap_Kd Maps", "not a regular file"},
        {"Kd 0.5\nmap_Kd\u00A0gone.png", "outside ASCII"},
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
    assert_int_equal(reading.source.stage.materials.count, MATERIALS);
    assert_int_equal(reading.source.stage.images.count, 1);
    for (uint32_t i = 0; i < FACES; i++)
        assert_int_equal((int)part_material(&reading, i)->factors.emissive[0], i * 7 % MATERIALS);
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
    };
    return RUN_TESTS(argc, argv, tests, write_images, NULL);
}
