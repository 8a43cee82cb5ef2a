#version 460
layout(local_size_x = 1) in;
layout(constant_id = 0) const float scale = 1;
layout(binding = 0) readonly buffer Floats {
    float floats[];
};
layout(binding = 0) buffer Words {
    uint words[];
};

void main() {
    if (gl_WorkGroupID == uvec3(0))
        for (uint axis = 0; axis < 3; axis++)
            words[1 + axis] += gl_NumWorkGroups[axis] * uint(scale * floats[0]);
}
