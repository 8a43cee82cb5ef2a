// Which faces of a cluster's triangles are drawn.
#ifndef CLUSTERS_SIDES_GLSL
#define CLUSTERS_SIDES_GLSL

#include "clusters/cluster.glsl"
#include "clusters/lists.glsl"
#include "clusters/pass_constants.glsl"
#include "meshes.glsl"
#include "shading/materials.glsl"

// Bits for the windings that are drawn, as seen in the image.
const uint COUNTER_CLOCKWISE = 1, CLOCKWISE = 2;
const uint NOTHING_DRAWN = 4; // from cluster_windings

#ifdef RASTER_HOOK
bool hook_draws(uint material);
#endif

bool routes_by_material() {
    return (VARIANT & VARIANT_ROUTES) != 0;
}

bool draws_material(uint material) {
#ifdef RASTER_HOOK
    if (!hook_draws(material))
        return false;
#endif
    return !routes_by_material() || (materials[material].flags & pass_constants.skipped_materials) == 0;
}

uint windings_of(Instance instance, bool two_sided) {
    if (two_sided)
        return COUNTER_CLOCKWISE | CLOCKWISE;
    return instance_is_mirrored(instance) ? CLOCKWISE : COUNTER_CLOCKWISE;
}

uint range_windings(ClusterData data, Instance instance, uint range) {
    uint material = instance_material(instance, range_material(data, range)), sides = SIDES_OF_MATERIAL;
    if (cluster_has(data, CLUSTER_HAS_FACE_STATES)) {
        if (!draws_member(instance, range_member(data, range)))
            return 0;
        sides = range_sides(data, range);
    }
    if (routes_by_material() && sides == SIDES_TWINNED) { // its two faces may belong to different rasterizers
        uint front = windings_of(instance, false), back = windings_of(instance, true) ^ front;
        return (draws_material(material) ? front : 0) |
               (draws_material(instance_material(instance, range_back_material(data, range))) ? back : 0);
    }
    if (!draws_material(material))
        return 0;
    bool is_blended_sheet = (VARIANT & VARIANT_MASKS) != 0 && sides >= SIDES_FRONT_SHEET &&
                            (materials[material].flags & MATERIAL_BLENDED) != 0;
    if (sides != SIDES_OF_MATERIAL && !is_blended_sheet)
        return windings_of(instance, sides == SIDES_TWINNED);
    return windings_of(instance, setup.sides == SIDES_AUTO ? (materials[material].flags & MATERIAL_TWO_SIDED) != 0
                                                           : setup.sides == SIDES_TWO);
}

// Whether the cluster's flags are too little to tell what to draw. Every material that is routed has a mask, so
// clusters without one are the standard rasterizers'.
bool needs_ranges(ClusterData data, Instance instance) {
#ifdef RASTER_HOOK
    return true;
#else
    return cluster_has(data, CLUSTER_HAS_FACE_STATES) ||
           (routes_by_material() && materials_have(instance, data.flags, CLUSTER_ANY_MASKED));
#endif
}

// The windings to draw, from the cluster's flags alone; 0 if the flags do not decide them.
uint flagged_windings(ClusterData data, Instance instance) {
    if (needs_ranges(data, instance))
        return 0;
    if (setup.sides != SIDES_AUTO)
        return windings_of(instance, setup.sides == SIDES_TWO);
    bool two_sided = materials_have(instance, data.flags, CLUSTER_ANY_TWO_SIDED);
    return two_sided && materials_have(instance, data.flags, CLUSTER_ANY_ONE_SIDED) ? 0
                                                                                    : windings_of(instance, two_sided);
}

// The windings that all the cluster's triangles share, or NOTHING_DRAWN; 0 if they differ.
uint cluster_windings(ClusterData data, Instance instance) {
#ifdef RASTER_HOOK
    if (!materials_have(instance, data.flags, CLUSTER_ANY_MASKED))
        return NOTHING_DRAWN;
#endif
    if (!needs_ranges(data, instance))
        return flagged_windings(data, instance);
    uint some = 0, every = COUNTER_CLOCKWISE | CLOCKWISE;
    for (uint range = 0; range < data.range_count; range++) {
        uint windings = range_windings(data, instance, range);
        some |= windings;
        every &= windings;
    }
    return routes_by_material() && some == 0 ? NOTHING_DRAWN : some == every ? every : 0;
}

// The windings to draw for one triangle; 0 if it is hidden.
uint drawn_windings(ClusterData data, Instance instance, uint triangle) {
    uint windings = flagged_windings(data, instance);
    return windings != 0 ? windings : range_windings(data, instance, cluster_range(data, triangle));
}

#endif
