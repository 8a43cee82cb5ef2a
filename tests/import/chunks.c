/* Readers out of core. One terrain is written in each format, and its chunks must hold what the functions here give, in
 * the same bytes whatever the memory and the threads. */
#include "reading.h"

#include <stdio.h>

enum {
    SIDE = 141,
    VERTEX_COUNT = SIDE * SIDE,
    TRIANGLE_COUNT = 2 * (SIDE - 1) * (SIDE - 1), /* more than a chunk holds */
    /* A shuffled file's vertices lie among unused ones, so that a batch needs a small part of them, as in a huge file.
     */
    SLOT_COUNT = 6 * VERTEX_COUNT,
    DEGENERATE_EVERY = 9973,
    LITTLE_MEMORY = 1 << 18
};

typedef struct Terrain {
    bool is_shuffled;
    double east; /* is added to x */
    bool has_uvs, has_colors, has_groups;
    uint32_t slot_count;
    uint32_t slots[SLOT_COUNT];    /* by vertex: its number in the file */
    uint32_t vertices[SLOT_COUNT]; /* the reverse; VERTEX_COUNT or more where unused */
    uint32_t order[TRIANGLE_COUNT];
    DVec3 normal_sums[VERTEX_COUNT][2]; /* by smoothing group */
} Terrain;

static Vec3 position_of(uint32_t vertex) {
    uint32_t x = vertex % SIDE, z = vertex / SIDE;
    return vertex < VERTEX_COUNT ? (Vec3){(float)x, (float)((x * x + 3 * z * x + z) % 8) / 8, (float)z} : (Vec3){0};
}

static uint32_t vertex_of(const Terrain *terrain, uint32_t face, uint32_t corner) {
    static const uint32_t offsets[2][3] = {{0, SIDE, 1}, {1, SIDE, SIDE + 1}};
    uint32_t triangle = terrain->order[face], cell = triangle / 2;
    uint32_t offset = offsets[triangle % 2][face % DEGENERATE_EVERY ? corner : corner % 2];
    return (cell + cell / (SIDE - 1) + offset) % VERTEX_COUNT;
}

static uint32_t slot_of(const Terrain *terrain, uint32_t face, uint32_t corner) {
    return terrain->slots[vertex_of(terrain, face, corner)];
}

static uint32_t color_of(uint32_t vertex) {
    return 0xFF000000 | vertex * 97;
}

static float u_of(uint32_t vertex) {
    return (float)(vertex % 1024) / 1024;
}

static uint32_t group_of(uint32_t face) {
    return face / 5000 % 2;
}

static void permute(uint32_t *items, uint32_t count, bool is_shuffled) {
    Random random = {count};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = is_shuffled ? random_below(&random, i + 1) : i;
        items[i] = items[other];
        items[other] = i;
    }
}

static Terrain *terrain_create(bool is_shuffled) {
    Terrain *terrain = calloc(1, sizeof *terrain);
    assert_non_null(terrain);
    terrain->is_shuffled = is_shuffled;
    terrain->slot_count = is_shuffled ? SLOT_COUNT : VERTEX_COUNT;
    permute(terrain->slots, terrain->slot_count, is_shuffled);
    permute(terrain->order, TRIANGLE_COUNT, is_shuffled);
    for (uint32_t i = 0; i < terrain->slot_count; i++)
        terrain->vertices[terrain->slots[i]] = i;
    for (uint32_t corner = 0; corner < 3 * TRIANGLE_COUNT; corner++) {
        uint32_t face = corner / 3, vertex = vertex_of(terrain, face, corner % 3);
        DVec3 edges[2];
        for (uint32_t i = 0; i < 2; i++)
            edges[i] =
                vec3_widen(vec3_sub(position_of(vertex_of(terrain, face, (corner + 1 + i) % 3)), position_of(vertex)));
        DVec3 cross = dvec3_cross(edges[0], edges[1]), *sum = &terrain->normal_sums[vertex][group_of(face)];
        double angle = atan2(dvec3_length(cross), dvec3_dot(edges[0], edges[1]));
        *sum = dvec3_add(*sum, dvec3_scale(dvec3_normalize(cross), angle));
    }
    return terrain;
}

