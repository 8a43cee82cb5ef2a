/* How fast source_read gets through files on one core, clean-up included.
 *
 *   bench_import FILE...              times each file
 *   bench_import --generate FOLDER    writes a terrain there in each format but glTF, and times those */
#include "import/source.h"

#include "base/file.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum {
    RUNS = 5,
    GRID = 1000 /* vertices along each side of the terrain */
};

static const uint32_t triangle_count = 2 * (GRID - 1) * (GRID - 1);

static Vec3 position(uint32_t vertex) {
    uint32_t row = vertex / GRID;
    float x = (float)(vertex % GRID) * 0.013F;
    float z = (float)row * 0.013F;
    return (Vec3){x, sinf(x) * cosf(z), z};
}

static uint32_t corner(uint32_t triangle, int which) {
    static const uint32_t offsets[2][3] = {{0, GRID, 1}, {1, GRID, GRID + 1}};
    uint32_t cell = triangle / 2;
    return cell + cell / (GRID - 1) + offsets[triangle % 2][which];
}

static void write_ply_header(FILE *file, const char *format, uint32_t face_count, const char *face_properties) {
    fprintf(file,
            "ply\nformat %s 1.0\nelement vertex %d\nproperty float x\nproperty float y\nproperty float z\n"
            "element face %u\nproperty list uchar int vertex_indices\n%send_header\n",
            format, GRID * GRID, face_count, face_properties);
}

static void begin_binary_ply(FILE *file, uint32_t face_count, const char *face_properties) {
    write_ply_header(file, "binary_little_endian", face_count, face_properties);
    for (uint32_t i = 0; i < GRID * GRID; i++)
        fwrite((Vec3[]){position(i)}, sizeof(Vec3), 1, file);
}

/* Each item has four bytes. */
static void write_list(FILE *file, uint8_t count, const void *items) {
    fputc(count, file);
    fwrite(items, 4, count, file);
}

static void write_triangle_ply(FILE *file) {
    begin_binary_ply(file, triangle_count, "");
    for (uint32_t i = 0; i < triangle_count; i++)
        write_list(file, 3, (uint32_t[]){corner(i, 0), corner(i, 1), corner(i, 2)});
}

static void write_quad_ply(FILE *file) {
    begin_binary_ply(file, triangle_count / 2, "");
    for (uint32_t i = 0; i < triangle_count; i += 2)
        write_list(file, 4, (uint32_t[]){corner(i, 0), corner(i, 1), corner(i + 1, 2), corner(i, 2)});
}

static void write_face_uv_ply(FILE *file) {
    begin_binary_ply(file, triangle_count, "property list uchar float texcoord\n");
    for (uint32_t i = 0; i < triangle_count; i++) {
        uint32_t corners[] = {corner(i, 0), corner(i, 1), corner(i, 2)};
        Vec3 at[] = {position(corners[0]), position(corners[1]), position(corners[2])};
        write_list(file, 3, corners);
        write_list(file, 6, (float[]){at[0].x, at[0].z, at[1].x, at[1].z, at[2].x, at[2].z});
    }
}

static void write_positions(FILE *file, const char *prefix) {
    for (uint32_t i = 0; i < GRID * GRID; i++) {
        Vec3 point = position(i);
        fprintf(file, "%s%f %f %f\n", prefix, point.x, point.y, point.z);
    }
}

static void write_text_ply(FILE *file) {
    write_ply_header(file, "ascii", triangle_count, "");
    write_positions(file, "");
    for (uint32_t i = 0; i < triangle_count; i++)
        fprintf(file, "3 %u %u %u\n", corner(i, 0), corner(i, 1), corner(i, 2));
}

static void write_bare_obj(FILE *file) {
    write_positions(file, "v ");
    for (uint32_t i = 0; i < triangle_count; i++)
        fprintf(file, "f %u %u %u\n", corner(i, 0) + 1, corner(i, 1) + 1, corner(i, 2) + 1);
}

static void write_full_obj(FILE *file) {
    write_positions(file, "v ");
    for (uint32_t i = 0; i < GRID * GRID; i++) {
        Vec3 at = position(i);
        Vec3 normal = vec3_normalize((Vec3){-cosf(at.x) * cosf(at.z), 1, sinf(at.x) * sinf(at.z)});
        fprintf(file, "vt %f %f\nvn %.4f %.4f %.4f\n", at.x, at.z, normal.x, normal.y, normal.z);
    }
    for (uint32_t i = 0; i < triangle_count; i++) {
        for (int which = 0; which < 3; which++) {
            uint32_t index = corner(i, which) + 1;
            fprintf(file, "%s %u/%u/%u%s", which ? "" : "f", index, index, index, which == 2 ? "\n" : "");
        }
    }
}

static void write_binary_stl(FILE *file) {
    fprintf(file, "%-80s", "terrain");
    fwrite(&triangle_count, sizeof triangle_count, 1, file);
    for (uint32_t i = 0; i < triangle_count; i++) {
        Vec3 facet[5] = {{0, 1, 0}, position(corner(i, 0)), position(corner(i, 1)), position(corner(i, 2))};
        fwrite(facet, 50, 1, file);
    }
}

static ScreeResult measure(const char *path) {
    double best_seconds = HUGE_VAL;
    size_t triangles = 0;
    for (int run = 0; run < RUNS; run++) {
        Source source;
        clock_t start = clock();
        TRY(source_read(path, NULL, &source));
        best_seconds = fmin(best_seconds, (double)(clock() - start) / CLOCKS_PER_SEC);
        triangles = 0;
        for (size_t i = 0; i < source.meshes.count; i++)
            triangles += source.meshes.items[i].source_triangle_count;
        source_free(&source);
    }
    MappedFile file;
    TRY(file_map(path, &file));
    double megabytes = (double)file.size / 1e6;
    file_unmap(&file);
    printf("%8.1f MB %10zu triangles %8.1f ms of CPU %6.0f MB/s  %s\n", megabytes, triangles, best_seconds * 1e3,
           megabytes / best_seconds, path);
    return SCREE_OK;
}

static ScreeResult generate_and_measure(const char *folder) {
    static const struct {
        const char *name;
        void (*write)(FILE *file);
    } kinds[] = {{"triangles.ply", write_triangle_ply}, {"quads.ply", write_quad_ply},
                 {"face_uvs.ply", write_face_uv_ply},   {"text.ply", write_text_ply},
                 {"positions.obj", write_bare_obj},     {"uvs_normals.obj", write_full_obj},
                 {"binary.stl", write_binary_stl}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", folder, kinds[i].name);
        FILE *file = fopen(path, "wb");
        if (file)
            kinds[i].write(file);
        if (!file || fclose(file) != 0)
            return FAIL(SCREE_ERROR_IO, "%s: cannot write", path);
        TRY(measure(path));
    }
    return SCREE_OK;
}

static ScreeResult run(int argc, char **argv) {
    if (argc < 2)
        return FAIL(SCREE_ERROR_ARGUMENT, "usage: bench_import FILE... | --generate FOLDER");
    if (argc == 3 && strcmp(argv[1], "--generate") == 0)
        return generate_and_measure(argv[2]);
    for (int i = 1; i < argc; i++)
        TRY(measure(argv[i]));
    return SCREE_OK;
}

int main(int argc, char **argv) {
    if (run(argc, argv) == SCREE_OK)
        return 0;
    fprintf(stderr, "%s\n", scree_error_message());
    return 1;
}
