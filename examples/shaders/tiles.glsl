// Glazed tiles that are fixed to the mesh, with joints that glow in waves. `surface` arrives as the material has it.
void shade_material(inout Surface surface, MeshPoint point, vec3 eye) {
    float joint_width = scree_parameters(0).x, glaze_roughness = scree_parameters(0).y;
    vec3 glaze = scree_instance_data().rgb;
    float tiles_per_unit = scree_instance_data().w;

    vec3 at = scree_mesh_position() * tiles_per_unit + 0.5;
    ivec3 tile = ivec3(floor(at));
    vec3 from_joint = 0.5 - abs(fract(at) - 0.5), pixel = fwidth(at);
    vec3 in_tile = clamp((from_joint - joint_width / 2) / max(pixel, 1e-6) + 0.5, 0, 1); // antialiased
    float joint = 1 - in_tile.x * in_tile.y * in_tile.z, glow = 1 + sin(at.y / 2 - scree_time());
    surface.base_color.rgb = ((tile.x + tile.y + tile.z) & 1) != 0 ? glaze : vec3(0.8);
    surface.roughness = glaze_roughness;
    surface.emissive = joint * glow * vec3(1, 0.3, 0.05);
}
