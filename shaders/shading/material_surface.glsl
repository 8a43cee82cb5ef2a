// Evaluates a material at a point of a mesh. Derivatives are explicit, so any shader stage may call these, in any
// control flow. `material` is an index into the material table. maps.glsl says which shaders see textures.
#ifndef SHADING_MATERIAL_SURFACE_GLSL
#define SHADING_MATERIAL_SURFACE_GLSL

#include "render/lighting/layout.h"
#include "shading/maps.glsl"
#include "shading/materials.glsl"
#include "shading/surface.glsl"
#include "variant.glsl"

const uint BASE_COLOR_MAP = 0, METALLIC_ROUGHNESS_MAP = 1, NORMAL_MAP = 2, OCCLUSION_MAP = 3, EMISSIVE_MAP = 4;

// UV set 0 in xy and set 1 in zw, and how they change from one pixel to the next.
struct Uvs {
    vec4 value, dx, dy;
};

// A mesh's attributes at a pixel, along the world's axes. Directions may have any length.
struct MeshPoint {
    vec3 position, position_dx, position_dy; // relative to the eye
    vec3 normal;                             // of the front, whichever side is seen
    vec4 tangent; // zero if there is none; w is the bitangent's sign, which a mirrored instance reverses
    vec4 color;   // linear; 1 if there is none
    Uvs uvs;
    bool is_front;
};

// Stands in for a map that has no tiles yet. A material's factors are usually 1, and alone would give rough metal.
const vec2 PLAIN_METALLIC_ROUGHNESS = vec2(0, 0.6);

bool material_has(uint material, uint flags) {
    return (materials[material].flags & flags) != 0;
}

bool has_other_maps() {
    return (VARIANT & VARIANT_BASE_MAPS_ONLY) == 0;
}

MapPoint map_transform(MaterialMap map, MapPoint at) {
    mat2 m = mat2(map.matrix);
    return MapPoint(m * at.uv + vec2(map.offset_u, map.offset_v), m * at.dx, m * at.dy);
}

MapPoint uv_set_point(Uvs uvs, bool is_second) {
    return is_second ? MapPoint(uvs.value.zw, uvs.dx.zw, uvs.dy.zw) : MapPoint(uvs.value.xy, uvs.dx.xy, uvs.dy.xy);
}

MapPoint map_point(MaterialMap map, Uvs uvs) {
    return map_transform(map, uv_set_point(uvs, has_other_maps() && (map.flags & MAP_SECOND_UV_SET) != 0));
}

// The samples of a material's maps.
struct MapValues {
    vec4 base_color;
    vec2 metallic_roughness;
    vec3 normal; // in tangent space; zero if there is none
    float occlusion;
    vec3 emissive;
};

// `maps` has the MATERIAL_ bits of those that are needed. It is a loop, so that a shader has one copy of map_sample.
MapValues material_maps(uint material, uint maps, Uvs uvs) {
    uint flags = materials[material].flags & (has_other_maps() ? MATERIAL_ANY_MAP : MATERIAL_BASE_COLOR_MAP);
    MapValues values =
        MapValues(vec4(1), (flags & MATERIAL_METALLIC_ROUGHNESS_MAP) != 0 ? PLAIN_METALLIC_ROUGHNESS : vec2(1), vec3(0),
                  1, vec3((flags & MATERIAL_EMISSIVE_MAP) != 0 ? 0 : 1));
#ifdef TEXTURED
    [[dont_unroll]] for (uint left = (flags & maps) / MATERIAL_BASE_COLOR_MAP; left != 0;) {
        uint kind = has_other_maps() ? uint(findLSB(left)) : BASE_COLOR_MAP;
        left = has_other_maps() ? left & left - 1 : 0;
        MaterialMap map = materials[material].maps[kind];
        MapSample sampled = map_sample(map, map_point(map, uvs));
        vec4 value = sampled.value;
        if (!sampled.exists)
            continue;
        if (kind == BASE_COLOR_MAP)
            values.base_color = value;
        if (kind == METALLIC_ROUGHNESS_MAP)
            values.metallic_roughness = value.bg;
        if (kind == NORMAL_MAP)
            values.normal = vec3((value.xy * 2 - 1) * materials[material].normal_scale, max(value.z * 2 - 1, 1e-3));
        if (kind == OCCLUSION_MAP)
            values.occlusion = value.r;
        if (kind == EMISSIVE_MAP)
            values.emissive = value.rgb;
    }
#endif
    return values;
}

float material_alpha(uint material, float vertex_alpha, Uvs uvs) {
    MaterialMap map = materials[material].maps[BASE_COLOR_MAP];
    MapSample sampled = map_sample(map, map_point(map, uvs));
    return vertex_alpha * materials[material].base_color.a * (sampled.exists ? sampled.value.a : 1);
}

// Whether the material's mask removes a point with this alpha.
bool material_cuts(uint material, float alpha) {
    return material_has(material, MATERIAL_MASKED) && alpha < materials[material].alpha_cutoff;
}

vec3 unit_or_zero(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

// A tangent from UV derivatives. xyz points along increasing u. w is the sign that turns cross(normal, tangent) towards
// decreasing v, which is up in the texture.
vec4 tangent_from_uvs(MeshPoint point, MapPoint at) {
    // Only ratios matter, and products of raw derivatives may underflow.
    vec4 uv = vec4(at.dx, at.dy);
    uv /= max(dot(abs(uv), vec4(1)), 1e-30);
    float turn = sign(uv.x * uv.w - uv.z * uv.y);
    vec3 along_u = (point.position_dx * uv.w - point.position_dy * uv.y) * turn;
    vec3 along_v = (point.position_dy * uv.x - point.position_dx * uv.z) * turn;
    return vec4(along_u, dot(cross(point.normal, along_u), along_v) > 0 ? -1 : 1);
}

vec3 mapped_normal(uint material, MeshPoint point, vec3 normal, vec3 bent) {
    MapPoint at = map_point(materials[material].maps[NORMAL_MAP], point.uvs);
    vec4 given = point.tangent.w != 0 ? point.tangent : tangent_from_uvs(point, at);
    vec3 tangent = unit_or_zero(given.xyz - normal * dot(normal, given.xyz));
    vec3 bitangent = cross(normal, tangent) * sign(given.w);
    return unit_or_zero(mat3(tangent, bitangent, normal) * bent);
}

// `maps` has the MATERIAL_ bits of the maps to sample. Each sample requests tiles, so leave out those that do not show.
Surface material_surface(uint material, MeshPoint point, uint maps) {
    MapValues values = material_maps(material, maps, point.uvs);
    Surface surface;
    surface.position = point.position;
    surface.normal = unit_or_zero(point.normal);
    surface.mesh_normal = point.is_front ? surface.normal : -surface.normal;
    surface.base_color = point.color * materials[material].base_color * values.base_color;
    surface.emissive =
        vec3(materials[material].emissive_r, materials[material].emissive_g, materials[material].emissive_b) *
        values.emissive;
    surface.metallic = materials[material].metallic * values.metallic_roughness.x;
    surface.roughness = materials[material].roughness * values.metallic_roughness.y;
    surface.occlusion = 1 + (values.occlusion - 1) * materials[material].occlusion_strength;
    surface.unlit = material_has(material, MATERIAL_UNLIT);
    surface.leaf_width = 0;
    if (values.normal.z > 0)
        surface.normal = mapped_normal(material, point, surface.normal, values.normal);
    surface.normal *= point.is_front ? 1 : -1;
    return surface;
}

#endif
