#version 460
// A thread to an instance: culls it, then either draws its one cluster or starts the walk of the levels it may need.

#include "clusters/cull.glsl"

#include "clusters/cluster.glsl"

layout(binding = BIND_LEVELS) restrict readonly buffer Levels {
    Level levels[];
};
layout(binding = BIND_NODES) restrict readonly buffer Nodes {
    Node nodes[];
};

// A group is needed only if its parents' groups are, so the first level without one ends the search.
uint finest_needed_level(Mesh mesh, LodView lod) {
    uint level = mesh.level_count - 1;
    for (; level > 0; level--) {
        Level finer = levels[mesh.first_level + level - 1];
        if (!is_too_coarse(lod, finer.lod_sphere, finer.error))
            break;
    }
    return level;
}

// Queues the entry nodes of levels `first` to `end` - 1.
void start_walk(uint subject, uint first, uint end) {
    for (uint height = 0; height < setup.entry_heights; height++) {
        uint list = LIST(LIST_NODES + height, stage.phase), runs = 0;
        for (uint i = first; i < end; i++)
            runs += levels[i].height == height ? runs_for(levels[i].node_count) : 0;
        uint place = list_reserve(list, runs);
        for (uint i = first; i < end; i++)
            if (levels[i].height == height)
                place = list_write_runs(list, place, subject, levels[i].first_node, levels[i].node_count);
    }
}

void cull_instance(bool listed, uint subject) {
    uint verdict = OUTSIDE, level = 0;
    float size_px = 0;
    Mesh mesh;
    if (listed) {
        Instance instance = instances[subject_instance(subject)];
        if (instance_mesh(instance) != NO_MESH) {
            mesh = meshes[instance_mesh(instance)];
            vec3 low = vec3(mesh.low_x, mesh.low_y, mesh.low_z), high = vec3(mesh.high_x, mesh.high_y, mesh.high_z);
            verdict = test_box(instance, subject_view(subject), low, high, size_px);
        }
        if (verdict == VISIBLE)
            level = finest_needed_level(mesh, lod_view(instance, subject_view(subject)));
    }
    list_append_if(verdict == HIDDEN, LIST(LIST_INSTANCES, PHASE_LATE), uvec2(subject, 0));
    counter_add(COUNTER_INSTANCES, verdict == VISIBLE ? 1 : 0);

    // Levels of one cluster are in root pages, which are always there.
    bool is_single = verdict == VISIBLE && level >= mesh.first_single_level;
    uint cluster = 0, triangle_count = 0;
    if (is_single) {
        Node group = nodes[levels[mesh.first_level + level].first_node];
        cluster = page_table[group.page] + group.first;
        triangle_count = cluster_triangle_count(clusters[cluster].counts);
    }
    draw_cluster_if(is_single, subject, cluster, triangle_count, size_px);

    bool walks = verdict == VISIBLE && !is_single;
    if (subgroupBallot(walks) != uvec4(0)) {
        uint end = min(mesh.first_single_level + 1, mesh.level_count);
        start_walk(subject, walks ? mesh.first_level + level : 0, walks ? mesh.first_level + end : 0);
    }
}

void main() {
    const uint DEFERRED = LIST(LIST_INSTANCES, PHASE_LATE);
    uint count = stage.phase == PHASE_EARLY ? setup.instance_count : list_length(DEFERRED);
    uint turns = stage.phase == PHASE_EARLY ? setup.view_count : 1;
    // Neighbouring groups take the same instances to each view, and so find them in the cache.
    FOR_EACH_THREAD(thread, (count + LINEAR_GROUP - 1) / LINEAR_GROUP * LINEAR_GROUP * turns) {
        uint group = base_ / LINEAR_GROUP, index = group / turns * LINEAR_GROUP + gl_LocalInvocationID.x;
        uint subject = index << VIEW_BITS | group % turns;
        if (stage.phase == PHASE_LATE && index < count)
            subject = items[list_first(DEFERRED) + index].x;
        cull_instance(index < count, subject);
    }
}
