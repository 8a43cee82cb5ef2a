// The end of every program that is built around a user's shade_material(); cmake/ShaderAnalysis.cmake appends it.

#ifdef SHADING_FRAGMENT_BUILT_INS_GLSL // in a compute shader
#define gl_FragCoord scree_frag_coord()
#define gl_FrontFacing scree_front_facing()
#define discard scree_discard()
#define dFdx(v) scree_dx(v, __LINE__)
#define dFdxFine(v) scree_dx(v, __LINE__)
#define dFdxCoarse(v) scree_dx(v, __LINE__)
#define dFdy(v) scree_dy(v, __LINE__)
#define dFdyFine(v) scree_dy(v, __LINE__)
#define dFdyCoarse(v) scree_dy(v, __LINE__)
#define fwidth(v) scree_width(v, __LINE__)
#define fwidthFine(v) scree_width(v, __LINE__)
#define fwidthCoarse(v) scree_width(v, __LINE__)
#endif

#include "material_shader.glsl"

void run_user_shader(inout Surface scree_surface, MeshPoint scree_point, vec3 scree_eye) {
    shade_material(scree_surface, scree_point, scree_eye);
}
