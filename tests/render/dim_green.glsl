void shade_material(inout Surface surface, MeshPoint point, vec3 eye) {
    surface.base_color.g /= 2;
}
