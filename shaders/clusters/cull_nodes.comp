#version 460
// A thread to a node, for one height of the trees: queues its children or, for a group, its clusters.

#include "clusters/cull.glsl"

layout(binding = BIND_NODES) restrict readonly buffer Nodes {
    Node nodes[];
};
layout(binding = BIND_PAGE_WANTS) restrict buffer PageWants {
    uint page_wants[];
};

// Tells streaming that the cut needs this group, and how wrong the picture is without it.
void want_page(Node group, LodView lod) {
    float scale = sqrt(lod.scale_squared);
    float distance = length(transform_point(lod.grid_to_eye, group.lod_sphere.xyz)) - group.lod_sphere.w * scale;
    float excess = group.error * scale * lod.factor / (lod.is_orthographic ? 1 : max(distance, 1e-30));
    uint want = uint(clamp(1 + WANT_STEPS * log2(excess), 1, WANT_MOST));
    if (page_wants[group.page] < want) // many instances want the same few pages
        atomicMax(page_wants[group.page], want);
}

void main() {
    uint list = LIST(LIST_NODES + stage.height, stage.phase), length = list_length(list);
    uint next_list = LIST(stage.height == 0 ? LIST_CLUSTERS : LIST_NODES + stage.height - 1, stage.phase);
    FOR_EACH_THREAD(thread, length * RUN_LENGTH) {
        uint subject, index, verdict = OUTSIDE, first = 0, count = 0;
        if (list_read_run(list, length, thread, subject, index)) {
            Node node = nodes[index];
            Instance instance = instances[subject_instance(subject)];
            LodView lod = lod_view(instance, subject_view(subject));
            vec3 low = vec3(node.low_x, node.low_y, node.low_z), high = vec3(node.high_x, node.high_y, node.high_z);
            float size_px;
            if (is_too_coarse(lod, node.lod_sphere, node.error))
                verdict = test_box(instance, subject_view(subject), low, high, size_px);
            if (verdict == VISIBLE) {
                uint base = 0;
                if (stage.height == 0) {
                    want_page(node, lod);
                    base = page_table[node.page];
                }
                first = base + node.first;
                count = base == PAGE_ABSENT ? 0 : node.count;
            }
        }
        list_append_if(verdict == HIDDEN, LIST(LIST_NODES + stage.height, PHASE_LATE),
                       uvec2(subject, make_run(index, 1)));
        list_write_runs(next_list, list_reserve(next_list, runs_for(count)), subject, first, count);
    }
}
