/* The camera model and distortion coefficients of a frame of a transforms.json. nerfstudio names a model, and Instant
 * NGP sets a flag. */
#include "import/poses/nerf.h"

enum {
    COEFFICIENT_COUNT = KEY_SY1 + 1 - KEY_K1,
    MAX_NAMED = 8,
};

/* The coefficients that have keys, from KEY_K1 on. */
typedef struct Coefficients {
    double values[COEFFICIENT_COUNT];
} Coefficients;

static ScreeResult refuse(const char *what, const char *why) {
    return FAIL(SCREE_ERROR_UNSUPPORTED,
                "no lens draws '%.100s' exactly%s; add --ignore-distortion to draw through a pinhole", what, why);
}

/* ---- The model ---- */

/* Leaves `out` unchanged if the key is absent. */
static ScreeResult read_model_name(const Json *value, NerfKey key, bool ignore_distortion, CameraModelId *out) {
    static const struct {
        const char *name;
        CameraModelId model;
    } nerfstudio_names[] = {{"perspective", MODEL_OPENCV},
                            {"fisheye624", MODEL_RAD_TAN_THIN_PRISM_FISHEYE},
                            {"orthophoto", MODEL_ORTHOGRAPHIC}};
    const char *name = json_as_string(value);
    if (!name)
        return value ? FAIL(SCREE_ERROR_FORMAT, "%s is not a name", nerf_key_name(key)) : SCREE_OK;
    Text word = text_trim(text_of(name));
    if (text_starts_with(word, "omnidirectional") || text_starts_with(word, "vr180"))
        return ignore_distortion ? SCREE_OK : refuse(name, ", which is a stereo panorama");
    for (size_t i = 0; i < COUNT_OF(nerfstudio_names); i++) {
        if (text_is(word, nerfstudio_names[i].name)) {
            *out = nerfstudio_names[i].model;
            return SCREE_OK;
        }
    }
    return camera_model_named(word, out);
}

static bool is_perspective(CameraModelId model) {
    return model != MODEL_ORTHOGRAPHIC && camera_models[model].lens <= SCREE_LENS_OPENCV;
}

/* Converters write OPENCV whatever the lens, so Instant NGP's flags win over a perspective model. */
static ScreeResult read_model(NerfEntry entry, bool ignore_distortion, CameraModelId *out) {
    static const struct {
        NerfKey key;
        CameraModelId model;
    } flags[] = {{KEY_LATLONG, MODEL_EQUIRECTANGULAR},
                 {KEY_ORTHOGRAPHIC, MODEL_ORTHOGRAPHIC},
                 {KEY_FISHEYE, MODEL_OPENCV_FISHEYE}};
    const NerfKeys *level = entry.frame->values[KEY_MODEL] || entry.frame->values[KEY_TYPE] ? entry.frame : entry.file;
    *out = MODEL_OPENCV;
    TRY(read_model_name(level->values[KEY_TYPE], KEY_TYPE, ignore_distortion, out));
    if (level->values[KEY_MODEL]) {
        CameraModelId named = *out;
        TRY(read_model_name(level->values[KEY_MODEL], KEY_MODEL, ignore_distortion, &named));
        *out = is_perspective(named) && !is_perspective(*out) ? *out : named;
    }
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (nerf_is_set(entry, flags[i].key) && is_perspective(*out))
            *out = flags[i].model;
    return SCREE_OK;
}

/* ---- Coefficients ---- */

/* In a transforms.json, a model's name only chooses among these families: nerfstudio applies every coefficient to any
 * model. Its tangential terms on a fisheye are those of THIN_PRISM_FISHEYE. */
typedef struct Family {
    CameraModelId model;
    NerfKey keys[MAX_NAMED]; /* in that model's order */
} Family;

static const Family *family_of(CameraModelId model) {
    static const Family perspective = {MODEL_FULL_OPENCV,
                                       {KEY_K1, KEY_K2, KEY_P1, KEY_P2, KEY_K3, KEY_K4, KEY_K5, KEY_K6}};
    static const Family fisheye = {MODEL_THIN_PRISM_FISHEYE,
                                   {KEY_K1, KEY_K2, KEY_P1, KEY_P2, KEY_K3, KEY_K4, KEY_SX1, KEY_SY1}};
    ScreeLens lens = camera_models[model].lens;
    if (lens == SCREE_LENS_FISHEYE || lens == SCREE_LENS_THIN_PRISM_FISHEYE)
        return &fisheye;
    return is_perspective(model) ? &perspective : NULL;
}

