void shade_material(inout Surface surface, MeshPoint point, vec3 eye) {
    surface.base_color.rgb = vec3(0, 0.5, 0);
}
