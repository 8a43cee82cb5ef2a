/* COLMAP's text models. Its cameras look along +z with +y down, and its poses take the world to the camera. */
#include "poses.h"

#include "../system.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LINE_BYTES = 8190
};

/* The parameters are one or two focal lengths, the principal point, and then the distortion's. */
typedef struct LensModel {
    const char *name;
    int focal_count, distortion_count;
    bool is_fisheye; /* no pinhole, even if those are all zero */
} LensModel;

/* clang-format off */
static const LensModel lens_models[] = {
    {"SIMPLE_PINHOLE", 1, 0, false},       {"PINHOLE", 2, 0, false},
    {"SIMPLE_RADIAL", 1, 1, false},        {"RADIAL", 1, 2, false},
    {"OPENCV", 2, 4, false},               {"FULL_OPENCV", 2, 8, false},
    {"SIMPLE_DIVISION", 1, 1, false},      {"DIVISION", 2, 1, false},
    {"FOV", 2, 1, false},                  {"EUCM", 2, 2, true},
    {"SIMPLE_FISHEYE", 1, 0, true},        {"FISHEYE", 2, 0, true},
    {"SIMPLE_RADIAL_FISHEYE", 1, 1, true}, {"RADIAL_FISHEYE", 1, 2, true},
    {"OPENCV_FISHEYE", 2, 4, true},        {"THIN_PRISM_FISHEYE", 2, 8, true},
    {"RAD_TAN_THIN_PRISM_FISHEYE", 2, 12, true},
};
/* clang-format on */

static const char blanks[] = " \t\r\n";

typedef struct Camera {
    double id;
    Pinhole pinhole;
    const char *distortion;
} Camera;

typedef struct Model {
    const Options *options;
    Camera *cameras;
    size_t camera_count, camera_capacity;
    bool expects_points;
    Poses *poses;
} Model;

typedef struct Line {
    char place[PATH_BYTES + 64];
    char *rest;  /* with no blanks at either end */
    bool is_cut; /* it was longer than any but a list of points */
} Line;

static char *next_word(Line *line) {
    char *word = line->rest, *end = word + strcspn(word, blanks);
    line->rest = end + strspn(end, blanks);
    *end = '\0';
    return word;
}

static Status read_number(Line *line, const char *meaning, double *out) {
    char *word = next_word(line), *end = NULL;
    if (!*word)
        return FAIL("%s: it ends before %s", line->place, meaning);
    *out = strtod(word, &end);
    if (*end || !isfinite(*out))
        return FAIL("%s: %s is '%.40s', which is not a number", line->place, meaning, word);
    return STATUS_DONE;
}

static Status read_id(Line *line, const char *meaning, double *out) {
    TRY(read_number(line, meaning, out));
    return *out == floor(*out) ? STATUS_DONE : FAIL("%s: %s is %g, not a whole number", line->place, meaning, *out);
}

static Status read_lens(Line *line, const LensModel *model, Camera *camera) {
    Pinhole *lens = &camera->pinhole;
    TRY(read_number(line, "WIDTH", &lens->width));
    TRY(read_number(line, "HEIGHT", &lens->height));
    TRY(read_number(line, "the focal length", &lens->fx));
    lens->fy = lens->fx;
    if (model->focal_count == 2)
        TRY(read_number(line, "fy", &lens->fy));
    TRY(read_number(line, "cx", &lens->cx));
    TRY(read_number(line, "cy", &lens->cy));
    bool distorts = model->is_fisheye;
    for (int i = 0; i < model->distortion_count; i++) {
        double coefficient = 0;
        TRY(read_number(line, "a distortion coefficient", &coefficient));
        distorts = distorts || coefficient != 0;
    }
    camera->distortion = distorts ? model->name : NULL;
    if (*line->rest)
        return FAIL("%s: it has more than the %d parameters of %s", line->place,
                    model->focal_count + 2 + model->distortion_count, model->name);
    return STATUS_DONE;
}

static Status check_whole(const Line *line) {
    return line->is_cut ? FAIL("%s: it is longer than %d bytes", line->place, MAX_LINE_BYTES) : STATUS_DONE;
}

static Status read_camera(Model *model, Line *line) {
    if (!*line->rest)
        return STATUS_DONE;
    TRY(check_whole(line));
    if (model->camera_count == model->camera_capacity) {
        size_t capacity = 2 * model->camera_capacity + 16;
        Camera *cameras = realloc(model->cameras, capacity * sizeof *cameras);
        if (!cameras)
            return FAIL("%s: out of memory", line->place);
        model->cameras = cameras;
        model->camera_capacity = capacity;
    }
    Camera *camera = &model->cameras[model->camera_count++];
    TRY(read_id(line, "CAMERA_ID", &camera->id));
    const char *name = next_word(line);
    for (size_t i = 0; i < COUNT_OF(lens_models); i++)
        if (strcmp(name, lens_models[i].name) == 0)
            return read_lens(line, &lens_models[i], camera);
    return FAIL("%s: the camera model '%.40s' is not one that a pinhole can stand in for", line->place, name);
}

