// Gives a user's shader the built-ins of a fragment shader, in a compute shader.
//
// A thread has no neighbours to take differences from, so it runs the shader for them too: at its pixel, to the right,
// below, and at its pixel again. The nth derivative that a run takes is the difference between the nth arguments of
// the runs before. If an argument then changes, because it depends on another derivative, the three last runs repeat.
// Where a neighbour branches to other derivatives than the pixel does, the opposite neighbour takes its place.
// SHADER_DERIVATIVES is the most that one run may take.
#ifndef SHADING_FRAGMENT_BUILT_INS_GLSL
#define SHADING_FRAGMENT_BUILT_INS_GLSL

const uint RUN_AT_PIXEL = 0, RUN_TO_RIGHT = 1, RUN_BELOW = 2;

struct ShaderRun {
    uint place; // RUN_
    float side; // 1, or -1 for the opposite neighbour
    vec4 frag_coord;
    bool is_front_facing;
    // The rest are its results, and start as zero.
    uint derivative_count;
    uint path; // a hash of the source lines of its derivatives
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
    vec4 dx, dy, next_dx, next_dy;
};

Derivative shader_derivatives[SHADER_DERIVATIVES];

// The first runs get 1, which is safer than 0 to divide by or to take the logarithm of.
void reset_derivatives() {
    for (uint i = 0; i < SHADER_DERIVATIVES; i++)
        shader_derivatives[i] = Derivative(vec4(0), vec4(1), vec4(1), vec4(1), vec4(1));
}

// All three places must see the same results, so those change only at the pixel.
mat2x4 scree_differences(vec4 argument, int line) {
    shader_run.path = shader_run.path * 8191 + uint(line);
    uint index = min(shader_run.derivative_count++, SHADER_DERIVATIVES - 1);
    Derivative known = shader_derivatives[index];
    if (shader_run.place == RUN_AT_PIXEL) {
        if (floatBitsToUint(argument) != floatBitsToUint(known.argument))
            shader_run.has_new_arguments = true;
        known = Derivative(argument, known.next_dx, known.next_dy, known.next_dx, known.next_dy);
    } else if (shader_run.place == RUN_TO_RIGHT) {
        known.next_dx = (argument - known.argument) * shader_run.side;
    } else {
        known.next_dy = (argument - known.argument) * shader_run.side;
    }
    shader_derivatives[index] = known;
    return mat2x4(known.dx, known.dy);
}
#else
void reset_derivatives() {
}

// Only code that never runs can call this.
mat2x4 scree_differences(vec4 argument, int line) {
    return mat2x4(0);
}
#endif

#define DEFINE_DERIVATIVES(type, widened)                                                                              \
    type scree_dx(type v, int line) {                                                                                  \
        return type(scree_differences(widened, line)[0]);                                                              \
    }                                                                                                                  \
    type scree_dy(type v, int line) {                                                                                  \
        return type(scree_differences(widened, line)[1]);                                                              \
    }                                                                                                                  \
    type scree_width(type v, int line) {                                                                               \
        mat2x4 both = scree_differences(widened, line);                                                                \
        return type(abs(both[0]) + abs(both[1]));                                                                      \
    }

DEFINE_DERIVATIVES(float, vec4(v, 0, 0, 0))
DEFINE_DERIVATIVES(vec2, vec4(v, 0, 0))
DEFINE_DERIVATIVES(vec3, vec4(v, 0))
DEFINE_DERIVATIVES(vec4, v)

#endif
