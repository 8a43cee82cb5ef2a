/* The frame that the options ask for. */
#include "session.h"

#include <math.h>

void session_describe_frame(const Options *options, Session *session) {
    for (int i = 0; i < 3; i++) {
        session->background[i] = (float)options->background.color.xyz[i];
        session->sun_color[i] = (float)options->sun_color.xyz[i];
    }
    float error_px =
        isnan(options->error_px) ? (options->ids || options->barycentrics ? 0 : 1) : (float)options->error_px;
    session->frame = (ScreeFrameDesc){
        .width = options->size[0],
        .height = options->size[1],
        .error_px = error_px,
        .full_detail = error_px == 0,
        .path = (ScreePath)options->path,
        .raster = (ScreeRaster)options->raster,
        .sides = (ScreeSides)options->sides,
        .show = (ScreeShow)options->show,
        .tonemap = (ScreeTonemap)options->tonemap,
        .no_occlusion = !options->occlusion,
        .sky_up = {options->up.xyz[0], options->up.xyz[1], options->up.xyz[2]},
        .background = options->background.color.given ? session->background : NULL,
        .transparent = options->background.is_none,
        .to_sun = {options->sun.xyz[0], options->sun.xyz[1], options->sun.xyz[2]},
        .sun_color = options->sun_color.given ? session->sun_color : NULL,
        .exposure = (float)options->exposure,
        .fog_density = options->fog_density > 0 ? (float)options->fog_density : 0,
        .no_shadows = !options->shadows,
        .no_bloom = !options->bloom,
        .samples = options->samples,
        .depth_along = (uint64_t)options->depth_along,
        .normal_space = options->normal_space == SCREE_NORMALS_CAMERA ? SCREE_NORMALS_CAMERA : SCREE_NORMALS_WORLD,
    };
}

static ScreeLighting choose_lighting(const Options *options, bool has_captured_colors) {
    bool is_unlit = options->lighting == LIGHTING_AUTO ? options->cameras && has_captured_colors
                                                       : options->lighting == LIGHTING_UNLIT;
    return is_unlit ? SCREE_LIGHTING_UNLIT : SCREE_LIGHTING_LIT;
}

Status session_finish_frame(const Options *options, Session *session) {
    bool has_captured_colors = false, has_face_ids = true;
    for (size_t i = 0; i < session->assets.count; i++) {
        ScreeAssetInfo info = scree_asset_info(session->assets.items[i]);
        has_captured_colors |= info.has_captured_colors;
        has_face_ids &= info.face_ids;
    }
    const char *subject = session->assets.count > 1 ? "a file of the scene" : "it";
    session->frame.lighting = choose_lighting(options, has_captured_colors);
    if (options->barycentrics && !session->frame.full_detail)
        console_line("warning: with an --error above 0, --barycentrics is 0 wherever triangles are simplified");
    if (!(options->ids || options->barycentrics) || has_face_ids)
        return STATUS_DONE;
    if (options->barycentrics)
        return FAIL("%s: %s was cooked without --face-ids, so --barycentrics does not know the source triangles; cook "
                    "it again with --face-ids",
                    session->name, subject);
    if (session->frame.full_detail)
        return FAIL("%s: %s was cooked without --face-ids, so --ids cannot name triangles; cook it again with "
                    "--face-ids, or give --error 1 for instances only",
                    session->name, subject);
    console_line("warning: %s: %s was cooked without --face-ids, so --ids has instances only", session->name, subject);
    return STATUS_DONE;
}
