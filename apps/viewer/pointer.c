/* Gestures. Each begins by finding what is under the cursor, so that it suits a scene of any size. */
#include "viewer.h"

#include <stdio.h>

static const double RADIANS_PER_HEIGHT = 4;
static const double ZOOM_PER_NOTCH = 1.25;
static const double CLICK_SLACK_PX = 4;

typedef struct Hit {
    float depth; /* zero if nothing is there */
    uint32_t ids[2];
} Hit;

/* Snaps to the centre of a pixel. */
static Spot spot_at(const Viewer *viewer, float x, float y) {
    double density = SDL_GetWindowPixelDensity(viewer->window.sdl), height = viewer->frame->height;
    return (Spot){floor(x * density) + 0.5 - viewer->frame->width / 2.0, floor(y * density) + 0.5 - height / 2, height};
}

static ScreeFrameDesc one_pixel(const Viewer *viewer, Spot spot) {
    ScreeFrameDesc frame = *viewer->frame;
    frame.width = frame.height = frame.samples = 1;
    frame.camera = navigation_one_pixel(&frame.camera, spot);
    frame.culling_camera = NULL;
    frame.no_shadows = true;
    return frame;
}

Status pointer_prepare(const Viewer *viewer) {
    Hit hit;
    ScreeFrameDesc frame = one_pixel(viewer, (Spot){.height = viewer->frame->height});
    ScreePicture wanted = {.depth = &hit.depth, .ids = hit.ids};
    return check(scree_renderer_prepare(viewer->shown->stage.renderer, &frame, &wanted), viewer->shown->path);
}

static Hit probe(Viewer *viewer, Spot spot) {
    ScreeRenderer *renderer = viewer->shown->stage.renderer;
    Hit hit = {0};
    ScreeFrameDesc frame = one_pixel(viewer, spot);
    ScreePicture wanted = {.depth = &hit.depth, .ids = hit.ids};
    check(scree_renderer_capture(renderer, &frame, &wanted), viewer->shown->path);
    viewer->pointer.probed_frame = scree_renderer_stats(renderer).frame;
    drawing_restart(viewer); /* the renderer has lost its samples */
    return hit;
}

static void pick(Viewer *viewer, Spot spot) {
    Hit hit = probe(viewer, spot);
    if (hit.depth == 0) {
        panels_note(viewer, "nothing is there");
        return;
    }
    Text found = {0};
    Vector point = navigation_point(&viewer->frame->camera, spot, hit.depth);
    int decimals = (int)fmin(fmax(5 - floorf(log10f(hit.depth)), 0), 15); /* about as many as the depth is good for */
    text_add(&found, "instance %u", hit.ids[0]);
    if (hit.ids[1] != SCREE_NO_ID)
        text_add(&found, ", triangle %u", hit.ids[1]);
    text_add(&found, " at %.*f,%.*f,%.*f", decimals, point.x, decimals, point.y, decimals, point.z);
    panels_report(viewer, &found);
}

/* False if there is nothing, and then the anchor lies as deep as the target. */
static bool find_anchor(Viewer *viewer, Spot spot) {
    const ScreeCamera *camera = &viewer->frame->camera;
    float depth = probe(viewer, spot).depth;
    viewer->pointer.anchor = navigation_point(camera, spot, depth > 0 ? depth : navigation_target_depth(camera));
    return depth > 0;
}

static Drag choose_drag(Uint8 button) {
    if (button == SDL_BUTTON_RIGHT)
        return DRAG_LOOK;
    return button == SDL_BUTTON_LEFT && !(SDL_GetModState() & SDL_KMOD_SHIFT) ? DRAG_ORBIT : DRAG_PAN;
}

static void drag_to(Viewer *viewer, Spot spot) {
    Pointer *pointer = &viewer->pointer;
    ScreeCamera *camera = &viewer->frame->camera;
    double right = (spot.x - pointer->last.x) / spot.height, down = (spot.y - pointer->last.y) / spot.height;
    if (!pointer->is_dragging) {
        if (hypot(right, down) * spot.height < CLICK_SLACK_PX)
            return;
        pointer->is_dragging = true;
        if (pointer->drag != DRAG_LOOK && !find_anchor(viewer, pointer->last) && pointer->drag == DRAG_ORBIT)
            pointer->anchor = vector_load(camera->target);
    }
    if (pointer->drag == DRAG_PAN)
        navigation_pan(camera, pointer->anchor, spot);
    else if (pointer->drag == DRAG_ORBIT)
        navigation_turn(camera, viewer->up, pointer->anchor, right * RADIANS_PER_HEIGHT, down * RADIANS_PER_HEIGHT);
    else
        navigation_turn(camera, viewer->up, vector_load(camera->eye), right * RADIANS_PER_HEIGHT / 2,
                        down * RADIANS_PER_HEIGHT / 2);
    pointer->last = spot;
    drawing_restart_as_draft(viewer);
}