/* ---- Checking ---- */

typedef struct Run {
    Workspace workspace;
    Source source;
} Run;

/* Half of the memory is the spill's, so with little, nearly every blob is in a file. */
static ScreeResult run_read(Run *run, const char *name, uint64_t memory_bytes, uint32_t threads,
                            ScreeProgress progress) {
    run->workspace.working_bytes = memory_bytes;
    assert_ok(jobs_create(threads, &run->workspace.jobs));
    assert_ok(spill_create(scratch_path("").text, memory_bytes / 2, &run->workspace.scratch));
    return source_read_watched(scratch_path(name).text, &(ScreeCookDesc){.progress = progress}, NULL, &run->workspace,
                               &run->source);
}

static void run_free(Run *run) {
    source_free(&run->source);
    workspace_free(&run->workspace);
}

static void check_corner(const Terrain *terrain, const PlainMesh *mesh, uint32_t corner) {
    uint32_t face = mesh->face_ids[corner / 3], vertex = vertex_of(terrain, face, corner % 3),
             at = mesh->indices[corner];
    Vec3 position = position_of(vertex);
    assert_position(mesh, corner, terrain->east + position.x, position.y, position.z);
    if (terrain->has_uvs)
        assert_uv(mesh, corner, u_of(vertex), 0.5F);
    if (mesh->colors)
        assert_memory_equal(mesh->colors[at], &(uint32_t){color_of(vertex)}, 4);
    if (mesh->normals) {
        DVec3 expected = dvec3_normalize(terrain->normal_sums[vertex][group_of(face)]);
        assert_true(dvec3_length(dvec3_sub(vec3_widen(mesh->normals[at]), expected)) < 1e-5);
    }
}

static void check_chunk(const Terrain *terrain, const Run *run, const MeshChunk *chunk, uint32_t *face) {
    PlainMesh mesh;
    assert_ok(chunks_get(run->workspace.scratch, chunk, 1, &mesh));
    assert_true(mesh.triangle_count == chunk->triangle_count && mesh.triangle_count <= CHUNK_MAX_TRIANGLES);
    assert_memory_equal(&mesh.origin, &run->source.meshes.items->origin, sizeof mesh.origin);
    assert_true(!mesh.uvs[0] == !terrain->has_uvs && !mesh.colors == !terrain->has_colors &&
                !mesh.normals == !terrain->has_groups);
    uint8_t *is_used = calloc(mesh.vertex_count, 1);
    assert_non_null(is_used);
    for (uint32_t i = 0; i < mesh.triangle_count; i++, ++*face) {
        *face += *face % DEGENERATE_EVERY == 0;
        assert_int_equal(mesh.face_ids[i], *face);
        for (uint32_t corner = 3 * i; corner < 3 * i + 3; corner++) {
            check_corner(terrain, &mesh, corner);
            is_used[mesh.indices[corner]] = true;
        }
    }
    assert_null(memchr(is_used, false, mesh.vertex_count));
    assert_true(terrain->is_shuffled || mesh.vertex_count < mesh.triangle_count);
    free(is_used);
    plain_mesh_free(&mesh);
}

static void assert_same_chunks(const Run *a, const Run *b) {
    const ChunkList *left = a->source.chunks.items, *right = b->source.chunks.items;
    assert_int_equal(left->count, right->count);
    for (size_t i = 0; i < left->count; i++) {
        size_t size = left->items[i].blob.size;
        assert_int_equal(size, right->items[i].blob.size);
        uint8_t *bytes = malloc(2 * size);
        assert_ok(spill_read(a->workspace.scratch, left->items[i].blob, 0, bytes, size));
        assert_ok(spill_read(b->workspace.scratch, right->items[i].blob, 0, bytes + size, size));
        assert_int_equal(memcmp(bytes, bytes + size, size), 0);
        free(bytes);
    }
}

