// A counter-clockwise rectangle in clip space. Each instance or mesh group lies one width further right.
layout(push_constant) uniform Push {
    vec4 rect;
    uint packed_color;
    float depth;
};

vec4 corner_position(uint corner, uint copy) {
    vec2 corners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    return vec4(mix(rect.xy, rect.zw, corners[corner] + vec2(copy, 0)), depth, 1);
}
