/* Level 0 is the source: its grid, its attributes, and the normals that it was missing. */
#include "cook/cooked.h"
#include "cook/normals.h"

static Source source_of(const Shape *shape) {
    ScreeMeshDesc desc = shape_desc(shape);
    Source source;
    assert_ok(source_from_mesh(&desc, NULL, NULL, &source));
    return source;
}

static uint32_t material_of(uint32_t triangle) {
    return triangle / 7 % 3;
}

/* Every attribute, three materials in turn, and survey coordinates. */
static Source rich_source(const Shape *shape) {
    Source source = source_of(shape);
    PlainMesh *mesh = source.meshes.items;
    mesh->origin = dvec3_add(mesh->origin, (DVec3){4e6 + 0.3, -7e5, 0.1});
    assert_ok(ALLOCATE(mesh->normals, mesh->vertex_count));
    assert_ok(ALLOCATE(mesh->tangents, mesh->vertex_count));
    assert_ok(ALLOCATE(mesh->uvs[1], mesh->vertex_count));
    assert_ok(ALLOCATE(mesh->colors, mesh->vertex_count));
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        Vec3 p = mesh->positions[v];
        Vec3 n = mesh->normals[v] = vec3_normalize((Vec3){p.x, 0.3F, p.z});
        for (int i = 0; i < 4; i++)
            mesh->tangents[v][i] = (float[]){n.y, n.z, n.x, p.x < 0 ? -1 : 1}[i];
        mesh->uvs[1][v][0] = 90 * p.x;
        mesh->uvs[1][v][1] = -3 * p.z;
        for (int i = 0; i < 4; i++)
            mesh->colors[v][i] = v >> 3 * i;
    }
    for (int i = 1; i < 3; i++) {
        AssetMaterial material = asset_material_default();
        material.factors.two_sided = i == 1;
        material.factors.alpha_mode = i == 2 ? SCREE_ALPHA_MASK : SCREE_ALPHA_OPAQUE;
        assert_ok(ARRAY_PUSH(source.description.materials, material));
    }
    free(mesh->parts);
    assert_ok(ALLOCATE(mesh->parts, mesh->triangle_count));
    assert_ok(ALLOCATE(mesh->face_ids, mesh->triangle_count));
    for (uint32_t t = mesh->part_count = 0; t < mesh->triangle_count; t++) {
        mesh->face_ids[t] = 2 * t;
        if (t % 7 == 0)
            mesh->parts[mesh->part_count++] = (MeshPart){t, MIN(7, mesh->triangle_count - t), material_of(t)};
    }
    mesh->source_triangle_count *= 2;
    return source;
}

static void check_vertex(const AssetMesh *grid, const UnpackedCluster *cluster, uint32_t v, const PlainMesh *mesh,
                         uint32_t source) {
    double expected[3];
    dvec3_store(expected, dvec3_add(dvec3_sub(mesh->origin, grid->grid_origin), vec3_widen(mesh->positions[source])));
    for (int axis = 0; axis < 3; axis++)
        assert_true(fabs(vec3_axis(cluster_position(cluster, v), axis) - expected[axis] / grid->grid_step) <= 0.5);
    const float *tangent = mesh->tangents[source];
    assert_true(vec3_dot(octahedral_decode(cluster->normals[v], cluster->normal_bits), mesh->normals[source]) >
                0.9999F);
    assert_true(vec3_dot(octahedral_decode(cluster->tangents[v], cluster->normal_bits),
                         (Vec3){tangent[0], tangent[1], tangent[2]}) > 0.9999F);
    assert_int_equal(cluster->negative_bitangents[v], tangent[3] < 0);
    for (int set = 0; set < CLUSTER_UV_SETS; set++)
        for (int axis = 0; axis < 2; axis++)
            assert_true(fabs(ldexp(cluster->uvs[set][v][axis], -(int)cluster->uv_fraction_bits[set]) -
                             mesh->uvs[set][source][axis]) <= 0x1p-17);
    assert_memory_equal(cluster->colors[v], mesh->colors[source], 4);
}

static void leaves_are_the_snapped_source(void **state) {
    Shape shape = shape_terrain(135);
    Source source = rich_source(&shape);
    Source reference = rich_source(&shape);
    const PlainMesh *mesh = reference.meshes.items;
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, &(ScreeCookDesc){.face_ids = true}, &asset));
    Cooked cooked = cooked_load(asset);
    assert_true(asset->meshes.items->grid_step <= 2.0 / 135 / 16);
    assert_int_equal(asset->levels.items->triangle_count, mesh->triangle_count);
    bool *seen = NULL;
    assert_ok(ALLOCATE(seen, mesh->triangle_count));
    for (const LoadedCluster *leaf = cooked.clusters.items; leaf->level == 0; leaf++) {
        assert_true((leaf->header.counts >> CLUSTER_RANGES_SHIFT & 0xFF) <= 3);
        for (uint32_t t = 0; t < leaf->unpacked.triangle_count; t++) {
            uint32_t face = leaf->unpacked.face_ids[t] / 2;
            assert_true(face < mesh->triangle_count && !seen[face]);
            seen[face] = true;
            assert_int_equal(leaf->unpacked.face_states[t].material, material_of(face));
            for (int corner = 0; corner < 3; corner++)
                check_vertex(asset->meshes.items, &leaf->unpacked, leaf->unpacked.corners[t][corner], mesh,
                             mesh->indices[3 * face + corner]);
        }
    }
    free(seen);
    cooked_free(&cooked);
    source_free(&reference);
    shape_free(&shape);
}

