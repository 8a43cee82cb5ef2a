#version 460
// Copies the last word of a buffer, or the last texel of a texture.
#extension GL_EXT_samplerless_texture_functions : require

#if defined(SAMPLED)
layout(binding = 0) uniform utexture2D source;
#elif defined(STORAGE)
layout(binding = 0, r32ui) readonly uniform uimage2D source;
#else
layout(binding = 0) readonly buffer Source {
    uint words[];
};
#endif

layout(binding = 1) writeonly buffer Result {
    uint found;
};

void main() {
#if defined(SAMPLED)
    found = texelFetch(source, textureSize(source, 0) - 1, 0).x;
#elif defined(STORAGE)
    found = imageLoad(source, imageSize(source) - 1).x;
#else
    found = words[words.length() - 1];
#endif
}
