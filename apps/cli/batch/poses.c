#include "poses.h"

#include "../system.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_NAME_BYTES = 240, /* file systems allow 255, and the endings need room */
    MAX_SIDE_PIXELS = 1 << 20,
};

static const char separators[] = "/\\";

/* `ending` is in lower case. */
static bool ends_with(const char *text, const char *ending) {
    size_t length = strlen(text), count = strlen(ending);
    for (size_t i = 0; i < count; i++)
        if (count > length || tolower((unsigned char)text[length - count + i]) != ending[i])
            return false;
    return true;
}

/* Only known ones, as the end of a name like "frame.001" tells it from the next. */
static void drop_extension(char *name) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".exr",  ".bmp", ".webp",
                                             ".ppm", ".pgm", ".tga",  ".hdr", ".heic", ".avif", ".jxl", ".dng"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (ends_with(name, extensions[i])) {
            name[strlen(name) - strlen(extensions[i])] = '\0';
            return;
        }
    }
}

/* Leaves out a root, a drive, "." and "..". `stem` has as much room as `image`. */
static Status make_stem(const char *place, const char *image, char *stem) {
    const char *part = isalpha((unsigned char)image[0]) && image[1] == ':' ? image + 2 : image;
    size_t used = 0;
    for (size_t length = 0; *part; part += length + (part[length] != '\0')) {
        length = strcspn(part, separators);
        if (length > MAX_NAME_BYTES)
            return FAIL("%s: the image's name has a part longer than %d bytes", place, MAX_NAME_BYTES);
        if (length <= 2 && strspn(part, ".") == length)
            continue;
        if (used)
            stem[used++] = '/';
        memcpy(stem + used, part, length);
        used += length;
    }
    stem[used] = '\0';
    drop_extension(stem);
    return *stem ? STATUS_DONE : FAIL("%s: '%s' is no name for an image", place, image);
}

static bool is_side(double pixels) {
    return pixels >= 1 && pixels <= MAX_SIDE_PIXELS && pixels == floor(pixels);
}

static Status check_pose(const Options *options, const PoseDesc *desc) {
    const Pinhole *lens = &desc->pinhole;
    if (desc->distortion && !options->ignore_distortion)
        return FAIL("%s: the camera has lens distortion (%s); undistort the data set, or add --ignore-distortion to "
                    "draw through a pinhole",
                    desc->place, desc->distortion);
    if (!is_side(lens->width) || !is_side(lens->height))
        return FAIL("%s: %gx%g is no size for a picture: each side is a whole number from 1 to %d", desc->place,
                    lens->width, lens->height, MAX_SIDE_PIXELS);
    if (!(lens->fx >= FLT_MIN && lens->fy >= FLT_MIN && lens->fx + lens->fy <= FLT_MAX))
        return FAIL("%s: the focal lengths are %g and %g; they must be above 0 and fit a float", desc->place, lens->fx,
                    lens->fy);
    if (!(vector_length(desc->eye) + fabs(lens->cx) + fabs(lens->cy) <= FLT_MAX))
        return FAIL("%s: the camera's position or principal point is out of range", desc->place);
    return STATUS_DONE;
}

/* --size scales the file's picture, and so keeps what it shows. */
static void aim(const Options *options, const PoseDesc *desc, Pose *pose) {
    const Pinhole *lens = &desc->pinhole;
    pose->width = options->size_given ? options->size[0] : (uint32_t)lens->width;
    pose->height = options->size_given ? options->size[1] : (uint32_t)lens->height;
    double scale_x = pose->width / lens->width, scale_y = pose->height / lens->height;
    pose->camera = (ScreeCamera){
        .fov_degrees = 2 * atan(lens->height / 2 / lens->fy) / RADIANS_PER_DEGREE,
        .pixel_aspect = lens->fx * scale_x / (lens->fy * scale_y),
        .shift = {(lens->cx - lens->width / 2) * scale_x, (lens->cy - lens->height / 2) * scale_y},
        .near_distance = options->near_distance,
    };
    vector_store(pose->camera.eye, desc->eye);
    vector_store(pose->camera.target, vector_add(desc->eye, desc->forward));
    vector_store(pose->camera.up, desc->up);
}

