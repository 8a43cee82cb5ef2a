// The end of every program that is built around a user's shade_material(); cmake/ShaderAnalysis.cmake appends it.

#ifdef SHADING_FRAGMENT_BUILT_INS_GLSL // in a compute shader
#define gl_FragCoord scree_frag_coord()
#define gl_FrontFacing scree_front_facing()
#define discard scree_discard()
#define dFdx scree_dx
#define dFdxFine scree_dx
#define dFdxCoarse scree_dx
#define dFdy scree_dy
#define dFdyFine scree_dy
#define dFdyCoarse scree_dy
#define fwidth scree_width
#define fwidthFine scree_width
#define fwidthCoarse scree_width
#endif

#include "material_shader.glsl"

void run_user_shader(inout Surface scree_surface, MeshPoint scree_point, vec3 scree_eye) {
    shade_material(scree_surface, scree_point, scree_eye);
}
