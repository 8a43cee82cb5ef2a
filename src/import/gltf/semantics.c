/* The names of vertex attributes. */
#include "import/gltf/primitive.h"

const char *const gltf_attribute_names[GLTF_ATTRIBUTE_COUNT] = {
    "POSITION",  "NORMAL",   "TANGENT",   "TEXCOORD_0", "TEXCOORD_1", "COLOR_0",  "JOINTS_0",
    "WEIGHTS_0", "JOINTS_1", "WEIGHTS_1", "JOINTS_2",   "WEIGHTS_2",  "JOINTS_3", "WEIGHTS_3",
};

/* Whether `name` is `prefix` and a number without leading zeros. */
static bool is_set_of(const char *name, const char *prefix) {
    const char *digits = name_after(name, prefix);
    return digits && *digits && !digits[strspn(digits, "0123456789")] && (digits[0] != '0' || !digits[1]);
}

static ScreeResult check_semantic(Gltf *gltf, const char *name) {
    static const char *const stems[] = {"POSITION", "NORMAL", "TANGENT", "TEXCOORD", "UV", "COLO", "JOINT", "WEIGHT"};
    /* Applications' own names start with "_", and those of extensions have a colon. Materials choose among the UV
     * sets, and use no colours but the first. */
    if (name[0] == '_' || strchr(name, ':') || is_set_of(name, "TEXCOORD_") || is_set_of(name, "COLOR_"))
        return SCREE_OK;
    for (int i = 0; i < GLTF_ATTRIBUTE_COUNT; i++)
        if (name_is(name, gltf_attribute_names[i]))
            return SCREE_OK;
    TRY(name_check_ascii(name));
    if (is_set_of(name, "JOINTS_") || is_set_of(name, "WEIGHTS_"))
        return FAIL(SCREE_ERROR_LIMIT, "%.200s is past the limit of %d sets", name, GLTF_MAX_JOINT_SETS);
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (name_after(name, stems[i]))
            return FAIL(SCREE_ERROR_FORMAT, "unknown attribute \"%.200s\"; glTF's names are like NORMAL and COLOR_0",
                        name);
    gltf_warn(gltf, "ignored the attribute \"%.200s\", which glTF does not define", name);
    return SCREE_OK;
}

ScreeResult gltf_check_semantics(Gltf *gltf, const Json *attributes) {
    for (size_t i = 0; i < json_member_count(attributes); i++)
        if (json_kind(json_member_value(attributes, i)) != JSON_NULL)
            TRY(check_semantic(gltf, json_member_key(attributes, i)));
    return SCREE_OK;
}

const char *gltf_surface_semantic(const Json *target) {
    for (size_t i = 0; i < json_member_count(target); i++) {
        const char *name = json_member_key(target, i);
        if (field_get(target, name) && (is_set_of(name, "TEXCOORD_") || name_is(name, "COLOR_0")))
            return name;
    }
    return NULL;
}
