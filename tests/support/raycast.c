#include "support/raycast.h"

#include "support/ray_camera.h"
#include "support/test.h"

#include <stdlib.h>

RayMesh *ray_mesh_create(const ScreeMeshDesc *desc) {
    RayTriangle *triangles = malloc(desc->triangle_count * sizeof *triangles);
    assert_non_null(triangles);
    for (uint32_t i = 0; i < 3 * desc->triangle_count; i++) {
        const float *position = desc->positions + 3 * (desc->indices ? desc->indices[i] : i);
        triangles[i / 3].corners[i % 3] = (DVec3){position[0], position[1], position[2]};
        triangles[i / 3].number = i / 3;
    }
    RayTree *tree = NULL;
    assert_ok(ray_tree_create(triangles, desc->triangle_count, &tree));
    return tree;
}

void ray_mesh_destroy(RayMesh *mesh) {
    ray_tree_destroy(mesh);
}

/* Solves transform * result = vector by Cramer's rule, leaving out the translation. */
static DVec3 to_object_space(const ScreeTransform *transform, DVec3 vector) {
    DVec3 x = transform_column(transform, 0);
    DVec3 y = transform_column(transform, 1);
    DVec3 z = transform_column(transform, 2);
    DVec3 volumes = {dvec3_dot(vector, dvec3_cross(y, z)), dvec3_dot(vector, dvec3_cross(z, x)),
                     dvec3_dot(vector, dvec3_cross(x, y))};
    return dvec3_scale(volumes, 1 / dvec3_dot(x, dvec3_cross(y, z)));
}

typedef struct Search {
    bool one_sided;
    uint32_t instance;
    RayHit nearest;
} Search;

static double keep_nearest(void *user, const RayCrossing *crossing) {
    Search *search = user;
    if (search->one_sided && !crossing->is_front)
        return HUGE_VAL;
    search->nearest = (RayHit){crossing->depth, search->instance, crossing->number};
    return crossing->depth;
}

RayHit ray_cast(const RayView *view, double x, double y) {
    RayCamera camera = ray_camera(&view->camera, view->width, view->height);
    Ray ray = ray_camera_ray(&camera, x, y);
    Search search = {.one_sided = view->one_sided, .nearest = {0, UINT32_MAX, UINT32_MAX}};
    for (; search.instance < view->instance_count; search.instance++) {
        const RayInstance *instance = &view->instances[search.instance];
        const ScreeTransform *transform = &instance->transform;
        Ray local = {.origin = to_object_space(transform, dvec3_sub(ray.origin, transform_column(transform, 3))),
                     .direction = to_object_space(transform, ray.direction),
                     .near = ray.near,
                     .far = search.nearest.depth > 0 ? search.nearest.depth : ray.far};
        ray_tree_trace(instance->mesh, local, keep_nearest, &search);
    }
    return search.nearest;
}
