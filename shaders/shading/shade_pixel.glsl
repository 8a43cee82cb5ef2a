// What the material pass does at a pixel, with or without bins.
#ifndef SHADING_SHADE_PIXEL_GLSL
#define SHADING_SHADE_PIXEL_GLSL

#ifndef FULL_TIER
#define UNIFORM_CASCADES // it has no storage buffer to spare
#endif

#include "shading/triangle_surface.glsl"

#include "clusters/facing.glsl"
#include "clusters/hit.glsl"
#include "meshes.glsl"
#include "shading/lighting.glsl"
#include "shading/scene_images.glsl"
#include "variant.glsl"

#define SHOW (VARIANT & SHOW_MASK)

TriangleSetup set_up(Hit hit, uint camera) {
    Instance instance = read_instance(hit.instance);
    uint material = instance_material(
        instance, shown_material(cluster_decode(hit.cluster, instance), hit.triangle, instance, camera));
    return triangle_setup(hit.instance, hit.cluster, hit.triangle, material, camera);
}

vec3 false_color(TriangleSetup t) {
    uint id = CLUSTER_HEADER(t.cluster).id, cluster = hash_uint(hash_uint(t.instance) + id);
    if (SHOW == SHOW_LOD)
        return color_of_level(id >> CLUSTER_LEVEL_SHIFT);
    return color_of_id(SHOW == SHOW_TRIANGLES ? cluster + t.triangle : cluster);
}

Shaded shade_triangle(TriangleSetup t, uint camera, vec2 position, vec3 to_eye) {
    Surface surface = triangle_surface(t, camera, position, shown_maps(SHOW));
    if (SHOW == SHOW_SHADED)
        return Shaded(light_surface(camera, surface, to_eye), surface_coverage(surface, to_eye));
    return Shaded(shown_color(SHOW, surface, to_eye, false_color(t)), OPAQUE_COVERAGE);
}

#endif