/* Closes the file and frees the terrain. */
static void check_file(Terrain *terrain, FILE *file, const char *name) {
    assert_int_equal(fclose(file), 0);
    Run small = {0}, large = {0};
    assert_ok(run_read(&small, name, LITTLE_MEMORY, 1, (ScreeProgress){0}));
    assert_ok(run_read(&large, name, 1 << 30, 3, (ScreeProgress){0}));
    assert_same_chunks(&small, &large);
    const PlainMesh *mesh = small.source.meshes.items;
    assert_null(mesh->positions);
    assert_int_equal(mesh->source_triangle_count, TRIANGLE_COUNT);
    assert_int_equal(mesh->triangle_count, TRIANGLE_COUNT - DIVIDE_UP(TRIANGLE_COUNT, DEGENERATE_EVERY));
    uint32_t face = 0;
    for (size_t i = 0; i < small.source.chunks.items->count; i++)
        check_chunk(terrain, &small, &small.source.chunks.items->items[i], &face);
    assert_int_equal(face, TRIANGLE_COUNT);
    run_free(&small);
    run_free(&large);
    free(terrain);
}

/* ---- Writing ---- */

static FILE *create(const char *name) {
    FILE *file = fopen(scratch_path(name).text, "wb");
    assert_non_null(file);
    return file;
}

#define PUT(file, Type, ...) fwrite((Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}), 1, file)

static void write_ply_header(FILE *file, const Terrain *terrain, const char *format, uint32_t face_count) {
    fprintf(file,
            "ply\nformat %s 1.0\nelement vertex %u\nproperty double x\nproperty float y\nproperty float z\n%s"
            "element face %u\nproperty list uchar int vertex_indices\n%send_header\n",
            format, terrain->slot_count,
            terrain->has_colors
                ? "property uchar red\nproperty uchar green\nproperty uchar blue\nproperty uchar alpha\n"
                : "",
            face_count, terrain->has_uvs ? "property list uchar float texcoord\n" : "");
}

/* A last face with two corners makes the rows uneven, which is found only after the others have been taken. */
static void check_binary_ply(bool is_shuffled, bool has_uvs, bool ends_in_a_line) {
    Terrain *terrain = terrain_create(is_shuffled);
    terrain->east = 5e6;
    terrain->has_colors = true;
    terrain->has_uvs = has_uvs;
    FILE *file = create("binary.ply");
    write_ply_header(file, terrain, "binary_little_endian", TRIANGLE_COUNT + (uint32_t)ends_in_a_line);
    for (uint32_t i = 0; i < terrain->slot_count; i++) {
        Vec3 position = position_of(terrain->vertices[i]);
        PUT(file, double, terrain->east + position.x);
        PUT(file, float, position.y, position.z);
        PUT(file, uint32_t, color_of(terrain->vertices[i]));
    }
    for (uint32_t face = 0; face < TRIANGLE_COUNT; face++) {
        PUT(file, uint8_t, 3);
        PUT(file, uint32_t, slot_of(terrain, face, 0), slot_of(terrain, face, 1), slot_of(terrain, face, 2));
        if (has_uvs)
            PUT(file, uint8_t, 6);
        for (uint32_t corner = 0; has_uvs && corner < 3; corner++)
            PUT(file, float, u_of(vertex_of(terrain, face, corner)), 0.5F);
    }
    if (ends_in_a_line)
        PUT(file, uint8_t, 2, [12] = 0); /* and padding */
    check_file(terrain, file, "binary.ply");
}

static void binary_ply(void **state) {
    check_binary_ply(false, true, false);
    check_binary_ply(true, false, false);
    check_binary_ply(false, false, true);
}

static void write_position(FILE *file, const char *before, const Terrain *terrain, uint32_t vertex) {
    Vec3 position = position_of(vertex);
    fprintf(file, "%s%d %de-3 %d", before, (int)(terrain->east + position.x), (int)(position.y * 1000),
            (int)position.z);
}

