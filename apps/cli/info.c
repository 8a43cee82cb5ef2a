#include "commands.h"
#include "formats.h"

static json_t *info_to_json(const ScreeAssetInfo *info) {
    const double *low = info->bounds[0];
    const double *high = info->bounds[1];
    /* clang-format off */
    json_t *object = json_pack("{sI sI sI sI sI sI s[[fff][fff]]}",
                               "triangles", (json_int_t)info->triangles,
                               "unique_triangles", (json_int_t)info->unique_triangles,
                               "instances", (json_int_t)info->instances,
                               "meshes", (json_int_t)info->meshes,
                               "materials", (json_int_t)info->materials,
                               "cameras", (json_int_t)info->cameras,
                               "bounds", low[0], low[1], low[2], high[0], high[1], high[2]);
    if (!info->file_bytes)
        return object;
    json_t *cooked = json_pack("{sI sI sI sI sI sI sb}",
                               "clusters", (json_int_t)info->clusters,
                               "levels", (json_int_t)info->levels,
                               "root_triangles", (json_int_t)info->root_triangles,
                               "pages", (json_int_t)info->pages,
                               "file_bytes", (json_int_t)info->file_bytes,
                               "geometry_bytes", (json_int_t)info->geometry_bytes,
                               "face_ids", info->face_ids);
    /* clang-format on */
    if (json_object_update_new(object, cooked) == 0)
        return object;
    json_decref(object);
    return NULL;
}

Status command_info(const Options *options) {
    ScreeLogger logger = console_logger();
    ScreeAssetInfo info;
    TRY(check(scree_asset_inspect(options->file, &logger, &info), NULL));
    return print_result(info_to_json(&info), options->json, print_fields);
}
