#include "render/drawlist/candidates.h"

#include <float.h>

/* Pads boxes for float rounding, here and in the plane tests. */
static const double RELATIVE_ROUNDING = 8 * FLT_EPSILON;

static void remove_candidate(Candidates *candidates, uint32_t slot) {
    uint32_t place = candidates->places.items[slot];
    if (place == NO_INDEX)
        return;
    size_t last = --candidates->instances.count;
    for (int corner = 0; corner < 2; corner++)
        for (int axis = 0; axis < 3; axis++)
            candidates->corners[corner][axis].items[place] = candidates->corners[corner][axis].items[last];
    candidates->instances.items[place] = candidates->instances.items[last];
    candidates->places.items[candidates->instances.items[place]] = place;
    candidates->places.items[slot] = NO_INDEX;
}

static ScreeResult add_candidate(Candidates *candidates, uint32_t slot) {
    for (int corner = 0; corner < 2; corner++)
        for (int axis = 0; axis < 3; axis++)
            TRY(ARRAY_RESERVE(candidates->corners[corner][axis], candidates->instances.count + 1));
    TRY(ARRAY_PUSH(candidates->instances, slot));
    candidates->places.items[slot] = (uint32_t)candidates->instances.count - 1;
    return SCREE_OK;
}

static void store_box(Candidates *candidates, uint32_t place, DBox box) {
    double low[3], high[3];
    dvec3_store(low, box.min);
    dvec3_store(high, box.max);
    for (int axis = 0; axis < 3; axis++) {
        candidates->corners[0][axis].items[place] = (float)(low[axis] - fabs(low[axis]) * RELATIVE_ROUNDING);
        candidates->corners[1][axis].items[place] = (float)(high[axis] + fabs(high[axis]) * RELATIVE_ROUNDING);
    }
}

static ScreeResult update_instance(Candidates *candidates, uint32_t slot, DrawGeometry *geometry) {
    const ScreeScene *scene = geometry->scene;
    const SceneInstance *instance = scene_instance(scene, slot);
    bool is_candidate =
        slots_is_live(&scene->instances, slot) && (candidates->kind == CANDIDATES_ALL || instance->is_in_draw_list);
    DBox box = is_candidate ? scene_instance_bounds(scene, instance) : dbox_empty();
    if (box.min.x > box.max.x) {
        remove_candidate(candidates, slot);
        return SCREE_OK;
    }
    const SceneMesh *mesh = scene_mesh(scene, instance->mesh);
    TRY(draw_geometry_request(geometry, mesh->shape_slot, candidates_draw_leaves(candidates, mesh)));
    if (candidates->places.items[slot] == NO_INDEX)
        TRY(add_candidate(candidates, slot));
    store_box(candidates, candidates->places.items[slot], box);
    return SCREE_OK;
}

ScreeResult candidates_update(Candidates *candidates, CandidateKind kind, DrawGeometry *geometry) {
    const Slots *slots = &geometry->scene->instances;
    if (kind != candidates->kind) {
        candidates->kind = kind;
        candidates->instances_seen = candidates->instances.count = candidates->places.count = 0;
    }
    if (kind == CANDIDATES_NONE)
        return SCREE_OK;
    Changes changes = candidates->instances_seen ? slots_changes(slots, candidates->instances_seen) : slots_all(slots);
    TRY(ARRAY_RESERVE(candidates->places, slots->count));
    while (candidates->places.count < slots->count)
        candidates->places.items[candidates->places.count++] = NO_INDEX;
    for (uint32_t i = 0; i < changes.count; i++)
        TRY(update_instance(candidates, changes_slot(&changes, i), geometry));
    candidates->instances_seen = slots->changes.end;
    return SCREE_OK;
}

ScreeBoxes candidates_boxes(const Candidates *candidates) {
    ScreeBoxes boxes = {.count = (uint32_t)candidates->instances.count};
    for (int axis = 0; axis < 3; axis++) {
        boxes.low[axis] = candidates->corners[0][axis].items;
        boxes.high[axis] = candidates->corners[1][axis].items;
    }
    return boxes;
}

void candidates_free(Candidates *candidates) {
    for (int corner = 0; corner < 2; corner++)
        for (int axis = 0; axis < 3; axis++)
            free(candidates->corners[corner][axis].items);
    free(candidates->instances.items);
    free(candidates->places.items);
}
