// Gives a user's shader the built-ins of a fragment shader, in a compute shader.
//
// A thread has no neighbours to take differences from, so it runs the shader for them too: at its pixel, to the right,
// below, and at its pixel again. The nth derivative that a run takes is the difference between the nth arguments of
// the runs before. If an argument then changes, because it depends on another derivative, the three last runs repeat.
// SHADER_DERIVATIVES is the most that one run may take.
#ifndef SHADING_FRAGMENT_BUILT_INS_GLSL
#define SHADING_FRAGMENT_BUILT_INS_GLSL

const uint RUN_AT_PIXEL = 0, RUN_TO_RIGHT = 1, RUN_BELOW = 2;

struct ShaderRun {
    uint place; // RUN_
    vec4 frag_coord;
    bool is_front_facing;
    // The rest are its results, and start as zero.
    uint derivative_count;
    bool has_new_arguments, discards;
};

ShaderRun shader_run;

vec4 scree_frag_coord() {
    return shader_run.frag_coord;
}

bool scree_front_facing() {
    return shader_run.is_front_facing;
}

// The shader goes on, as a helper invocation does.
void scree_discard() {
    shader_run.discards = true;
}

#if SHADER_DERIVATIVES > 0
struct Derivative {
    vec4 argument; // at the pixel
    vec4 dx, dy, next_dx;
};

Derivative shader_derivatives[SHADER_DERIVATIVES];

// The first runs get 1, which is safer than 0 to divide by or to take the logarithm of.
void reset_derivatives() {
    for (uint i = 0; i < SHADER_DERIVATIVES; i++)
        shader_derivatives[i] = Derivative(vec4(0), vec4(1), vec4(1), vec4(1));
}

// All three places must see the same results, so those change only after the last.
mat2x4 scree_differences(vec4 argument) {
    uint index = min(shader_run.derivative_count++, SHADER_DERIVATIVES - 1);
    Derivative known = shader_derivatives[index];
    mat2x4 result = mat2x4(known.dx, known.dy);
    if (shader_run.place == RUN_AT_PIXEL) {
        if (floatBitsToUint(argument) != floatBitsToUint(known.argument))
            shader_run.has_new_arguments = true;
        known.argument = argument;
    } else if (shader_run.place == RUN_TO_RIGHT) {
        known.next_dx = argument - known.argument;
    } else {
        known.dx = known.next_dx;
        known.dy = argument - known.argument;
    }
    shader_derivatives[index] = known;
    return result;
}
#else
void reset_derivatives() {
}

// Only code that never runs can call this.
mat2x4 scree_differences(vec4 argument) {
    return mat2x4(0);
}
#endif

#define DEFINE_DERIVATIVES(type, widened)                                                                              \
    type scree_dx(type v) {                                                                                            \
        return type(scree_differences(widened)[0]);                                                                    \
    }                                                                                                                  \
    type scree_dy(type v) {                                                                                            \
        return type(scree_differences(widened)[1]);                                                                    \
    }                                                                                                                  \
    type scree_width(type v) {                                                                                         \
        mat2x4 both = scree_differences(widened);                                                                      \
        return type(abs(both[0]) + abs(both[1]));                                                                      \
    }

DEFINE_DERIVATIVES(float, vec4(v, 0, 0, 0))
DEFINE_DERIVATIVES(vec2, vec4(v, 0, 0))
DEFINE_DERIVATIVES(vec3, vec4(v, 0))
DEFINE_DERIVATIVES(vec4, v)

#endif
