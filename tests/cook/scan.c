#include "scan.h"

#include "support/albedo.h"

#define CHART_SHARE 0.62 /* of its square's side, which leaves a gutter however it is turned */
#define LABEL_GAP 0.0002

/* A square of the surface, and where it is in the atlas. */
typedef struct Chart {
    double x, y, size; /* its centre and its side */
    double u, v, angle;
    bool is_label;
} Chart;

double scan_height(double x, double y) {
    return 0.04 * sin(5 * x) * cos(4 * y) + 0.01 * sin(17 * x + 13 * y);
}

static DVec3 layer_color(bool is_label, double x, double y) {
    if (is_label)
        return (DVec3){0.8, 0.02, 0.02};
    return (DVec3){0.3 + 0.2 * sin(7 * x) * cos(3 * y), 0.4 + 0.25 * sin(4 * x + 6 * y), 0.3 + 0.2 * cos(9 * y)};
}

DVec3 scan_color(ScanDesc desc, double x, double y) {
    return layer_color(desc.has_label && fabs(x) < 0.5 && fabs(y) < 0.5, x, y);
}

static void paint_chart(ScanDesc desc, Chart chart, Image atlas) {
    double reach = desc.chart_texels / 2.0, side = CHART_SHARE * desc.chart_texels;
    for (uint32_t row = (uint32_t)(chart.v - reach); row < chart.v + reach; row++) {
        for (uint32_t column = (uint32_t)(chart.u - reach); column < chart.u + reach; column++) {
            double u = column + 0.5 - chart.u, v = row + 0.5 - chart.v;
            double s = u * cos(chart.angle) + v * sin(chart.angle), t = v * cos(chart.angle) - u * sin(chart.angle);
            DVec3 color = layer_color(chart.is_label, chart.x + chart.size * s / side, chart.y + chart.size * t / side);
            if (fmax(fabs(s), fabs(t)) < side / 2 + 1.5)
                memcpy(pixel_of(atlas, column, row),
                       (uint8_t[]){albedo_to_srgb(color.x), albedo_to_srgb(color.y), albedo_to_srgb(color.z)}, 3);
        }
    }
}

static void add_chart(ScanDesc desc, Chart chart, double atlas_size, PlainMesh *mesh) {
    uint32_t cells = desc.chart_cells;
    for (uint32_t i = 0; i < (cells + 1) * (cells + 1); i++) {
        uint32_t column = i % (cells + 1), row = i / (cells + 1), v = mesh->vertex_count++;
        double s = (double)column / cells - 0.5, t = (double)row / cells - 0.5, side = CHART_SHARE * desc.chart_texels;
        double x = chart.x + s * chart.size, y = chart.y + t * chart.size;
        mesh->positions[v] = dvec3_narrow((DVec3){x, y, scan_height(x, y) + chart.is_label * LABEL_GAP});
        mesh->uvs[0][v][0] = (float)((chart.u + side * (s * cos(chart.angle) - t * sin(chart.angle))) / atlas_size);
        mesh->uvs[0][v][1] = (float)((chart.v + side * (s * sin(chart.angle) + t * cos(chart.angle))) / atlas_size);
        if (column == cells || row == cells)
            continue;
        uint32_t corners[] = {v, v + 1, v + cells + 2, v, v + cells + 2, v + cells + 1};
        memcpy(mesh->indices + 3 * (size_t)mesh->triangle_count, corners, sizeof corners);
        mesh->triangle_count += 2;
    }
}

/* The surface's charts come first, and then the label's. */
static Chart place_chart(ScanDesc desc, uint32_t number) {
    bool is_label = number >= desc.charts * desc.charts;
    uint32_t across = is_label ? desc.charts / 2 : desc.charts;
    number -= is_label ? desc.charts * desc.charts : 0;
    uint32_t column = number % across, row = number / across;
    double size = 2.0 / desc.charts;
    return (Chart){size * (column + 0.5 - across / 2.0), size * (row + 0.5 - across / 2.0), size, .is_label = is_label};
}

static PlainMesh allocate_mesh(ScanDesc desc, size_t chart_count) {
    size_t cells = desc.chart_cells, vertex_count = chart_count * (cells + 1) * (cells + 1);
    PlainMesh mesh = {.part_count = desc.atlases};
    assert_ok(ALLOCATE(mesh.positions, vertex_count));
    assert_ok(ALLOCATE(mesh.uvs[0], vertex_count));
    assert_ok(ALLOCATE(mesh.indices, chart_count * cells * cells * 6));
    assert_ok(ALLOCATE(mesh.parts, desc.atlases));
    return mesh;
}

Source scan_make(ScanDesc desc) {
    uint32_t count = desc.charts * desc.charts * (4 + desc.has_label) / 4, *order = test_calloc(count, sizeof *order);
    Random random = {count};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = random_below(&random, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    uint32_t per_atlas = DIVIDE_UP(count, desc.atlases), across = (uint32_t)ceil(sqrt(per_atlas));
    Source source = textured_source();
    PlainMesh *mesh = source.meshes.items;
    plain_mesh_free(mesh);
    *mesh = allocate_mesh(desc, count);
    source.description.materials.count = 0;
    for (uint32_t a = 0; a < desc.atlases; a++) {
        Image atlas = image_noise(across * desc.chart_texels, across * desc.chart_texels);
        for (size_t i = 0; i < (size_t)atlas.width * atlas.height * 4; i++)
            atlas.rgba[i] = i % 4 == 3 ? 255 - desc.transparency : 0;
        uint32_t first = mesh->triangle_count;
        for (uint32_t slot = 0; slot < per_atlas && a * per_atlas + slot < count; slot++) {
            Chart chart = place_chart(desc, order[a * per_atlas + slot]);
            uint32_t column = slot % across, row = slot / across;
            chart.u = (column + 0.5) * desc.chart_texels;
            chart.v = (row + 0.5) * desc.chart_texels;
            chart.angle = random_between(&random, 0, 2 * PI);
            paint_chart(desc, chart, atlas);
            add_chart(desc, chart, atlas.width, mesh);
        }
        mesh->parts[a] = (MeshPart){first, mesh->triangle_count - first, a};
        AssetMaterial material = asset_material_default();
        material.factors.base_color[0] = material.factors.base_color[1] = material.factors.base_color[2] = 1;
        material.maps[MAP_BASE_COLOR].image = textured_add_image(&source, atlas, 0);
        assert_ok(ARRAY_PUSH(source.description.materials, material));
        free(atlas.rgba);
    }
    mesh->source_triangle_count = mesh->triangle_count;
    test_free(order);
    return source;
}
