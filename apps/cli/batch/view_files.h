/* The files of one pose: its picture, and its depth and ids if they were asked for. */
#ifndef SCREE_CLI_VIEW_FILES_H
#define SCREE_CLI_VIEW_FILES_H

#include "../png_encoder.h"
#include "../system.h"
#include "poses.h"

#include <scree/renderer.h>

typedef struct ViewFiles {
    const Options *options;
    const Pose *pose;
    ScreeCaptured pixels;
    PngEncoder encoder;
    int error; /* errno, if writing failed */
    char failed_path[PATH_BYTES];
} ViewFiles;

/* Creates the output folders, and checks that they can be written to and hold no two files of one name. */
Status view_files_prepare(const Options *options);

bool view_files_exist(const Options *options, const Pose *pose);

/* A file takes its name only when all are whole. Prints nothing, so any thread may call it. */
void view_files_write(ViewFiles *files);
void view_files_remove(const Options *options, const Pose *pose);

#endif
