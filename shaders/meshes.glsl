// The table of meshes.
#ifndef MESHES_GLSL
#define MESHES_GLSL

#include "instance.glsl"

layout(binding = BIND_MESHES) restrict readonly buffer Meshes {
    Mesh meshes[];
};

// The place in the table of materials of the one that the instance's clusters call `number`.
uint instance_material(Instance instance, uint number) {
    uint mesh = instance_mesh(instance);
    return meshes[mesh].first_material + (number & meshes[mesh].material_mask);
}

#endif
