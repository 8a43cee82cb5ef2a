/* Writes a report through RapidJSON. */
#include "report.h"

#include <cmath>
#include <rapidjson/filewritestream.h>
#include <rapidjson/prettywriter.h>

bool report_write_json(const Report *report, FILE *stream) {
    using namespace rapidjson;
    char buffer[4096];
    alignas(max_align_t) char levels[4096]; /* the writer does not check what it allocates */
    MemoryPoolAllocator<> allocator(levels, sizeof levels);
    FileWriteStream output(stream, buffer, sizeof buffer);
    PrettyWriter<FileWriteStream, UTF8<>, UTF8<>, MemoryPoolAllocator<>> writer(output, &allocator);
    writer.SetIndent(' ', 2);
    for (const ReportField *field = report->fields; field < report->fields + report->count; field++) {
        if (field->key)
            writer.Key(field->key);
        switch (field->kind) {
        case REPORT_INTEGER:
            writer.Uint64(field->integer);
            break;
        case REPORT_REAL:
            std::isfinite(field->real) ? writer.Double(field->real) : writer.Null();
            break;
        case REPORT_FLAG:
            writer.Bool(field->integer);
            break;
        case REPORT_TEXT:
            writer.String(field->text);
            break;
        case REPORT_OBJECT:
            writer.StartObject();
            break;
        case REPORT_LIST:
            writer.StartArray();
            break;
        case REPORT_OBJECT_END:
            writer.EndObject();
            break;
        case REPORT_LIST_END:
            writer.EndArray();
            break;
        }
    }
    output.Put('\n');
    output.Flush();
    return !ferror(stream);
}
