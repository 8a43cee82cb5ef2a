/* The cameras of a data set, from calibrations, a COLMAP model or a transforms.json; docs/batch.md has the formats.
 * Poses never change, so any number of threads may use them at a time. Messages name the program's options, which are
 * the fields of ScreePosesDesc. */
#ifndef SCREE_POSES_H
#define SCREE_POSES_H

#include <scree/content.h>

/* ---- Calibrations: cameras as COLMAP and OpenCV describe them ---- */

#define SCREE_MAX_COEFFICIENTS 14

typedef struct ScreeCalibration {
    /* One of COLMAP's camera models, in any letter case, or ORTHOGRAPHIC. Default: PINHOLE. */
    char model[32];
    uint32_t width, height;
    /* In pixels, and the first pixel's centre is 0.5, 0.5. A model with one focal length may have two here.
     * ORTHOGRAPHIC's are pixels per unit of camera space. EQUIRECTANGULAR spans the image and ignores all four. */
    double fx, fy, cx, cy;
    /* The model's parameters after the principal point, in COLMAP's order. OPENCV and FULL_OPENCV both take any of
     * OpenCV's lists: 4, 5 or 8 coefficients, or 12 or 14 with zeros after the eighth. */
    double distortion[SCREE_MAX_COEFFICIENTS];
    uint64_t distortion_count;
    /* To OpenCV's axes: x right, y down, z ahead. It must be a rotation and a translation, to three decimals. It may
     * also scale uniformly, which changes no ray; depths stay in the world's units. */
    ScreeTransform world_to_camera;
    uint64_t reserved[8];
} ScreeCalibration;

/* Makes `count` cameras, each for images of its calibration's size. An error begins with "camera INDEX: ". */
SCREE_API ScreeResult scree_cameras_from_calibrations(const ScreeCalibration *calibrations, size_t count,
                                                      ScreeCamera *out_cameras);

/* The reverse, for images of this size. Of the models that fit, it gives the one with two focal lengths, and prefers
 * OPENCV to FULL_OPENCV. Near and far distances are lost. An equirectangular camera must have no shift. */
SCREE_API ScreeResult scree_calibration_from_camera(const ScreeCamera *camera, uint32_t width, uint32_t height,
                                                    ScreeCalibration *out);

/* From a line of COLMAP's cameras.txt: f, or fx and fy; cx and cy; then the coefficients. ORTHOGRAPHIC has PINHOLE's
 * parameters, and EQUIRECTANGULAR has none, or the width and height again. `world_to_camera` becomes the identity. */
SCREE_API ScreeResult scree_calibration_from_parameters(const char *model, uint32_t width, uint32_t height,
                                                        const double *parameters, size_t count, ScreeCalibration *out);

/* ---- Files of poses ---- */

typedef struct ScreePoses ScreePoses;

/* nerfstudio transforms a reconstruction's poses, and records that as `applied_transform`. Only the user knows which
 * coordinate frame the model is in. */
typedef enum ScreeAppliedTransform {
    SCREE_APPLIED_UNKNOWN, /* an error, unless the file's transform is the identity */
    SCREE_APPLIED_KEEP,    /* the model is in the frame of the poses */
    SCREE_APPLIED_UNDO,    /* the model is in the frame of the original reconstruction */
} ScreeAppliedTransform;

typedef struct ScreePosesDesc {
    uint32_t width, height; /* scales every image to this size; default: the file's, else its photograph's */
    bool ignore_distortion; /* the pinhole with each lens's focal lengths; panoramas and orthographic cameras stay */
    ScreeAppliedTransform applied_transform;
    ScreeLogger logger; /* warns of each pose that is left out because it is not finite */
    uint64_t reserved[16];
} ScreePosesDesc;

typedef struct ScreePose {
    const char *image; /* the photograph's name, as the file has it */
    const char *stem;  /* that name without its extension, as a relative path that cannot escape a folder */
    uint32_t width, height;
    ScreeCamera camera;
    uint64_t reserved[16];
} ScreePose;

/* `path` is a file of poses or a data set's folder. `desc` may be NULL. Errors and warnings begin with a path. */
SCREE_API ScreeResult scree_poses_open(const char *path, const ScreePosesDesc *desc, ScreePoses **out);
SCREE_API void scree_poses_destroy(ScreePoses *poses);

/* There is at least one. They are sorted by their stems, no two of which are the same, and live as long as `poses`. */
SCREE_API size_t scree_poses_count(const ScreePoses *poses);
SCREE_API const ScreePose *scree_poses_items(const ScreePoses *poses);

/* Passes the watcher each file that was read and each that those reference: photographs, masks and depth maps, also of
 * poses that were left out. A COLMAP model does not say where its images are, so each comes once for every usual
 * folder. Names without an extension are looked for on disk. */
SCREE_API void scree_poses_files(const ScreePoses *poses, ScreeFileWatcher watcher);

#endif
