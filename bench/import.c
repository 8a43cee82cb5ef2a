/* How fast files are read into chunks, clean-up included, and the process's peak memory so far.
 *
 *   bench_import [OPTION]... FILE...              times each file
 *   bench_import [OPTION]... --generate FOLDER    writes a terrain there in each format but glTF, and times those
 *
 * The options are --memory MIB (default: none), --threads N (1; 0 for all) and --runs N (5). */
#include "import/source.h"

#include "base/file.h"
#include "base/thread.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum {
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

typedef struct Options {
    uint32_t memory_mib, threads, runs;
} Options;

typedef struct Outcome {
    double cpu_seconds, wall_seconds;
    uint64_t triangles, chunk_bytes;
} Outcome;

static ScreeResult read_once(const char *path, Workspace *workspace, Outcome *out) {
    Source source;
    clock_t start = clock();
    double wall_start = clock_seconds();
    TRY(source_read_watched(path, &(ScreeCookDesc){0}, NULL, workspace, &source));
    out->cpu_seconds = fmin(out->cpu_seconds, (double)(clock() - start) / CLOCKS_PER_SEC);
    out->wall_seconds = fmin(out->wall_seconds, clock_seconds() - wall_start);
    out->triangles = out->chunk_bytes = 0;
    for (size_t i = 0; i < source.meshes.count; i++) {
        out->triangles += source.meshes.items[i].source_triangle_count;
        for (size_t k = 0; k < source.chunks.items[i].count; k++)
            out->chunk_bytes += source.chunks.items[i].items[k].blob.size;
    }
    source_free(&source);
    return SCREE_OK;
}

static ScreeResult measure(const char *path, Options options) {
    Outcome best = {.cpu_seconds = HUGE_VAL, .wall_seconds = HUGE_VAL};
    WorkspaceDesc desc = {.threads = options.threads, .memory_bytes = (uint64_t)options.memory_mib << 20};
    for (uint32_t run = 0; run < options.runs; run++) {
        Workspace workspace;
        ScreeResult result = workspace_create(&desc, &workspace);
        if (result == SCREE_OK)
            result = read_once(path, &workspace, &best);
        workspace_free(&workspace);
        TRY(result);
    }
    FileReader *file = NULL;
    TRY(file_reader_open(path, &file));
    double megabytes = (double)file_reader_size(file) / 1e6, triangles = (double)best.triangles;
    file_reader_close(file);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    printf(
        "%8.1f MB %10.0f triangles %7.3f s %7.3f s of CPU %5.0f MB/s; each triangle %4.0f ns, %4.1f bytes; peak %4ld "
        "MiB  %s\n",
        megabytes, triangles, best.wall_seconds, best.cpu_seconds, megabytes / best.cpu_seconds,
        best.cpu_seconds * 1e9 / triangles, (double)best.chunk_bytes / triangles, usage.ru_maxrss >> 10, path);
    return SCREE_OK;
}

static ScreeResult generate_and_measure(const char *folder, Options options) {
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
        TRY(measure(path, options));
    }
    return SCREE_OK;
}

static ScreeResult run(int argc, char **argv) {
    Options options = {.threads = 1, .runs = 5};
    int at = 1;
    for (; at + 1 < argc; at += 2) {
        uint32_t *value = strcmp(argv[at], "--memory") == 0    ? &options.memory_mib
                          : strcmp(argv[at], "--threads") == 0 ? &options.threads
                          : strcmp(argv[at], "--runs") == 0    ? &options.runs
                                                               : NULL;
        if (!value)
            break;
        *value = (uint32_t)strtoul(argv[at + 1], NULL, 10);
    }
    if (at == argc || !options.runs)
        return FAIL(SCREE_ERROR_ARGUMENT,
                    "usage: bench_import [--memory MIB] [--threads N] [--runs N] FILE... | --generate FOLDER");
    if (at + 2 == argc && strcmp(argv[at], "--generate") == 0)
        return generate_and_measure(argv[at + 1], options);
    for (; at < argc; at++)
        TRY(measure(argv[at], options));
    return SCREE_OK;
}

int main(int argc, char **argv) {
    if (run(argc, argv) == SCREE_OK)
        return 0;
    fprintf(stderr, "%s\n", scree_error_message());
    return 1;
}
