#include "import/gltf/draco.h"

extern "C" {
#include "base/error.h"
}

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

struct DracoMesh : draco::Mesh {};

namespace {

template <typename Step> ScreeResult run_on_stream(const uint8_t *bytes, size_t size, Step step) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        return step(buffer) ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "its Draco data is damaged or not of version 2.2");
    } catch (const std::exception &) {
        return FAIL(SCREE_ERROR_MEMORY, "out of memory in the Draco decoder");
    }
}

template <typename Component>
bool copy_values(const draco::PointAttribute &attribute, const GltfAccessor &layout, void *out) {
    auto *values = static_cast<Component *>(out);
    for (uint32_t i = 0; i < layout.count; i++, values += layout.width)
        if (!attribute.ConvertValue(attribute.mapped_index(draco::PointIndex(i)), int8_t(layout.width), values))
            return false;
    return true;
}

} // namespace

ScreeResult draco_measure(const uint8_t *bytes, size_t size, uint64_t *element_count) {
    return run_on_stream(bytes, size, [&](draco::DecoderBuffer &buffer) {
        draco::DracoHeader header{};
        if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() || header.version_major != 2 ||
            header.version_minor != 2)
            return false;
        draco::GeometryMetadata metadata;
        if ((header.flags & METADATA_FLAG_MASK) && !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
            return false;
        uint8_t traversal = 0;
        uint32_t counts[2] = {}; /* their order depends on the method */
        if ((header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) ||
            !draco::DecodeVarint(&counts[0], &buffer) || !draco::DecodeVarint(&counts[1], &buffer))
            return false;
        *element_count = uint64_t(counts[0]) + counts[1];
        return true;
    });
}

ScreeResult draco_decode(const uint8_t *bytes, size_t size, DracoMesh **out) {
    return run_on_stream(bytes, size, [&](draco::DecoderBuffer &buffer) {
        auto mesh = std::make_unique<DracoMesh>();
        *out = draco::Decoder().DecodeBufferToGeometry(&buffer, mesh.get()).ok() ? mesh.release() : nullptr;
        return *out != nullptr;
    });
}

void draco_free(DracoMesh *mesh) {
    delete mesh;
}

uint32_t draco_vertex_count(const DracoMesh *mesh) {
    return mesh->num_points();
}

uint32_t draco_corner_count(const DracoMesh *mesh) {
    return 3 * mesh->num_faces();
}

void draco_copy_corners(const DracoMesh *mesh, void *out) {
    auto *corners = static_cast<uint32_t *>(out);
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face)
        for (draco::PointIndex corner : mesh->face(face))
            *corners++ = corner.value();
}

bool draco_copy_attribute(const DracoMesh *mesh, uint32_t id, const GltfAccessor *layout, void *out) {
    const draco::PointAttribute *attribute = mesh->GetAttributeByUniqueId(id);
    if (!attribute)
        return false;
    switch (layout->component) {
    case GLTF_INT8:
        return copy_values<int8_t>(*attribute, *layout, out);
    case GLTF_UINT8:
        return copy_values<uint8_t>(*attribute, *layout, out);
    case GLTF_INT16:
        return copy_values<int16_t>(*attribute, *layout, out);
    case GLTF_UINT16:
        return copy_values<uint16_t>(*attribute, *layout, out);
    case GLTF_UINT32:
        return copy_values<uint32_t>(*attribute, *layout, out);
    default:
        return copy_values<float>(*attribute, *layout, out);
    }
}
