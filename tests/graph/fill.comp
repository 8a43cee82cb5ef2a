#version 460
// Sets a word of a buffer, or a texel, in each workgroup.

layout(push_constant) uniform Push {
    uint tag;
};

#ifdef TEXTURE
layout(binding = 0, r32ui) writeonly uniform uimage2D target;
#else
layout(binding = 0) writeonly buffer Target {
    uint words[];
};
#endif

void main() {
#ifdef TEXTURE
    imageStore(target, ivec2(gl_WorkGroupID.xy), uvec4(tag));
#else
    words[gl_WorkGroupID.x] = tag;
#endif
}
