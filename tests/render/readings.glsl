// Shows one of a shader's inputs as the colour. The first parameter chooses which; see test_material_shaders.c.

// Scree's own shaders have all these names too.
#define PI 3
const float TILE_SIZE = 0.5, MAX_BINS = 0.25;
struct Hit {
    float setup;
};
vec3 set_up(vec3 signed) {
    return signed *MAX_BINS + TILE_SIZE;
}

vec3 reading(int kind, Surface surface, MeshPoint point, vec3 eye) {
    vec3 world = point.position + eye;
    if (world.x > 0.1 && world.y > 0.1) // at this branch's edges, neighbours take different derivatives
        world.z = dFdx(world.y);
    float slope = dFdx(world.x * world.x), edge = fwidth(world.x + 2 * world.y);
    float nested = dFdy(world.y * edge);
    vec3 step = scree_mesh_position_dx() + scree_mesh_position_dy();
    switch (kind) {
    case 0:
        return scree_parameters(3).yzw;
    case 1:
        return scree_instance_data().rgb;
    case 2:
        return vec3(scree_time(), float(scree_instance()) / 16, 0);
    case 3:
        return set_up(scree_mesh_position());
    case 4:
        return point.uvs.value.xyz;
    case 5:
        return vec3(point.color.r, set_up(normalize(point.tangent.xyz)).xy);
    case 6:
        return vec3(slope * 4 + 0.5, edge * PI, -nested * 30);
    case 7:
        return vec3(gl_FragCoord.xy / 64, Hit(gl_FrontFacing ? 1 : 0).setup);
    case 8:
        return vec3(abs(step.xy), point.uvs.dx.x) * 8;
    case 9:
        return scree_sample(uint(scree_parameters(0).y), point).rgb;
    default:
        return surface.base_color.rgb;
    }
}

void shade_material(inout Surface surface, MeshPoint point, vec3 eye) {
    surface.base_color.rgb = reading(int(scree_parameters(0).x), surface, point, eye);
}
