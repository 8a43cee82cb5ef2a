#include "import/poses/nerf.h"

/* clang-format off */
static const char *const names[] = {
    [KEY_WIDTH] = "w", "h",
    [KEY_FOCAL_X] = "fl_x", "fl_y",
    [KEY_RADIANS_X] = "camera_angle_x", "camera_angle_y",
    [KEY_DEGREES_X] = "x_fov", "y_fov",
    [KEY_CENTER_X] = "cx", "cy",
    [KEY_MODEL] = "camera_model", "camera_type",
    [KEY_IMAGE] = "file_path",
    [KEY_MATRIX] = "transform_matrix", "transform_matrix_start",
    [KEY_APPLIED_TRANSFORM] = "applied_transform", "applied_scale",
    [KEY_MITSUBA] = "from_mitsuba",
    [KEY_GRID_SCALE] = "scale", "aabb",
    [KEY_LATLONG] = "latlong", "orthographic", "is_fisheye",
    [KEY_COEFFICIENTS] = "distortion_params", "k1", "k2", "k3", "k4", "k5", "k6", "p1", "p2", "sx1", "sy1",
    [KEY_EQUAL_AREA] = "equirectangular",
    [KEY_FIRST_UNSUPPORTED] = "ftheta_p0", "ftheta_p1", "ftheta_p2", "ftheta_p3", "ftheta_p4",
    "p3", "p4", "s1", "s2", "s3", "s4", "b1", "b2", "sk_x", "sk_y", "skew",
    "distortion_coefficients", "dist_coeffs", "distortion", "rolling_shutter",
};
/* clang-format on */
_Static_assert(COUNT_OF(names) == KEY_COUNT, "each key has a name");

static const struct {
    const char *name;
    NerfKey key;
} aliases[] = {
    {"width", KEY_WIDTH}, {"height", KEY_HEIGHT},           {"fx", KEY_FOCAL_X},
    {"fy", KEY_FOCAL_Y},  {"normal_mts_args", KEY_MITSUBA},
};

const char *nerf_key_name(NerfKey key) {
    return names[key];
}

static bool is_set(const Json *value) {
    for (size_t i = 0; i < json_count(value); i++)
        if (is_set(json_at(value, i)))
            return true;
    JsonKind kind = json_kind(value);
    if (kind == JSON_STRING)
        return *json_as_string(value) && !text_is(text_of(json_as_string(value)), "none");
    return kind == JSON_TRUE || kind == JSON_OBJECT || json_as_number(value) != 0;
}

/* The exact spelling wins over others. */
NerfKeys nerf_keys(const Json *object) {
    NerfKeys keys = {0};
    for (size_t member = 0; member < json_member_count(object); member++) {
        const char *name = json_member_key(object, member);
        const Json *value = json_member_value(object, member);
        Text word = {name, name + strlen(name)};
        if (json_kind(value) == JSON_NULL)
            continue;
        for (size_t key = 0; key < KEY_COUNT; key++)
            if (text_is(word, names[key]) && (!keys.values[key] || strcmp(name, names[key]) == 0))
                keys.values[key] = value;
        for (size_t i = 0; i < COUNT_OF(aliases); i++)
            if (text_is(word, aliases[i].name) && !keys.values[aliases[i].key])
                keys.values[aliases[i].key] = value;
    }
    for (size_t key = 0; key < KEY_COUNT; key++)
        keys.is_set[key] = is_set(keys.values[key]);
    return keys;
}

static const NerfKeys *level_of(NerfEntry entry, NerfKey key) {
    return entry.frame->values[key] ? entry.frame : entry.file;
}

const Json *nerf_find(NerfEntry entry, NerfKey key) {
    return level_of(entry, key)->values[key];
}

bool nerf_is_set(NerfEntry entry, NerfKey key) {
    return level_of(entry, key)->is_set[key];
}

ScreeResult nerf_read_number(NerfEntry entry, NerfKey key, double *out) {
    const Json *value = nerf_find(entry, key);
    if (value && json_kind(value) != JSON_NUMBER)
        return FAIL(SCREE_ERROR_FORMAT, "%s is not a number", names[key]);
    *out = value ? json_as_number(value) : *out;
    return SCREE_OK;
}
