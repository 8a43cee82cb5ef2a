// Sixteen shaders, by the value of PATTERN: four patterns in four colours.
void shade_material(inout Surface surface, MeshPoint point, vec3 eye) {
#if PATTERN % 4 == 0
    vec3 at = point.position + eye;
    float share = 0.5 + 0.5 * sin(40 * at.y + scree_time());
#elif PATTERN % 4 == 1
    ivec3 cell = ivec3(floor(scree_mesh_position() * 12));
    float share = float((cell.x + cell.y + cell.z) & 1);
#elif PATTERN % 4 == 2
    float share = pow(1 - abs(dot(surface.normal, normalize(point.position))), 2);
#else
    float share = fract(float(scree_instance()) * 0.618);
#endif
    const vec3 COLORS[4] = {vec3(0.8, 0.1, 0.05), vec3(0.1, 0.5, 0.1), vec3(0.05, 0.2, 0.8), vec3(0.9, 0.6, 0.1)};
    surface.base_color.rgb = mix(COLORS[PATTERN / 4], surface.base_color.rgb, share);
    surface.roughness = 0.3 + 0.5 * share;
}
