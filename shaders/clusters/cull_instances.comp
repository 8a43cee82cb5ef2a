#version 460
// A thread to an instance: culls it, and finds the finest level that it needs. Where that level is one group, it is the
// whole cut; otherwise the walk starts.

#include "clusters/cull.glsl"
#include "clusters/shortcuts.glsl"

layout(binding = BIND_LEVELS) restrict readonly buffer Levels {
    Level levels[];
};

// A group is needed only if its parents' groups are, so a level with none rules out all finer ones.
uint finest_needed_level(Mesh mesh, LodView lod) {
    uint finest = mesh.first_level, needed = finest + mesh.level_count - 1;
    while (finest < needed) {
        uint middle = (finest + needed) / 2;
        if (is_too_coarse(lod, levels[middle].lod_sphere, levels[middle].error))
            needed = middle;
        else
            finest = middle + 1;
    }
    return needed;
}

Handover cull_instance(uint subject) {
    Instance instance = instances[subject_instance(subject)];
    if (instance_mesh(instance) == NO_MESH)
        return NOTHING;
    Mesh mesh = meshes[instance_mesh(instance)];
    vec3 low = vec3(mesh.low_x, mesh.low_y, mesh.low_z), high = vec3(mesh.high_x, mesh.high_y, mesh.high_z);
    float size_px;
    uint verdict = test_box(instance, subject_view(subject), low, high, size_px);
    if (verdict != VISIBLE)
        return verdict == HIDDEN ? Handover(LIST(LIST_HELD_INSTANCES, PHASE_LATE), subject, 0, 1) : NOTHING;
    counter_add(COUNTER_INSTANCES, 1);

    LodView lod = lod_view(instance, subject_view(subject));
    Level level = levels[finest_needed_level(mesh, lod)];
    uint page_start = level.page == NO_PAGE ? PAGE_ABSENT : page_table[level.page];
    if (page_start == PAGE_ABSENT)
        return Handover(LIST(LIST_NODES, stage.phase), subject, level.first_entry, level.entry_count);
    want_page(level.page, lod, level.lod_sphere, level.error);
    uint first = page_start + level.first_cluster;
    return hand_on_group(subject, first, level.cluster_count, size_px);
}

void main() {
    handovers_begin();
    const uint HELD = LIST(LIST_HELD_INSTANCES, PHASE_LATE);
    uint count = stage.phase == PHASE_EARLY ? setup.instance_count : list_length(HELD);
    uint turns = stage.phase == PHASE_EARLY ? setup.view_count : 1;
    // Neighbouring groups take the same instances to each view, and so find them in the cache.
    FOR_EACH_THREAD(thread, (count + CULL_GROUP - 1) / CULL_GROUP * CULL_GROUP * turns) {
        uint group = thread / CULL_GROUP, index = group / turns * CULL_GROUP + gl_LocalInvocationID.x;
        Handover handover = NOTHING;
        if (index < count)
            handover = cull_instance(stage.phase == PHASE_EARLY ? index << VIEW_BITS | group % turns
                                                                : items[list_first(HELD) + index].x);
        hand_over_long(handover);
    }
    clear_pixels();
}
