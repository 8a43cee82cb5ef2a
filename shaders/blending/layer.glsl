// Shades a blended surface, whichever path drew it.
#ifndef BLENDING_LAYER_GLSL
#define BLENDING_LAYER_GLSL

#include "blending/fragments.glsl"
#include "shading/lighting.glsl"
#include "shading/show.glsl"

// `show` is SHOW_SHADED or SHOW_ALBEDO; in other views, blended surfaces are solid.
Layer shade_layer(uint show, uint camera, Surface surface, vec3 to_eye) {
    if (!(surface.base_color.a > 0))
        return Layer(vec4(0), false);
    vec3 color = show == SHOW_SHADED ? light_surface(camera, surface, to_eye) : surface.base_color.rgb;
    return Layer(vec4(min(color, HALF_MAX), min(surface.base_color.a, 1)), surface.unlit);
}

#endif
