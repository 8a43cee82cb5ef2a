// Shades a cluster's fragment, with the code of the material pass.
#ifndef BLENDING_CLUSTER_LAYER_GLSL
#define BLENDING_CLUSTER_LAYER_GLSL

#ifndef FULL_TIER
#define UNIFORM_CASCADES // it has no storage buffer to spare
#endif

#include "shading/triangle_surface.glsl"

#include "blending/layer.glsl"
#include "clusters/facing.glsl"
#include "clusters/hit.glsl"
#include "meshes.glsl"

Hit fragment_hit(uint fragment) {
    return decode_hit(uvec2(fragment_words[fragment + FRAGMENT_ID], fragment_depth(fragment)));
}

uint hit_material(Hit hit, uint camera) {
    Instance instance = read_instance(hit.instance);
    return instance_material(instance,
                             shown_material(cluster_decode(hit.cluster, instance), hit.triangle, instance, camera));
}

// `position` is the pixel's centre.
Layer cluster_layer(uint fragment, uint camera, vec2 position) {
    Hit hit = fragment_hit(fragment);
    TriangleSetup t = triangle_setup(hit.instance, hit.cluster, hit.triangle, hit_material(hit, camera), camera);
    uint show = VARIANT & SHOW_MASK;
    return shade_layer(show, camera, triangle_surface(t, camera, position, shown_maps(show)),
                       -normalize(view_ray(camera, position).direction));
}

#endif
