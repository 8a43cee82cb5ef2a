/* What holds for every format: errors, clean-up, numbers, damaged files and other people's files. */
#include "import/image.h"
#include "import/text.h"
#include "reading.h"

#include <stdio.h>
#include <sys/stat.h>

static void unusable_files_name_the_cause(void **state) {
    Source source;
    assert_fails(source_read(scratch_path("absent.ply").text, NULL, &source), SCREE_ERROR_IO,
                 "absent.ply: cannot open");
    assert_int_equal(mkdir(scratch_path("folder.obj").text, 0700), 0);
    assert_fails(source_read(scratch_path("folder.obj").text, NULL, &source), SCREE_ERROR_IO, "not a regular file");
    assert_text_refused("empty.stl", "", SCREE_ERROR_FORMAT, "empty");
    assert_text_refused("model.fbx", "x", SCREE_ERROR_UNSUPPORTED, ".obj, .ply, .stl");
    assert_bytes_refused("wide.obj", "\xFF\xFEv\0 \0", 6, SCREE_ERROR_UNSUPPORTED, "UTF-16");
    assert_text_refused("flat.obj", "v 0 0 0\nv 1 0 0\nf 1 2 2\n", SCREE_ERROR_FORMAT, "degenerate");
}

static void bad_triangles_go_and_the_rest_keep_their_numbers(void **state) {
    write_text("abc.mtl", "newmtl a\nnewmtl b\nnewmtl c\n");
    Reading reading = read_text("bad.obj", "mtllib abc.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv -0 0 0\nv nan 0 0\nv 2 0 0\n"
                                           "usemtl a\nf 1 2 3\nf 1 4 2\nusemtl b\nf 5 2 3\n"
                                           "usemtl c\nf 3 3 1\nf 3 2 1\nf 1 2 6\n");
    const PlainMesh *mesh = reading.mesh;
    assert_warned(&reading, 1, "dropped 3 triangles: 2 degenerate, 1 with NaN");
    assert_int_equal(mesh->source_triangle_count, 6);
    assert_int_equal(mesh->triangle_count, 3);
    assert_memory_equal(mesh->face_ids, ((uint32_t[]){0, 4, 5}), 3 * sizeof(uint32_t));
    assert_int_equal(mesh->part_count, 2);
    assert_memory_equal(mesh->parts, ((MeshPart[]){{0, 1, 0}, {1, 2, 2}}), 2 * sizeof(MeshPart));
    assert_position(mesh, 3, 0, 1, 0);
    source_free(&reading.source);
}

static void a_callers_mesh_is_copied_and_mended(void **state) {
    ScreeMeshDesc desc = {
        .vertex_count = 3,
        .triangle_count = 1,
        .positions = (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0},
        .normals = (float[]){0, 0, 1e30F, NAN, 0, 1, 0, 3, 4},
        .tangents = (float[]){2, 0, 0, -0.5F, 0, 0, 0, 0, 1, 0, 0, NAN},
        .uvs[1] = (float[]){INFINITY, 0.5F, 0, 0, 0, 0},
    };
    Source source;
    assert_ok(source_from_mesh(&desc, NULL, NULL, &source));
    const PlainMesh *mesh = source.meshes.items;
    assert_null(mesh->face_ids);
    assert_null(mesh->uvs[0]);
    assert_position(mesh, 2, 0, 1, 0);
    assert_memory_equal(mesh->normals, ((float[]){0, 0, 1, 0, 0, 0, 0, 0.6F, 0.8F}), 9 * sizeof(float));
    assert_memory_equal(mesh->tangents, ((float[]){1, 0, 0, -1, 0, 0, 0, 1, 1, 0, 0, 1}), 12 * sizeof(float));
    assert_memory_equal(mesh->uvs[1], ((float[]){0, 0.5F}), 2 * sizeof(float));
    source_free(&source);

    desc.indices = (uint32_t[]){0, 1, 3};
    assert_fails(source_from_mesh(&desc, NULL, NULL, &source), SCREE_ERROR_ARGUMENT, "index 3 is out of range");
}

static bool parse(const char *word, double *out) {
    return text_try_number(&(Text){word, word + strlen(word)}, out);
}

