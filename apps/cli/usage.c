#include "usage.h"

#include "camera.h"
#include "image_files.h"
#include "paths.h"

#include <string.h>

Status usage_check_camera(const Options *options) {
    if ((options->fov_degrees > 0) + (options->ortho_height > 0) + (options->camera_model != NULL) > 1)
        return WRONG_USAGE("--fov, --ortho and --camera-model each choose the projection, so give only one");
    if (options->far_distance > 0 && options->far_distance <= options->near_distance)
        return WRONG_USAGE("--far must be beyond --near");
    if (options->camera_params.count && !options->camera_model)
        return WRONG_USAGE("--camera-params needs --camera-model");
    return options->camera_model ? camera_from_model(options, &(ScreeCamera){0}) : STATUS_DONE;
}

static Status check_with_poses(const Options *options) {
    if (options->eye.given || options->target.given || options->fov_degrees > 0 || options->ortho_height > 0 ||
        options->camera_model)
        return WRONG_USAGE("--cameras takes the place of --eye, --target, --fov, --ortho and --camera-model");
    if (options->stats || options->graph)
        return WRONG_USAGE("--stats and --graph describe one image, so they do not go with --cameras");
    if (!options->output && !options_name_data_files(options))
        return WRONG_USAGE("--cameras needs -o FOLDER or another output; see 'scree render --help'");
    return STATUS_DONE;
}

static Status check_without_poses(const Options *options) {
    if (options->shard.count || options->shard.is_auto || options->skip_existing || options->ignore_distortion ||
        options->applied_transform)
        return WRONG_USAGE("--shard, --skip-existing, --ignore-distortion and --applied-transform need --cameras");
    if (!options->output && !options_name_data_files(options) && !options->stats && !options->graph)
        return WRONG_USAGE("render needs -o OUT.png or another output; see 'scree render --help'");
    FileFormat named = options->depth ? format_of_path(options->depth) : FORMAT_UNKNOWN;
    const char *extension = options->depth ? strrchr(path_last_part(options->depth), '.') : NULL;
    if (extension && !named)
        return WRONG_USAGE("%s: the name of a depth file must end in .npy, .exr or .png", options->depth);
    if (named && named != file_format(options, FILE_DEPTH))
        return WRONG_USAGE("%s: its extension disagrees with --depth-format", options->depth);
    return STATUS_DONE;
}

Status usage_check_render(const Options *options) {
    TRY(options->cameras ? check_with_poses(options) : check_without_poses(options));
    if (!options->depth && (options->depth_format || options->depth_scale > 0 || options->depth_along))
        return WRONG_USAGE("--depth-format, --depth-scale and --depth-along need --depth");
    if (!options->normals && options->normal_space >= 0)
        return WRONG_USAGE("--normal-space needs --normals");
    if (options->depth_scale > 0 && file_format(options, FILE_DEPTH) != FORMAT_PNG)
        console_line(
            "warning: --depth-scale changes nothing, as only a PNG has steps; these depths are in scene units");
    if (options->shading_option && !options->output && options_name_data_files(options))
        console_line("warning: %s changes nothing, as nothing is shaded without -o", options->shading_option);
    return STATUS_DONE;
}
