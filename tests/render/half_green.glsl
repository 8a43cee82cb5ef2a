// Green where the world's x is above 0, and clear elsewhere. Discarded where its y is above 1.5.
void shade_material(inout Surface surface, MeshPoint point, vec3 eye) {
    if (point.position.y + eye.y > 1.5)
        discard;
    surface.base_color = vec4(0, 1, 0, point.position.x + eye.x > 0 ? 1 : 0);
}
