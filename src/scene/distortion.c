#include "scene/distortion.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

/* A lens that projects onto a plane ends here, just short of 90 degrees. */
static const double MAX_PLANAR_ANGLE = 89.9 * PI / 180;
static const double MAX_MAGNIFICATION = 4;

static ScreeResult check_lens(const ScreeCamera *camera) {
    static const uint32_t COUNTS[] = {[SCREE_LENS_OPENCV] = 8,
                                      [SCREE_LENS_FOV] = 1,
                                      [SCREE_LENS_DIVISION] = 1,
                                      [SCREE_LENS_FISHEYE] = 4,
                                      [SCREE_LENS_THIN_PRISM_FISHEYE] = 8,
                                      [SCREE_LENS_RAD_TAN_THIN_PRISM_FISHEYE] = 12,
                                      [SCREE_LENS_EUCM] = 2,
                                      [SCREE_LENS_EQUIRECTANGULAR] = 0};
    const float *k = camera->distortion;
    if (camera->lens > SCREE_LENS_EQUIRECTANGULAR)
        return FAIL(SCREE_ERROR_ARGUMENT, "the camera's lens is none of ScreeLens's values");
    if (camera->lens != SCREE_LENS_PINHOLE && camera->ortho_height > 0)
        return FAIL(SCREE_ERROR_ARGUMENT, "an orthographic camera cannot have a lens");
    for (uint32_t i = 0; i < SCREE_MAX_DISTORTION; i++) {
        if (!isfinite(k[i]))
            return FAIL(SCREE_ERROR_ARGUMENT, "the camera has a distortion coefficient that is not finite");
        if (i >= COUNTS[camera->lens] && k[i] != 0)
            return FAIL(SCREE_ERROR_ARGUMENT, "the camera's lens has %u distortion coefficients, but number %u is set",
                        COUNTS[camera->lens], i + 1);
    }
    if (camera->lens == SCREE_LENS_FOV && fabsf(k[0]) >= PI)
        return FAIL(SCREE_ERROR_ARGUMENT, "a FOV lens's omega is %g, not less than pi", k[0]);
    if (camera->lens == SCREE_LENS_EUCM && !(k[0] >= 0 && k[0] <= 1 && k[1] > 0))
        return FAIL(SCREE_ERROR_ARGUMENT, "an EUCM lens needs an alpha from 0 to 1 and a positive beta, not %g and %g",
                    k[0], k[1]);
    return SCREE_OK;
}

static Distortion in_common_form(ScreeLens model, const float *k) {
    switch (model) {
    case SCREE_LENS_OPENCV:
        return (Distortion){model, .radial = {k[0], k[1], k[4]}, .divisor = {k[5], k[6], k[7]},
                            .tangential = {k[2], k[3]}};
    case SCREE_LENS_THIN_PRISM_FISHEYE:
        return (Distortion){model, .radial = {k[0], k[1], k[4], k[5]}, .tangential = {k[2], k[3]},
                            .prism = {k[6], 0, k[7], 0}};
    case SCREE_LENS_RAD_TAN_THIN_PRISM_FISHEYE:
        return (Distortion){model, .radial = {k[0], k[1], k[2], k[3], k[4], k[5]}, .tangential = {k[7], k[6]},
                            .prism = {k[8], k[9], k[10], k[11]}};
    default:
        return (Distortion){model, .radial = {k[0], k[1], k[2], k[3]}};
    }
}

ScreeResult distortion_from_camera(const ScreeCamera *camera, Distortion *out) {
    *out = (Distortion){0};
    TRY(check_lens(camera));
    bool bends = camera->lens >= SCREE_LENS_FISHEYE;
    for (uint32_t i = 0; i < SCREE_MAX_DISTORTION; i++)
        bends |= fabsf(camera->distortion[i]) > 1e-20F;
    if (bends)
        *out = in_common_form((ScreeLens)camera->lens, camera->distortion);
    return SCREE_OK;
}

/* 1 + k[0] x + k[1] x^2 + ... */
static double series(const float *k, size_t count, double x) {
    double sum = 0;
    while (count--)
        sum = (sum + k[count]) * x;
    return 1 + sum;
}

/* As radial_factor in shaders/lenses/models.glsl, times `radius`. */
static double distorted_radius(const Distortion *d, double radius) {
    double squared = radius * radius, first = d->radial[0];
    switch (d->model) {
    case SCREE_LENS_FOV:
        return atan(2 * radius * tan(first / 2)) / first;
    case SCREE_LENS_DIVISION:
        return 2 * radius / (1 + sqrt(1 - 4 * first * squared));
    case SCREE_LENS_EUCM: {
        double sine = sin(radius), cosine = cos(radius);
        return sine / (first * sqrt(d->radial[1] * sine * sine + cosine * cosine) + (1 - first) * cosine);
    }
    default:
        return radius * series(d->radial, COUNT_OF(d->radial), squared) /
               series(d->divisor, COUNT_OF(d->divisor), squared);
    }
}

/* What the lens does to ideal points at one angle from the axis. */
typedef struct Ring {
    double radius, distorted, slope, decentering;
} Ring;

static Ring ring_at(const Distortion *d, double angle) {
    const double STEP = 1e-6;
    Ring ring = {.radius = distortion_is_wide(d) ? angle : tan(angle)};
    ring.distorted = distorted_radius(d, ring.radius);
    ring.slope = (distorted_radius(d, ring.radius * (1 + STEP)) - ring.distorted) / (ring.radius * STEP);
    double base = d->model == SCREE_LENS_RAD_TAN_THIN_PRISM_FISHEYE ? ring.distorted : ring.radius;
    double squared = base * base;
    ring.decentering = squared * (3 * hypotf(d->tangential[0], d->tangential[1]) + hypotf(d->prism[0], d->prism[2]) +
                                  squared * hypotf(d->prism[1], d->prism[3]));
    return ring;
}

/* If the ring may be in the image and the distortion still grows there, widens the bounds to it and returns true. */
static bool include_ring(Distortion *d, double angle, double image_radius) {
    Ring ring = ring_at(d, angle);
    if (!(ring.distorted > 0 && ring.slope > 0 && ring.distorted - ring.decentering <= image_radius))
        return false;
    d->max_angle = angle;
    d->max_radius = ring.radius;
    d->magnification = CLAMP(ring.slope, d->magnification, MAX_MAGNIFICATION);
    d->max_stretch = fmax(d->max_stretch, ring.radius / ring.distorted);
    d->decentering = fmax(d->decentering, ring.decentering);
    return true;
}

/* Walks outwards from the axis, and then bisects. One bad step does not end the walk, as calibrations of the rational
 * model often have a pole and a zero that nearly cancel. */
void distortion_fit_image(Distortion *distortion, double image_radius) {
    const int STEPS_TO_CORNER = 24, MAX_STEPS = 1024, BISECTIONS = 16;
    distortion->magnification = distortion->max_stretch = 1;
    if (distortion->model == SCREE_LENS_EQUIRECTANGULAR) {
        distortion->max_radius = distortion->max_angle = PI;
        return;
    }
    double last = distortion_is_wide(distortion) ? PI : MAX_PLANAR_ANGLE, step = atan(image_radius) / STEPS_TO_CORNER;
    for (int i = 1; i < MAX_STEPS && i * step < last && i * step < distortion->max_angle + 2.5 * step; i++)
        include_ring(distortion, i * step, image_radius);
    double outside = fmin(distortion->max_angle + step, last);
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (distortion->max_angle + outside) / 2;
        if (!include_ring(distortion, middle, image_radius))
            outside = middle;
    }
}
