#version 460
// A thread to a cluster of a needed group: draws it if it is fine enough, faces the eye and can be seen.

#include "clusters/cull.glsl"

#include "clusters/cluster.glsl"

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

void main() {
    uint list = LIST(LIST_CLUSTERS, stage.phase), length = list_length(list);
    FOR_EACH_THREAD(thread, length * RUN_LENGTH) {
        uint subject, index, verdict = OUTSIDE, triangle_count = 0;
        float size_px = 0;
        if (list_read_run(list, length, thread, subject, index)) {
            Cluster cluster = clusters[index];
            Instance instance = instances[subject_instance(subject)];
            uint view = subject_view(subject);
            LodView lod = lod_view(instance, view);
            vec3 low = vec3(cluster.low_x, cluster.low_y, cluster.low_z);
            vec3 high = low + vec3(cluster.extent_x, cluster.extent_y, cluster.extent_z);
            if (is_in_cut(cluster, instance, lod) && !faces_away(cluster, instance, lod, view, low, high))
                verdict = test_box(instance, view, low, high, size_px);
            triangle_count = cluster_triangle_count(cluster.counts);
        }
        list_append_if(verdict == HIDDEN, LIST(LIST_CLUSTERS, PHASE_LATE), uvec2(subject, make_run(index, 1)));
        draw_cluster_if(verdict == VISIBLE, subject, index, triangle_count, size_px);
    }
}
