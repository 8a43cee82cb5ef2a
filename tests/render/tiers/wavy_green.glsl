// Green waves, whose brightness shows the derivatives of the position: 1 if they are the renderer's own.
void shade_material(inout Surface surface, MeshPoint point, vec3 eye) {
    float ratio = length(dFdx(point.position)) / length(point.position_dx);
    surface.base_color.rgb = vec3(0, (0.5 + 0.4 * sin(9 * (point.position.x + eye.x))) * ratio, 0);
}
