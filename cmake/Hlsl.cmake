# A script: translates the file SPIRV to HLSL with SPIRV_CROSS, and writes that to OUTPUT as a C string.
# The registers are those that src/rhi/d3d12/ expects.

# Shader model 5.1 has no 64-bit integers, subgroups or mesh shaders. Such a module opens with one of these capabilities.
file(READ ${SPIRV} head LIMIT 256 HEX)
if(head MATCHES "11000200(0b00|3d00|a314)0000")
    file(WRITE ${OUTPUT} "NULL\n")
    return()
endif()

# The HLSL compiler refuses to copy a struct that is only partly set.
execute_process(COMMAND ${SPIRV_CROSS} ${SPIRV} --hlsl --shader-model 51 --force-zero-initialized-variables
                        --hlsl-support-nonzero-basevertex-baseinstance --hlsl-flatten-matrix-vertex-input-semantics
    OUTPUT_VARIABLE hlsl COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\r" "" hlsl "\n${hlsl}")

function(rewrite pattern replacement)
    string(REGEX REPLACE "${pattern}" "${replacement}" hlsl "${hlsl}")
    set(hlsl "${hlsl}" PARENT_SCOPE)
endfunction()

# An array takes a register for each element, so each binding gets a space of its own: 10 * binding + set.
rewrite([=[register\(([bstu])([0-9]+), space([0-3])\)]=] [=[register(\10, space\2\3)]=])
rewrite([=[, space0([0-3])\)]=] [=[, space\1)]=])

# A buffer that this stage only reads is an unordered access view all the same if the pipeline can write it.
rewrite("\nByteAddressBuffer ([^ ]+) : register\\(t0, space([0-9]+)\\);" [=[

#ifdef SCREE_WRITABLE_\2
RWByteAddressBuffer \1 : register(u0, space\2);
#else
ByteAddressBuffer \1 : register(t0, space\2);
#endif]=])

# GLSL may declare one buffer as several blocks. HLSL allows one declaration.
rewrite("\n([a-z ]*R?W?ByteAddressBuffer) ([A-Za-z0-9_]+) : register\\(([tu]0), space([0-9]+)\\);" [=[

#ifndef SCREE_DECLARED_\4
#define SCREE_DECLARED_\4
\1 scree_buffer_\4 : register(\3, space\4);
#endif
#define \2 scree_buffer_\4]=])

# The first vertex and instance, or the group counts, come from the call itself or from its indirect arguments.
set(launch [=[
cbuffer ScreeLaunch : register(b0, space8) { uint4 scree_launch; };
ByteAddressBuffer scree_arguments : register(t0, space8);
#define SCREE_LAUNCH(i) (scree_launch.w ? scree_arguments.Load(4 * i) : scree_launch[i])
]=])
rewrite("cbuffer SPIRV_Cross_VertexInfo[^}]*};" "${launch}\
#define SPIRV_Cross_BaseVertex int(SCREE_LAUNCH(0))
#define SPIRV_Cross_BaseInstance int(SCREE_LAUNCH(1))")
rewrite("cbuffer SPIRV_Cross_NumWorkgroups[^}]*uint3 ([A-Za-z0-9_]+)[^}]*};" "${launch}\
#define \\1 uint3(SCREE_LAUNCH(0), SCREE_LAUNCH(1), SCREE_LAUNCH(2))")

# The one block that is still without a register holds the push constants.
rewrite("\n(cbuffer [A-Za-z0-9_]+)\n" "\n\\1 : register(b0, space9)\n")

# Specialization constants arrive as their bits.
rewrite("(static const float [A-Za-z0-9_]+) = (SPIRV_CROSS_CONSTANT_ID_[0-9]+)" [=[\1 = asfloat(\2)]=])

string(REPLACE "\n" "\\n\"\n\"" hlsl "${hlsl}")
file(WRITE ${OUTPUT} "\"${hlsl}\"\n")
