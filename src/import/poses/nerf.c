/* The frame lists of a transforms.json, and each camera's extrinsics. */
#include "import/poses/nerf.h"

typedef struct Nerf {
    PoseReader *reader;
    Arena arena; /* of the JSON */
    NerfKeys file;
    ScreeTransform to_model; /* from the poses' world space to the model's */
} Nerf;

/* ScanNet++ transforms its poses as early nerfstudio did, swapping x and y and flipping z, and does not record it. */
static const ScreeTransform scannet_transform = {{{0, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, -1, 0}}};

static bool ends_with(const char *key, const char *ending) {
    const char *end = key + strlen(key);
    return strlen(key) >= strlen(ending) && text_is((Text){end - strlen(ending), end}, ending);
}

/* The last row may be left out. JavaScript writes NaN as null. */
static ScreeResult read_matrix(const NerfKeys *keys, NerfKey key, ScreeTransform *out) {
    const Json *rows = keys->values[key];
    bool is_matrix = json_count(rows) == 3 || json_count(rows) == 4;
    double values[4][4] = {0};
    for (size_t i = 0; is_matrix && i < 4 * json_count(rows); i++) {
        const Json *row = json_at(rows, i / 4), *value = json_at(row, i % 4);
        is_matrix = json_count(row) == 4 && (json_kind(value) == JSON_NUMBER || json_kind(value) == JSON_NULL);
        values[i / 4][i % 4] = json_kind(value) == JSON_NUMBER ? json_as_number(value) : (double)NAN;
    }
    if (!is_matrix)
        return FAIL(SCREE_ERROR_FORMAT, "%s must be four rows of four numbers", nerf_key_name(key));
    memcpy(out->rows, values, sizeof out->rows);
    double last_row = fabs(values[3][0]) + fabs(values[3][1]) + fabs(values[3][2]);
    if (!isfinite(last_row + values[3][3]))
        out->rows[0][0] = NAN;
    if (last_row >= 1e-4 && transform_is_finite(out))
        return FAIL(SCREE_ERROR_FORMAT, "the last row of %s is not 0, 0, 0, 1; is it transposed?", nerf_key_name(key));
    return SCREE_OK;
}

/* ---- The applied transform ---- */

static bool is_identity(const ScreeTransform *transform) {
    for (int i = 0; i < 12; i++)
        if (!(fabs(transform->rows[i / 4][i % 4] - (i / 4 == i % 4)) < 1e-9))
            return false;
    return true;
}

/* nerfstudio applies the scale after the transform. */
static ScreeResult read_applied_transform(const Nerf *nerf, ScreeTransform *out) {
    const Json *scale = nerf->file.values[KEY_APPLIED_SCALE];
    if (nerf->file.values[KEY_APPLIED_TRANSFORM])
        TRY(read_matrix(&nerf->file, KEY_APPLIED_TRANSFORM, out));
    if (scale && !(json_as_number(scale) > 0))
        return FAIL(SCREE_ERROR_FORMAT, "applied_scale is not a number above 0");
    for (int i = 0; scale && i < 12; i++)
        out->rows[i / 4][i % 4] *= json_as_number(scale);
    return SCREE_OK;
}

static ScreeResult choose_world(Nerf *nerf, const Json *root) {
    const ScreePosesDesc *desc = nerf->reader->desc;
    ScreeTransform applied = nerf->to_model = scree_transform_compose(NULL, NULL, NULL);
    if (desc->applied_transform == SCREE_APPLIED_KEEP)
        return SCREE_OK;
    bool is_scannet = !nerf->file.values[KEY_APPLIED_TRANSFORM] && json_get(root, "test_frames") &&
                      (json_get(root, "has_mask") || json_get(json_at(json_get(root, "frames"), 0), "is_bad"));
    TRY(read_applied_transform(nerf, &applied));
    if (desc->applied_transform == SCREE_APPLIED_UNDO) {
        nerf->to_model = transform_invert(is_scannet ? &scannet_transform : &applied);
        return transform_is_finite(&nerf->to_model) ? SCREE_OK
                                                    : FAIL(SCREE_ERROR_FORMAT, "applied_transform has no inverse");
    }
    if (!is_identity(&applied))
        return FAIL(SCREE_ERROR_ARGUMENT,
                    "nerfstudio moved the poses (%s); add '--applied-transform undo' if the model is in the frame of "
                    "the reconstruction, or '--applied-transform keep' if it is in that of these poses",
                    nerf->file.values[KEY_APPLIED_TRANSFORM] ? "applied_transform" : "applied_scale");
    if (is_scannet)
        log_warning(&desc->logger,
                    "%s: it looks like a file of ScanNet++, whose poses are turned against its meshes; for those add "
                    "'--applied-transform undo', and otherwise '--applied-transform keep'",
                    nerf->reader->path);
    return SCREE_OK;
}

