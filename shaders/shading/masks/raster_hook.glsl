// Makes a rasterizer draw the materials of one user's shader, and test the alpha that it leaves; see clusters/raster.h.

#include "clusters/facing.glsl"
#include "shading/triangle_surface.glsl"

bool hook_draws(uint material) {
    return material_has(material, MATERIAL_SHADER_MASK) && materials[material].shader == pass_constants.hook_word;
}

struct Mask {
    TriangleSetup triangle;
    uint view;
    ivec2 pixel;
};

Mask mask_setup(uint id, uint view, ivec2 pixel) {
    uvec2 item = id_item(id);
    Instance instance = read_instance(instance_of(item.x));
    uint material = shown_material(cluster_decode(item.y, instance), id_triangle(id), instance, view);
    return Mask(
        triangle_setup(instance_of(item.x), item.y, id_triangle(id), instance_material(instance, material), view), view,
        pixel);
}

void write_masked_fragment(Mask mask, ivec2 offset, uint pixel, float depth, uint id) {
    if (material_has(mask.triangle.material, MATERIAL_BLENDED) && depth > 0)
        depth = uintBitsToFloat(solid_depth_bits(floatBitsToUint(depth)));
    if (fragment_is_hidden(pixel, depth))
        return;
    sampling_camera = camera_of(mask.view);
    Surface surface = triangle_surface(mask.triangle, mask.view, vec2(mask.pixel + offset) + 0.5, MATERIAL_ANY_MAP);
    if (!material_cuts(mask.triangle.material, surface.base_color.a))
        write_fragment(pixel, depth, id);
}
