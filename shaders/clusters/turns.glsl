// Which triangles a rasterizer's pass draws. On the full tier, all. On the portable tier, each material whose mask is
// in a texture has a pass of its own, and that of bin 0 draws the rest.
#ifndef CLUSTERS_TURNS_GLSL
#define CLUSTERS_TURNS_GLSL

#include "clusters/cluster.glsl"
#include "clusters/step.glsl"
#include "meshes.glsl"
#include "shading/materials.glsl"

#ifdef FULL_TIER
#define TRIANGLES_TAKE_TURNS(data, instance) false
#define IS_TURN_OF_MATERIAL(material) true
#define IS_TURN_OF_CLUSTER(data, instance) true
#define IS_TURN_OF_WINDINGS(windings) true
#define IS_FIRST_DRAWING true
#else
#include "variant.glsl"

bool is_turn_of_material(uint material) {
    bool samples = (materials[material].flags & MATERIAL_MASKED) != 0 && materials[material].base_color_map.slots != 0;
    return (samples ? materials[material].bin : 0) == stage.bin;
}

bool is_turn_of_cluster(ClusterData data, Instance instance) {
    if (!materials_have(instance, data.flags, CLUSTER_ANY_MASKED))
        return stage.bin == 0;
    bool any_range = false;
    for (uint range = 0; range < data.range_count; range++)
        any_range = any_range || is_turn_of_material(instance_material(instance, range_material(data, range)));
    return any_range;
}

#define HAS_MASKS ((VARIANT & VARIANT_MASKS) != 0)
#define TRIANGLES_TAKE_TURNS(data, instance)                                                                           \
    (HAS_MASKS && (stage.bin != 0 || materials_have(instance, data.flags, CLUSTER_ANY_MASKED)))
#define IS_TURN_OF_MATERIAL(material) (!HAS_MASKS || is_turn_of_material(material))
#define IS_TURN_OF_CLUSTER(data, instance) (!HAS_MASKS || is_turn_of_cluster(data, instance))
#define IS_TURN_OF_WINDINGS(windings) (windings != 0)
#define IS_FIRST_DRAWING (stage.draws_ids == 0)
#endif

#endif