static void text_ply(void **state) {
    Terrain *terrain = terrain_create(true);
    FILE *file = create("text.ply");
    write_ply_header(file, terrain, "ascii", TRIANGLE_COUNT);
    for (uint32_t i = 0; i < terrain->slot_count; i++)
        write_position(file, "\r\n", terrain, terrain->vertices[i]);
    for (uint32_t face = 0; face < TRIANGLE_COUNT; face++)
        fprintf(file, face == 30000 ? "\n3 %u\n%u %u" : "\n3 %u %u %u", slot_of(terrain, face, 0),
                slot_of(terrain, face, 1), slot_of(terrain, face, 2));
    check_file(terrain, file, "text.ply");
}

/* The faces come before the last of the vertices, and some count back from there. */
static void check_obj(bool is_shuffled) {
    Terrain *terrain = terrain_create(is_shuffled);
    terrain->east = -5e6;
    terrain->has_uvs = terrain->has_groups = true;
    FILE *file = create("groups.obj");
    uint32_t early = terrain->slot_count - 1000;
    for (uint32_t i = 0; i < terrain->slot_count; i++) {
        for (uint32_t face = 0; i == early && face < TRIANGLE_COUNT; face++) {
            if (!face || group_of(face) != group_of(face - 1))
                fprintf(file, "\ns %u", group_of(face) + 1);
            fputs("\nf", file);
            for (uint32_t corner = 0; corner < 3; corner++) {
                int slot = (int)slot_of(terrain, face, corner),
                    index = corner || slot >= (int)early ? slot + 1 : slot - (int)early;
                fprintf(file, face % 100 ? " %d/%d" : " \\\n%d/%d", index, index);
            }
        }
        write_position(file, "\nv ", terrain, terrain->vertices[i]);
        fprintf(file, "\nvt %de-7 .5", (int)(u_of(terrain->vertices[i]) * 1e7));
    }
    check_file(terrain, file, "groups.obj");
}

static void obj_with_smoothing_groups(void **state) {
    check_obj(false);
    check_obj(true);
}

static void stl(void **state) {
    for (int is_text = 0; is_text < 2; is_text++) {
        Terrain *terrain = terrain_create(false);
        FILE *file = create("facets.stl");
        if (is_text)
            fputs("solid\n", file);
        else
            PUT(file, uint32_t, [20] = TRIANGLE_COUNT);
        for (uint32_t face = 0; face < TRIANGLE_COUNT; face++) {
            Vec3 facet[5] = {0};
            for (uint32_t corner = 0; corner < 3; corner++) {
                facet[1 + corner] = position_of(vertex_of(terrain, face, corner));
                if (is_text)
                    write_position(file, " vertex ", terrain, vertex_of(terrain, face, corner));
            }
            fwrite(is_text ? (const void *)" endloop" : facet, is_text ? 8 : 50, 1, file);
        }
        check_file(terrain, file, "facets.stl");
    }
}