static double scene_size(const Viewer *viewer) {
    double bounds[2][3];
    scree_scene_bounds(viewer->shown->stage.scene, bounds);
    double size = vector_length(vector_sub(vector_load(bounds[1]), vector_load(bounds[0])));
    return size > 0 ? size : 1;
}

/* Zooming keeps the anchor under the cursor, so it serves until something else moves. */
static void zoom(Viewer *viewer, Spot spot, double notches) {
    Pointer *pointer = &viewer->pointer;
    ScreeCamera *camera = &viewer->frame->camera;
    double depth = navigation_depth_of(camera, pointer->anchor);
    Vector expected = navigation_point(camera, spot, depth);
    Vector beside = navigation_point(camera, (Spot){spot.x + CLICK_SLACK_PX, spot.y, spot.height}, depth);
    if (viewer->now > pointer->zooming_until || depth <= 0 ||
        vector_length(vector_sub(expected, pointer->anchor)) > vector_length(vector_sub(expected, beside)))
        find_anchor(viewer, spot);
    pointer->zooming_until = viewer->now + 1;

    /* It stops short of the near plane, and of losing the scene. */
    double size = scene_size(viewer), factor = pow(ZOOM_PER_NOTCH, fmin(fmax(notches, -10), 10));
    bool is_ortho = camera->ortho_height > 0;
    double reach = (is_ortho ? camera->ortho_height : navigation_depth_of(camera, pointer->anchor)) / factor;
    if (factor > 1 ? reach < fmax(1e-5 * size, is_ortho ? 0 : 2 * camera->near_distance) : reach > 1e3 * size)
        return;
    navigation_zoom(camera, pointer->anchor, factor);
    drawing_restart_as_draft(viewer);
}

void pointer_handle(Viewer *viewer, const SDL_Event *event) {
    Pointer *pointer = &viewer->pointer;
    if (event->type == SDL_EVENT_MOUSE_BUTTON_DOWN && !pointer->button) {
        pointer->button = event->button.button;
        pointer->drag = choose_drag(pointer->button);
        pointer->is_dragging = false;
        pointer->last = spot_at(viewer, event->button.x, event->button.y);
    } else if (event->type == SDL_EVENT_MOUSE_BUTTON_UP && event->button.button == pointer->button) {
        if (!pointer->is_dragging && pointer->button == SDL_BUTTON_LEFT)
            pick(viewer, pointer->last);
        pointer->button = 0;
    } else if (event->type == SDL_EVENT_MOUSE_MOTION && pointer->button) {
        drag_to(viewer, spot_at(viewer, event->motion.x, event->motion.y));
    } else if (event->type == SDL_EVENT_MOUSE_WHEEL && !pointer->button && event->wheel.y != 0) {
        zoom(viewer, spot_at(viewer, event->wheel.mouse_x, event->wheel.mouse_y), event->wheel.y);
    }
}

/* The speed is such that what lies ahead at the start is two seconds away. */
void pointer_fly(Viewer *viewer, double seconds) {
    const bool *held = SDL_GetKeyboardState(NULL);
    Vector direction = {held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A], held[SDL_SCANCODE_E] - held[SDL_SCANCODE_Q],
                        held[SDL_SCANCODE_W] - held[SDL_SCANCODE_S]};
    ScreeCamera *camera = &viewer->frame->camera;
    double *speed = &viewer->pointer.flying_speed;
    if (vector_length(direction) == 0) {
        *speed = 0;
    } else if (*speed == 0) {
        float ahead = probe(viewer, (Spot){.height = viewer->frame->height}).depth;
        if (ahead > 0)
            navigation_focus(camera, ahead);
        *speed = fmax(navigation_target_depth(camera) / 2, 1e-4 * scene_size(viewer));
    } else {
        double haste = SDL_GetModState() & SDL_KMOD_SHIFT ? 5 : 1;
        navigation_fly(camera, viewer->up, vector_scale(direction, *speed * haste * fmin(seconds, 0.5)));
        drawing_restart_as_draft(viewer);
    }
}
