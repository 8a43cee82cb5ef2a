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

// Whether it stands for the instances of the attached members of a joined mesh.
bool instance_draws_members(Instance instance) {
    return meshes[instance_mesh(instance)].member == EVERY_MEMBER;
}

// The instance whose triangles of that member the instance of a joined mesh stands for, or NO_ID.
uint member_owner(Instance instance, uint member) {
    return meshes[meshes[instance_mesh(instance)].first_mesh + member].owner;
}

bool draws_member(Instance instance, uint member) {
    if (!instance_is_partial(instance))
        return true;
    return instance_draws_members(instance) ? member_owner(instance, member) != NO_ID
                                            : meshes[instance_mesh(instance)].member == member;
}

#endif
