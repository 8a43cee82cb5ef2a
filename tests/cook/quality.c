/* Errors are accurate: cuts through the DAG are compared with the source, by brute force and with a small
 * rasterizer. */
#include "cook/cooked.h"
#include "cook/triangles.h"

#include <zlib.h>

static const Vec3 VIEWS[] = {{0, 0, 1}, {1, 0.2F, 0.1F}, {0.5F, -1, 0.6F}};

static void check_deviation(Shape shape) {
    Cooked cooked = cooked_shape(&shape, NULL);
    double sum = 0;
    int count = 0;
    for (; count < 9; count++) {
        double error = 0.004 * (1 << count);
        Shape cut = cooked_cut(&cooked, (CutRule){.error = error});
        double deviation = fmax(largest_distance(&shape, &cut, 300), largest_distance(&cut, &shape, 300));
        assert_true(deviation <= 2 * error);
        sum += deviation / error;
        shape_free(&cut);
    }
    assert_true(sum / count > 0.4); /* or errors are inflated */
    cooked_free(&cooked);
    shape_free(&shape);
}

static void deviation_is_at_most_twice_the_error(void **state) {
    check_deviation(shape_sphere(32, 0.3F));
    check_deviation(shape_terrain(64));
}

/* At an error of one pixel, from 250 pixels across down to 4. Masks have three samples across a pixel, or a tip
 * that is thinner than a pixel would seem to jump. */
static void check_outline(const Shape *shape) {
    static Mask full;
    static Mask coarse;
    Cooked cooked = cooked_shape(shape, NULL);
    DBox bounds = cooked.asset->meshes.items->bounds;
    Vec3 center =
        box_center((Box){{bounds.min.x, bounds.min.y, bounds.min.z}, {bounds.max.x, bounds.max.y, bounds.max.z}});
    for (int step = 0; step < 12; step++) {
        double pixel = dvec3_length(dvec3_sub(bounds.max, bounds.min)) / 250 * pow(1.45, step);
        Shape cut = cooked_cut(&cooked, (CutRule){.error = pixel});
        for (size_t view = 0; view < COUNT_OF(VIEWS); view++) {
            mask_draw(shape, center, VIEWS[view], pixel / 3, &full);
            mask_draw(&cut, center, VIEWS[view], pixel / 3, &coarse);
            assert_true(full.count > 0 && mask_distance(&full, &coarse) / 3 <= 2);
        }
        shape_free(&cut);
    }
    cooked_free(&cooked);
}

static void outline_moves_at_most_two_pixels(void **state) {
    Shape shape = shape_sphere(48, 0.5F);
    check_outline(&shape);
    shape_free(&shape);
}

static Source read_dragon(void) {
    enum {
        MAX_BYTES = 40 << 20
    };
    gzFile file = gzopen(shared_path("models/dragon.ply.gz").text, "rb");
    char *bytes = NULL;
    assert_ok(ALLOCATE(bytes, MAX_BYTES));
    int size = gzread(file, bytes, MAX_BYTES);
    assert_true(gzclose(file) == Z_OK && size > 0);
    Source source;
    assert_ok(source_read(scratch_file("dragon.ply", bytes, size).text, NULL, &source));
    free(bytes);
    return source;
}

static void dragon_outline_moves_at_most_two_pixels(void **state) {
    Source source = read_dragon();
    const PlainMesh *mesh = source.meshes.items;
    check_outline(&(Shape){mesh->vertex_count, mesh->triangle_count, mesh->positions, .indices = mesh->indices});
    source_free(&source);
}