Status poses_add(Poses *poses, const Options *options, const PoseDesc *desc) {
    TRY(check_pose(options, desc));
    if (poses->count == poses->capacity) {
        size_t capacity = 2 * poses->capacity + 64;
        Pose *items = realloc(poses->items, capacity * sizeof *items);
        if (!items)
            return FAIL("%s: out of memory", desc->place);
        *poses = (Poses){items, poses->count, capacity};
    }
    size_t name_bytes = strlen(desc->image) + 1;
    char *names = malloc(2 * name_bytes);
    if (!names)
        return FAIL("%s: out of memory", desc->place);
    Pose *pose = &poses->items[poses->count++];
    *pose = (Pose){.image = memcpy(names, desc->image, name_bytes), .stem = names + name_bytes};
    aim(options, desc, pose);
    return make_stem(desc->place, desc->image, pose->stem);
}

Status poses_open_text(const char *path, FILE **out) {
    if (system_is_irregular(path))
        return FAIL("%s: not a regular file", path);
    *out = fopen(path, "rb");
    if (!*out)
        return FAIL("%s: cannot read: %s", path, strerror(errno));
    int first = getc(*out);
    if (first == 0xEF && getc(*out) == 0xBB && getc(*out) == 0xBF)
        return STATUS_DONE;
    if (first < 0x80) {
        ungetc(first, *out);
        return STATUS_DONE;
    }
    fclose(*out);
    return FAIL("%s: it is not UTF-8 text; save it as UTF-8", path);
}

static bool holds(const char *folder, const char *name) {
    char path[2 * PATH_BYTES];
    snprintf(path, sizeof path, "%s%s", folder, name);
    return system_is_file(path);
}

static Status refuse_binary(const char *path) {
    return FAIL("%s: the COLMAP model is binary; convert it with 'colmap model_converter --input_path FOLDER "
                "--output_path FOLDER --output_type TXT'",
                path);
}

static Status read_folder(const Options *options, Poses *out) {
    static const char *const model_places[] = {"", "sparse/0/", "sparse/"};
    char path[PATH_BYTES + 32];
    bool has_binary = false;
    for (size_t i = 0; i < COUNT_OF(model_places); i++) {
        snprintf(path, sizeof path, "%s/%s", options->cameras, model_places[i]);
        if (holds(path, "images.txt"))
            return colmap_read(options, path, "images.txt", out);
        has_binary = has_binary || holds(path, "images.bin");
    }
    snprintf(path, sizeof path, "%s/transforms.json", options->cameras);
    if (system_is_file(path))
        return nerf_read(options, path, out);
    if (has_binary)
        return refuse_binary(options->cameras);
    return FAIL("%s: the folder has no images.txt or transforms.json; name the file of poses", options->cameras);
}

static Status read_any(const Options *options, Poses *out) {
    const char *path = options->cameras, *name = path + strlen(path);
    if (system_is_folder(path))
        return read_folder(options, out);
    if (ends_with(path, ".json"))
        return nerf_read(options, path, out);
    if (!system_is_file(path))
        return FAIL("%s: cannot read: %s", path, strerror(errno));
    if (ends_with(path, ".bin"))
        return refuse_binary(path);
    if (!ends_with(path, ".txt"))
        return FAIL("%s: poses come as a COLMAP model's folder or images.txt, or as a transforms.json", path);
    while (name > path && !strchr(separators, name[-1]))
        name--;
    char folder[PATH_BYTES];
    snprintf(folder, sizeof folder, "%.*s", (int)(name - path), path);
    return colmap_read(options, folder, strcmp(name, "cameras.txt") == 0 ? "images.txt" : name, out);
}

static int compare_stems(const void *a, const void *b) {
    return strcmp(((const Pose *)a)->stem, ((const Pose *)b)->stem);
}

/* Sorting also puts a video's frames in order, which COLMAP does not, and neighbouring views need fewer frames. */
Status poses_read(const Options *options, Poses *out) {
    *out = (Poses){0};
    TRY(read_any(options, out));
    if (!out->count)
        return FAIL("%s: it holds no poses", options->cameras);
    qsort(out->items, out->count, sizeof *out->items, compare_stems);
    for (const Pose *pose = out->items + 1; pose < out->items + out->count; pose++)
        if (compare_stems(pose - 1, pose) == 0)
            return FAIL("%s: the images '%s' and '%s' would both be saved as '%s.png'", options->cameras,
                        pose[-1].image, pose->image, pose->stem);
    return STATUS_DONE;
}

void poses_free(Poses *poses) {
    for (size_t i = 0; i < poses->count; i++)
        free(poses->items[i].image);
    free(poses->items);
}
