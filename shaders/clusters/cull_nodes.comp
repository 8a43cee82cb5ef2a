#version 460
// One step of the BVH traversal, with one thread per node. A node that passes the LOD, frustum and occlusion tests
// requests its page, and enqueues its children or, if it is a group, its clusters.

#include "clusters/cull.glsl"

// The entry rows in the first step, and the pool with its node pages in the others.
layout(binding = BIND_NODES) restrict readonly buffer Nodes {
    Node nodes[];
};

WorkItem cull_node(uint instance_view, uint index) {
    Node node = nodes[index];
    Instance instance = read_instance(instance_of(instance_view));
    LodView lod = lod_view(instance, view_of(instance_view));
    if (!is_too_coarse(lod, node.lod_sphere, node.error))
        return NOTHING;
    vec3 low = vec3(node.low_x, node.low_y, node.low_z), high = vec3(node.high_x, node.high_y, node.high_z);
    if (misses_member(instance, low, high))
        return NOTHING;
    pose_node_box(instance, low, high);
    float size_px;
    uint result = test_box(instance, view_of(instance_view), low, high, size_px);
    if (result != VISIBLE)
        return result == OCCLUDED_EARLY
                   ? WorkItem(LIST(LIST_NODES + pass_constants.traversal_step, PHASE_LATE), instance_view, index, 1)
                   : NOTHING;

    request_page(node.page, lod, node.lod_sphere, node.error);
    uint page_start = page_table[node.page];
    if (page_start == PAGE_ABSENT) {
        counters[VIEW_LACKS_PAGES(view_of(instance_view))] = 1;
        return NOTHING;
    }
    uint kind = node.is_inner != 0 ? LIST_NODES + pass_constants.traversal_step + 1 : LIST_CLUSTERS;
    if (kind == LIST_NODES + MAX_TRAVERSAL_STEPS) // only in a file whose node pages are deeper than it says
        return NOTHING;
    return WorkItem(LIST(kind, pass_constants.phase), instance_view, page_start + node.first, node.count);
}

void main() {
    work_queues_begin();
    uint list = LIST(LIST_NODES + pass_constants.traversal_step, pass_constants.phase), length = list_length(list);
    FOR_EACH_THREAD(thread, length * RUN_LENGTH) {
        uint instance_view, index;
        WorkItem work = NOTHING;
        if (list_read_run(list, length, thread, instance_view, index))
            work = cull_node(instance_view, index);
        enqueue(work);
    }
}