static void count_warning(void *user, const char *message) {
    assert_non_null(strstr(message, "position step"));
    ++*(int *)user;
}

static void position_step_is_an_upper_limit(void **state) {
    Shape shape = shape_sphere(12, 0);
    int warnings = 0;
    ScreeCookDesc desc = {.position_step = 0.3, .logger = {count_warning, &warnings}};
    Cooked cooked = cooked_shape(&shape, &desc);
    assert_true(cooked.asset->meshes.items->grid_step == 0.25 && warnings == 0);
    Shape leaves = cooked_cut(&cooked, (CutRule){0});
    assert_true(leaves.triangle_count < shape.triangle_count && is_closed(&leaves));
    shape_free(&leaves);
    cooked_free(&cooked);

    desc.position_step = 1e-12;
    cooked = cooked_shape(&shape, &desc);
    assert_true(cooked.asset->meshes.items->grid_step == 0x1p-28 && warnings == 1);
    cooked_free(&cooked);
    shape_free(&shape);
}

static void any_scale_cooks(void **state) {
    for (int exponent = -30; exponent <= 30; exponent += 30) {
        Shape shape = shape_sphere(8, 0.1F);
        for (uint32_t v = 0; v < shape.vertex_count; v++)
            shape.positions[v] = vec3_scale(shape.positions[v], powf(10, (float)exponent));
        Cooked cooked = cooked_shape(&shape, NULL);
        assert_int_equal(cooked.asset->levels.items->triangle_count, shape.triangle_count);
        cooked_free(&cooked);
        shape_free(&shape);
    }
}

static Source with_normals(const Shape *shape) {
    Source source = source_of(shape);
    assert_ok(normals_generate(source.meshes.items));
    return source;
}

static void cube_stays_flat(void **state) {
    for (uint32_t cells = 1; cells < 100; cells *= 7) {
        Shape shape = shape_cube(cells);
        Source source = with_normals(&shape);
        const PlainMesh *mesh = source.meshes.items;
        assert_int_equal(mesh->vertex_count, 6 * (cells + 1) * (cells + 1));
        shape_shade_flat(&shape);
        for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++) {
            assert_true(vec3_dot(mesh->normals[mesh->indices[i]], shape.normals[i]) > 0.99999F);
            assert_memory_equal(&mesh->positions[mesh->indices[i]], &shape.positions[i], sizeof(Vec3));
        }
        source_free(&source);
        shape_free(&shape);
    }
}

static void unwelded_sphere_is_smooth(void **state) {
    Shape shape = shape_sphere(10, 0);
    shape_unweld(&shape);
    Source source = with_normals(&shape);
    const PlainMesh *mesh = source.meshes.items;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        assert_true(vec3_dot(mesh->normals[mesh->indices[i]], shape.positions[i]) > 0.9995F);
    source_free(&source);
    shape_free(&shape);
}

static void noisy_scan_is_hardly_split(void **state) {
    Shape shape = shape_sphere(40, 0);
    Random random = {9};
    for (uint32_t v = 0; v < shape.vertex_count; v++)
        shape.positions[v] = vec3_scale(shape.positions[v], (float)random_between(&random, 0.99, 1.01));
    Source source = with_normals(&shape);
    assert_true(source.meshes.items->vertex_count < 1.01 * shape.vertex_count);
    source_free(&source);
    shape_free(&shape);
}

static void given_normals_are_kept(void **state) {
    Shape shape = shape_cube(1);
    assert_ok(ALLOCATE(shape.normals, shape.vertex_count));
    shape.normals[0] = (Vec3){0.6F, 0, 0.8F};
    Source source = with_normals(&shape);
    assert_int_equal(source.meshes.items->vertex_count, 1 + 7 * 3);
    assert_true(vec3_dot(source.meshes.items->normals[0], shape.normals[0]) > 0.99999F);
    source_free(&source);
    shape_free(&shape);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaves_are_the_snapped_source),
        cmocka_unit_test(position_step_is_an_upper_limit),
        cmocka_unit_test(any_scale_cooks),
        cmocka_unit_test(cube_stays_flat),
        cmocka_unit_test(unwelded_sphere_is_smooth),
        cmocka_unit_test(noisy_scan_is_hardly_split),
        cmocka_unit_test(given_normals_are_kept),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
