#include "draft.h"

#include "import/cleanup.h"
#include "support/albedo.h"

#include <stdio.h>

Paint draft_material(Draft *draft, const uint8_t color[3], bool two_sided) {
    AssetMaterial material = asset_material_default();
    for (int i = 0; i < 3; i++)
        material.factors.base_color[i] = (float)albedo_from_srgb(color[i]);
    material.factors.two_sided = two_sided;
    assert_ok(ARRAY_PUSH(draft->source.description.materials, material));
    return (Paint){(uint32_t)draft->source.description.materials.count - 1};
}

Shape draft_grid(uint32_t columns, uint32_t rows) {
    Shape grid = {.vertex_count = (columns + 1) * (rows + 1), .triangle_count = 2 * columns * rows};
    assert_ok(ALLOCATE(grid.positions, grid.vertex_count));
    assert_ok(ALLOCATE(grid.indices, 3 * grid.triangle_count));
    for (uint32_t row = 0, i = 0; row <= rows; row++)
        for (uint32_t column = 0; column <= columns; column++)
            grid.positions[i++] = (Vec3){2.0F * column / columns - 1, 0, 2.0F * row / rows - 1};
    for (uint32_t cell = 0; cell < columns * rows; cell++) {
        uint32_t a = cell + cell / columns, b = a + columns + 1;
        memcpy(grid.indices + 6 * cell, (uint32_t[]){a, b, a + 1, a + 1, b, b + 1}, 6 * sizeof(uint32_t));
    }
    return grid;
}

void draft_add(Draft *draft, Shape shape, Paint paint) {
    uint32_t base = (uint32_t)draft->vertices.count;
    draft->has_normals |= shape.normals != NULL;
    draft->has_colors |= paint.color != NULL;
    for (uint32_t i = 0; i < shape.vertex_count; i++) {
        DraftVertex vertex = {shape.positions[i], shape.normals ? shape.normals[i] : (Vec3){0}, {255, 255, 255, 255}};
        if (paint.color)
            memcpy(vertex.color, paint.color, 3);
        assert_ok(ARRAY_PUSH(draft->vertices, vertex));
    }
    for (uint32_t i = 0; i < shape.triangle_count; i++) {
        const uint32_t *corners = shape.indices + 3 * i;
        DraftTriangle triangle = {{base + corners[0], base + corners[1], base + corners[2]}, paint.material};
        assert_ok(ARRAY_PUSH(draft->triangles, triangle));
    }
    shape_free(&shape);
}

static void copy_vertices(const Draft *draft, PlainMesh *mesh) {
    mesh->vertex_count = (uint32_t)draft->vertices.count;
    assert_ok(ALLOCATE(mesh->positions, mesh->vertex_count));
    if (draft->has_normals)
        assert_ok(ALLOCATE(mesh->normals, mesh->vertex_count));
    if (draft->has_colors)
        assert_ok(ALLOCATE(mesh->colors, mesh->vertex_count));
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const DraftVertex *vertex = &draft->vertices.items[i];
        mesh->positions[i] = vertex->position;
        if (mesh->normals)
            mesh->normals[i] = vertex->normal;
        if (mesh->colors)
            memcpy(mesh->colors[i], vertex->color, sizeof vertex->color);
    }
}

static void copy_triangles(const Draft *draft, PlainMesh *mesh) {
    mesh->triangle_count = (uint32_t)draft->triangles.count;
    assert_ok(ALLOCATE(mesh->indices, 3 * mesh->triangle_count));
    assert_ok(ALLOCATE(mesh->parts, mesh->triangle_count));
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        const DraftTriangle *triangle = &draft->triangles.items[i];
        memcpy(mesh->indices + 3 * i, triangle->corners, sizeof triangle->corners);
        if (i == 0 || triangle->material != triangle[-1].material)
            mesh->parts[mesh->part_count++] = (MeshPart){.first_triangle = i, .material = triangle->material};
        mesh->parts[mesh->part_count - 1].triangle_count++;
    }
}

void draft_end_mesh(Draft *draft, DVec3 translation) {
    Source source = draft->source;
    PlainMesh mesh = {.origin = draft->origin};
    copy_vertices(draft, &mesh);
    copy_triangles(draft, &mesh);
    AssetSceneNode node = {.parent = NO_INDEX, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    dvec3_store(node.translation, translation);
    AssetInstance instance = {.transform = scree_transform_compose(NULL, NULL, NULL),
                              .mesh = (uint32_t)source.meshes.count,
                              .node = (uint32_t)source.description.nodes.count,
                              .skin = NO_INDEX};
    assert_ok(ARRAY_PUSH(source.meshes, mesh));
    assert_ok(ARRAY_PUSH(source.description.nodes, node));
    assert_ok(ARRAY_PUSH(source.description.instances, instance));
    free(draft->vertices.items);
    free(draft->triangles.items);
    *draft = (Draft){source};
}

Source draft_finish(Draft *draft) {
    if (draft->triangles.count)
        draft_end_mesh(draft, (DVec3){0});
    Source source = draft->source;
    *draft = (Draft){0};
    assert_ok(cleanup_source(&source, &(Defects){0}, NULL));
    return source;
}

TestPath draft_write_ply(const Source *source) {
    const PlainMesh *mesh = source->meshes.items;
    TestPath path = scratch_path("draft.ply");
    FILE *file = fopen(path.text, "w");
    assert_non_null(file);
    fprintf(file,
            "ply\nformat ascii 1.0\nelement vertex %u\nproperty double x\nproperty double y\nproperty double z\n"
            "element face %u\nproperty list uchar int vertex_indices\nend_header\n",
            mesh->vertex_count, mesh->triangle_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        DVec3 position = dvec3_add(mesh->origin, vec3_widen(mesh->positions[i]));
        fprintf(file, "%.17g %.17g %.17g\n", position.x, position.y, position.z);
    }
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i += 3)
        fprintf(file, "3 %u %u %u\n", mesh->indices[i], mesh->indices[i + 1], mesh->indices[i + 2]);
    assert_int_equal(fclose(file), 0);
    return path;
}
