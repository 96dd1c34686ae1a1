#include "notebook/export_file.h"

#include "base/format.h"
#include "base/utf8.h"
#include "import/json.h"

#include <math.h>
#include <nettle/base64.h>
#include <utf8proc.h>

enum {
    EXPORT_VERSION = 2
};

static const char header_type[] = "benchbook-export";
static const size_t most_export_bytes = (size_t)64 << 30;

static bool is_plain_utf8(const Value *value) {
    const utf8proc_uint8_t *bytes = (const utf8proc_uint8_t *)value->text;
    for (size_t i = 0; i < value->length;) {
        utf8proc_int32_t character = 0;
        i += (size_t)utf8proc_iterate(bytes + i, (utf8proc_ssize_t)(value->length - i), &character);
        /* Readers drop a byte order mark. */
        if (character <= 0 || character == 0xFEFF) {
            return false;
        }
    }
    return true;
}

/* File names and patches need not be UTF-8, which JSON strings must be. */
static void add_bytes(Buffer *line, const Value *value) {
    size_t length = BASE64_ENCODE_RAW_LENGTH(value->length);
    buffer_add_text(line, "{\"base64\":\"");
    buffer_reserve(line, length);
    base64_encode_raw(line->data + line->length, value->length, (const uint8_t *)value->text);
    line->length += length;
    buffer_add_text(line, "\"}");
}

static void add_value(Buffer *line, const Value *value) {
    if (value->kind == VALUE_INTEGER && fabs((double)value->integer) < 0x1p53) {
        buffer_add_text(line, format_exact((double)value->integer).text);
    } else if (value->kind == VALUE_INTEGER) {
        buffer_printf(line, "%lld", (long long)value->integer);
    } else if (value->kind == VALUE_NUMBER) {
        buffer_add_text(line, format_exact(value->number).text);
    } else if (is_plain_utf8(value)) {
        json_add_string(line, value->text);
    } else {
        add_bytes(line, value);
    }
}

static int write_record(void *context, const Record *record, Error *error) {
    ExportWriter *writer = context;
    SCOPED_BUFFER(line);
    buffer_add_text(&line, "{\"type\":");
    json_add_string(&line, record->type);
    EACH (entry, &record->entries) {
        buffer_add_char(&line, ',');
        json_add_string(&line, entry->name);
        buffer_add_char(&line, ':');
        add_value(&line, &entry->value);
    }
    buffer_add_text(&line, "}\n");
    writer->records++;
    return fwrite(line.data, 1, line.length, writer->out) == line.length
               ? 0
               : FAIL_ERRNO(error, "cannot write the export");
}

static bool find_patch(void *context, const char *commit, const char *snapshot, Buffer *patch) {
    ExportWriter *writer = context;
    Repo *repo = writer->repo;
    bool found = repo && vcs_diff(repo, commit, snapshot, patch, IGNORED_ERROR) == 0 &&
                 patch->length <= EXPORT_LONGEST_PATCH;
    writer->missing_patches += !found;
    return found;
}

RecordSink export_writer_start(ExportWriter *writer, Repo *repo, FILE *out) {
    *writer = (ExportWriter){repo, out};
    fprintf(out, "{\"type\":\"%s\",\"version\":%d}\n", header_type, EXPORT_VERSION);
    return (RecordSink){write_record, find_patch, writer};
}

int export_writer_finish(ExportWriter *writer, Error *error) {
    fprintf(writer->out, "{\"type\":\"end\",\"records\":%zu}\n", writer->records);
    return fflush(writer->out) == 0 && !ferror(writer->out)
               ? 0
               : FAIL_ERRNO(error, "cannot write the export");
}

bool export_file_recognises(const Source *source) {
    SCOPED_ARENA(scratch);
    const char *start = source_peek(source);
    start += strspn(start, " \t\n");
    /* It also finds a header that has been laid out over several lines. */
    const char *first_object = text_copy_part(&scratch, start, strcspn(start, "}"));
    return *start == '{' && strstr(first_object, "\"type\"") &&
           strstr(first_object, text_printf(&scratch, "\"%s\"", header_type));
}