static void numbers_agree_with_the_c_library(void **state) {
    Random random = {1};
    double value = 0;
    for (int i = 0; i < 20000; i++) {
        char word[400];
        double number = random_between(&random, -1, 1) * pow(10, random_between(&random, -40, 40));
        int digits = (int)random_below(&random, 25);
        snprintf(word, sizeof word, i % 2 ? "%.*f" : "%+.*E", digits, number);
        assert_true(parse(word, &value));
        assert_true(fabs(value - strtod(word, NULL)) <= fabs(value) * 1e-15);
    }
    assert_true(parse("4512345.678", &value) && value == 4512345.678);
    assert_true(parse("-,5", &value) && value == -0.5);
    assert_true(parse("0e999999999999999999999", &value) && value == 0);
    assert_true(parse("-1.#INF00", &value) && value == -INFINITY);
    assert_true(parse("-nan(ind)", &value) && isnan(value));
    const char *const others[] = {"", "-", ".", "- 1", "1e", "1.2.3", "1,234.5", "0x10", "nancy", "1/2"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(parse(others[i], &value));
}

static void read_or_refuse(const char *path) {
    Source source;
    if (source_read(path, NULL, &source) != SCREE_OK) {
        assert_memory_equal(scree_error_message(), path, strlen(path));
        return;
    }
    const PlainMesh *mesh = source.meshes.items;
    for (uint32_t i = 0; i < mesh->triangle_count * 3; i++)
        assert_true(mesh->indices[i] < mesh->vertex_count && isfinite(mesh->positions[mesh->indices[i]].x));
    source_free(&source);
}

static void damaged_files_are_read_or_refused(void **state) {
    static const char *const samples[][3] = {
        {"damaged.ply", "damaged.ply",
         "ply\nformat ascii 1.0\ncomment TextureFile d.png\nelement vertex 4\nproperty float x\nproperty float y\n"
         "property float z\nelement face 1\nproperty list uchar int vertex_indices\nproperty list uchar float "
         "texcoord\n"
         "property int texnumber\nelement tristrips 1\nproperty list int int vertex_indices\nend_header\n"
         "0 0 0\n2 1 0\n4 0 0\n2 3 0\n4 0 1 2 3 8 0 0 1 0 1 1 0 1 0\n5 0 1 2 3 -1\n"},
        {"damaged.stl", "damaged.stl",
         "solid s\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 "
         "0\nendloop\nendfacet\nendsolid\n"},
        {"damaged.obj", "damaged.obj",
         "mtllib d.mtl\nv 0 0 0 1 0 0\nv 2 1 0\nv 4 0 0\nv 2 3e1 0\nvt 0 1\nvn 0 0 1\nusemtl m\n"
         "f 1/1/1 2//1 \\\n -2/-1 4\nf 1 2 3\n"},
        {"d.mtl", "whole.obj",
         "newmtl m\nKd 1 0 0\nNs 10\nmap_Kd -s 2 2 -clamp on .\\D.png\nmap_d d.png\nbump d.png\n"},
    };
    static const char alphabet[] = " \n\r\\/-.0123456789e#\xFF";
    write_png("d.png", (uint8_t[]){128, 128, 255, 255, 128, 128, 255, 0});
    write_text("whole.obj", samples[2][2]);
    Random random = {2};
    for (size_t i = 0; i < 4000; i++) {
        const char *const *sample = samples[i / 1000];
        char bytes[512];
        uint32_t size = (uint32_t)snprintf(bytes, sizeof bytes, "%s", sample[2]);
        for (uint32_t changes = random_below(&random, 4); changes; changes--)
            bytes[random_below(&random, size)] = alphabet[random_below(&random, sizeof alphabet)];
        remove(scratch_path(sample[0]).text); /* replacing a file would make some file systems flush it */
        scratch_file(sample[0], bytes, i % 4 ? size : random_below(&random, size));
        read_or_refuse(scratch_path(sample[1]).text);
    }
}

static void check_shared_file(const char *path, uint64_t expected) {
    Reading reading = {0};
    ScreeResult result = reading_try(path, &reading);
#ifndef SCREE_HAS_DRACO
    if (result == SCREE_ERROR_UNSUPPORTED && strstr(scree_error_message(), "lacks Draco"))
        return;
#endif
    if (!expected) {
        assert_fails(result, SCREE_ERROR_UNSUPPORTED, "points");
        return;
    }
    assert_ok(result);
    const SceneDescription *description = &reading.source.description;
    uint64_t count = 0;
    for (size_t i = 0; i < description->instances.count; i++)
        count += reading.source.meshes.items[description->instances.items[i].mesh].source_triangle_count;
    if (count != expected || strstr(reading.warnings, "left out") || strstr(reading.warnings, "without the texture"))
        fail_msg("%s has %llu triangles, and warns: %s", path, (unsigned long long)count, reading.warnings);
    for (size_t i = 0; i < description->images.count; i++) {
        Image image;
        assert_ok(image_decode(&description->images.items[i], &image));
        free(image.rgba);
    }
    source_free(&reading.source);
}

static void check_manifest(const char *folder) {
    char line[4096], name[8192];
    snprintf(name, sizeof name, "%s/MANIFEST.tsv", folder);
    FILE *manifest = fopen(shared_path(name).text, "r");
    assert_non_null(manifest);
    assert_non_null(fgets(line, sizeof line, manifest)); /* the columns' names */
    int checked = 0;
    while (fgets(line, sizeof line, manifest)) {
        int length = (int)strcspn(line, "\t");
        snprintf(name, sizeof name, "%s/%.*s", folder, length, line);
        if (path_has_extension(name, ".gz") || strstr(name, "/environments/"))
            continue;
        check_shared_file(shared_path(name).text, strtoull(line + length, NULL, 10));
        checked++;
    }
    fclose(manifest);
    assert_true(checked > 0);
}

static void shared_files_have_their_manifests_triangles(void **state) {
    check_manifest("corpus");
    check_manifest("models");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unusable_files_name_the_cause),
        cmocka_unit_test(bad_triangles_go_and_the_rest_keep_their_numbers),
        cmocka_unit_test(a_callers_mesh_is_copied_and_mended),
        cmocka_unit_test(numbers_agree_with_the_c_library),
        cmocka_unit_test(damaged_files_are_read_or_refused),
        cmocka_unit_test(shared_files_have_their_manifests_triangles),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
