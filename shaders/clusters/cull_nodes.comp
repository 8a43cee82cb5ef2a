#version 460
// A thread to a node, for one step of the walk: hands on its children or, for a group, its clusters.

#include "clusters/cull.glsl"

layout(binding = BIND_NODES) restrict readonly buffer Nodes {
    Node nodes[];
};

Handover cull_node(uint subject, uint index) {
    Node node = nodes[index];
    Instance instance = instances[subject_instance(subject)];
    LodView lod = lod_view(instance, subject_view(subject));
    if (!is_too_coarse(lod, node.lod_sphere, node.error))
        return NOTHING;
    vec3 low = vec3(node.low_x, node.low_y, node.low_z), high = vec3(node.high_x, node.high_y, node.high_z);
    if (misses_member(instance, low, high))
        return NOTHING;
    float size_px;
    uint verdict = test_box(instance, subject_view(subject), low, high, size_px);
    if (verdict != VISIBLE)
        return verdict == HIDDEN ? Handover(LIST(LIST_NODES + stage.walk_step, PHASE_LATE), subject, index, 1)
                                 : NOTHING;
    if (node.page == NO_PAGE)
        return Handover(LIST(LIST_NODES + stage.walk_step + 1, stage.phase), subject, node.first, node.count);

    want_page(node.page, lod, node.lod_sphere, node.error);
    uint page_start = page_table[node.page];
    if (page_start == PAGE_ABSENT)
        return NOTHING;
    return Handover(LIST(LIST_CLUSTERS, stage.phase), subject, page_start + node.first, node.count);
}

void main() {
    handovers_begin();
    uint list = LIST(LIST_NODES + stage.walk_step, stage.phase), length = list_length(list);
    FOR_EACH_THREAD(thread, length * RUN_LENGTH) {
        uint subject, index;
        Handover handover = NOTHING;
        if (list_read_run(list, length, thread, subject, index))
            handover = cull_node(subject, index);
        hand_over(handover);
    }
}
