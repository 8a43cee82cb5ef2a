/* The image size, focal lengths and principal point of a frame of a transforms.json. */
#include "import/poses/nerf.h"

/* The key that gives the focal length along an axis, in Instant NGP's order, or KEY_COUNT. */
static NerfKey focal_key(NerfEntry entry, unsigned axis) {
    const NerfKeys *const levels[] = {entry.frame, entry.file};
    const NerfKey keys[] = {KEY_DEGREES_X + axis, KEY_FOCAL_X + axis, KEY_RADIANS_X + axis};
    for (size_t level = 0; level < COUNT_OF(levels); level++)
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (levels[level]->values[keys[i]])
                return keys[i];
    return KEY_COUNT;
}

static ScreeResult read_focal(NerfEntry entry, unsigned axis, double side, double *out) {
    NerfKey key = focal_key(entry, axis);
    TRY(nerf_read_number(entry, key, out));
    if (key == KEY_FOCAL_X + axis)
        return SCREE_OK;
    bool is_in_degrees = key == KEY_DEGREES_X + axis;
    double radians = is_in_degrees ? *out * PI / 180 : *out;
    if (isfinite(radians) && (radians <= 0 || radians >= PI))
        return FAIL(SCREE_ERROR_FORMAT, "%s is %g, not between 0 and %s", nerf_key_name(key), *out,
                    is_in_degrees ? "180 degrees" : "pi radians");
    *out = side / 2 / tan(radians / 2);
    return SCREE_OK;
}

/* A field of view holds at any resolution, so the caller's size is enough. Intrinsics in pixels need the
 * photograph's. */
static ScreeResult find_size(const PoseReader *reader, NerfEntry entry, SourcePose *pose) {
    bool is_in_pixels = focal_key(entry, 0) == KEY_FOCAL_X || focal_key(entry, 1) == KEY_FOCAL_Y ||
                        nerf_find(entry, KEY_CENTER_X) || nerf_find(entry, KEY_CENTER_Y);
    uint32_t width = reader->desc->width, height = reader->desc->height, measured[2] = {0};
    if (!width || is_in_pixels) {
        ScreeResult result = photograph_measure(reader->poses, pose->image, &measured[0], &measured[1]);
        if (result == SCREE_ERROR_MEMORY)
            return result;
        if (result != SCREE_OK && !width)
            return FAIL(result, "w or h is missing, and the photograph does not tell it (%s); give the images' --size",
                        scree_error_message());
        width = result == SCREE_OK ? measured[0] : width;
        height = result == SCREE_OK ? measured[1] : height;
    }
    /* If only one side is given, the other follows from the photograph's aspect ratio. */
    Intrinsics *lens = &pose->intrinsics;
    double scale = nerf_find(entry, KEY_WIDTH)    ? lens->width / width
                   : nerf_find(entry, KEY_HEIGHT) ? lens->height / height
                                                  : 1;
    lens->width = nerf_find(entry, KEY_WIDTH) ? lens->width : round(width * scale);
    lens->height = nerf_find(entry, KEY_HEIGHT) ? lens->height : round(height * scale);
    return SCREE_OK;
}

static ScreeResult read_size(const PoseReader *reader, NerfEntry entry, SourcePose *pose) {
    TRY(nerf_read_number(entry, KEY_WIDTH, &pose->intrinsics.width));
    TRY(nerf_read_number(entry, KEY_HEIGHT, &pose->intrinsics.height));
    return nerf_find(entry, KEY_WIDTH) && nerf_find(entry, KEY_HEIGHT) ? SCREE_OK : find_size(reader, entry, pose);
}

static ScreeResult read_pinhole(const PoseReader *reader, NerfEntry entry, SourcePose *pose) {
    Intrinsics *lens = &pose->intrinsics;
    bool has_x = focal_key(entry, 0) != KEY_COUNT, has_y = focal_key(entry, 1) != KEY_COUNT;
    if (!has_x && !has_y)
        return FAIL(SCREE_ERROR_FORMAT, "there is no fl_x and no camera_angle_x");
    TRY(read_size(reader, entry, pose));
    if (has_x)
        TRY(read_focal(entry, 0, lens->width, &lens->fx));
    if (has_y)
        TRY(read_focal(entry, 1, lens->height, &lens->fy));
    lens->fx = has_x ? lens->fx : lens->fy;
    lens->fy = has_y ? lens->fy : lens->fx;
    lens->cx = lens->width / 2;
    lens->cy = lens->height / 2;
    TRY(nerf_read_number(entry, KEY_CENTER_X, &lens->cx));
    return nerf_read_number(entry, KEY_CENTER_Y, &lens->cy);
}

/* Instant NGP's panorama is always the whole sphere. nerfstudio's focal lengths are pixels per 180 degrees, so they can
 * choose a part of it. */
static ScreeResult read_panorama(const PoseReader *reader, NerfEntry entry, SourcePose *pose) {
    TRY(read_size(reader, entry, pose));
    double width = pose->intrinsics.width, height = pose->intrinsics.height;
    pose->intrinsics = intrinsics_equirectangular(width, height);
    const struct {
        NerfKey key;
        double whole;
    } numbers[] = {
        {KEY_FOCAL_X, width / 2}, {KEY_FOCAL_Y, height}, {KEY_CENTER_X, width / 2}, {KEY_CENTER_Y, height / 2}};
    for (size_t i = 0; i < COUNT_OF(numbers) && !nerf_is_set(entry, KEY_LATLONG); i++) {
        double given = numbers[i].whole;
        TRY(nerf_read_number(entry, numbers[i].key, &given));
        if (fabs(given - numbers[i].whole) > 0.5)
            return FAIL(
                SCREE_ERROR_UNSUPPORTED,
                "%s is %g, but a whole EQUIRECTANGULAR panorama of %gx%g has %g; if the image is one, remove it",
                nerf_key_name(numbers[i].key), given, width, height, numbers[i].whole);
    }
    return SCREE_OK;
}

/* Instant NGP scales the scene into its grid, and an orthographic focal length is in pixels per unit of that. */
static ScreeResult read_grid_scale(const NerfKeys *file, double *out) {
    *out = file->is_set[KEY_MITSUBA] ? 0.66 : 0.33;
    const Json *box = file->values[KEY_GRID_BOX];
    if (!box)
        return nerf_read_number((NerfEntry){file, file}, KEY_GRID_SCALE, out);
    double side = 0;
    for (size_t axis = 0; axis < 3; axis++)
        side = fmax(side, fabs(json_as_number(json_at(json_at(box, 1), axis)) -
                               json_as_number(json_at(json_at(box, 0), axis))));
    if (!isnormal(side))
        return FAIL(SCREE_ERROR_FORMAT, "aabb must be two corners of a box, with three numbers each");
    *out = 1 / side;
    return SCREE_OK;
}

ScreeResult nerf_read_lens(const PoseReader *reader, NerfEntry entry, SourcePose *pose) {
    Intrinsics *lens = &pose->intrinsics;
    TRY(nerf_read_distortion(entry, reader->desc->ignore_distortion, lens));
    if (lens->model == MODEL_EQUIRECTANGULAR)
        return read_panorama(reader, entry, pose);
    TRY(read_pinhole(reader, entry, pose));
    double scale = 1;
    if (nerf_is_set(entry, KEY_ORTHOGRAPHIC))
        TRY(read_grid_scale(entry.file, &scale));
    lens->fx *= scale;
    lens->fy *= scale;
    return SCREE_OK;
}