static bool read_bytes(Arena *arena, const char *encoded, Value *value) {
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    char *bytes = NEW_ARRAY(arena, char, BASE64_DECODE_LENGTH(strlen(encoded)) + 1);
    *value = (Value){.kind = VALUE_TEXT, .text = bytes};
    return base64_decode_update(&decoder, &value->length, (uint8_t *)bytes, strlen(encoded),
                                encoded) &&
           base64_decode_final(&decoder);
}

static bool read_value(Arena *arena, const Json *json, Value *value) {
    switch (json_type(json)) {
    case JSON_NULL:
    case JSON_STRING:
        *value = value_text(json_string(json));
        return true;
    case JSON_NUMBER:
        *value = value_number(json_number(json));
        return value->kind != VALUE_NULL;
    case JSON_OBJECT: {
        const char *encoded = json_get_string(json, "base64");
        return encoded && read_bytes(arena, encoded, value);
    }
    default:
        return false;
    }
}

static int read_record(Arena *arena, const Json *object, const RecordSink *sink, Error *error) {
    const Json *type = json_get(object, "type");
    Record record = {json_string(type)};
    JSON_EACH (member, object) {
        Entry entry = {json_key(member)};
        if (!read_value(arena, member, &entry.value)) {
            return FAIL(error, ERROR_SYSTEM, "\"%s\" is neither text nor a number", entry.name);
        }
        if (member != type) {
            LIST_ADD(arena, &record.entries, entry);
        }
    }
    return sink->take(sink->context, &record, error);
}

typedef struct {
    const RecordSink *sink;
    bool is_inside; /* between a header and its last line */
    size_t records;
} ExportReader;

static const char export_again[] = "nothing was imported; copy or export the file again";

static int read_object(ExportReader *reader, Arena *arena, const Json *object, Error *error) {
    const char *type = json_get_string(object, "type");
    if (!type || reader->is_inside == text_equal(type, header_type)) {
        return FAIL(error, ERROR_SYSTEM, "%s",
                    !type               ? "this is not a record with a \"type\""
                    : reader->is_inside ? "another export starts before this one has ended"
                                        : "this record lies outside any export");
    }
    if (!reader->is_inside) {
        double version = json_get_number(object, "version");
        if (!(version >= 1)) {
            return FAIL(error, ERROR_SYSTEM, "\"version\" is not a number from 1 up");
        }
        if (version > EXPORT_VERSION || version != floor(version)) {
            error_set(error, ERROR_SYSTEM,
                      "the export has version %s, and this benchbook reads up to %d",
                      format_exact(version).text, EXPORT_VERSION);
            return FAIL_HINT(error, "upgrade benchbook");
        }
        *reader = (ExportReader){reader->sink, .is_inside = true};
        return 0;
    }
    if (!text_equal(type, "end")) {
        reader->records++;
        return read_record(arena, object, reader->sink, error);
    }
    reader->is_inside = false;
    double promised = json_get_number(object, "records");
    if (promised != (double)reader->records) {
        return FAIL(error, ERROR_SYSTEM, "the export should have %s records, but has %s",
                    format_count(promised).text, format_count((double)reader->records).text);
    }
    return 0;
}

static int read_line(ExportReader *reader, const Source *source, const char *line, Error *error) {
    SCOPED_ARENA(scratch);
    const Json *object = NULL;
    size_t number = source_line_number(source);
    if (json_parse(&scratch, source_name(source), number, line, &object, error) < 0) {
        return FAIL_HINT(error, "an export has one whole JSON object on each line; %s",
                         export_again);
    }
    if (read_object(reader, &scratch, object, error) < 0) {
        error_add_context(error, "%s: line %zu", source_name(source), number);
        return *error->hint ? -1 : FAIL_HINT(error, "%s", export_again);
    }
    return 0;
}

int export_file_read(Source *source, const RecordSink *sink, Error *error) {
    source_limit_bytes(source, most_export_bytes);
    ExportReader reader = {sink};
    char *line = NULL;
    do {
        TRY(source_read_line(source, &line, error));
        if (line && line[strspn(line, " \t")]) {
            TRY(read_line(&reader, source, line, error));
        }
    } while (line);
    if (reader.is_inside) {
        SOURCE_FAIL(source, error, "the export is cut short: its last line is missing");
        return FAIL_HINT(error, "%s", export_again);
    }
    return 0;
}