/* ---- Frames ---- */

/* Records the object's photographs, masks, depth maps and point clouds. `image_name` receives the copy of `image`. */
static ScreeResult name_files(PoseReader *reader, const Json *object, const Json *image, const char **image_name) {
    for (size_t i = 0; i < json_member_count(object); i++) {
        const Json *value = json_member_value(object, i);
        const char *key = json_member_key(object, i), *name = json_as_string(value);
        if (!name || !(ends_with(key, "_path") || strcmp(key, "envmap") == 0))
            continue;
        TRY(poses_name_file(reader, (Text){name, name + json_string_bytes(value)}, &name));
        if (image && value == image)
            *image_name = name;
    }
    return SCREE_OK;
}

static ScreeResult set_extrinsics(const Nerf *nerf, const ScreeTransform *to_model, SourcePose *pose) {
    DVec3 right = dvec3_normalize(transform_column(to_model, 0)), back = dvec3_normalize(transform_column(to_model, 2));
    pose->up = dvec3_normalize(transform_column(to_model, 1));
    pose->forward = dvec3_scale(back, nerf->file.is_set[KEY_MITSUBA] ? 1 : -1); /* Mitsuba's x is left, and z ahead */
    pose->eye = transform_column(to_model, 3);
    double volume = dvec3_dot(dvec3_cross(right, pose->up), back);
    if (!(volume > 0.999))
        return FAIL(SCREE_ERROR_FORMAT, "transform_matrix %s",
                    volume < -0.999 ? "mirrors the image; flip one of its axes" : "holds no rotation");
    return SCREE_OK;
}

static ScreeResult read_frame(const Nerf *nerf, const Json *object) {
    NerfKeys frame = nerf_keys(object);
    SourcePose pose = {0};
    TRY(name_files(nerf->reader, object, frame.values[KEY_IMAGE], &pose.image));
    if (!pose.image)
        return FAIL(SCREE_ERROR_FORMAT, "there is no file_path to name the image after");
    ScreeTransform to_world;
    TRY(read_matrix(&frame, frame.values[KEY_START_MATRIX] ? KEY_START_MATRIX : KEY_MATRIX, &to_world));
    if (!transform_is_finite(&to_world))
        return poses_skip(nerf->reader, pose.image, "pose");
    ScreeTransform to_model = transform_multiply(&nerf->to_model, &to_world);
    TRY(set_extrinsics(nerf, &to_model, &pose));
    TRY(nerf_read_lens(nerf->reader, (NerfEntry){&nerf->file, &frame}, &pose));
    if (pose.intrinsics.model == MODEL_ORTHOGRAPHIC) { /* the matrix's scale spreads its rays' origins */
        pose.intrinsics.fx /= dvec3_length(transform_column(&to_model, 0));
        pose.intrinsics.fy /= dvec3_length(transform_column(&to_model, 1));
    }
    return poses_add(nerf->reader, &pose);
}

/* "frames", and splits such as "test_frames". Lists of numbers or names only pick among those. */
static bool is_frame_list(const char *key, const Json *value) {
    if (json_kind(value) != JSON_ARRAY)
        return false;
    const Json *first = json_at(value, 0);
    return text_is((Text){key, key + strlen(key)}, "frames") ||
           (ends_with(key, "_frames") && json_kind(first) == JSON_OBJECT);
}

static ScreeResult read_frames(void *user, MappedFile file) {
    Nerf *nerf = user;
    const Json *root = NULL;
    TRY(json_parse(file.bytes, file.size, NULL, &nerf->arena, &root));
    nerf->file = nerf_keys(root);
    TRY(choose_world(nerf, root));
    TRY(name_files(nerf->reader, root, NULL, NULL));
    bool has_list = false;
    for (size_t member = 0; member < json_member_count(root); member++) {
        const char *key = json_member_key(root, member);
        const Json *list = json_member_value(root, member);
        if (!is_frame_list(key, list))
            continue;
        has_list = true;
        for (size_t i = 0; i < json_count(list); i++) {
            ScreeResult result = read_frame(nerf, json_at(list, i));
            if (result != SCREE_OK)
                error_prefix("%.100s[%zu]", key, i);
            TRY(result);
        }
    }
    return has_list ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "it has no list called frames");
}

ScreeResult nerf_read(PoseReader *reader, Text folder, const char *name) {
    Nerf nerf = {.reader = reader};
    TRY(poses_add_image_folder(reader, folder, ""));
    ScreeResult result = poses_read_file(reader, folder, name, read_frames, &nerf);
    arena_free(&nerf.arena);
    return result;
}
