/* The transforms.json of NeRF, Instant NGP, nerfstudio and ScanNet++. Cameras look along -z with +y up, and matrices
 * are camera-to-world. */
#ifndef SCREE_IMPORT_POSES_NERF_H
#define SCREE_IMPORT_POSES_NERF_H

#include "import/json.h"
#include "import/poses/poses.h"

/* Each y key directly follows its x key. */
typedef enum NerfKey {
    KEY_WIDTH,
    KEY_HEIGHT,
    KEY_FOCAL_X,
    KEY_FOCAL_Y,
    KEY_RADIANS_X,
    KEY_RADIANS_Y,
    KEY_DEGREES_X,
    KEY_DEGREES_Y,
    KEY_CENTER_X,
    KEY_CENTER_Y,
    KEY_MODEL,
    KEY_TYPE,
    KEY_IMAGE,
    KEY_MATRIX,
    KEY_START_MATRIX,
    KEY_APPLIED_TRANSFORM,
    KEY_APPLIED_SCALE,
    KEY_MITSUBA,
    KEY_GRID_SCALE,
    KEY_GRID_BOX,
    KEY_LATLONG,
    KEY_ORTHOGRAPHIC,
    KEY_FISHEYE,
    KEY_COEFFICIENTS,
    KEY_K1,
    KEY_K2,
    KEY_K3,
    KEY_K4,
    KEY_K5,
    KEY_K6,
    KEY_P1,
    KEY_P2,
    KEY_SX1,
    KEY_SY1,
    KEY_EQUAL_AREA,

    KEY_FIRST_UNSUPPORTED, /* each of the rest, if it is set, asks for rays that no ScreeLens has */
    KEY_COUNT = KEY_FIRST_UNSUPPORTED + 20,
} NerfKey;

/* The members of the file's object or of a frame's, whatever their letter case. NULL stands for absent or null. */
typedef struct NerfKeys {
    const Json *values[KEY_COUNT];
    bool is_set[KEY_COUNT]; /* to anything but false, zero, "none" or a list of those */
} NerfKeys;

NerfKeys nerf_keys(const Json *object);
const char *nerf_key_name(NerfKey key);

/* A frame's own values win over the file's. */
typedef struct NerfEntry {
    const NerfKeys *file, *frame;
} NerfEntry;

const Json *nerf_find(NerfEntry entry, NerfKey key);
bool nerf_is_set(NerfEntry entry, NerfKey key);

/* Leaves `out` unchanged if the key is absent. */
ScreeResult nerf_read_number(NerfEntry entry, NerfKey key, double *out);

/* Sets the model and the distortion. Numbers that are not finite stay, here and below. */
ScreeResult nerf_read_distortion(NerfEntry entry, bool ignore_distortion, Intrinsics *out);

/* Sets all of the pose's intrinsics. */
ScreeResult nerf_read_lens(const PoseReader *reader, NerfEntry entry, SourcePose *pose);

#endif
