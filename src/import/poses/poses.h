/* What the readers of each format of poses share. */
#ifndef SCREE_IMPORT_POSES_POSES_H
#define SCREE_IMPORT_POSES_POSES_H

#include "base/memory.h"
#include "import/poses/intrinsics.h"

#include <scree/poses.h>

struct ScreePoses {
    Arena arena; /* of all the strings */
    Array(ScreePose) items;
    Array(const char *) read_paths;
    Array(const char *) named_files;   /* as the poses have them */
    Array(const char *) image_folders; /* where those may be; each is empty or ends in a separator */
};

typedef struct PoseReader {
    const ScreePosesDesc *desc;
    ScreePoses *poses;
    const char *path; /* of the file that is being read */
    size_t skipped;
} PoseReader;

typedef struct SourcePose {
    const char *image; /* from poses_name_file */
    Intrinsics intrinsics;
    DVec3 eye, forward, up;
} SourcePose;

/* Maps `name` in `folder` and calls `read` on it. Puts its path before any error. */
ScreeResult poses_read_file(PoseReader *reader, Text folder, const char *name,
                            ScreeResult (*read)(void *user, MappedFile file), void *user);

ScreeResult poses_add_image_folder(PoseReader *reader, Text folder, const char *within);

/* Remembers a file that the poses name, and gives a lasting copy of the name. */
ScreeResult poses_name_file(PoseReader *reader, Text name, const char **out);

ScreeResult poses_add(PoseReader *reader, const SourcePose *pose);

/* Leaves a pose out with a warning. `what` is the part of it that is not finite. */
ScreeResult poses_skip(PoseReader *reader, const char *image, const char *what);

/* Sorts the poses, and fails if there are none or two have the same stem. */
ScreeResult poses_finish(PoseReader *reader);

/* photographs.c: the length of `name` without an image's extension, and the size of the photograph of that name. */
size_t photograph_stem_length(const char *name);
ScreeResult photograph_measure(const ScreePoses *poses, const char *name, uint32_t *width, uint32_t *height);

/* `folder` is empty or ends in a separator. */
ScreeResult colmap_read(PoseReader *reader, Text folder, const char *images_name);
ScreeResult nerf_read(PoseReader *reader, Text folder, const char *name);

#endif