/* Interleaved vertices, and indices in two primitives. `more` adds to each of those. */
static FILE *write_gltf(const Terrain *terrain, const char *more) {
    const uint32_t split = 3 * 20000, vertex_bytes = terrain->slot_count * 20, index_bytes = 12 * TRIANGLE_COUNT;
    FILE *file = create("mesh.gltf");
    fprintf(file,
            "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"mesh.bin\"}],\"bufferViews\":["
            "{\"buffer\":0,\"byteLength\":%u,\"byteStride\":20},{\"buffer\":0,\"byteOffset\":%u,\"byteLength\":%u}],"
            "\"accessors\":[",
            vertex_bytes, vertex_bytes, index_bytes);
    for (uint32_t i = 0; i < 2; i++)
        fprintf(file,
                "%s{\"bufferView\":0,\"byteOffset\":%u,\"count\":%u,\"componentType\":5126,\"type\":\"VEC%u\"},"
                "{\"bufferView\":1,\"byteOffset\":%u,\"count\":%u,\"componentType\":5125,\"type\":\"SCALAR\"}",
                i ? "," : "", 12 * i, terrain->slot_count, 3 - i, 4 * split * i,
                i ? 3 * TRIANGLE_COUNT - split : split);
    for (uint32_t i = 0; i < 2; i++)
        fprintf(file, "%s{\"attributes\":{\"POSITION\":0,\"TEXCOORD_0\":2},\"indices\":%u%s}",
                i ? "," : "],\"meshes\":[{\"primitives\":[", 1 + 2 * i, more);
    fputs("]}]}", file);
    assert_int_equal(fclose(file), 0);
    file = create("mesh.bin");
    for (uint32_t i = 0; i < terrain->slot_count; i++) {
        PUT(file, Vec3, position_of(terrain->vertices[i]));
        PUT(file, float, u_of(terrain->vertices[i]), 0.5F);
    }
    for (uint32_t corner = 0; corner < 3 * TRIANGLE_COUNT; corner++)
        PUT(file, uint32_t, slot_of(terrain, corner / 3, corner % 3));
    return file;
}

static void gltf(void **state) {
    for (int is_shuffled = 0; is_shuffled < 2; is_shuffled++) {
        Terrain *terrain = terrain_create(is_shuffled);
        terrain->has_uvs = true;
        check_file(terrain, write_gltf(terrain, ""), "mesh.gltf");
    }
}

static void strips_and_fans_go_on_across_chunks(void **state) {
    Terrain *terrain = terrain_create(true);
    for (uint32_t is_fan = 0; is_fan < 2; is_fan++) {
        assert_int_equal(fclose(write_gltf(terrain, is_fan ? ",\"mode\":6" : ",\"mode\":5")), 0);
        Reading reading = read_path(scratch_path("mesh.gltf").text);
        assert_int_equal(reading.mesh->source_triangle_count, 3 * TRIANGLE_COUNT - 4);
        for (uint32_t corner = 0; corner < 3 * reading.mesh->triangle_count; corner++) {
            uint32_t id = reading.mesh->face_ids[corner / 3], start = id < 59998 ? 0 : 60000, k = corner % 3;
            uint32_t triangle = start ? id - 59998 : id;
            const uint32_t offsets[2][3] = {{triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2},
                                            {triangle + 1, triangle + 2, 0}};
            uint32_t at = start + offsets[is_fan][k];
            Vec3 expected = position_of(vertex_of(terrain, at / 3, at % 3));
            assert_position(reading.mesh, corner, expected.x, expected.y, expected.z);
        }
        source_free(&reading.source);
    }
    free(terrain);
}

/* ---- Limits, errors and progress ---- */

static void assert_needs_memory(const char *name, const char *step) {
    Run run = {.workspace.limit_bytes = 64 << 20};
    assert_fails(run_read(&run, name, LITTLE_MEMORY, 1, (ScreeProgress){0}), SCREE_ERROR_LIMIT, step);
    assert_non_null(strstr(scree_error_message(), "needs a memory limit of at least"));
    run_free(&run);
}

static void write_repeated(const char *name, const char *start, const char *item, uint32_t count, const char *end) {
    FILE *file = create(name);
    fputs(start, file);
    for (uint32_t i = 0; i < count; i++)
        fputs(item, file);
    fputs(end, file);
    assert_int_equal(fclose(file), 0);
}

static void what_cannot_stream_names_the_memory_it_needs(void **state) {
    Terrain *terrain = terrain_create(false);
    assert_int_equal(fclose(write_gltf(terrain, ",\"targets\":[{\"POSITION\":0}]")), 0);
    free(terrain);
    assert_needs_memory("mesh.gltf", "mesh 0: keeping a skinned or morphed mesh");
    write_repeated("extras.gltf", "{\"extras\":[", "0,", 50000, "0]}");
    assert_needs_memory("extras.gltf", "parsing its JSON");
    write_repeated("face.obj", "v 0 0 0\nf", " 1", 50000, "\n");
    assert_needs_memory("face.obj", "line 2: a face with so many corners");
    write_repeated("line.obj", "#", "comment ", 200000, "\n");
    assert_needs_memory("line.obj", "so long a line");
    write_repeated("parts.obj", "v 0 0 0\n", "o a\nf 1 1 1\n", 20000, "");
    assert_needs_memory("parts.obj", "naming so many parts");
}

