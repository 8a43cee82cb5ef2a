#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

/* One triangle with these positions as attribute 0, and the colour bytes 255, 0, 128 as attribute 1. */
extern "C" size_t encode_draco_triangle(const float *positions, bool sequential, uint8_t *out) {
    const uint8_t color[3] = {255, 0, 128};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    int position_id = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    int color_id = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    builder.SetAttributeValuesForFace(position_id, draco::FaceIndex(0), positions, positions + 3, positions + 6);
    builder.SetAttributeValuesForFace(color_id, draco::FaceIndex(0), color, color, color);
    draco::Encoder encoder;
    encoder.SetEncodingMethod(sequential ? draco::MESH_SEQUENTIAL_ENCODING : draco::MESH_EDGEBREAKER_ENCODING);
    draco::EncoderBuffer buffer;
    if (!encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok())
        return 0;
    memcpy(out, buffer.data(), buffer.size());
    return buffer.size();
}
