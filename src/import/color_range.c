#include "import/color_range.h"

#include "base/maths.h"

#include <string.h>

void color_survey_add(ColorSurvey *survey, const FileColor *colors, size_t count) {
    ColorSurvey added = {.count = count, .low = NO_COLOR};
    for (const FileColor *color = colors; count && color < colors + count; color++) {
        added.missing_count += color_is_missing(*color);
        for (int channel = 0; channel < 4; channel++) {
            float value = color->rgba[channel] > 0 ? color->rgba[channel] : 0;
            added.fractions[channel] += (value > 0) & (value < 1);
            added.bytes[channel] += (value >= 2) & (value < 256);
            added.words[channel] += (value >= 256) & (value < INFINITY);
            added.low.rgba[channel] = MIN(added.low.rgba[channel], value);
            added.high.rgba[channel] = MAX(added.high.rgba[channel], value);
        }
    }
    color_survey_merge(survey, &added);
}

void color_survey_merge(ColorSurvey *survey, const ColorSurvey *other) {
    if (!survey->count)
        survey->low = NO_COLOR;
    survey->count += other->count;
    survey->missing_count += other->missing_count;
    for (int channel = 0; channel < 4 && other->count; channel++) {
        survey->fractions[channel] += other->fractions[channel];
        survey->bytes[channel] += other->bytes[channel];
        survey->words[channel] += other->words[channel];
        survey->low.rgba[channel] = MIN(survey->low.rgba[channel], other->low.rgba[channel]);
        survey->high.rgba[channel] = MAX(survey->high.rgba[channel], other->high.rgba[channel]);
    }
}

/* Red, green and blue are judged together if they have one type. For floats the majority decides, since some
 * reconstructed colours overshoot their range. */
static float scale_of(const ColorSurvey *survey, const ColorType types[4], int channel) {
    uint64_t fractions = 0, bytes = 0, words = 0;
    for (int i = 0; i < 4; i++) {
        if ((i == 3) != (channel == 3) || types[i] != types[channel])
            continue;
        fractions += survey->fractions[i];
        bytes += survey->bytes[i];
        words += survey->words[i];
    }
    bool is_real = types[channel] == COLOR_REAL;
    if (is_real && fractions >= bytes + words)
        return 255;
    return types[channel] != COLOR_BYTE && words > (is_real ? bytes : 0) ? 1.0F / 257 : 1;
}

ColorRange color_range_infer(const ColorSurvey *survey, const ColorType types[4]) {
    if (!survey->count)
        return (ColorRange){0};
    ColorRange range = {.is_present = true, .lacks_some = survey->missing_count > 0};
    for (int channel = 0; channel < 4; channel++)
        range.scales[channel] = scale_of(survey, types, channel);
    range.ignores_alpha = color_range_narrow(&range, survey->high).rgba[3] <= 1;
    Color low = color_range_narrow(&range, survey->low), high = color_range_narrow(&range, survey->high);
    range.is_translucent = low.rgba[3] < 255;
    range.is_placeholder = memcmp(&low, &high, sizeof low) == 0 && !range.is_translucent &&
                           low.rgba[0] == low.rgba[1] && low.rgba[1] == low.rgba[2];
    range.is_white = range.is_placeholder && low.rgba[0] == 255;
    return range;
}
