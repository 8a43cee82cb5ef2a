// Debug views, which show a surface's data instead of its lighting.
#ifndef SHADING_SHOW_GLSL
#define SHADING_SHOW_GLSL

#include "color.glsl"
#include "render/core/layout.h"
#include "render/lighting/layout.h"
#include "shading/false_colors.glsl"
#include "shading/surface.glsl"

const float HALF_MAX = 65504; // the largest value of the half-float scene colour

// The MATERIAL_ bits of the maps that a view shows.
uint shown_maps(uint show) {
    return show == SHOW_SHADED ? MATERIAL_ANY_MAP : show == SHOW_ALBEDO ? MATERIAL_BASE_COLOR_MAP : MATERIAL_NORMAL_MAP;
}

// `false_color` serves the views of clusters, triangles and levels.
vec3 shown_color(uint show, Surface surface, vec3 to_eye, vec3 false_color) {
    if (show == SHOW_ALBEDO)
        return surface.base_color.rgb;
    if (show == SHOW_NORMALS)
        return srgb_to_linear(surface.normal * 0.5 + 0.5);
    return false_color * (0.3 + 0.7 * abs(dot(surface.normal, to_eye)));
}

#endif
