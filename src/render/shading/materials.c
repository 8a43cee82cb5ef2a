#include "render/shading/materials.h"

Material material_for_gpu(const StageMaterial *from) {
    const ScreeMaterialDesc *factors = &from->factors;
    return (Material){
        .base_color = {factors->base_color[0], factors->base_color[1], factors->base_color[2], factors->base_color[3]},
        .emissive_r = factors->emissive[0],
        .emissive_g = factors->emissive[1],
        .emissive_b = factors->emissive[2],
        .flags = (factors->two_sided ? MATERIAL_TWO_SIDED : 0) | (factors->unlit ? MATERIAL_UNLIT : 0) |
                 (factors->alpha_mode == SCREE_ALPHA_MASK ? MATERIAL_MASKED : 0),
        .metallic = factors->metallic,
        .roughness = factors->roughness,
        .normal_scale = factors->normal_scale,
        .occlusion_strength = factors->occlusion_strength,
        .alpha_cutoff = factors->alpha_cutoff,
    };
}
