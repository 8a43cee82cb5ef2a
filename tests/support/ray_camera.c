#include "support/ray_camera.h"

RayCamera ray_camera(const ScreeCamera *camera, uint32_t width, uint32_t height) {
    DVec3 eye = dvec3_load(camera->eye);
    DVec3 forward = dvec3_normalize(dvec3_sub(dvec3_load(camera->target), eye));
    DVec3 up = dvec3_length(dvec3_load(camera->up)) > 0 ? dvec3_load(camera->up) : (DVec3){0, 1, 0};
    DVec3 right = dvec3_normalize(dvec3_cross(forward, up));

    bool is_orthographic = camera->ortho_height > 0;
    double fov_degrees = camera->fov_degrees > 0 ? camera->fov_degrees : 60;
    double pixel = (is_orthographic ? camera->ortho_height : 2 * tan(fov_degrees * PI / 360)) / height;
    double aspect = camera->pixel_aspect > 0 ? camera->pixel_aspect : 1;
    double far = camera->far_distance > 0 ? camera->far_distance : HUGE_VAL;
    return (RayCamera){.axis = {eye, forward, camera->near_distance, far},
                       .axis_x = width / 2.0 + camera->shift[0],
                       .axis_y = height / 2.0 + camera->shift[1],
                       .right = dvec3_scale(right, pixel / aspect),
                       .down = dvec3_scale(dvec3_cross(forward, right), pixel),
                       .is_orthographic = is_orthographic};
}

Ray ray_camera_ray(const RayCamera *camera, double x, double y) {
    DVec3 aside =
        dvec3_add(dvec3_scale(camera->right, x - camera->axis_x), dvec3_scale(camera->down, y - camera->axis_y));
    Ray ray = camera->axis;
    if (camera->is_orthographic)
        ray.origin = dvec3_add(ray.origin, aside);
    else
        ray.direction = dvec3_add(ray.direction, aside);
    return ray;
}
