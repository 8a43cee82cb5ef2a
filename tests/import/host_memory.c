/* Each allocation fails in turn, in libtiff and in the less usual parts of OBJ, PLY and glTF files. */
#include "base/file.h"
#include "faults/host_sweep.h"
#include "import/image.h"
#include "reading.h"

#include <tiffio.h>

static void write_tiff(uint16_t compression, bool has_palette) {
    uint8_t pixels[8 * 8 * 4];
    uint16_t ramp[256];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = (uint8_t)i;
        ramp[i] = (uint16_t)(i * 257);
    }
    TIFF *tiff = TIFFOpen(scratch_path("image.tif").text, "w");
    assert_non_null(tiff);
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, 8);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, 8);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, 8);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, has_palette ? 1 : 4);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, has_palette ? PHOTOMETRIC_PALETTE : PHOTOMETRIC_RGB);
    if (has_palette)
        TIFFSetField(tiff, TIFFTAG_COLORMAP, ramp, ramp, ramp);
    else
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
    TIFFSetField(tiff, TIFFTAG_ORIENTATION, ORIENTATION_BOTLEFT);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, compression);
    TIFFSetField(tiff, TIFFTAG_SOFTWARE, "a photogrammetry tool");
    assert_true(TIFFWriteEncodedStrip(tiff, 0, pixels, TIFFStripSize(tiff)) > 0);
    TIFFClose(tiff);
}

static void decoding_tiff(void **state) {
    const uint16_t compressions[] = {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_JPEG};
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        if (compressions[i] == COMPRESSION_JPEG && host_sweep_is_thorough())
            continue; /* libjpeg crashes under libtiff if memory runs out, and stays out, while it makes a decoder */
        MappedFile file;
        write_tiff(compressions[i], compressions[i] == COMPRESSION_NONE);
        assert_ok(file_map(scratch_path("image.tif").text, &file));
        for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
            Image image;
            host_sweep_arm(&sweep);
            if (!host_sweep_failed(&sweep, image_decode(&(AssetImage){.bytes = file.bytes, .size = file.size}, &image)))
                host_sweep_compare(&sweep, image.rgba, (size_t)image.width * image.height * 4);
            host_sweep_disarm(&sweep);
            sweep.live_blocks += !image.rgba; /* libtiff loses its list of tags if that cannot grow */
            free(image.rgba);
        }
        file_unmap(&file);
    }
}

static void sweep_reading(const char *name, const char *text) {
    TestPath path = scratch_file(name, text, strlen(text));
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
        Reading reading = {0};
        host_sweep_arm(&sweep);
        if (!host_sweep_failed(&sweep, reading_try(path.text, &reading))) {
            const Source *source = &reading.source;
            const size_t counts[] = {source->description.materials.count, source->description.images.count,
                                     source->description.names.runs.count, source->meshes.items->vertex_count,
                                     (size_t)reading.warning_count};
            host_sweep_compare(&sweep, counts, sizeof counts);
        }
        host_sweep_disarm(&sweep);
        source_free(&reading.source);
    }
}

static void reading_obj(void **state) {
    write_png("skin.1001.png", (uint8_t[8]){1, 2, 3, 255});
    write_png("skin.1002.png", (uint8_t[8]){4, 5, 6, 255});
    write_text("model.mtl", "newmtl Skin\nmap_Kd skin.<UDIM>.png\n");
    sweep_reading("model.obj",
                  "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n#MRGB ff102030\nvt 0 0\nvt 1.5 0\n"
                  "o a\ng b\nusemtl skin\ns 1\nf 1/1 2/1 4/1\ns 2\nf 1/2 3/2 4/2\ns off\nf 1 2 3\nf 2 3 4\n");
}

static void reading_ply(void **state) {
    sweep_reading("model.ply", "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                               "property float z\nproperty int material_index\nelement face 1\n"
                               "property list uchar int vertex_indices\nelement material 1\n"
                               "property list uchar float color\nend_header\n"
                               "0 0 0 0\n1 0 0 0\n0 1 0 -1\n3 0 1 2\n4 1 0 0 0.5\n");
}

/* Two meshes pick vertices from all over one accessor, so that the gather defers them. */
static void reading_scattered_gltf(void **state) {
    enum {
        VERTEX_COUNT = 20000,
        INDEX_COUNT = 150
    };
    static struct {
        Vec3 positions[VERTEX_COUNT];
        uint16_t indices[INDEX_COUNT];
    } buffer;
    for (uint32_t i = 0; i < INDEX_COUNT; i++) {
        buffer.indices[i] = (uint16_t)(i * (VERTEX_COUNT / INDEX_COUNT));
        buffer.positions[buffer.indices[i]].x = (float)i;
    }
    scratch_file("scattered.bin", &buffer, sizeof buffer);
    sweep_reading("scattered.gltf",
                  "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"uri\":\"scattered.bin\"}],"
                  "\"extensionsUsed\":[\"KHR_mesh_primitive_restart\"],"
                  "\"bufferViews\":[{\"buffer\":0,\"byteLength\":240300}],\"accessors\":["
                  "{\"bufferView\":0,\"count\":20000,\"componentType\":5126,\"type\":\"VEC3\"},"
                  "{\"bufferView\":0,\"byteOffset\":240000,\"count\":150,\"componentType\":5123,\"type\":\"SCALAR\"}],"
                  "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]},"
                  "{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1,\"mode\":5}]}]}");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(decoding_tiff),
        cmocka_unit_test(reading_obj),
        cmocka_unit_test(reading_ply),
        cmocka_unit_test(reading_scattered_gltf),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
