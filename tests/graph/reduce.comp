#version 460
// Sums two by two texels into one of the next mip, in each workgroup.
#extension GL_EXT_samplerless_texture_functions : require

layout(binding = 0) uniform utexture2D finer;
layout(binding = 1, r32ui) writeonly uniform uimage2D coarser;

void main() {
    ivec2 texel = ivec2(gl_WorkGroupID.xy);
    uvec4 sum = uvec4(0);
    for (int i = 0; i < 4; i++)
        sum += texelFetch(finer, 2 * texel + ivec2(i & 1, i >> 1), 0);
    imageStore(coarser, texel, sum);
}
