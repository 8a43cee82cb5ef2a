/* Meshes from the caller's arrays, and aliases. */
#include "scene/edit.h"

#include <string.h>

enum {
    MESH_MAX_ITEMS = 1 << 28
};

typedef struct CallerMesh {
    AssetMesh shape; /* its arrays point into the rest */
    MeshPart part;
    Array(uint8_t) bytes;
} CallerMesh;

static ScreeResult check_floats(const float *values, size_t per_vertex, uint32_t vertex_count, const char *name) {
    for (size_t i = 0; values && i < per_vertex * vertex_count; i++)
        if (!isfinite(values[i]))
            return FAIL(SCREE_ERROR_ARGUMENT, "the %s of vertex %zu is not finite", name, i / per_vertex);
    return SCREE_OK;
}

static ScreeResult check_mesh(const ScreeMeshDesc *desc) {
    TRY(CHECK_RESERVED(desc));
    if (desc->vertex_count > MESH_MAX_ITEMS || desc->triangle_count > MESH_MAX_ITEMS)
        return FAIL(SCREE_ERROR_LIMIT, "a mesh that is not cooked has at most %d vertices and triangles",
                    MESH_MAX_ITEMS);
    if (desc->vertex_count && !desc->positions)
        return FAIL(SCREE_ERROR_ARGUMENT, "the mesh has no positions");
    for (uint32_t corner = 0; corner < 3 * desc->triangle_count; corner++) {
        uint32_t vertex = desc->indices ? desc->indices[corner] : corner;
        if (vertex >= desc->vertex_count)
            return FAIL(SCREE_ERROR_ARGUMENT, "triangle %u uses vertex %u, and the mesh has %u", corner / 3, vertex,
                        desc->vertex_count);
    }
    TRY(check_floats(desc->positions, 3, desc->vertex_count, "position"));
    TRY(check_floats(desc->normals, 3, desc->vertex_count, "normal"));
    TRY(check_floats(desc->tangents, 4, desc->vertex_count, "tangent"));
    TRY(check_floats(desc->uvs[0], 2, desc->vertex_count, "UV"));
    return check_floats(desc->uvs[1], 2, desc->vertex_count, "second UV");
}

static size_t bytes_needed(const ScreeMeshDesc *desc) {
    size_t vertex_words =
        6U + (desc->tangents ? 4 : 0) + (desc->uvs[0] ? 2 : 0) + (desc->uvs[1] ? 2 : 0) + (desc->colors ? 1 : 0);
    return 4 * (vertex_words * desc->vertex_count + (size_t)3 * desc->triangle_count);
}

/* Appends `size` bytes: a copy of `from`, or zeros if that is NULL. */
static void *append(CallerMesh *mesh, const void *from, size_t size) {
    uint8_t *to = mesh->bytes.items + mesh->bytes.count;
    mesh->bytes.count += size;
    return from ? memcpy(to, from, size) : memset(to, 0, size);
}

static void *append_optional(CallerMesh *mesh, const void *from, size_t size) {
    return from ? append(mesh, from, size) : NULL;
}

/* Accumulates area-weighted vertex normals. */
static void sum_face_normals(PlainMesh *mesh) {
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        Vec3 first = mesh->positions[corners[0]];
        Vec3 normal =
            vec3_cross(vec3_sub(mesh->positions[corners[1]], first), vec3_sub(mesh->positions[corners[2]], first));
        for (int corner = 0; corner < 3; corner++)
            mesh->normals[corners[corner]] = vec3_add(mesh->normals[corners[corner]], normal);
    }
}

static ScreeResult copy_mesh(const ScreeMeshDesc *desc, CallerMesh *to) {
    TRY(check_mesh(desc));
    TRY(ARRAY_RESERVE(to->bytes, bytes_needed(desc) + 1));
    uint32_t count = desc->vertex_count;
    PlainMesh mesh = {.vertex_count = count, .triangle_count = desc->triangle_count, .part_count = 1};
    to->bytes.count = 0;
    to->part = (MeshPart){.triangle_count = desc->triangle_count};
    mesh.parts = &to->part;
    mesh.positions = append(to, desc->positions, count * sizeof *mesh.positions);
    mesh.normals = append(to, desc->normals, count * sizeof *mesh.normals);
    mesh.tangents = append_optional(to, desc->tangents, count * sizeof *mesh.tangents);
    mesh.uvs[0] = append_optional(to, desc->uvs[0], count * sizeof *mesh.uvs[0]);
    mesh.uvs[1] = append_optional(to, desc->uvs[1], count * sizeof *mesh.uvs[1]);
    mesh.colors = append_optional(to, desc->colors, count * sizeof *mesh.colors);
    mesh.indices = append(to, desc->indices, 3 * sizeof *mesh.indices * desc->triangle_count);
    for (uint32_t corner = 0; !desc->indices && corner < 3 * desc->triangle_count; corner++)
        mesh.indices[corner] = corner;
    if (!desc->normals)
        sum_face_normals(&mesh);
    for (uint32_t vertex = 0; vertex < count; vertex++)
        mesh.normals[vertex] = vec3_normalize(mesh.normals[vertex]);
    to->shape = (AssetMesh){.bounds = plain_mesh_bounds(&mesh, 0, mesh.triangle_count), .plain = mesh};
    return SCREE_OK;
}

/* Counts a mesh of that model as a user of the material, or with a `change` of -1 no longer. */
static void count_user(ScreeScene *scene, uint32_t material, uint32_t model, int change) {
    SceneMaterial *used = scene_material(scene, material);
    used->user_count += (uint32_t)change;
    if (used->model != NO_INDEX && used->model != model)
        scene_model(scene, used->model)->loan_count += (uint32_t)change;
}

