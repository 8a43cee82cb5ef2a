// Glazed tiles that are fixed to the mesh, with joints that glow in waves. `surface` arrives as the material has it.
void shade_material(inout Surface surface, MeshPoint point, vec3 eye) {
    float tiles_per_unit = scree_parameters(0).x;
    vec3 at = scree_mesh_position() * tiles_per_unit + 0.5;
    ivec3 tile = ivec3(floor(at));
    vec3 from_joint = 0.5 - abs(fract(at) - 0.5), pixel = fwidth(at);
    vec3 in_tile = smoothstep(0.02 - pixel / 2, 0.021 + pixel / 2, from_joint); // antialiased
    float joint = 1 - in_tile.x * in_tile.y * in_tile.z, glow = 1 + sin(at.y / 2 - scree_time());
    surface.base_color.rgb = ((tile.x + tile.y + tile.z) & 1) != 0 ? scree_instance_data().rgb : vec3(0.8);
    surface.roughness = 0.2;
    surface.emissive = joint * glow * vec3(1, 0.3, 0.05);
}
