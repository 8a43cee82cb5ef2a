/* Checks and keeps the poses that the readers find. */
#include "import/poses/poses.h"

#include <float.h>

enum {
    MAX_NAME_BYTES = 240, /* file systems allow 255; the rest is for suffixes */
    MAX_PATH_BYTES = 8190,
};

static ScreeResult join(Arena *arena, Text start, const char *rest, char **out) {
    TRY(ARENA_ALLOCATE(arena, *out, text_length(start) + strlen(rest) + 1));
    memcpy(*out, start.at, text_length(start));
    memcpy(*out + text_length(start), rest, strlen(rest) + 1);
    return SCREE_OK;
}

ScreeResult poses_read_file(PoseReader *reader, Text folder, const char *name,
                            ScreeResult (*read)(void *user, MappedFile file), void *user) {
    char *path = NULL;
    TRY(join(&reader->poses->arena, folder, name, &path));
    TRY(path_match_case(path));
    TRY(ARRAY_PUSH(reader->poses->read_paths, path));
    reader->path = path;
    MappedFile file;
    ScreeResult result = file_map(path, &file);
    if (result == SCREE_OK)
        result = read(user, file);
    file_unmap(&file);
    if (result != SCREE_OK)
        error_prefix("%s", path);
    return result;
}

ScreeResult poses_add_image_folder(PoseReader *reader, Text folder, const char *within) {
    char *path = NULL;
    TRY(join(&reader->poses->arena, folder, within, &path));
    return ARRAY_PUSH(reader->poses->image_folders, path);
}

ScreeResult poses_name_file(PoseReader *reader, Text name, const char **out) {
    if (text_length(name) > MAX_PATH_BYTES)
        return FAIL(SCREE_ERROR_LIMIT, "a file's name is longer than %d bytes", MAX_PATH_BYTES);
    if (memchr(name.at, 0, text_length(name)))
        return FAIL(SCREE_ERROR_FORMAT, "the name '%.*s' has a NUL character", TEXT_QUOTE(name));
    char *copy = NULL;
    TRY(join(&reader->poses->arena, name, "", &copy));
    *out = copy;
    return ARRAY_PUSH(reader->poses->named_files, copy);
}

/* Strips a root, a drive, "." and "..". `stem` must have the capacity for a copy of `image`. */
static ScreeResult make_stem(const char *image, char *stem) {
    bool has_drive = text_lower(image[0]) >= 'a' && text_lower(image[0]) <= 'z' && image[1] == ':';
    const char *part = has_drive ? image + 2 : image;
    size_t used = 0;
    for (size_t length = 0; *part; part += length + (part[length] != '\0')) {
        length = strcspn(part, "/\\");
        if (length > MAX_NAME_BYTES)
            return FAIL(SCREE_ERROR_LIMIT, "the image's name has a part longer than %d bytes", MAX_NAME_BYTES);
        if (length <= 2 && strspn(part, ".") == length)
            continue;
        if (used)
            stem[used++] = '/';
        memcpy(stem + used, part, length);
        used += length;
    }
    stem[photograph_stem_length(stem)] = '\0';
    return *stem ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "'%s' is no name for an image", image);
}

/* Panoramas and orthographic cameras have no distortion to ignore. */
static Intrinsics without_distortion(const Intrinsics *in) {
    if (in->model == MODEL_EQUIRECTANGULAR || in->model == MODEL_ORTHOGRAPHIC)
        return *in;
    return (Intrinsics){MODEL_PINHOLE, in->width, in->height, in->fx, in->fy, in->cx, in->cy, {0}};
}

ScreeResult poses_add(PoseReader *reader, const SourcePose *pose) {
    const ScreePosesDesc *desc = reader->desc;
    Intrinsics intrinsics = desc->ignore_distortion ? without_distortion(&pose->intrinsics) : pose->intrinsics;
    if (!intrinsics_are_finite(&intrinsics))
        return poses_skip(reader, pose->image, "lens");
    TRY(intrinsics_check(&intrinsics, SCREE_ERROR_FORMAT));
    if (!(dvec3_length(pose->eye) <= FLT_MAX))
        return FAIL(SCREE_ERROR_FORMAT, "the camera's position is out of range");
    char *stem = NULL;
    TRY(ARENA_ALLOCATE(&reader->poses->arena, stem, strlen(pose->image) + 1));
    TRY(make_stem(pose->image, stem));
    ScreePose added = {.image = pose->image,
                       .stem = stem,
                       .width = desc->width ? desc->width : (uint32_t)intrinsics.width,
                       .height = desc->height ? desc->height : (uint32_t)intrinsics.height};
    added.camera = intrinsics_to_camera(&intrinsics, added.width, added.height);
    dvec3_store(added.camera.eye, pose->eye);
    dvec3_store(added.camera.target, dvec3_add(pose->eye, pose->forward));
    dvec3_store(added.camera.up, pose->up);
    return ARRAY_PUSH(reader->poses->items, added);
}

ScreeResult poses_skip(PoseReader *reader, const char *image, const char *what) {
    reader->skipped++;
    log_warning(&reader->desc->logger, "%s: skipping '%s': its %s is not finite", reader->path, image, what);
    return SCREE_OK;
}

static int compare_stems(const void *a, const void *b) {
    return strcmp(((const ScreePose *)a)->stem, ((const ScreePose *)b)->stem);
}

static bool is_repeat(const ScreePose *a, const ScreePose *b) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a repeat has the same bits */
    bool has_same_camera = memcmp(&a->camera, &b->camera, sizeof a->camera) == 0;
    return has_same_camera && a->width == b->width && a->height == b->height && strcmp(a->image, b->image) == 0;
}

/* Sorting also puts a video's frames in order, which COLMAP does not, and neighbouring views take fewer frames to
 * render. */
ScreeResult poses_finish(PoseReader *reader) {
    ScreePose *items = reader->poses->items.items;
    size_t count = reader->poses->items.count, kept = 1;
    if (!count)
        return FAIL(SCREE_ERROR_FORMAT, "%s: it holds no %sposes", reader->path, reader->skipped ? "finite " : "");
    qsort(items, count, sizeof *items, compare_stems);
    for (const ScreePose *pose = items + 1; pose < items + count; pose++) {
        if (compare_stems(&items[kept - 1], pose) != 0)
            items[kept++] = *pose;
        else if (!is_repeat(&items[kept - 1], pose)) /* as in a test split that is taken from the training one */
            return FAIL(SCREE_ERROR_FORMAT, "%s: the images '%s' and '%s' would both be saved as '%s.png'",
                        reader->path, items[kept - 1].image, pose->image, pose->stem);
    }
    reader->poses->items.count = kept;
    return SCREE_OK;
}

size_t scree_poses_count(const ScreePoses *poses) {
    return poses->items.count;
}

const ScreePose *scree_poses_items(const ScreePoses *poses) {
    return poses->items.items;
}

void scree_poses_destroy(ScreePoses *poses) {
    if (!poses)
        return;
    free(poses->items.items);
    free(poses->read_paths.items);
    free(poses->named_files.items);
    free(poses->image_folders.items);
    arena_free(&poses->arena);
    free(poses);
}
