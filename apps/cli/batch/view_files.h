/* The files of one pose: one of each kind that was asked for. */
#ifndef SCREE_CLI_VIEW_FILES_H
#define SCREE_CLI_VIEW_FILES_H

#include "../image_files.h"
#include "../system.h"

#include <scree/poses.h>

typedef struct ViewFiles {
    const Options *options;
    const ScreePose *pose;
    Pixels pixels;
    Encoder encoder;
    char failure[PATH_BYTES + 256]; /* empty unless writing failed */
} ViewFiles;

/* False if that kind was not asked for, or its path is too long. */
bool view_file_path(const Options *options, FileKind kind, const ScreePose *pose, char out[PATH_BYTES]);

/* Fails if two kinds of one format share a folder. Of folders that do not exist yet, it compares only the spelling. */
Status view_files_check_folders(const Options *options);

/* Creates the output folders, and checks that they can be written to and hold no two files of one name. */
Status view_files_prepare(const Options *options, const ScreePose *poses, size_t count);

bool view_files_exist(const Options *options, const ScreePose *pose);

/* Writes temporary files, and renames them only when all are complete. Prints nothing, so any thread may call it. */
bool view_files_write(ViewFiles *files);
void view_files_remove(const Options *options, const ScreePose *pose);

/* Removes the temporary files that a killed run left for this pose, of any kind and in any of the output folders. */
void view_files_remove_unfinished(const Options *options, const ScreePose *pose);

#endif
