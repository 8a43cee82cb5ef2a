#version 460
// One thread per cluster of a selected group. Enqueues the cluster for rasterization if it is in the LOD cut and passes
// backface, frustum and occlusion culling.

#include "clusters/draw_cluster.glsl"

// A skinned vertex is a convex combination of its positions under its joints, so the union of the joints' boxes holds
// it.
void pose_cluster_box(Instance instance, uint cluster, inout vec3 low, inout vec3 high) {
    if (!instance_is_posed(instance))
        return;
    ClusterData data = cluster_decode(cluster, instance);
    Deformer deformer = data.deformer;
    if (!deforms(deformer))
        return;
    PoseHeader pose = read_pose(instance);
    uint header = deformer.vertices - DEFORMATION_HEADER_WORDS;
    float morphed = min(uintBitsToFloat(pool[header + 1]) * pose.morph_weight, pose.morph_reach);
    vec3 corner = low, size = high - low;
    low = vec3(1e38);
    high = vec3(-1e38);
    if (deformer.joint_count == 0) {
        include_moved_box(mat3x4(1), corner + size / 2, size / 2 + morphed, 0, low, high);
        return;
    }
    [[dont_unroll]] for (uint at = deformer.vertices + data.vertex_count * deformer.stride; at < data.attributes;
                         at += DEFORMATION_JOINT_WORDS) {
        uint first = pool[at], second = pool[at + 1];
        vec3 from = vec3(uvec3(first >> 16, first >> 24, second) & 0xFF) * size / JOINT_BOX_ONE;
        vec3 to = vec3(uvec3(second) >> uvec3(8, 16, 24) & 0xFF) * size / JOINT_BOX_ONE;
        include_moved_box(read_joint(deformer.joint_rows, min(first & 0xFFFF, deformer.joint_count - 1)),
                          corner + (from + to) / 2, (to - from) / 2 + morphed, 0, low, high);
    }
}

// A cluster is in the cut if it is a leaf, if it is fine enough, or if its children are not resident.
bool is_in_cut(Cluster cluster, LodView lod) {
    return cluster.child_page == NO_PAGE || !is_too_coarse(lod, cluster.lod_sphere, cluster.error) ||
           page_table[cluster.child_page] == PAGE_ABSENT;
}

// Normal cone culling (Shirman and Abi-Ezzi, "The Cone of Normals Technique for Fast Processing of Curved Patches",
// 1993). It runs in grid space, where the cone stays valid under any scale or mirroring.
bool faces_away(Cluster cluster, Instance instance, LodView lod, uint view, vec3 low, vec3 high) {
    if (lod.is_posed || setup.sides == SIDES_TWO ||
        (setup.sides == SIDES_AUTO && materials_have(instance, cluster.data, CLUSTER_ANY_TWO_SIDED)))
        return false;
    vec4 cone = unpackSnorm4x8(cluster.cone);
    mat3 to_grid = transpose(normal_matrix(instance));
    if (lod.is_orthographic)
        return dot(normalize(to_grid * VIEW(view, forward).xyz), cone.xyz) > cone.w + 0.01;
    float grid_step = dot(to_grid * lod.grid_to_eye[0], vec3(1, 0, 0)); // to_grid is the inverse times this
    vec3 from_eye = to_grid * transform_point(lod.grid_to_eye, (low + high) / 2) / grid_step;
    return dot(from_eye, cone.xyz) >= (cone.w + 0.01) * length(from_eye) + length(high - low) / 2;
}

bool draws_any_member(Instance instance, ClusterData data) {
    bool any_range = !cluster_has(data, CLUSTER_HAS_FACE_STATES);
    for (uint range = 0; range < data.range_count && !any_range; range++)
        any_range = draws_member(instance, range_member(data, range));
    return any_range;
}

// A deferred cluster has already passed every test except occlusion.
WorkItem cull_cluster(uint instance_view, uint index, bool was_deferred) {
    Cluster cluster = CLUSTER_HEADER(index);
    Instance instance = read_instance(instance_of(instance_view));
    uint view = view_of(instance_view);
    uvec3 first = uvec3(cluster.low_x, cluster.low_y, cluster.low_z);
    vec3 low = decode_position(first, cluster_flags(cluster));
    vec3 high =
        decode_position(first + uvec3(cluster.extent_x, cluster.extent_y, cluster.extent_z), cluster_flags(cluster));
    if (!was_deferred) {
        LodView lod = lod_view(instance, view);
        if (!is_in_cut(cluster, lod) || faces_away(cluster, instance, lod, view, low, high) ||
            (instance_is_partial(instance) && !draws_any_member(instance, cluster_decode(index, instance))))
            return NOTHING;
    }
    pose_cluster_box(instance, index, low, high);
    float size_px;
    uint result = test_box(instance, view, low, high, size_px);
    if (result != VISIBLE)
        return result == OCCLUDED_EARLY ? WorkItem(LIST(LIST_DEFERRED_CLUSTERS, PHASE_LATE), instance_view, index, 1)
                                        : NOTHING;
    return draw_cluster(instance_view, index, cluster.counts, size_px);
}

void main() {
    work_queues_begin();
    const uint DEFERRED = LIST(LIST_DEFERRED_CLUSTERS, PHASE_LATE);
    uint list = LIST(LIST_CLUSTERS, pass_constants.phase), length = list_length(list);
    uint deferred = pass_constants.phase == PHASE_LATE ? list_length(DEFERRED) : 0;
    FOR_EACH_THREAD(thread, deferred + length * RUN_LENGTH) {
        uvec2 item;
        WorkItem work = NOTHING;
        if (thread < deferred)
            item = items[list_first(DEFERRED) + thread];
        if (thread < deferred || list_read_run(list, length, thread - deferred, item.x, item.y))
            work = cull_cluster(item.x, item.y, thread < deferred);
        enqueue(work);
    }
}
