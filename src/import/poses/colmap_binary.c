/* cameras.bin and images.bin: each is a count and that many records, in little-endian order. */
#include "import/poses/colmap.h"

#include <inttypes.h>

enum {
    POINT_BYTES = 24
};

static ScreeResult fail_cut_short(void) {
    return FAIL(SCREE_ERROR_FORMAT, "the file is cut short");
}

static ScreeResult take(Text *rest, void *out, size_t size) {
    if (text_length(*rest) < size)
        return fail_cut_short();
    memcpy(out, rest->at, size);
    rest->at += size;
    return SCREE_OK;
}

static ScreeResult read_camera(Colmap *colmap, Text *rest) {
    struct {
        uint32_t id;
        int32_t model;
        uint64_t width, height;
    } head;
    double parameters[MODEL_MAX_PARAMETERS];
    TRY(take(rest, &head, sizeof head));
    if (head.model < 0 || head.model >= MODEL_ORTHOGRAPHIC)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "camera model %d is unknown; COLMAP's are 0 to %d", head.model,
                    MODEL_ORTHOGRAPHIC - 1);
    CameraModelId model = (CameraModelId)head.model;
    TRY(take(rest, parameters, camera_model_parameter_count(model) * sizeof *parameters));
    return colmap_add_camera(colmap, head.id, model, (double[]){(double)head.width, (double)head.height}, parameters);
}

static ScreeResult read_image(Colmap *colmap, Text *rest) {
    uint32_t image_id = 0, camera_id = 0;
    double extrinsics[7];
    uint64_t point_count = 0;
    TRY(take(rest, &image_id, sizeof image_id));
    TRY(take(rest, extrinsics, sizeof extrinsics));
    TRY(take(rest, &camera_id, sizeof camera_id));
    Text name = {rest->at, memchr(rest->at, 0, text_length(*rest))};
    if (!name.end)
        return fail_cut_short();
    rest->at = name.end + 1;
    TRY(take(rest, &point_count, sizeof point_count));
    if (point_count > text_length(*rest) / POINT_BYTES)
        return fail_cut_short();
    rest->at += point_count * POINT_BYTES;
    return colmap_add_image(colmap, extrinsics, camera_id, name);
}

static ScreeResult read_records(Colmap *colmap, MappedFile file, const char *kind,
                                ScreeResult (*read)(Colmap *colmap, Text *rest)) {
    if (!file.size)
        return FAIL(SCREE_ERROR_FORMAT, "the file is empty");
    Text rest = {(const char *)file.bytes, (const char *)file.bytes + file.size};
    uint64_t count = 0;
    TRY(take(&rest, &count, sizeof count));
    for (uint64_t i = 0; i < count; i++) {
        ScreeResult result = read(colmap, &rest);
        if (result != SCREE_OK)
            error_prefix("%s %" PRIu64 " of %" PRIu64, kind, i + 1, count);
        TRY(result);
    }
    if (text_length(rest))
        return FAIL(SCREE_ERROR_FORMAT, "its count of %ss is %" PRIu64 ", but %zu more bytes follow them", kind, count,
                    text_length(rest));
    return SCREE_OK;
}

ScreeResult colmap_read_binary_cameras(void *user, MappedFile file) {
    return read_records(user, file, "camera", read_camera);
}

ScreeResult colmap_read_binary_images(void *user, MappedFile file) {
    return read_records(user, file, "image", read_image);
}
