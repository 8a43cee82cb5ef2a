#version 460
// One thread per instance: culls it, and finds the finest LOD level that it needs. If that level is a single group, its
// clusters are the whole cut. Otherwise BVH traversal starts at the level's entry nodes.

#include "clusters/cull.glsl"
#include "clusters/shortcuts.glsl"

layout(binding = BIND_LEVELS) restrict readonly buffer Levels {
    Level levels[];
};

// A binary search. A group is needed only if its parents' groups are, so an unneeded level rules out all finer ones.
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

WorkItem cull_instance(uint instance_view) {
    Instance instance = read_instance(instance_of(instance_view));
    if (instance_mesh(instance) == NO_MESH)
        return NOTHING;
    Mesh mesh = meshes[instance_mesh(instance)];
    vec3 low = vec3(mesh.low_x, mesh.low_y, mesh.low_z), high = vec3(mesh.high_x, mesh.high_y, mesh.high_z);
    pose_instance_box(instance, low, high);
    float size_px;
    uint result = test_box(instance, view_of(instance_view), low, high, size_px);
    if (result != VISIBLE)
        return result == OCCLUDED_EARLY ? WorkItem(LIST(LIST_DEFERRED_INSTANCES, PHASE_LATE), instance_view, 0, 1)
                                        : NOTHING;
    counter_add(COUNTER_INSTANCES, 1);

    LodView lod = lod_view(instance, view_of(instance_view));
    Level level = levels[finest_needed_level(mesh, lod)];
    uint page_start = level.page == NO_PAGE ? PAGE_ABSENT : page_table[level.page];
    if (page_start == PAGE_ABSENT)
        return WorkItem(LIST(LIST_NODES, pass_constants.phase), instance_view, level.first_entry, level.entry_count);
    request_page(level.page, lod, level.lod_sphere, level.error);
    uint first = page_start + level.first_cluster;
    return group_work(instance_view, first, level.cluster_count, size_px);
}

const uint MANY_INSTANCES = 1 << 16, VIEW_BLOCK = 8;

shared uint group_views;

// A bit for each view of the block that starts at `first_view`, set unless the instance's bounding sphere is outside
// one of its side planes.
uint likely_views(uint index, uint first_view) {
    Instance instance = read_instance(index);
    if (instance_mesh(instance) == NO_MESH)
        return 0;
    Mesh mesh = meshes[instance_mesh(instance)];
    vec3 low = vec3(mesh.low_x, mesh.low_y, mesh.low_z), high = vec3(mesh.high_x, mesh.high_y, mesh.high_z);
    pose_instance_box(instance, low, high);
    mat4x3 m = grid_to_eye(instance, VIEW(first_view, now));
    vec3 center = transform_point(m, (low + high) / 2);
    float radius = dot(vec3(length(m[0]), length(m[1]), length(m[2])), (high - low) * 0.51 + 1e-6 * abs(low));
    uint found = 0;
    for (uint view = first_view; view < min(first_view + VIEW_BLOCK, setup.view_count); view++) {
        if (VIEW(view, width) == 0)
            continue;
        Projection p = VIEW(view, now);
        vec3 shift = ((VIEW(first_view, now).eye_high - p.eye_high) + (VIEW(first_view, now).eye_low - p.eye_low)).xyz;
        vec4 point = vec4(center + shift, 1);
        float reach = radius + 1e-6 * length(shift);
        vec2 beyond = abs(vec2(dot(p.rows[0], point), dot(p.rows[1], point))) - dot(p.rows[3], point);
        vec2 slack = reach * (vec2(length(p.rows[0].xyz), length(p.rows[1].xyz)) + length(p.rows[3].xyz));
        found |= any(greaterThan(beyond, slack)) ? 0 : 1 << view - first_view;
    }
    return found;
}

// The views in which any of the group's instances may be visible. Neighbouring instances are often close in space.
uint cull_views(uint index, uint count, uint first_view) {
    group_views = 0;
    barrier();
    if (index < count)
        atomicOr(group_views, likely_views(index, first_view));
    barrier();
    uint found = group_views;
    barrier();
    return found;
}

void main() {
    work_queues_begin();
    const uint DEFERRED = LIST(LIST_DEFERRED_INSTANCES, PHASE_LATE);
    bool is_early = pass_constants.phase == PHASE_EARLY;
    uint count = is_early ? setup.instance_count : list_length(DEFERRED), view_count = is_early ? setup.view_count : 1;
    // With few instances, each view gets its own groups. Many instances fill the GPU anyway, and most are outside most
    // views, so a group first finds which views of a block its instances may touch.
    uint block_views = view_count > 1 && count >= MANY_INSTANCES ? VIEW_BLOCK : 1;
    uint blocks = (view_count + block_views - 1) / block_views, groups = (count + CULL_GROUP - 1) / CULL_GROUP * blocks;
    for (uint group = gl_WorkGroupID.x; group < groups; group += gl_NumWorkGroups.x) {
        uint index = group / blocks * CULL_GROUP + gl_LocalInvocationID.x, first_view = group % blocks * block_views;
        uint left = VIEW(first_view, width) != 0 ? 1 : 0;
        if (block_views > 1)
            left = cull_views(index, count, first_view);
        for (; left != 0; left &= left - 1) {
            WorkItem work = NOTHING;
            if (index < count)
                work = cull_instance(is_early ? index << view_bits() | first_view + uint(findLSB(left))
                                              : items[list_first(DEFERRED) + index].x);
            enqueue_long(work);
        }
    }
    clear_pixels();
}
