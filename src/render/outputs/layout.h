/* The arrays that a batch can fill. C and GLSL both include this file. */
#ifndef SCREE_RENDER_OUTPUTS_LAYOUT_H
#define SCREE_RENDER_OUTPUTS_LAYOUT_H

#include "render/core/layout.h"

/* These passes do so little per pixel that, with one row per thread, launching groups would be the bottleneck. */
#define ROWS_PER_THREAD 4U

/* Specialization constant 0 of the shaders that write them. */
#define CHANNEL_COLOR 0U /* tone mapping writes this one */
#define CHANNEL_DEPTH 1U
#define CHANNEL_NORMAL 2U
#define CHANNEL_INSTANCE 3U
#define CHANNEL_TRIANGLE 4U
#define CHANNEL_BARYCENTRIC 5U
#define CHANNEL_ID_PAIR 6U /* instance and triangle side by side, as ScreePicture has them */
#define CHANNEL_COUNT 7U
#define CHANNEL_MASK 7U /* VARIANT_NORMAL_OFFSETS is a higher bit */

/* The values of ScreeDepthAlong. */
#define DEPTH_AUTO 0U
#define DEPTH_AXIS 1U
#define DEPTH_RAY 2U

/* Push constants of the shaders that write channels. */
SHARED_STRUCT(ChannelConstants) {
    U32 depth_along;
    U32 has_camera_normals;
};

#define CHANNEL_WORDS(channel)                                                                                         \
    ((channel) == CHANNEL_NORMAL || (channel) == CHANNEL_BARYCENTRIC ? 3U : (channel) == CHANNEL_ID_PAIR ? 2U : 1U)

#endif
