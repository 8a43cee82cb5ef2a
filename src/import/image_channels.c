/* An image that is packed from channels of others. It has the size of the largest, and samples the rest at their
 * nearest pixels. */
#include "import/image_codec.h"

typedef struct ChannelInput {
    ImageReader *reader; /* NULL if it is full intensity, or if an earlier channel reads the same file */
    ImageInfo info;
    const uint8_t *row;
} ChannelInput;

typedef struct Packer {
    ChannelInput inputs[4];
    const ChannelInput *of_channel[4];
} Packer;

static ScreeResult open_channels(ImageReader *reader) {
    Packer *packer = reader->decoder;
    const ImageChannel *channels = reader->image.channels;
    ImageInfo *info = &reader->info;
    *info = (ImageInfo){.width = 1, .height = 1, .has_alpha = channels[3].image.file, .is_lossy = true};
    for (size_t i = 0; i < 4; i++) {
        if (!channels[i].image.file)
            continue;
        size_t first = 0;
        while (channels[first].image.file != channels[i].image.file)
            first++;
        ChannelInput *input = &packer->inputs[first];
        packer->of_channel[i] = input;
        if (first < i)
            continue;
        TRY(image_open(&channels[i].image, &input->reader, &input->info));
        info->is_lossy &= input->info.is_lossy;
        info->reader_bytes += input->info.reader_bytes;
        if ((uint64_t)input->info.width * input->info.height > (uint64_t)info->width * info->height) {
            info->width = input->info.width;
            info->height = input->info.height;
        }
    }
    return SCREE_OK;
}

static ScreeResult read_channels(ImageReader *reader, Image row) {
    Packer *packer = reader->decoder;
    for (ChannelInput *input = packer->inputs; input < packer->inputs + 4; input++)
        while (input->reader && input->reader->next_row <= reader->next_row * input->info.height / reader->info.height)
            TRY(image_read_row(input->reader, &input->row));
    for (size_t i = 0; i < 4; i++) {
        const ChannelInput *input = packer->of_channel[i];
        size_t channel = reader->image.channels[i].channel;
        for (uint32_t x = 0; x < row.width; x++)
            row.rgba[(size_t)x * 4 + i] =
                input ? input->row[(size_t)(x * input->info.width / row.width) * 4 + channel] : 255;
    }
    return SCREE_OK;
}

static void close_channels(ImageReader *reader) {
    for (size_t i = 0; i < 4; i++)
        image_close(((Packer *)reader->decoder)->inputs[i].reader);
}

const ImageCodec CHANNELS_CODEC = {sizeof(Packer), open_channels, read_channels, close_channels};