static int compare_ids(const void *a, const void *b) {
    double first = ((const Camera *)a)->id, second = ((const Camera *)b)->id;
    return (first > second) - (first < second);
}

/* Triples of X, Y and POINT3D_ID, or nothing. Files that people write themselves often leave this line out. */
static bool is_points(const Line *line) {
    size_t words = 0;
    for (const char *at = line->rest; *at; at += strspn(at, blanks), words++) {
        at += strspn(at, "0123456789.+-eE");
        if (*at && !strchr(blanks, *at))
            return false;
    }
    return words % 3 == 0 || line->is_cut;
}

static Status read_placement(Line *line, PoseDesc *pose) {
    static const char *const meanings[] = {"QW", "QX", "QY", "QZ", "TX", "TY", "TZ"};
    double v[COUNT_OF(meanings)];
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        TRY(read_number(line, meanings[i], &v[i]));
    double length = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2] + v[3] * v[3]);
    if (!isnormal(length))
        return FAIL("%s: the quaternion's length is %g", line->place, length);
    double rotation[4] = {v[1] / length, v[2] / length, v[3] / length, v[0] / length};
    ScreeTransform to_camera = scree_transform_compose(NULL, rotation, NULL);
    for (int axis = 0; axis < 3; axis++)
        pose->eye = vector_sub(pose->eye, vector_scale(vector_load(to_camera.rows[axis]), v[4 + axis]));
    pose->up = vector_scale(vector_load(to_camera.rows[1]), -1);
    pose->forward = vector_load(to_camera.rows[2]);
    return STATUS_DONE;
}

static Status read_image(Model *model, Line *line) {
    bool holds_no_pose = !*line->rest || (model->expects_points && is_points(line));
    model->expects_points = !holds_no_pose;
    if (holds_no_pose)
        return STATUS_DONE;
    TRY(check_whole(line));
    PoseDesc pose = {.place = line->place};
    double image_id = 0;
    Camera key = {0};
    TRY(read_id(line, "IMAGE_ID", &image_id));
    TRY(read_placement(line, &pose));
    TRY(read_id(line, "CAMERA_ID", &key.id));
    const Camera *camera = bsearch(&key, model->cameras, model->camera_count, sizeof key, compare_ids);
    if (!camera)
        return FAIL("%s: cameras.txt has no camera %.0f", line->place, key.id);
    pose.image = line->rest;
    pose.pinhole = camera->pinhole;
    pose.distortion = camera->distortion;
    return poses_add(model->poses, model->options, &pose);
}

/* Lists of points make up gigabytes, so only the start of a long line is kept. */
static bool next_line(FILE *stream, char *text, int size, Line *line) {
    if (!fgets(text, size, stream))
        return false;
    size_t length = strlen(text);
    line->is_cut = length == (size_t)size - 1 && text[length - 1] != '\n';
    for (char more[4096] = ""; line->is_cut && !strchr(more, '\n');)
        if (!fgets(more, sizeof more, stream))
            break;
    while (length && strchr(blanks, text[length - 1]))
        text[--length] = '\0';
    line->rest = text + strspn(text, blanks);
    return true;
}

static Status read_lines(const char *folder, const char *name, Model *model, Status (*read)(Model *, Line *)) {
    char path[PATH_BYTES + 32], text[MAX_LINE_BYTES + 2];
    snprintf(path, sizeof path, "%s%s", folder, name);
    FILE *stream = NULL;
    TRY(poses_open_text(path, &stream));
    Status status = STATUS_DONE;
    Line line;
    for (size_t number = 1; status == STATUS_DONE && next_line(stream, text, sizeof text, &line); number++) {
        snprintf(line.place, sizeof line.place, "%s: line %zu", path, number);
        if (strchr(line.rest, '\r'))
            status = FAIL("%s: lines end in a carriage return alone; save the file with Unix line endings", line.place);
        else if (*line.rest != '#')
            status = read(model, &line);
    }
    if (status == STATUS_DONE && ferror(stream))
        status = FAIL("%s: cannot read: %s", path, strerror(errno));
    fclose(stream);
    return status;
}

static Status read_model(const char *folder, const char *images_name, Model *model) {
    TRY(read_lines(folder, "cameras.txt", model, read_camera));
    if (!model->camera_count)
        return FAIL("%scameras.txt: it holds no cameras", folder);
    qsort(model->cameras, model->camera_count, sizeof *model->cameras, compare_ids);
    for (size_t i = 1; i < model->camera_count; i++)
        if (model->cameras[i - 1].id == model->cameras[i].id)
            return FAIL("%scameras.txt: it has camera %.0f twice", folder, model->cameras[i].id);
    return read_lines(folder, images_name, model, read_image);
}

Status colmap_read(const Options *options, const char *folder, const char *images_name, Poses *out) {
    Model model = {.options = options, .poses = out};
    Status status = read_model(folder, images_name, &model);
    free(model.cameras);
    return status;
}
