// Specialization constant 0, as VARIANT.
#ifndef VARIANT_GLSL
#define VARIANT_GLSL

#ifdef FULL_TIER
layout(constant_id = 0) const uint VARIANT = 0;
#else
layout(constant_id = 0) const uint VARIANT_CONSTANT = 0;

// Expressions of the bare constant would compile to OpSpecConstantOp, which wgpu's translator lacks.
uint variant() {
    return VARIANT_CONSTANT;
}
#define VARIANT variant()
#endif

#endif
