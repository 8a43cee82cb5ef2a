/* The keys: one table gives both what they do and their help. */
#include "viewer.h"

typedef struct Key {
    SDL_Keycode codes[3];
    void (*act)(Viewer *viewer, SDL_Keycode key); /* NULL for a line of help alone */
    const char *name, *help;
    enum {
        ANY_TIME,
        NEEDS_FILE,
        CHANGES_IMAGE
    } kind;
} Key;

#pragma GCC diagnostic ignored "-Wunused-parameter"

static const char *on_or_off(bool on) {
    return on ? "on" : "off";
}

static void frame_all(Viewer *viewer, SDL_Keycode key) {
    ScreeFrameDesc *frame = viewer->frame;
    frame->camera.near_distance = viewer->shown->options.near_distance;
    frame->camera.far_distance = viewer->shown->options.far_distance;
    vector_store(frame->camera.up, viewer->up);
    scree_scene_fit_camera(viewer->shown->session.scene, (double)frame->width / frame->height, &frame->camera);
}

static void go_home(Viewer *viewer, SDL_Keycode key) {
    viewer->frame->camera = viewer->first_camera;
    viewer_set_up(viewer, viewer->first_up);
}

static void switch_up(Viewer *viewer, SDL_Keycode key) {
    bool to_z = viewer->up.z < 0.5;
    viewer_set_up(viewer, (Vector){0, !to_z, to_z});
    frame_all(viewer, key);
    panels_note(viewer, "%s is up", to_z ? "z" : "y");
}

static void animate(Viewer *viewer, SDL_Keycode key) {
    Session *session = &viewer->shown->session;
    Playback *playback = &viewer->playback;
    if (!playback->count) {
        panels_note(viewer, "there is no animation");
        return;
    }
    playback->is_playing = key == SDLK_N || !playback->is_playing;
    if (key == SDLK_N) {
        playback->animation = (playback->animation + 1) % playback->count;
        playback->seconds = 0;
    }
    ScreeAnimationInfo info;
    if (scree_model_animation(session->scene, session->model, playback->animation, &info) == SCREE_OK)
        panels_note(viewer, "%s animation %u of %u  %s", playback->is_playing ? "playing" : "paused",
                    playback->animation + 1, playback->count, info.name ? info.name : "");
}

static void ask_for_screenshot(Viewer *viewer, SDL_Keycode key) {
    viewer->wants_screenshot = true;
}

/* Prints enough digits to reproduce the image. */
static void add_point(Text *flags, const char *name, const double xyz[3], double precision) {
    text_add(flags, "%s ", name);
    for (int i = 0; i < 3; i++) {
        double rounded = fabs(xyz[i]) < precision ? 0 : xyz[i];
        int digits = (int)fmin(ceil(log10(fmax(fabs(rounded) / precision, 10))), 17);
        text_add(flags, "%.*g%s", digits, rounded, i < 2 ? "," : " ");
    }
}

static void print_camera(Viewer *viewer, SDL_Keycode key) {
    const ScreeFrameDesc *frame = viewer->frame;
    const ScreeCamera *camera = &frame->camera;
    double precision = 1e-7 * navigation_target_depth(camera);
    Text flags = {0};
    add_point(&flags, "--eye", camera->eye, precision);
    add_point(&flags, "--target", camera->target, precision);
    add_point(&flags, "--up", camera->up, 1e-7 * vector_length(vector_load(camera->up)));
    if (camera->fov_degrees > 0 && camera->ortho_height == 0)
        text_add(&flags, "--fov %.7g ", camera->fov_degrees);
    if (camera->near_distance > 0)
        text_add(&flags, "--near %.7g ", camera->near_distance);
    if (viewer->playback.seconds > 0 && viewer->playback.animation == 0)
        text_add(&flags, "--time %.7g ", viewer->playback.seconds);
    text_add(&flags, "--size %ux%u", frame->width, frame->height);
    SDL_SetClipboardText(flags.lines);
    panels_report(viewer, &flags);
}

static void choose_show(Viewer *viewer, SDL_Keycode key) {
    viewer->frame->show = (ScreeShow)(key - SDLK_1);
    panels_note(viewer, "showing %s", panels_show_name(viewer->frame->show));
}

/* A frame of every triangle of a huge scene could take minutes. */
static bool confirms_full_detail(Viewer *viewer, SDL_Keycode key) {
    const Session *session = &viewer->shown->session;
    uint64_t triangles = document_triangles(viewer->shown);
    uint64_t max_unconfirmed = scree_device_info(session->device)->kind == SCREE_DEVICE_SOFTWARE ? 20000000 : 500000000;
    if (triangles <= max_unconfirmed || (viewer->warned_key == key && viewer->now < viewer->note_until))
        return true;
    panels_note(viewer, "that draws up to %.0f million triangles a frame; press it again to go on",
                (double)triangles / 1e6);
    viewer->warned_key = key;
    return false;
}

static void change_error(Viewer *viewer, SDL_Keycode key) {
    const float finest = 0.25F, coarsest = 64;
    ScreeFrameDesc *frame = viewer->frame;
    bool finer = key == SDLK_MINUS || key == SDLK_KP_MINUS;
    float error = finer ? frame->error_px / 2 : fminf(fmaxf(frame->error_px * 2, finest), coarsest);
    if (error < finest && !frame->full_detail && !confirms_full_detail(viewer, key))
        return;
    frame->full_detail = error < finest;
    frame->error_px = frame->full_detail ? 0 : error;
    panels_note(viewer, "error %g px", frame->error_px);
}