/* Weighted by area, as bench/scenes.py makes them. */
static void give_smooth_normals(PlainMesh *mesh) {
    assert_ok(mesh_weld(mesh));
    assert_ok(ALLOCATE(mesh->normals, mesh->vertex_count));
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = &mesh->indices[3 * i];
        Vec3 a = mesh->positions[corners[0]], b = mesh->positions[corners[1]], c = mesh->positions[corners[2]];
        for (int k = 0; k < 3; k++)
            mesh->normals[corners[k]] = vec3_add(mesh->normals[corners[k]], vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh->normals[i] = vec3_length(mesh->normals[i]) > 0 ? vec3_normalize(mesh->normals[i]) : (Vec3){0, 1, 0};
}

static void dragon_is_compact_on_disk_and_in_gpu_memory(void **state) {
    Source source = read_dragon();
    give_smooth_normals(source.meshes.items);
    ScreeAsset *asset = NULL;
    ScreeAssetInfo info;
    assert_ok(cook_source(&source, NULL, &asset));
    assert_ok(scree_asset_save(asset, scratch_path("dragon.scree").text, NULL));
    assert_ok(scree_asset_inspect(scratch_path("dragon.scree").text, NULL, &info));
    uint64_t gpu_bytes = (uint64_t)info.pages * PAGE_WORDS * sizeof(uint32_t) + asset->nodes.count * sizeof(Node);
    scree_asset_destroy(asset);
    assert_int_equal(info.triangles, 871414);
    print_message("bytes per triangle: %.2f on disk, %.2f in whole pool slots\n",
                  (double)info.file_bytes / (double)info.triangles, (double)gpu_bytes / (double)info.triangles);
    assert_true(info.file_bytes <= 11 * info.triangles);
    assert_true(gpu_bytes <= 20 * info.triangles);
}

static double cover_ratio(const Shape *shape, const Cooked *cooked, double pixels_across) {
    static Mask mask;
    double pixel = 2 / pixels_across;
    Shape cut = cooked_cut(cooked, (CutRule){.error = pixel});
    assert_true(cut.triangle_count < 0.6 * shape->triangle_count);
    double counts[2] = {0};
    /* An image has as few as 100 pixels, so measuring coverage takes many. */
    Random random = {1};
    for (int view = 0; view < 16; view++) {
        Vec3 direction = {random_between(&random, -1, 1), random_between(&random, -1, 1),
                          random_between(&random, -1, 1)};
        for (int is_cut = 0; is_cut < 2; is_cut++) {
            mask_draw(is_cut ? &cut : shape, (Vec3){0}, direction, pixel, &mask);
            counts[is_cut] += mask.count;
        }
    }
    shape_free(&cut);
    return counts[1] / counts[0];
}

static void distant_foliage_keeps_its_cover(void **state) {
    Shape shapes[] = {shape_bush(40000, 0.008F), shape_bush(40000, 0.02F), shape_pebbles(1500, 0.015F)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        Cooked cooked = cooked_two_sided(&shapes[i]);
        for (int pixels = 50; pixels > 10; pixels /= 2) {
            double ratio = cover_ratio(&shapes[i], &cooked, pixels);
            assert_true(ratio >= 0.8 && ratio <= 1.25);
        }
        cooked_free(&cooked);
        shape_free(&shapes[i]);
    }
}

static bool in_disc(DVec3 point) {
    return hypot(point.x, point.z) < 0.5;
}

/* A flat square, which simplifies without error but for a disc that differs in colour or in material. */
static Cooked cook_disc(bool by_material) {
    Shape shape = shape_terrain(100);
    uint8_t (*colors)[4] = NULL;
    assert_ok(ALLOCATE(colors, shape.vertex_count));
    for (uint32_t v = 0; v < shape.vertex_count; v++) {
        shape.positions[v].y = 0;
        colors[v][0] = !by_material && in_disc(vec3_widen(shape.positions[v])) ? 255 : 0;
    }
    ScreeMeshDesc desc = shape_desc(&shape);
    desc.colors = *colors;
    Source source;
    assert_ok(source_from_mesh(&desc, NULL, NULL, &source));
    assert_ok(ARRAY_PUSH(source.description.materials, asset_material_default()));
    PlainMesh *mesh = source.meshes.items;
    free(mesh->parts);
    assert_ok(ALLOCATE(mesh->parts, mesh->triangle_count));
    for (uint32_t t = mesh->part_count = 0; t < mesh->triangle_count; t++)
        mesh->parts[mesh->part_count++] =
            (MeshPart){t, 1, by_material && in_disc(vec3_widen(shape.positions[shape.indices[3 * t]]))};
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, NULL, &asset));
    free(colors);
    shape_free(&shape);
    return cooked_load(asset);
}

