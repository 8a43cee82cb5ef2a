# A script: gives cmake/ShaderAnalysis.cmake one shader after another, and checks the traits that it finds. It takes the
# same GLSLANG, ROOT and FOLDER.

# `globals` and `body` have ~ for a semicolon.
function(expect traits derivatives globals body)
    string(REPLACE "~" ";" code "${globals}\nvoid shade_material(inout Surface s, MeshPoint p, vec3 eye) {\n${body}\n}\n")
    file(WRITE ${FOLDER}/case.glsl "${code}")
    execute_process(COMMAND ${CMAKE_COMMAND} -DGLSLANG=${GLSLANG} -DROOT=${ROOT} -DFOLDER=${FOLDER}
                            -DSOURCE=${FOLDER}/case.glsl -DSOURCE_FROM_FOLDER=case.glsl
                            "-DPROGRAMS=shading/shade_bin.comp;drawlist/draw.frag" -P ${ROOT}/cmake/ShaderAnalysis.cmake
        ERROR_VARIABLE notice COMMAND_ERROR_IS_FATAL ANY)
    file(STRINGS ${FOLDER}/traits.inc found)
    file(STRINGS ${FOLDER}/shade_bin.comp counted REGEX "define SHADER_DERIVATIVES")
    if(NOT found EQUAL traits OR NOT counted MATCHES " ${derivatives}$")
        message(SEND_ERROR "traits ${found} and '${counted}', not ${traits} and ${derivatives}, for:\n${code}${notice}")
    endif()
endfunction()

file(WRITE ${FOLDER}/own.glsl "float edge(float x) { return fwidth(x) + dFdy(x); } // no uvs, no discard\n")

# What the material pass runs.
expect(0 0 "" "s.base_color.rgb *= 2~ /* base_color.a */")
expect(68 0 "" "s.base_color.w = 0~ s.unlit = true~")
expect(10 0 "" "if (p.uvs.value.x > 0) discard~")
expect(0 5 "#include \"own.glsl\"" "for (int i = 0~ i < 3~ i++) s.roughness /= 2~ s.metallic = edge(edge(dFdx(eye.x)))~")
expect(0 0 "float scale = 2, seed~ const float roughness = 0.5~ float scree_time() { return unit_or_zero(vec3(1)).x~ }"
    "seed = scale~ s.roughness = roughness * seed * scree_time()~")

file(WRITE ${FOLDER}/lib/outer.glsl "#include \"cut.glsl\"\n") # which lies beside the file that includes this one
file(WRITE ${FOLDER}/cut.glsl "void cut(MeshPoint p) { if (p.uvs.value.x > 0) discard; }\n")
expect(10 0 "#include \"lib/outer.glsl\"" "cut(p)~")
expect(4 1 "#define BASE(what) s.base_##what\n#define DX dFdx" "BASE(color)[3] = DX(eye.x)~")

# Names that the programs around the code have too.
expect(0 0 "struct Own { float lighting~ }~ float lighting(Own own) { return own.lighting~ }
const float[2] setup = float[](1, 2)~
#define DEFINE(name) float name() { return 1~ }
DEFINE(pixels) DEFINE(items) vec3 emissive() { return vec3(1)~ } vec3 color, normal, mesh_normal~"
    "s.emissive = emissive() * lighting(Own(setup[0])) * items() * p.color.rgb * p.normal * s.mesh_normal~")
foreach(program IN ITEMS shade_bin.comp draw.frag)
    execute_process(COMMAND ${GLSLANG} --quiet --target-env vulkan1.1 "-P#extension GL_GOOGLE_include_directive : require"
                            -I${ROOT}/shaders -I${ROOT}/src -I${FOLDER} -DTEXTURED -DSTAGE_GBUFFER ${program}
        WORKING_DIRECTORY ${FOLDER} COMMAND_ERROR_IS_FATAL ANY)
endforeach()

# What only the draw list can.
expect(1 0 "#include \"own.glsl\"" "for (int i = 0~ i < 3~ i++) s.roughness = edge(s.roughness)~")
expect(9 0 "" "while (true) if (s.roughness++ > 9) discard~")
expect(1 0 "uvec2 seed = uvec2(1)~" "s.roughness = float(seed.x++)~")
expect(1 0 "vec2 at = gl_FragCoord.xy~" "s.roughness = at.x~")
expect(1 0 "" "s.roughness = float(gl_SampleID)~")
