// Green where the world's x is above 0, and clear elsewhere.
void shade_material(inout Surface surface, MeshPoint point, vec3 eye) {
    surface.base_color = vec4(0, 1, 0, point.position.x + eye.x > 0 ? 1 : 0);
}
