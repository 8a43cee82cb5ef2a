// A point of a surface, ready to be lit, whichever path drew it.
#ifndef SHADING_SURFACE_GLSL
#define SHADING_SURFACE_GLSL

struct Surface {
    vec3 position;    // relative to the eye
    vec3 normal;      // on the side that is seen
    vec3 mesh_normal; // before normal mapping; shadows use it, as normal maps cast none
    vec4 base_color;
    vec3 emissive;
    float metallic, roughness, occlusion;
    bool unlit;
    float leaf_width; // on a flake of foliage, that of the leaves which it stands for; else 0
};

#endif
