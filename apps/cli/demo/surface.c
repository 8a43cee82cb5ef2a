#include "surface.h"

#include <stdlib.h>

typedef struct Grid {
    uint32_t vertex_count, triangle_count;
    float (*positions)[3], (*normals)[3];
    uint8_t (*colors)[4];
    uint32_t (*triangles)[3];
} Grid;

static Vector load(const float xyz[3]) {
    return (Vector){xyz[0], xyz[1], xyz[2]};
}

static uint8_t to_srgb(double linear) {
    linear = fmin(fmax(linear, 0), 1);
    return (uint8_t)lround(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
}

void color_store(uint8_t rgba[4], Vector linear) {
    rgba[0] = to_srgb(linear.x);
    rgba[1] = to_srgb(linear.y);
    rgba[2] = to_srgb(linear.z);
    rgba[3] = 255;
}

ScreeMaterialDesc painted_material(float roughness) {
    ScreeMaterialDesc material = scree_material_default();
    material.base_color[0] = material.base_color[1] = material.base_color[2] = 1;
    material.roughness = roughness;
    return material;
}

static uint32_t vertex_at(const Surface *surface, uint32_t column, uint32_t row) {
    uint32_t last = surface->cells;
    if (surface->closed && row % last == 0 && 2 * column > last)
        column = last - column;
    if (surface->closed && column % last == 0 && 2 * row > last)
        row = last - row;
    return row * (last + 1) + column;
}

static void add_triangle(Grid *grid, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = grid->triangles[grid->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
    Vector origin = load(grid->positions[a]);
    Vector normal =
        vector_cross(vector_sub(load(grid->positions[b]), origin), vector_sub(load(grid->positions[c]), origin));
    for (int i = 0; i < 3; i++)
        vector_store_floats(grid->normals[corners[i]], vector_add(load(grid->normals[corners[i]]), normal));
}

/* Adds a cell's two triangles. Diagonals run around the centre, as an octahedron's edges do. */
static void add_cell(const Surface *surface, Grid *grid, uint32_t column, uint32_t row) {
    uint32_t ring[4] = {vertex_at(surface, column, row), vertex_at(surface, column, row + 1),
                        vertex_at(surface, column + 1, row + 1), vertex_at(surface, column + 1, row)};
    int first = (2 * column < surface->cells) == (2 * row < surface->cells);
    add_triangle(grid, ring[first], ring[first + 1], ring[first + 2]);
    add_triangle(grid, ring[first], ring[first + 2], ring[(first + 3) % 4]);
}

static void paint(const Surface *surface, Grid *grid, uint32_t vertex) {
    Vector normal = load(grid->normals[vertex]);
    if (vector_length(normal) == 0)
        return; /* unused: its twin on the folded edge replaces it */
    normal = vector_normalize(normal);
    vector_store_floats(grid->normals[vertex], normal);
    color_store(grid->colors[vertex], surface->color(surface->shape, load(grid->positions[vertex]), normal));
}

static Status fill_and_cook(const Surface *surface, Grid *grid, const ScreeCookDesc *cook, ScreeAsset **out) {
    if (!grid->positions || !grid->normals || !grid->colors || !grid->triangles)
        return FAIL("demo: out of memory");
    uint32_t cells = surface->cells;
    for (uint32_t row = 0; row <= cells; row++)
        for (uint32_t column = 0; column <= cells; column++)
            vector_store_floats(grid->positions[row * (cells + 1) + column],
                                surface->position(surface->shape, 2.0 * column / cells - 1, 2.0 * row / cells - 1));
    for (uint32_t row = 0; row < cells; row++)
        for (uint32_t column = 0; column < cells; column++)
            add_cell(surface, grid, column, row);
    for (uint32_t vertex = 0; vertex < grid->vertex_count; vertex++)
        paint(surface, grid, vertex);

    ScreeMeshDesc mesh = {
        .vertex_count = grid->vertex_count,
        .triangle_count = grid->triangle_count,
        .positions = *grid->positions,
        .normals = *grid->normals,
        .colors = *grid->colors,
        .indices = *grid->triangles,
    };
    ScreeMaterialDesc material = painted_material(surface->roughness);
    return check(scree_asset_from_mesh(&mesh, &material, cook, out), "demo");
}

Status surface_cook(const Surface *surface, const ScreeCookDesc *cook, ScreeAsset **out) {
    uint32_t vertex_count = (surface->cells + 1) * (surface->cells + 1);
    Grid grid = {
        .vertex_count = vertex_count,
        .positions = calloc(vertex_count, sizeof *grid.positions),
        .normals = calloc(vertex_count, sizeof *grid.normals),
        .colors = calloc(vertex_count, sizeof *grid.colors),
        .triangles = calloc(vertex_count, 2 * sizeof *grid.triangles),
    };
    Status status = fill_and_cook(surface, &grid, cook, out);
    free(grid.positions);
    free(grid.normals);
    free(grid.colors);
    free(grid.triangles);
    return status;
}
