/* A lens that bends rays, in one form for all models, and bounds on what it sees. docs/cameras.md has the formulas.
 *
 * A direction has an ideal point: on the plane z = 1 or, for a wide lens, as far from the centre as its angle from the
 * axis. Distortion moves that point radially, and then decentres it. Focal lengths take the result to pixels. */
#ifndef SCREE_SCENE_DISTORTION_H
#define SCREE_SCENE_DISTORTION_H

#include <scree/content.h>

/* All zero is a pinhole. */
typedef struct Distortion {
    ScreeLens model;
    /* The radial factor is (1 + radial[0] r^2 + ...) / (1 + divisor[0] r^2 + ...). The models FOV, DIVISION and EUCM
     * have their own parameters in `radial` instead. */
    float radial[6], divisor[3];
    float tangential[2], prism[4]; /* OpenCV's p1, p2 and s1 to s4 */

    /* distortion_fit_image sets the rest. */
    double max_radius;    /* of the ideal points in the image, or where the distortion stops growing */
    double max_angle;     /* the same, as an angle from the axis */
    double magnification; /* the most that distortion enlarges a radial step */
    double max_stretch;   /* the largest ratio of an ideal point's radius to its radially distorted one */
    double decentering;   /* the most that the tangential and prism terms move a point */
} Distortion;

/* Whether the model can see sideways or behind. */
static inline bool distortion_is_wide(const Distortion *distortion) {
    return distortion->model >= SCREE_LENS_FISHEYE;
}

/* Checks the camera's lens. One that changes nothing becomes a pinhole. */
ScreeResult distortion_from_camera(const ScreeCamera *camera, Distortion *out);

/* `image_radius` is from the principal point to the image's farthest corner, in focal lengths. */
void distortion_fit_image(Distortion *distortion, double image_radius);

#endif
