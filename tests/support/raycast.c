#include "support/raycast.h"

#include "base/maths.h"
#include "support/test.h"

#include <stdlib.h>

typedef struct Triangle {
    DVec3 corners[3];
    uint32_t number;
} Triangle;

/* An inner node has no triangles; its children are nodes `first` and `first + 1`. */
typedef struct Node {
    DBox box;
    uint32_t first, count;
} Node;

struct RayMesh {
    Triangle *triangles;
    Node *nodes;
    uint32_t node_count;
};

/* Its parameter is depth along the view axis, in every space. */
typedef struct Ray {
    DVec3 origin, direction;
    double near, far;
    bool one_sided;
} Ray;

static double along(DVec3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

/* Moves the triangles that lie below the middle of the box's longest side to the front, and counts them. */
static uint32_t partition(Triangle *triangles, uint32_t count, DBox box) {
    DVec3 size = dvec3_sub(box.max, box.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double middle = (along(box.min, axis) + along(box.max, axis)) / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        Triangle triangle = triangles[i];
        if (along(triangle.corners[0], axis) < middle) {
            triangles[i] = triangles[below];
            triangles[below++] = triangle;
        }
    }
    return below;
}

static void build_node(RayMesh *mesh, uint32_t index, uint32_t first, uint32_t count) {
    Triangle *triangles = mesh->triangles + first;
    DBox box = dbox_empty();
    for (uint32_t i = 0; i < 3 * count; i++)
        box = dbox_union(box, (DBox){triangles[i / 3].corners[i % 3], triangles[i / 3].corners[i % 3]});
    mesh->nodes[index] = (Node){box, first, count};
    if (count <= 4)
        return;
    uint32_t below = partition(triangles, count, box);
    if (below == 0 || below == count)
        below = count / 2;
    uint32_t children = mesh->node_count;
    mesh->node_count += 2;
    mesh->nodes[index] = (Node){box, children, 0};
    build_node(mesh, children, first, below);
    build_node(mesh, children + 1, first + below, count - below);
}

RayMesh *ray_mesh_create(const ScreeMeshDesc *desc) {
    RayMesh *mesh = malloc(sizeof *mesh);
    assert_non_null(mesh);
    *mesh = (RayMesh){.triangles = malloc(desc->triangle_count * sizeof(Triangle)),
                      .nodes = malloc(2 * desc->triangle_count * sizeof(Node)),
                      .node_count = 1};
    assert_non_null(mesh->triangles);
    assert_non_null(mesh->nodes);
    for (uint32_t i = 0; i < 3 * desc->triangle_count; i++) {
        const float *position = desc->positions + 3 * (desc->indices ? desc->indices[i] : i);
        mesh->triangles[i / 3].corners[i % 3] = (DVec3){position[0], position[1], position[2]};
        mesh->triangles[i / 3].number = i / 3;
    }
    build_node(mesh, 0, 0, desc->triangle_count);
    return mesh;
}

void ray_mesh_destroy(RayMesh *mesh) {
    free(mesh->triangles);
    free(mesh->nodes);
    free(mesh);
}

static bool touches_box(const Ray *ray, DBox box) {
    const double margin = 1e-9;
    double enter = ray->near;
    double leave = ray->far;
    for (int axis = 0; axis < 3; axis++) {
        double low = (along(box.min, axis) - margin - along(ray->origin, axis)) / along(ray->direction, axis);
        double high = (along(box.max, axis) + margin - along(ray->origin, axis)) / along(ray->direction, axis);
        enter = MAX(enter, MIN(low, high));
        leave = MIN(leave, MAX(low, high));
    }
    return enter <= leave;
}

/* Shortens the ray to the hit. Edges belong to both their triangles. */
static bool hit_triangle(Ray *ray, const Triangle *triangle) {
    const double margin = 1e-10;
    DVec3 first = dvec3_sub(triangle->corners[1], triangle->corners[0]);
    DVec3 second = dvec3_sub(triangle->corners[2], triangle->corners[0]);
    DVec3 normal = dvec3_cross(first, second);
    double facing = -dvec3_dot(ray->direction, normal);
    if (facing == 0 || (ray->one_sided && facing < 0))
        return false;
    DVec3 offset = dvec3_sub(ray->origin, triangle->corners[0]);
    DVec3 moment = dvec3_cross(offset, ray->direction);
    double u = dvec3_dot(second, moment) / facing;
    double v = -dvec3_dot(first, moment) / facing;
    double depth = dvec3_dot(offset, normal) / facing;
    if (u < -margin || v < -margin || u + v > 1 + margin || depth <= ray->near || depth >= ray->far)
        return false;
    ray->far = depth;
    return true;
}

static void walk(const RayMesh *mesh, uint32_t index, Ray *ray, uint32_t *triangle) {
    const Node *node = &mesh->nodes[index];
    if (!touches_box(ray, node->box))
        return;
    for (uint32_t i = node->first; i < node->first + node->count; i++)
        if (hit_triangle(ray, &mesh->triangles[i]))
            *triangle = mesh->triangles[i].number;
    if (node->count == 0) {
        walk(mesh, node->first, ray, triangle);
        walk(mesh, node->first + 1, ray, triangle);
    }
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

static Ray camera_ray(const RayView *view, double x, double y) {
    const ScreeCamera *camera = &view->camera;
    DVec3 eye = dvec3_load(camera->eye);
    DVec3 forward = dvec3_normalize(dvec3_sub(dvec3_load(camera->target), eye));
    DVec3 up = dvec3_length(dvec3_load(camera->up)) > 0 ? dvec3_load(camera->up) : (DVec3){0, 1, 0};
    DVec3 right = dvec3_normalize(dvec3_cross(forward, up));
    DVec3 down = dvec3_cross(forward, right);

    bool orthographic = camera->ortho_height > 0;
    double fov_degrees = camera->fov_degrees > 0 ? camera->fov_degrees : 60;
    double pixel = (orthographic ? camera->ortho_height : 2 * tan(fov_degrees * PI / 360)) / view->height;
    double aspect = camera->pixel_aspect > 0 ? camera->pixel_aspect : 1;
    DVec3 aside = dvec3_add(dvec3_scale(right, (x - view->width / 2.0 - camera->shift[0]) * pixel / aspect),
                            dvec3_scale(down, (y - view->height / 2.0 - camera->shift[1]) * pixel));
    return (Ray){.origin = orthographic ? dvec3_add(eye, aside) : eye,
                 .direction = orthographic ? forward : dvec3_add(forward, aside),
                 .near = camera->near_distance,
                 .far = camera->far_distance > 0 ? camera->far_distance : HUGE_VAL,
                 .one_sided = view->one_sided};
}

RayHit ray_cast(const RayView *view, double x, double y) {
    Ray ray = camera_ray(view, x, y);
    RayHit hit = {0, UINT32_MAX, UINT32_MAX};
    for (uint32_t i = 0; i < view->instance_count; i++) {
        const ScreeTransform *transform = &view->instances[i].transform;
        Ray local = ray;
        local.origin = to_object_space(transform, dvec3_sub(ray.origin, transform_column(transform, 3)));
        local.direction = to_object_space(transform, ray.direction);
        uint32_t triangle = UINT32_MAX;
        walk(view->instances[i].mesh, 0, &local, &triangle);
        if (triangle != UINT32_MAX)
            hit = (RayHit){ray.far = local.far, i, triangle};
    }
    return hit;
}
