#version 460
layout(local_size_x = 4) in;
layout(constant_id = 0) const uint factor = 1;
layout(set = 0, binding = 0) buffer Values {
    uint values[];
};
layout(set = 2, binding = 5) uniform Terms {
    uint term;
};
layout(push_constant) uniform Push {
    uint unused, pushed;
};

void main() {
    values[gl_GlobalInvocationID.x] += gl_GlobalInvocationID.x * factor + term + pushed;
}
