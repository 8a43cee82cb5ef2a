#include "lens_rays.h"

static void camera_axes(const ScreeCamera *camera, DVec3 axes[3]) {
    axes[2] = dvec3_normalize(dvec3_sub(dvec3_load(camera->target), dvec3_load(camera->eye)));
    axes[0] = dvec3_normalize(dvec3_cross(axes[2], (DVec3){0, 1, 0}));
    axes[1] = dvec3_cross(axes[2], axes[0]);
}

DVec3 in_camera_axes(const ScreeCamera *camera, DVec3 v) {
    DVec3 axes[3];
    camera_axes(camera, axes);
    return (DVec3){dvec3_dot(v, axes[0]), dvec3_dot(v, axes[1]), dvec3_dot(v, axes[2])};
}

/* `u` and `v` are in focal lengths. The models are those of Devernay and Faugeras (2001), Fitzgibbon (2001), and
 * Khomutenko, Garcia and Martinet (2016). */
static DVec3 unproject(const ScreeCamera *camera, double u, double v) {
    double radius = fmax(hypot(u, v), 1e-12), first = camera->distortion[0], squared = radius * radius;
    switch (camera->lens) {
    case SCREE_LENS_FOV:
        return (DVec3){u, v, radius * 2 * tan(first / 2) / tan(radius * first)};
    case SCREE_LENS_DIVISION:
        return (DVec3){u, v, 1 + first * squared};
    case SCREE_LENS_FISHEYE:
        return radius < PI ? (DVec3){u, v, radius / tan(radius)} : (DVec3){0};
    case SCREE_LENS_EUCM: {
        double scaled = camera->distortion[1] * squared, under = 1 - (2 * first - 1) * scaled;
        return under > 0 ? (DVec3){u, v, (1 - first * first * scaled) / (first * sqrt(under) + 1 - first)} : (DVec3){0};
    }
    default:
        return (DVec3){u, v, 1};
    }
}

DVec3 lens_ray(const ScreeCamera *camera, uint32_t width, uint32_t height, double x, double y) {
    double focal = height / 2.0 / tan(camera->fov_degrees * PI / 360);
    x -= width / 2.0 + camera->shift[0];
    y -= height / 2.0 + camera->shift[1];
    double longitude = x / width * 2 * PI, latitude = y / height * PI;
    DVec3 ray = camera->lens == SCREE_LENS_EQUIRECTANGULAR
                    ? (DVec3){cos(latitude) * sin(longitude), sin(latitude), cos(latitude) * cos(longitude)}
                    : unproject(camera, x / focal / (camera->pixel_aspect != 0 ? camera->pixel_aspect : 1), y / focal);
    DVec3 axes[3];
    camera_axes(camera, axes);
    return dvec3_normalize(
        dvec3_add(dvec3_add(dvec3_scale(axes[0], ray.x), dvec3_scale(axes[1], ray.y)), dvec3_scale(axes[2], ray.z)));
}