/* At each triangle's centre: the disc shows where it should, and the UVs are those of the position. */
static void check_disc(const AssetMesh *mesh, const LoadedCluster *cluster, double tolerance) {
    const UnpackedCluster *unpacked = &cluster->unpacked;
    for (uint32_t t = 0; t < unpacked->triangle_count; t++) {
        DVec3 center = mesh->grid_origin;
        double red = 0;
        double u = 0;
        for (int corner = 0; corner < 3; corner++) {
            uint32_t v = unpacked->corners[t][corner];
            center = dvec3_add(center, dvec3_scale(vec3_widen(loaded_position(cluster, v)), mesh->grid_step / 3));
            red += unpacked->colors[v][0] / 255.0 / 3;
            u += ldexp(unpacked->uvs[0][v][0], -(int)unpacked->uv_fraction_bits[0]) / 3;
        }
        if ((red > 0.5 || unpacked->face_states[t].material) != in_disc(center))
            assert_true(fabs(hypot(center.x, center.z) - 0.5) <= tolerance);
        assert_true(fabs(2 * u - 1 - center.x) <= tolerance);
    }
}

static void colors_and_materials_are_not_smeared(void **state) {
    for (int by_material = 0; by_material < 2; by_material++) {
        Cooked cooked = cook_disc(by_material);
        for (int step = 0; step < 5; step++) {
            CutRule rule = {.error = 0.005 * (1 << step)};
            uint32_t triangles = 0;
            for (const LoadedCluster *c = cooked.clusters.items; c < cooked.clusters.items + cooked.clusters.count;
                 c++) {
                if (!cut_has(&cooked, c, rule))
                    continue;
                check_disc(cooked.asset->meshes.items, c, 2 * rule.error + 0.02);
                triangles += c->unpacked.triangle_count;
            }
            assert_true(triangles > 8 && triangles < 4000);
        }
        cooked_free(&cooked);
    }
}

/* Each chart has a whole-numbered cell of UV space to itself, in no order. */
static void no_triangle_spans_charts_of_an_atlas(void **state) {
    Shape shape = shape_terrain(32);
    shape_unweld(&shape);
    for (uint32_t v = 0; v < shape.vertex_count; v++) {
        uint32_t cell = v / 6 * 389 % 1024, cell_xy[2] = {cell % 32, cell / 32};
        for (int axis = 0; axis < 2; axis++)
            shape.uvs[v][axis] = (float)cell_xy[axis] + 0.25F + shape.uvs[v][axis] / 2;
    }
    Cooked cooked = cooked_shape(&shape, NULL);
    assert_true(cooked.asset->levels.count > 5);
    for (size_t i = 0; i < cooked.clusters.count; i++) {
        const UnpackedCluster *cluster = &cooked.clusters.items[i].unpacked;
        for (uint32_t corner = 0; corner < 3 * cluster->triangle_count; corner++) {
            const uint8_t *corners = cluster->corners[corner / 3];
            for (int axis = 0; axis < 2; axis++)
                assert_int_equal(cluster->uvs[0][corners[corner % 3]][axis] >> cluster->uv_fraction_bits[0],
                                 cluster->uvs[0][corners[0]][axis] >> cluster->uv_fraction_bits[0]);
        }
    }
    cooked_free(&cooked);
    shape_free(&shape);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deviation_is_at_most_twice_the_error),
        cmocka_unit_test(outline_moves_at_most_two_pixels),
        cmocka_unit_test(dragon_outline_moves_at_most_two_pixels),
        cmocka_unit_test(dragon_is_compact_on_disk_and_in_gpu_memory),
        cmocka_unit_test(distant_foliage_keeps_its_cover),
        cmocka_unit_test(colors_and_materials_are_not_smeared),
        cmocka_unit_test(no_triangle_spans_charts_of_an_atlas),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
