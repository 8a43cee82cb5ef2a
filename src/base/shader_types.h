/* Lets one header declare structs for both C and GLSL. Keep each vec4 and uvec4 at a multiple of 16 bytes, and the
 * struct's size too if it has one: then C and std430 agree. */
#ifndef SCREE_BASE_SHADER_TYPES_H
#define SCREE_BASE_SHADER_TYPES_H

#ifdef VULKAN /* defined by the GLSL compiler */

#define U32 uint
#define SHARED_STRUCT(Name) struct Name
#define SHARED_SIZE(Name, bytes)

#else

#include <stdint.h>

typedef uint32_t U32;
typedef float vec4[4];
typedef uint32_t uvec4[4];
#define SHARED_STRUCT(Name)                                                                                            \
    typedef struct Name Name;                                                                                          \
    struct Name
#define SHARED_SIZE(Name, bytes) _Static_assert(sizeof(Name) == (bytes), #Name " changed size");

#endif

#endif
