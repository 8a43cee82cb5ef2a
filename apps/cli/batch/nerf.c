/* The transforms.json of NeRF, Instant NGP and nerfstudio. Cameras look along -z with +y up, and matrices take the
 * camera to the world. */
#include "poses.h"

#include "../system.h"

#include <jansson.h>
#include <string.h>

typedef struct Entry {
    json_t *file, *frame;
    char place[PATH_BYTES + 64];
} Entry;

/* A frame's own value wins over the file's. */
static json_t *find(const Entry *entry, const char *key) {
    json_t *value = json_object_get(entry->frame, key);
    value = value && !json_is_null(value) ? value : json_object_get(entry->file, key);
    return json_is_null(value) ? NULL : value;
}

/* Leaves `out` as it is if there is none. */
static Status read_number(const Entry *entry, const char *key, double *out) {
    json_t *value = find(entry, key);
    if (value && !json_is_number(value))
        return FAIL("%s: %s is not a number", entry->place, key);
    *out = value ? json_number_value(value) : *out;
    return STATUS_DONE;
}

/* NAN if the file has neither key. */
static Status read_focal(const Entry *entry, const char *length_key, const char *angle_key, double side, double *out) {
    *out = NAN;
    bool has_own_angle = json_object_get(entry->frame, angle_key) && !json_object_get(entry->frame, length_key);
    if (find(entry, length_key) && !has_own_angle)
        return read_number(entry, length_key, out);
    double angle = NAN;
    TRY(read_number(entry, angle_key, &angle));
    if (angle <= 0 || angle >= 180 * RADIANS_PER_DEGREE)
        return FAIL("%s: %s is %g, not between 0 and pi radians", entry->place, angle_key, angle);
    *out = side / 2 / tan(angle / 2);
    return STATUS_DONE;
}

static Status read_pinhole(const Options *options, const Entry *entry, Pinhole *out) {
    bool is_in_pixels = find(entry, "w") || find(entry, "h") || find(entry, "fl_x") || find(entry, "fl_y") ||
                        find(entry, "cx") || find(entry, "cy");
    if (is_in_pixels && !options->size_given && !(find(entry, "w") && find(entry, "h")))
        return FAIL("%s: the intrinsics are in pixels, but w or h is missing; give the images' --size", entry->place);
    *out = (Pinhole){.width = options->size[0], .height = options->size[1]};
    TRY(read_number(entry, "w", &out->width));
    TRY(read_number(entry, "h", &out->height));
    TRY(read_focal(entry, "fl_x", "camera_angle_x", out->width, &out->fx));
    TRY(read_focal(entry, "fl_y", "camera_angle_y", out->height, &out->fy));
    out->fx = isnan(out->fx) ? out->fy : out->fx;
    out->fy = isnan(out->fy) ? out->fx : out->fy;
    if (isnan(out->fx))
        return FAIL("%s: there is no fl_x and no camera_angle_x", entry->place);
    out->cx = out->width / 2;
    out->cy = out->height / 2;
    TRY(read_number(entry, "cx", &out->cx));
    return read_number(entry, "cy", &out->cy);
}

static Status read_distortion(const Entry *entry, const char **out) {
    static const char *const coefficients[] = {"k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2"};
    const char *model = json_string_value(find(entry, "camera_model"));
    if (model &&
        (strstr(model, "RECTANGULAR") || strstr(model, "STEREO") || strstr(model, "ORTHO") || strstr(model, "VR180")))
        return FAIL("%s: the camera model '%.40s' is not one that a pinhole can stand in for", entry->place, model);
    for (size_t i = COUNT_OF(coefficients); i-- > 0;) {
        double value = 0;
        TRY(read_number(entry, coefficients[i], &value));
        *out = value != 0 ? coefficients[i] : *out;
    }
    json_t *list = find(entry, "distortion_params");
    for (size_t i = 0; i < json_array_size(list); i++)
        *out = json_number_value(json_array_get(list, i)) != 0 ? "distortion_params" : *out;
    if (json_is_true(find(entry, "is_fisheye")))
        *out = "is_fisheye";
    if (model && (*out || strstr(model, "FISHEYE")) && !strstr(model, "PINHOLE"))
        *out = model;
    return STATUS_DONE;
}

/* `out` receives the columns. The last row may be left out. */
static Status read_matrix(const Entry *entry, double out[4][4]) {
    json_t *rows = json_object_get(entry->frame, "transform_matrix");
    size_t count = json_array_size(rows);
    bool is_matrix = count == 3 || count == 4;
    for (size_t i = 0; is_matrix && i < 4 * count; i++) {
        json_t *row = json_array_get(rows, i / 4), *value = json_array_get(row, i % 4);
        is_matrix = json_array_size(row) == 4 && json_is_number(value);
        out[i % 4][i / 4] = json_number_value(value);
    }
    if (!is_matrix)
        return FAIL("%s: transform_matrix must be four rows of four numbers", entry->place);
    if (!(fabs(out[0][3]) + fabs(out[1][3]) + fabs(out[2][3]) < 1e-4))
        return FAIL("%s: the last row of transform_matrix is not 0, 0, 0, 1; is it transposed?", entry->place);
    return STATUS_DONE;
}

static Status read_placement(const Entry *entry, PoseDesc *pose) {
    double columns[4][4] = {0};
    TRY(read_matrix(entry, columns));
    Vector right = vector_normalize(vector_load(columns[0])), back = vector_normalize(vector_load(columns[2]));
    pose->up = vector_normalize(vector_load(columns[1]));
    pose->forward = vector_scale(back, -1);
    pose->eye = vector_load(columns[3]);
    double volume = vector_dot(vector_cross(right, pose->up), back);
    if (!(volume > 0.999))
        return FAIL("%s: transform_matrix %s", entry->place,
                    volume < -0.999 ? "mirrors the picture; flip one of its axes" : "holds no rotation");
    return STATUS_DONE;
}

static Status read_frames(const Options *options, const char *path, json_t *file, Poses *out) {
    json_t *frames = json_object_get(file, "frames");
    if (!json_is_array(frames))
        return FAIL("%s: it has no list called frames", path);
    Entry entry = {.file = file};
    for (size_t i = 0; i < json_array_size(frames); i++) {
        entry.frame = json_array_get(frames, i);
        snprintf(entry.place, sizeof entry.place, "%s: frames[%zu]", path, i);
        PoseDesc pose = {.place = entry.place, .image = json_string_value(json_object_get(entry.frame, "file_path"))};
        if (!pose.image)
            return FAIL("%s: there is no file_path to name the picture after", entry.place);
        TRY(read_distortion(&entry, &pose.distortion));
        TRY(read_pinhole(options, &entry, &pose.pinhole));
        TRY(read_placement(&entry, &pose));
        TRY(poses_add(out, options, &pose));
    }
    return STATUS_DONE;
}

Status nerf_read(const Options *options, const char *path, Poses *out) {
    FILE *stream = NULL;
    TRY(poses_open_text(path, &stream));
    json_error_t error;
    json_t *file = json_loadf(stream, JSON_DECODE_INT_AS_REAL, &error);
    fclose(stream);
    if (!file)
        return FAIL("%s: line %d: it is not JSON: %s", path, error.line, error.text);
    Status status = read_frames(options, path, file, out);
    json_decref(file);
    return status;
}