static void switch_path(Viewer *viewer, SDL_Keycode key) {
    bool to_cpu = viewer->frame->path == SCREE_PATH_GPU;
    if (to_cpu && !confirms_full_detail(viewer, key))
        return;
    viewer->frame->path = to_cpu ? SCREE_PATH_CPU : SCREE_PATH_GPU;
    panels_note(viewer, to_cpu ? "the CPU's draw list, in full detail" : "GPU-driven clusters");
}

static void switch_occlusion(Viewer *viewer, SDL_Keycode key) {
    viewer->frame->no_occlusion = !viewer->frame->no_occlusion;
    panels_note(viewer, "occlusion culling %s", on_or_off(!viewer->frame->no_occlusion));
}

static void freeze(Viewer *viewer, SDL_Keycode key) {
    bool freezes = !viewer->frame->culling_camera;
    viewer->frozen_camera = viewer->frame->camera;
    viewer->frame->culling_camera = freezes ? &viewer->frozen_camera : NULL;
    panels_note(viewer, freezes ? "culling is frozen: move away to see the cut" : "culling follows the camera");
}

static void switch_shadows(Viewer *viewer, SDL_Keycode key) {
    viewer->frame->no_shadows = !viewer->frame->no_shadows;
    panels_note(viewer, "shadows %s", on_or_off(!viewer->frame->no_shadows));
}

static void switch_vsync(Viewer *viewer, SDL_Keycode key) {
    viewer->mode.no_vsync = !viewer->mode.no_vsync;
    panels_note(viewer, "vsync %s", on_or_off(!viewer->mode.no_vsync));
}

static void switch_buffers(Viewer *viewer, SDL_Keycode key) {
    viewer->mode.image_count = viewer->mode.image_count == 2 ? 3 : 2;
    panels_note(viewer, "%s buffering", viewer->mode.image_count == 2 ? "double" : "triple");
}

static void cycle_stats(Viewer *viewer, SDL_Keycode key) {
    viewer->detail = (viewer->detail + 1) % DETAIL_COUNT;
}

static void switch_help(Viewer *viewer, SDL_Keycode key) {
    viewer->shows_help = !viewer->shows_help;
}

static void leave(Viewer *viewer, SDL_Keycode key) {
    viewer->is_closing = !viewer->shows_help;
    viewer->shows_help = false;
}

/* clang-format off */
static const Key table[] = {
    {.name = "drag", .help = "orbit"},
    {.name = "middle drag", .help = "pan (or Shift and drag)"},
    {.name = "right drag", .help = "look around"},
    {.name = "wheel", .help = "zoom to the cursor"},
    {.name = "click", .help = "pick"},
    {.name = "WASD Q E", .help = "fly; Shift is faster"},
    {{SDLK_F}, frame_all, "F", "frame all", CHANGES_IMAGE},
    {{SDLK_R, SDLK_HOME}, go_home, "R", "return to the first view", CHANGES_IMAGE},
    {{SDLK_U}, switch_up, "U", "y or z is up", CHANGES_IMAGE},
    {{SDLK_SPACE, SDLK_N}, animate, "Space, N", "play or pause, next animation", NEEDS_FILE},
    {{SDLK_P, SDLK_F12}, ask_for_screenshot, "P", "save a screenshot", NEEDS_FILE},
    {{SDLK_C}, print_camera, "C", "print and copy the camera", NEEDS_FILE},
    {{SDLK_1, SDLK_2, SDLK_3}, choose_show, "1 2 3", "shaded, albedo, normals", CHANGES_IMAGE},
    {{SDLK_4, SDLK_5}, choose_show, "4 5", "clusters, triangles", CHANGES_IMAGE},
    {{SDLK_6, SDLK_7}, choose_show, "6 7", "level of detail, overdraw", CHANGES_IMAGE},
    {{SDLK_MINUS, SDLK_KP_MINUS}, change_error, "-", "halve the error", CHANGES_IMAGE},
    {{SDLK_PLUS, SDLK_EQUALS, SDLK_KP_PLUS}, change_error, "+", "double the error", CHANGES_IMAGE},
    {{SDLK_G}, switch_path, "G", "GPU or CPU path", CHANGES_IMAGE},
    {{SDLK_O}, switch_occlusion, "O", "occlusion culling", CHANGES_IMAGE},
    {{SDLK_X}, freeze, "X", "freeze the culling camera", CHANGES_IMAGE},
    {{SDLK_L}, switch_shadows, "L", "shadows", CHANGES_IMAGE},
    {{SDLK_V}, switch_vsync, "V", "vsync", ANY_TIME},
    {{SDLK_B}, switch_buffers, "B", "double or triple buffering", ANY_TIME},
    {{SDLK_T}, cycle_stats, "T", "figures, pass times, or none", ANY_TIME},
    {{SDLK_H, SDLK_F1}, switch_help, "H", "this list", ANY_TIME},
    {{SDLK_ESCAPE}, leave, "Esc", "close this list, or quit", ANY_TIME},
    {.name = "drop files", .help = "open them"},
};
/* clang-format on */

static const Key *find_key(SDL_Keycode code) {
    for (const Key *key = table; code && key < table + COUNT_OF(table); key++)
        for (size_t i = 0; i < COUNT_OF(key->codes); i++)
            if (key->codes[i] == code)
                return key;
    return NULL;
}

void keys_press(Viewer *viewer, SDL_Keycode code) {
    const Key *key = find_key(code);
    if (!key || (key->kind != ANY_TIME && !viewer->shown))
        return;
    key->act(viewer, code);
    viewer->stats_until = 0;
    if (key->kind == CHANGES_IMAGE)
        drawing_restart(viewer);
}

void keys_describe(Text *help) {
    for (const Key *key = table; key < table + COUNT_OF(table); key++)
        text_add(help, "%-12s %s\n", key->name, key->help);
}
