// Writing one of a batch's arrays. A group's z is its camera.
#ifndef OUTPUTS_CHANNEL_GLSL
#define OUTPUTS_CHANNEL_GLSL

#include "face_id.glsl"
#include "render/outputs/layout.h"
#include "variant.glsl"
#include "view.glsl"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

uvec2 thread_pixel(uint row) {
    return uvec2(gl_GlobalInvocationID.x,
                 (gl_WorkGroupID.y * ROWS_PER_THREAD + row) * SCREEN_GROUP_Y + gl_LocalInvocationID.y);
}

#define CHANNEL (VARIANT & CHANNEL_MASK)

layout(binding = BIND_IMAGE_INDICES) restrict readonly buffer ImageIndices {
    uint image_indices[];
};

layout(binding = BIND_OUTPUT) restrict buffer Array {
    uint words[];
};

layout(push_constant) uniform Push {
    ChannelConstants constants;
};

// From the world to the space that the frame asks for.
uvec3 normal_words(uint view, vec3 normal) {
    mat3 axes = mat3(normalize(VIEW(view, ray_dx).xyz), normalize(VIEW(view, ray_dy).xyz), VIEW(view, forward).xyz);
    return floatBitsToUint(constants.has_camera_normals != 0 ? normal * axes : normal);
}

// Stores as many words as the channel has.
void store_pixel(uint camera, uvec2 pixel, uvec3 value) {
    uvec2 size = view_size(camera);
    uint count = CHANNEL_WORDS(CHANNEL);
    uint first = ((image_indices[camera] * size.y + pixel.y) * size.x + pixel.x) * count;
    for (uint i = 0; i < count; i++)
        words[first + i] = value[i];
}

bool channel_has_ids() {
    return CHANNEL == CHANNEL_INSTANCE || CHANNEL == CHANNEL_TRIANGLE || CHANNEL == CHANNEL_ID_PAIR;
}

uvec3 id_words(uint instance, uint face_word) {
    return uvec3(CHANNEL == CHANNEL_TRIANGLE ? face_number(face_word) : instance, face_number(face_word), 0);
}

#endif
