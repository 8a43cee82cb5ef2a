/* cameras.txt and images.txt. */
#include "import/decimal.h"
#include "import/poses/colmap.h"

enum {
    POINTS_CHECKED = 30 /* only this many words of a point list, since the lists total gigabytes */
};

typedef struct Parser {
    Colmap *colmap;
    size_t count;        /* of cameras or images so far */
    double stated_count; /* in COLMAP's comment; negative if there is none */
    bool expects_points;
} Parser;

static bool parse_number(Text word, double *out) {
    word.at += text_length(word) > 1 && *word.at == '+';
    return text_length(word) && decimal_parse(word.at, word.end, out) == word.end;
}

static ScreeResult read_number(Text *line, const char *meaning, double *out) {
    Text word = text_word(line);
    if (!text_length(word))
        return FAIL(SCREE_ERROR_FORMAT, "it ends before %s", meaning);
    if (parse_number(word, out))
        return SCREE_OK;
    return FAIL(SCREE_ERROR_FORMAT, "%s is '%.*s', which is not a number%s", meaning, TEXT_QUOTE(word),
                text_ascii_note(word));
}

static ScreeResult read_id(Text *line, const char *meaning, double *out) {
    TRY(read_number(line, meaning, out));
    return isfinite(*out) && *out == floor(*out)
               ? SCREE_OK
               : FAIL(SCREE_ERROR_FORMAT, "%s is %g, not a whole number", meaning, *out);
}

static const char *parameter_meaning(CameraModelId model, uint32_t index) {
    static const char *const meanings[] = {"fy", "cx", "cy", "a distortion coefficient"};
    if (model == MODEL_EQUIRECTANGULAR)
        return index ? "the panorama's height" : "the panorama's width";
    return index ? meanings[MIN(index + 1 - camera_models[model].focal_count, 3)] : "the focal length";
}

static ScreeResult read_camera(Parser *parser, Text line) {
    if (!text_length(line))
        return SCREE_OK;
    double id = 0, size[2], parameters[MODEL_MAX_PARAMETERS];
    CameraModelId model = MODEL_PINHOLE;
    TRY(read_id(&line, "CAMERA_ID", &id));
    TRY(camera_model_named(text_word(&line), &model));
    TRY(read_id(&line, "WIDTH", &size[0]));
    TRY(read_id(&line, "HEIGHT", &size[1]));
    for (uint32_t i = 0; i < camera_model_parameter_count(model); i++)
        TRY(read_number(&line, parameter_meaning(model, i), &parameters[i]));
    if (text_skip_space(&line))
        return FAIL(SCREE_ERROR_FORMAT, "it has more than the %u parameters of %s", camera_model_parameter_count(model),
                    camera_models[model].name);
    parser->count++;
    return colmap_add_camera(parser->colmap, id, model, size, parameters);
}

/* Triples of X, Y and POINT3D_ID, or nothing. Files that people write themselves often leave this line out. */
static bool is_points(Text line) {
    size_t words = 0;
    for (double number = 0; words < POINTS_CHECKED && text_skip_space(&line); words++)
        if (!parse_number(text_word(&line), &number))
            return false;
    return words % 3 == 0;
}

static ScreeResult read_image(Parser *parser, Text line) {
    static const char *const meanings[] = {"QW", "QX", "QY", "QZ", "TX", "TY", "TZ"};
    bool holds_no_pose = !text_length(line) || (parser->expects_points && is_points(line));
    parser->expects_points = !holds_no_pose;
    if (holds_no_pose)
        return SCREE_OK;
    double image_id = 0, camera_id = 0, extrinsics[COUNT_OF(meanings)];
    TRY(read_id(&line, "IMAGE_ID", &image_id));
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        TRY(read_number(&line, meanings[i], &extrinsics[i]));
    TRY(read_id(&line, "CAMERA_ID", &camera_id));
    parser->count++;
    return colmap_add_image(parser->colmap, extrinsics, camera_id, text_trim(line));
}

/* "# Number of images: 128, mean observations per image: 2000" */
static void read_comment(Parser *parser, Text line, const char *items) {
    line.at++;
    if (text_is(text_word(&line), "number") && text_is(text_word(&line), "of") && text_is(text_word(&line), items) &&
        text_skip_space(&line))
        decimal_parse(line.at, line.end, &parser->stated_count);
}

static ScreeResult read_lines(Colmap *colmap, MappedFile file, const char *items,
                              ScreeResult (*read)(Parser *parser, Text line)) {
    Parser parser = {.colmap = colmap, .stated_count = -1};
    Text text;
    TRY(text_open(file, &text));
    while (text.at < text.end) {
        Text line = text_trim(text_line(&text));
        text.at += text.at < text.end && *text.at == '\r';
        text.at += text.at < text.end && *text.at == '\n';
        ScreeResult result = SCREE_OK;
        if (text_length(line) && *line.at == '#')
            read_comment(&parser, line, items);
        else
            result = read(&parser, line);
        if (result != SCREE_OK)
            return text_prefix_line_number(file, line.at, result);
    }
    /* People remove images and leave the comment, so this cannot be an error. */
    if (parser.stated_count > (double)parser.count)
        log_warning(&colmap->reader->desc->logger, "%s: its header says '%s %.0f', but it has %zu; is it cut short?",
                    colmap->reader->path, items, parser.stated_count, parser.count);
    return SCREE_OK;
}

ScreeResult colmap_read_text_cameras(void *user, MappedFile file) {
    return read_lines(user, file, "cameras:", read_camera);
}

ScreeResult colmap_read_text_images(void *user, MappedFile file) {
    return read_lines(user, file, "images:", read_image);
}