static uint32_t add_mesh(ScreeScene *scene, uint32_t shape, uint32_t model, uint32_t material) {
    uint32_t slot = slots_allocate(&scene->meshes, 1).first;
    count_user(scene, material, model, 1);
    *scene_mesh(scene, slot) = (SceneMesh){.shape = scene_shape(scene, shape)->mesh,
                                           .shape_slot = shape,
                                           .model = model,
                                           .original = slot,
                                           .material = material,
                                           .first_instance = NO_INDEX,
                                           .path = override_path(scene, model, scene_material(scene, material))};
    return slot;
}

/* The place in the scene's cache that has this alias or, if none does, the one to keep it in. */
static uint32_t *find_alias(ScreeScene *scene, uint32_t original, uint32_t material, bool *is_found) {
    const uint32_t WAYS = 8;
    uint64_t hash = ((uint64_t)original << 32 | material) * 0x9E3779B97F4A7C15U >> 32; /* Fibonacci hashing */
    uint32_t *set = &scene->recent_aliases[hash % (COUNT_OF(scene->recent_aliases) / WAYS) * WAYS];
    uint32_t *vacant = &set[(hash >> 16) % WAYS];
    for (uint32_t *place = set; place < set + WAYS; place++) {
        const SceneMesh *known = scene_mesh(scene, *place);
        bool is_alias = slots_is_live(&scene->meshes, *place) && known->alias_users;
        *is_found = is_alias && known->original == original && known->material == material;
        if (*is_found)
            return place;
        vacant = is_alias ? vacant : place;
    }
    return vacant;
}

uint32_t meshes_use_alias(ScreeScene *scene, uint32_t original, uint32_t material, uint32_t instance) {
    bool is_found = false;
    uint32_t *slot = find_alias(scene, original, material, &is_found);
    if (!is_found)
        *slot = add_mesh(scene, scene_mesh(scene, original)->shape_slot, scene_mesh(scene, original)->model, material);
    SceneMesh *alias = scene_mesh(scene, *slot);
    alias->original = original;
    alias->first_instance = alias->alias_users++ ? NO_INDEX : instance;
    return *slot;
}

void meshes_free_storage(SceneMesh *mesh) {
    if (mesh->storage)
        free(mesh->storage->bytes.items);
    free(mesh->storage);
}

void meshes_remove(ScreeScene *scene, uint32_t slot) {
    SceneMesh *mesh = scene_mesh(scene, slot);
    count_user(scene, mesh->material, mesh->model, -1);
    if (mesh->storage)
        slots_release(&scene->shapes, (Range){mesh->shape_slot, 1});
    meshes_free_storage(mesh);
    slots_release(&scene->meshes, (Range){slot, 1});
}

static ScreeResult choose_material(ScreeScene *scene, ScreeMaterial *material) {
    if (material->generation)
        return CHECK_HANDLE(scene->materials, *material);
    ScreeMaterialDesc desc = scree_material_default();
    if (!slots_contain(&scene->materials, scene->default_material.slot, scene->default_material.generation))
        TRY(scree_material_add(scene, &desc, &scene->default_material));
    *material = scene->default_material;
    return SCREE_OK;
}

ScreeResult scree_mesh_add(ScreeScene *scene, const ScreeMeshDesc *desc, ScreeMaterial material, ScreeMesh *out) {
    if (out)
        *out = (ScreeMesh){0};
    CallerMesh *storage = NULL;
    TRY(choose_material(scene, &material));
    TRY(slots_reserve(&scene->meshes, 1));
    TRY(slots_reserve(&scene->shapes, 1));
    TRY(ALLOCATE(storage, 1));
    ScreeResult result = copy_mesh(desc, storage);
    if (result != SCREE_OK) {
        free(storage);
        return result;
    }
    uint32_t shape = slots_allocate(&scene->shapes, 1).first;
    *scene_shape(scene, shape) = (SceneShape){.mesh = &storage->shape};
    uint32_t slot = add_mesh(scene, shape, NO_INDEX, material.slot);
    scene_mesh(scene, slot)->storage = storage;
    if (out)
        *out = (ScreeMesh){slot, slots_generation(&scene->meshes, slot)};
    return SCREE_OK;
}

static ScreeResult check_callers(const ScreeScene *scene, ScreeMesh mesh) {
    TRY(CHECK_HANDLE(scene->meshes, mesh));
    if (!scene_mesh(scene, mesh.slot)->storage)
        return FAIL(SCREE_ERROR_ARGUMENT, "mesh %u belongs to a model, so it cannot change or go alone", mesh.slot);
    return SCREE_OK;
}

ScreeResult scree_mesh_update(ScreeScene *scene, ScreeMesh mesh, const ScreeMeshDesc *desc) {
    TRY(check_callers(scene, mesh));
    TRY(copy_mesh(desc, scene_mesh(scene, mesh.slot)->storage));
    uint32_t shape = scene_mesh(scene, mesh.slot)->shape_slot;
    scene_shape(scene, shape)->revision++;
    slots_touch(&scene->shapes, shape);
    slots_touch(&scene->meshes, mesh.slot);
    instances_follow_mesh(scene, mesh.slot);
    return SCREE_OK;
}

ScreeResult scree_mesh_remove(ScreeScene *scene, ScreeMesh mesh) {
    if (!mesh.generation)
        return SCREE_OK;
    TRY(check_callers(scene, mesh));
    instances_remove_of(scene, mesh.slot);
    meshes_remove(scene, mesh.slot);
    return SCREE_OK;
}