static ScreeResult apply_coefficients(NerfEntry entry, Coefficients given, Intrinsics *out) {
    const Family *family = family_of(out->model);
    if (!family && camera_models[out->model].distortion_count)
        return FAIL(SCREE_ERROR_FORMAT, "%s needs its coefficients (%s) as distortion_params",
                    camera_models[out->model].name, camera_models[out->model].coefficients);
    /* OpenCV's k4 divides. nerfstudio's multiplies r^8, and it has no k5 or k6. */
    bool is_rational = out->model == MODEL_FULL_OPENCV || nerf_find(entry, KEY_K5) || nerf_find(entry, KEY_K6);
    if (is_perspective(out->model) && !is_rational && fabs(given.values[KEY_K4 - KEY_K1]) > 0)
        return refuse("k4",
                      " as nerfstudio means it, a factor of r^8; if it is OpenCV's, set camera_model to FULL_OPENCV");
    for (size_t i = 0; family && i < MAX_NAMED; i++) {
        out->distortion[i] = given.values[family->keys[i] - KEY_K1];
        given.values[family->keys[i] - KEY_K1] = 0;
    }
    for (NerfKey key = KEY_K1; key <= KEY_SY1; key++)
        if (given.values[key - KEY_K1] != 0)
            return refuse(nerf_key_name(key), " with this camera model");
    out->model = family ? family->model : out->model;
    return SCREE_OK;
}

static ScreeResult read_keys(NerfEntry entry, Intrinsics *out) {
    Coefficients given = {0};
    for (NerfKey key = KEY_K1; key <= KEY_SY1; key++)
        if (nerf_is_set(entry, key))
            TRY(nerf_read_number(entry, key, &given.values[key - KEY_K1]));
    return apply_coefficients(entry, given, out);
}

/* Six are in nerfstudio's order, and any other count in the model's own. Four for OPENCV could be either. */
static ScreeResult read_list(NerfEntry entry, Intrinsics *out) {
    static const NerfKey nerfstudio_order[] = {KEY_K1, KEY_K2, KEY_K3, KEY_K4, KEY_P1, KEY_P2};
    const Json *list = nerf_find(entry, KEY_COEFFICIENTS);
    size_t count = json_count(list);
    for (size_t i = 0; i < count; i++)
        if (json_kind(json_at(list, i)) != JSON_NUMBER)
            return FAIL(SCREE_ERROR_FORMAT, "distortion_params[%zu] is not a number", i);
    if (count && count == camera_models[out->model].distortion_count && out->model != MODEL_OPENCV) {
        for (size_t i = 0; i < count; i++)
            out->distortion[i] = json_as_number(json_at(list, i));
        return SCREE_OK;
    }
    if (count != COUNT_OF(nerfstudio_order) && nerf_is_set(entry, KEY_COEFFICIENTS))
        return FAIL(SCREE_ERROR_FORMAT,
                    "distortion_params has %zu numbers, whose order is not known for %s; nerfstudio's are k1, k2, k3, "
                    "k4, p1, p2, or twelve for FISHEYE624",
                    count, camera_models[out->model].name);
    Coefficients given = {0};
    for (size_t i = 0; i < COUNT_OF(nerfstudio_order); i++)
        given.values[nerfstudio_order[i] - KEY_K1] = json_as_number(json_at(list, i));
    return apply_coefficients(entry, given, out);
}

/* As in nerfstudio, a list wins over the keys beside it. */
static bool has_list(NerfEntry entry) {
    if (json_count(entry.frame->values[KEY_COEFFICIENTS]) || entry.frame->is_set[KEY_COEFFICIENTS])
        return true;
    for (NerfKey key = KEY_K1; key <= KEY_SY1; key++)
        if (entry.frame->values[key])
            return false;
    return json_count(nerf_find(entry, KEY_COEFFICIENTS)) || nerf_is_set(entry, KEY_COEFFICIENTS);
}

/* A fisheye with only radial terms is faster to draw as OPENCV_FISHEYE. */
static void narrow_fisheye(Intrinsics *lens) {
    double *k = lens->distortion;
    if (lens->model != MODEL_THIN_PRISM_FISHEYE || k[2] != 0 || k[3] != 0 || k[6] != 0 || k[7] != 0)
        return;
    lens->model = MODEL_OPENCV_FISHEYE;
    k[2] = k[4];
    k[3] = k[5];
    k[4] = k[5] = 0;
}

ScreeResult nerf_read_distortion(NerfEntry entry, bool ignore_distortion, Intrinsics *out) {
    TRY(read_model(entry, ignore_distortion, &out->model));
    if (ignore_distortion)
        return SCREE_OK;
    if (nerf_is_set(entry, KEY_EQUAL_AREA) && out->model != MODEL_EQUIRECTANGULAR)
        return refuse("equirectangular",
                      ", which in Instant NGP is an equal-area panorama; the usual kind is 'latlong'");
    for (NerfKey key = KEY_FIRST_UNSUPPORTED; key < KEY_COUNT; key++)
        if (nerf_is_set(entry, key))
            return refuse(nerf_key_name(key), "");
    if (out->model == MODEL_EQUIRECTANGULAR) /* neither tool applies coefficients to it */
        return SCREE_OK;
    TRY(has_list(entry) ? read_list(entry, out) : read_keys(entry, out));
    narrow_fisheye(out);
    return SCREE_OK;
}
