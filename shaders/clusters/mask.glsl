// Alpha testing, for every rasterizer. Without VARIANT_MASKS none of this is compiled in.
#ifndef CLUSTERS_MASK_GLSL
#define CLUSTERS_MASK_GLSL

#include "clusters/facing.glsl"
#include "clusters/fragment.glsl"
#include "clusters/pass_constants.glsl"
#include "meshes.glsl"
#include "render/lighting/layout.h"
#include "shading/cluster_point.glsl"

uint camera_of(uint view) {
#ifdef FULL_TIER
    uint bits = VARIANT;
#else
    uint bits = pass_constants.variant;
#endif
    return (bits & VARIANT_DEPTH_ONLY) != 0 ? view / MAX_CASCADES : view;
}

// Whether write_masked_fragment is slow for this cluster. Without colours and UVs, a standard mask's alpha is constant.
bool has_costly_fragments(ClusterData data, Instance instance) {
#ifndef RASTER_HOOK
    if (!cluster_has(data, CLUSTER_HAS_COLORS | CLUSTER_HAS_UV0 | CLUSTER_HAS_UV1))
        return false;
#endif
    return materials_have(instance, data.flags, CLUSTER_ANY_MASKED);
}

#ifdef RASTER_HOOK
#include "raster_hook.glsl" // see clusters/raster.h
#else
// Per-triangle setup for evaluating alpha at pixels near a reference pixel.
struct Mask {
    bool is_blended;
    bool applies; // if false, the fields below are unset
    uint material, camera;
#ifdef LENS // its rays are not linear in the pixel position
    mat3 shape;
    uint view;
#else
    WeightPlanes planes;
#endif
    mat3x4 uvs;
    vec3 alphas;
    bool is_baked; // so it has no UVs, and the map counts as opaque
};

Mask mask_setup(uint id, uint view, ivec2 pixel) {
    Mask mask;
    mask.is_blended = mask.applies = false;
    if ((VARIANT & VARIANT_MASKS) == 0)
        return mask;
    uvec2 item = id_item(id);
    Instance instance = read_instance(instance_of(item.x));
    if (!materials_have(instance, CLUSTER_HEADER(item.y).data, CLUSTER_ANY_MASKED))
        return mask;
    ClusterData data = cluster_decode(item.y, instance);
    mask.material = instance_material(instance, shown_material(data, id_triangle(id), instance, view));
    mask.is_blended = material_has(mask.material, MATERIAL_BLENDED);
    // Tinted glass needs no test at each pixel.
    bool varies = cluster_has(data, CLUSTER_HAS_COLORS) || material_has(mask.material, MATERIAL_BASE_COLOR_MAP);
    mask.applies = varies ? material_has(mask.material, MATERIAL_MASKED)
                          : material_cuts(mask.material, materials[mask.material].base_color.a);
    if (!mask.applies)
        return mask;
    mask.camera = camera_of(view);
    VertexLayout at = cluster_vertex_layout(data);
    uvec3 corners = cluster_corners(data, id_triangle(id));
    mat3 shape = triangle_from_eye(data, corners, grid_to_eye(instance, VIEW(view, now)));
#ifdef LENS
    mask.shape = shape;
    mask.view = view;
#else
    mask.planes = weight_planes(view, vec2(pixel) + 0.5, shape[0], shape[1], shape[2]);
#endif
    mask.uvs = triangle_uvs(data, at, corners);
    mask.alphas = cluster_has(data, CLUSTER_HAS_COLORS) ? transpose(triangle_colors(data, at, corners))[3] : vec3(1);
    mask.is_baked = is_baked(cluster_baked_triangle(data, at, id_triangle(id), instance));
    return mask;
}

Weights mask_weights(Mask mask, ivec2 offset) {
#ifdef LENS
    return weights_at(weight_planes(mask.view, vec2(offset) + 0.5, mask.shape[0], mask.shape[1], mask.shape[2]),
                      vec2(0));
#else
    return weights_at(mask.planes, vec2(offset));
#endif
}

// `offset` is this pixel's position relative to the one given to mask_setup, which with a lens must be the first.
void write_masked_fragment(Mask mask, ivec2 offset, uint pixel, float depth, uint id) {
    if ((VARIANT & VARIANT_MASKS) != 0 && mask.is_blended && depth > 0)
        depth = uintBitsToFloat(solid_depth_bits(floatBitsToUint(depth)));
    if ((VARIANT & VARIANT_MASKS) != 0 && mask.applies) {
        if (fragment_is_hidden(pixel, depth))
            return;
        Weights weights = mask_weights(mask, offset);
        // From corner 0, so that equal alphas stay exact for a cutoff of 1.
        float vertex_alpha = mask.alphas.x + dot(mask.alphas.yz - mask.alphas.x, weights.value.yz);
        sampling_camera = mask.camera;
        float alpha = vertex_alpha * materials[mask.material].base_color.a;
        if (!mask.is_baked)
            alpha = material_alpha(mask.material, vertex_alpha, uvs_at(mask.material, mask.uvs, weights));
        if (material_cuts(mask.material, alpha))
            return;
    }
    write_fragment(pixel, depth, id);
}
#endif

#endif
