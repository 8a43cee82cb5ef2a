#version 460
// A thread to a cluster of a needed group: draws it if it is fine enough, faces the eye and can be seen.

#include "clusters/draw_cluster.glsl"

// A cluster whose children are absent stands in for them.
bool is_in_cut(Cluster cluster, Instance instance, LodView lod) {
    return cluster.child_page == NO_PAGE || !is_too_coarse(lod, cluster.lod_sphere, cluster.error) ||
           page_table[meshes[instance_mesh(instance)].first_page + cluster.child_page] == PAGE_ABSENT;
}

// Tested on the grid, where the cone holds under any stretch or mirror.
bool faces_away(Cluster cluster, Instance instance, LodView lod, uint view, vec3 low, vec3 high) {
    if (setup.sides == SIDES_TWO ||
        (setup.sides == SIDES_AUTO && materials_have(instance, cluster.data, CLUSTER_ANY_TWO_SIDED)))
        return false;
    vec4 cone = unpackSnorm4x8(cluster.cone);
    mat3 to_grid = transpose(normal_matrix(instance));
    if (lod.is_orthographic)
        return dot(normalize(to_grid * views[view].forward.xyz), cone.xyz) > cone.w + 0.01;
    float grid_step = dot(to_grid * lod.grid_to_eye[0], vec3(1, 0, 0)); // what to_grid lacks of the true inverse
    vec3 from_eye = to_grid * transform_point(lod.grid_to_eye, (low + high) / 2) / grid_step;
    return dot(from_eye, cone.xyz) >= (cone.w + 0.01) * length(from_eye) + length(high - low) / 2;
}

bool draws_any_member(Instance instance, ClusterData data) {
    bool any_range = !cluster_has(data, CLUSTER_HAS_FINISHES);
    for (uint range = 0; range < data.range_count && !any_range; range++)
        any_range = draws_member(instance, range_member(data, range));
    return any_range;
}

// A cluster that was held back has passed all but the occlusion test.
Handover cull_cluster(uint subject, uint index, bool was_held) {
    Cluster cluster = CLUSTER_HEADER(index);
    Instance instance = instances[subject_instance(subject)];
    uint view = subject_view(subject);
    uvec3 first = uvec3(cluster.low_x, cluster.low_y, cluster.low_z);
    vec3 low = decode_position(first, cluster_flags(cluster));
    vec3 high =
        decode_position(first + uvec3(cluster.extent_x, cluster.extent_y, cluster.extent_z), cluster_flags(cluster));
    if (!was_held) {
        LodView lod = lod_view(instance, view);
        if (!is_in_cut(cluster, instance, lod) || faces_away(cluster, instance, lod, view, low, high) ||
            (instance_is_partial(instance) && !draws_any_member(instance, cluster_open(index))))
            return NOTHING;
    }
    float size_px;
    uint verdict = test_box(instance, view, low, high, size_px);
    if (verdict != VISIBLE)
        return verdict == HIDDEN ? Handover(LIST(LIST_HELD_CLUSTERS, PHASE_LATE), subject, index, 1) : NOTHING;
    return draw_cluster(subject, index, cluster.counts, size_px);
}

void main() {
    handovers_begin();
    const uint HELD = LIST(LIST_HELD_CLUSTERS, PHASE_LATE);
    uint list = LIST(LIST_CLUSTERS, stage.phase), length = list_length(list);
    uint held = stage.phase == PHASE_LATE ? list_length(HELD) : 0;
    FOR_EACH_THREAD(thread, held + length * RUN_LENGTH) {
        uvec2 item;
        Handover handover = NOTHING;
        if (thread < held)
            item = items[list_first(HELD) + thread];
        if (thread < held || list_read_run(list, length, thread - held, item.x, item.y))
            handover = cull_cluster(item.x, item.y, thread < held);
        hand_over(handover);
    }
}
