/* What COLMAP's text and binary models share. Its cameras look along +z with +y down, and its poses are world-to-camera
 * transforms. Each image has its own pose even if it belongs to a rig, so the files of rigs and frames are not read. */
#ifndef SCREE_IMPORT_POSES_COLMAP_H
#define SCREE_IMPORT_POSES_COLMAP_H

#include "import/poses/poses.h"

typedef struct ColmapCamera {
    double id;
    Intrinsics intrinsics;
} ColmapCamera;

typedef struct Colmap {
    PoseReader *reader;
    const char *cameras_name;
    Array(ColmapCamera) cameras; /* sorted by id, once all are read */
} Colmap;

ScreeResult colmap_add_camera(Colmap *colmap, double id, CameraModelId model, const double size[2],
                              const double *parameters);

/* `extrinsics` is a quaternion, w first, and a translation. */
ScreeResult colmap_add_image(Colmap *colmap, const double extrinsics[7], double camera_id, Text name);

/* For poses_read_file, with a Colmap. */
ScreeResult colmap_read_text_cameras(void *user, MappedFile file);
ScreeResult colmap_read_text_images(void *user, MappedFile file);
ScreeResult colmap_read_binary_cameras(void *user, MappedFile file);
ScreeResult colmap_read_binary_images(void *user, MappedFile file);

#endif
