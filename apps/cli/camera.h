/* Chooses the camera from the options and the scene. */
#ifndef SCREE_CLI_CAMERA_H
#define SCREE_CLI_CAMERA_H

#include "options.h"
#include "vector.h"

#include <scree/scene.h>

/* From the eye to the target. */
Vector camera_view(const ScreeCamera *camera);

/* The projection that --camera-model and --camera-params give, at the origin. */
Status camera_from_model(const Options *options, ScreeCamera *out);

/* Applies the view options to the scene's own camera, or to one that frames the whole scene if `own` is NULL. The
 * result always has an up vector. */
Status camera_choose(const Options *options, ScreeScene *scene, const ScreeCamera *own, ScreeCamera *out);

/* The benchmark's camera: each frame turns 0.1 degrees and steps sideways, swinging about `start`. */
ScreeCamera camera_swing(const ScreeCamera *start, uint64_t frame);

#endif
