/* Finds the photographs, masks and depth maps that poses name. */
#include "import/image.h"
#include "import/poses/poses.h"

#include <stdio.h>

/* Only these count as extensions, since a suffix such as that of "frame.001" is part of the name. */
static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".exr",  ".bmp", ".webp",
                                         ".ppm", ".pgm", ".tga",  ".hdr", ".heic", ".avif", ".jxl", ".dng"};

size_t photograph_stem_length(const char *name) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (path_has_extension(name, extensions[i]))
            return strlen(name) - strlen(extensions[i]);
    return strlen(name);
}

/* Too long a path becomes empty. */
static void build_path(const char *folder, const char *name, const char *extension, char path[PATH_MAX_BYTES]) {
    while (*name && strchr("/\\", name[0]) && name[1] && strchr("/\\", name[1])) /* a UNC path */
        name++;
    folder = *name == '/' || *name == '\\' ? "" : folder;
    if (snprintf(path, PATH_MAX_BYTES, "%s%s%s", folder, name, extension) >= PATH_MAX_BYTES)
        *path = 0;
    for (char *at = path + (*path ? strlen(folder) : 0); *at; at++)
        *at = (char)(*at == '\\' ? '/' : *at);
}

/* NeRF's synthetic scenes leave out the extension. Tells the watcher of each file in `folder` that `name` may mean, or
 * else of the likeliest path. */
static void find(const char *folder, const char *name, ScreeFileWatcher watcher) {
    char path[PATH_MAX_BYTES];
    bool is_bare = photograph_stem_length(name) == strlen(name) && !path_has_extension(name, ".npy"), is_found = false;
    for (size_t i = 0; is_bare && i < COUNT_OF(extensions) + 2; i++) {
        build_path(folder, name,
                   i < COUNT_OF(extensions)    ? extensions[i]
                   : i == COUNT_OF(extensions) ? ".npy"
                                               : "",
                   path);
        if (path_kind(path) == PATH_FILE) {
            is_found = true;
            watcher.named(watcher.user, path);
        }
    }
    build_path(folder, name, is_bare ? extensions[0] : "", path);
    if (!is_found)
        watcher.named(watcher.user, path);
}

static void keep_first(void *user, const char *path) {
    char *first = user;
    if (!*first)
        memcpy(first, path, strlen(path) + 1);
}

ScreeResult photograph_measure(const ScreePoses *poses, const char *name, uint32_t *width, uint32_t *height) {
    char path[PATH_MAX_BYTES] = "";
    find(poses->image_folders.items[0], name, (ScreeFileWatcher){keep_first, path});
    TRY(path_match_case(path));
    FileReader *file = NULL;
    ImageInfo info = {0};
    ScreeResult result = file_reader_open(path, &file);
    if (result == SCREE_OK) {
        AssetImage image = image_in_file(file);
        result = image_measure(&image, &info);
    }
    file_reader_close(file);
    *width = info.width;
    *height = info.height;
    if (result != SCREE_OK)
        error_prefix("%s", path);
    return result;
}

void scree_poses_files(const ScreePoses *poses, ScreeFileWatcher watcher) {
    for (size_t i = 0; i < poses->read_paths.count; i++)
        watcher.named(watcher.user, poses->read_paths.items[i]);
    for (size_t i = 0; i < poses->named_files.count; i++)
        for (size_t folder = 0; folder < poses->image_folders.count; folder++)
            find(poses->image_folders.items[folder], poses->named_files.items[i], watcher);
}
