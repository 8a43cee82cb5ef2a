/* The cameras of a data set, and what their pictures are to be called. */
#ifndef SCREE_CLI_POSES_H
#define SCREE_CLI_POSES_H

#include "../options.h"
#include "../vector.h"

#include <scree/content.h>

#include <stdio.h>

typedef struct Pose {
    char *image; /* as the file has it */
    char *stem;  /* a path without an extension, which leads out of no folder */
    uint32_t width, height;
    ScreeCamera camera;
} Pose;

typedef struct Poses {
    Pose *items;
    size_t count, capacity;
} Poses;

/* Reads what --cameras names. No two stems are the same. Free the poses even if this fails. */
Status poses_read(const Options *options, Poses *out);
void poses_free(Poses *poses);

/* ---- For the readers of each format ---- */

/* In pixels, from the top left corner of the top left pixel. */
typedef struct Pinhole {
    double width, height, fx, fy, cx, cy;
} Pinhole;

typedef struct PoseDesc {
    const char *place; /* in the file, for messages */
    const char *image;
    Pinhole pinhole;
    const char *distortion; /* what makes the lens more than a pinhole, or NULL */
    Vector eye, forward, up;
} PoseDesc;

Status poses_add(Poses *poses, const Options *options, const PoseDesc *desc);

/* Opens a UTF-8 file, at its first character. */
Status poses_open_text(const char *path, FILE **out);

/* `folder` is empty or ends in a separator. */
Status colmap_read(const Options *options, const char *folder, const char *images_name, Poses *out);
Status nerf_read(const Options *options, const char *path, Poses *out);

#endif