static void a_face_may_outgrow_a_chunk_and_its_line_the_window(void **state) {
    const uint32_t count = 60000;
    FILE *file = create("comb.obj");
    for (uint32_t i = 0; i < count; i++)
        fprintf(file, "v %u %u 0\n", i ? count - i : 0, i ? 1 : 0);
    for (uint32_t i = 0; i < count; i++)
        fprintf(file, "%s %u", i ? "" : "f", i + 1);
    assert_int_equal(fclose(file), 0);
    Run run = {0};
    assert_ok(run_read(&run, "comb.obj", LITTLE_MEMORY, 1, (ScreeProgress){0}));
    const ChunkList *chunks = run.source.chunks.items;
    assert_int_equal(chunks->count, 2);
    assert_int_equal(chunks->items[0].triangle_count, CHUNK_MAX_TRIANGLES);
    assert_int_equal(chunks->items[1].triangle_count, count - 2 - CHUNK_MAX_TRIANGLES);
    run_free(&run);
}

static void errors_name_their_place_far_into_a_file(void **state) {
    const char *const cases[][5] = {
        {"late.obj", "", "v 1 2 3\r\n", "v 1 x 3\n", "line 100001: 'x' is not a number"},
        {"late.obj", "", "v 1 2 3\n", "f 1 2 -100001\n", "line 100001: the corner '-100001'"},
        {"late.stl", "solid", " normal 0\r", "vertex 1 x", "line 100001: 'x' is not a number"},
        {"late.ply",
         "ply\nformat ascii 1.0\nelement vertex 100001\nproperty int x\nproperty int y\nproperty int z\nend_header\n",
         "10 20 30\n", "1 2 3 4\n", "vertex 100001 of 100001: the line '1 2 3 4' has more values"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_repeated(cases[i][0], cases[i][1], cases[i][2], 100000, cases[i][3]);
        Run run = {0};
        assert_fails(run_read(&run, cases[i][0], 1 << 30, 3, (ScreeProgress){0}), SCREE_ERROR_FORMAT, cases[i][4]);
        run_free(&run);
    }
}

static bool count_down(void *user, double fraction) {
    int *reports_left = user;
    return --*reports_left > 0 && fraction == 0;
}

static void reading_can_be_cancelled_in_any_pass(void **state) {
    write_repeated("long.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\ns 1\n",
                   "f 1 2 3 2 1 2 3 2 1 2 3 2 1 2 3 2 1 2 3 2 1 2 3 2\n", 12000, "");
    ScreeResult result = SCREE_ERROR_CANCELLED;
    int allowed = 0;
    while (result == SCREE_ERROR_CANCELLED) {
        Run run = {0};
        int reports_left = ++allowed;
        result = run_read(&run, "long.obj", 1 << 30, 2, (ScreeProgress){count_down, &reports_left});
        assert_true(result == SCREE_OK ? reports_left > 0 : reports_left == 0);
        run_free(&run);
    }
    assert_ok(result);
    assert_true(allowed > 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binary_ply),
        cmocka_unit_test(text_ply),
        cmocka_unit_test(obj_with_smoothing_groups),
        cmocka_unit_test(stl),
        cmocka_unit_test(gltf),
        cmocka_unit_test(strips_and_fans_go_on_across_chunks),
        cmocka_unit_test(what_cannot_stream_names_the_memory_it_needs),
        cmocka_unit_test(a_face_may_outgrow_a_chunk_and_its_line_the_window),
        cmocka_unit_test(errors_name_their_place_far_into_a_file),
        cmocka_unit_test(reading_can_be_cancelled_in_any_pass),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
