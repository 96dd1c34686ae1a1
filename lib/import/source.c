/* Bytes go from the file, which zlib gunzips if need be, to `bytes`, and are decoded into `text`.
 */
#include "import/source.h"

#include "base/file.h"
#include "base/format.h"
#include "base/text.h"
#include "import/encoding.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum {
    CHUNK = 1 << 16
};

struct Source {
    char *name;
    bool has_path;
    gzFile file; /* NULL for memory */
    const char *memory;
    size_t memory_left;
    size_t file_size; /* 0 unless it is a regular file */

    Buffer bytes;
    size_t bytes_seen;
    size_t most_bytes;
    bool ended;

    Decoder decoder;
    Buffer peek;
    Buffer text;
    size_t line_start;
    size_t line_number;
    bool line_unended;
    Hash *hash;
};

void error_set_at(Error *error, const char *name, size_t line, const char *format, ...) {
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (line > 0) {
        error_set(error, ERROR_SYSTEM, "%s: line %zu: %s", name, line, cause);
    } else {
        error_set(error, ERROR_SYSTEM, "%s: %s", name, cause);
    }
}

static void drop_front(Buffer *buffer, size_t length) {
    if (length > 0) {
        memmove(buffer->data, buffer->data + length, buffer->length - length);
        buffer_truncate(buffer, buffer->length - length);
    }
}

static int check_size(const Source *source, Error *error) {
    if (source->bytes_seen <= source->most_bytes && source->file_size <= source->most_bytes) {
        return 0;
    }
    error_set_at(error, source->name, 0, "larger than the limit of %s%s",
                 format_size((double)source->most_bytes).text,
                 source_is_gzipped(source) ? " after gunzip" : "");
    return FAIL_HINT(error, "split it into smaller files");
}

static int read_file(Source *source, size_t *size, Error *error) {
    Buffer *bytes = &source->bytes;
    buffer_reserve(bytes, CHUNK);
    int got = gzread(source->file, bytes->data + bytes->length, CHUNK);
    int status = Z_OK;
    gzerror(source->file, &status);
    if (status == Z_ERRNO) {
        return FAIL_ERRNO(error, "cannot read %s", source->name);
    }
    if (got <= 0 && status != Z_OK) {
        return FAIL_AT(error, source->name, 0, "the gzip data is %s",
                       status == Z_BUF_ERROR ? "cut short" : "damaged");
    }
    *size = (size_t)got;
    bytes->length += *size;
    bytes->data[bytes->length] = '\0';
    return 0;
}

static int fill_bytes(Source *source, Error *error) {
    size_t size = source->memory_left < CHUNK ? source->memory_left : CHUNK;
    if (source->file) {
        TRY(read_file(source, &size, error));
    } else if (size > 0) {
        buffer_add(&source->bytes, source->memory + source->bytes_seen, size);
        source->memory_left -= size;
    }
    source->ended = size == 0;
    source->bytes_seen += size;
    return 0;
}

static int decode(const Source *source, Decoder *decoder, Buffer *text, size_t *used,
                  Error *error) {
    ssize_t size = decoder_run(decoder, buffer_text(&source->bytes), source->bytes.length,
                               source->ended, text);
    *used = (size_t)size;
    return size < 0 ? FAIL_ERRNO(error, "cannot read %s as %s", source->name, decoder->encoding)
                    : 0;
}

static int read_head(Source *source, Error *error) {
    while (!source->ended && source->bytes.length < SOURCE_PEEK_BYTES) {
        TRY(fill_bytes(source, error));
    }
    source->decoder = decoder_for(buffer_text(&source->bytes), source->bytes.length);
    Decoder ahead = source->decoder;
    size_t used = 0;
    return decode(source, &ahead, &source->peek, &used, error);
}

static int start(const char *name, Source initial, Source **source, Error *error) {
    *source = memory_resize(NULL, sizeof **source);
    **source = initial;
    (*source)->name = memcpy(memory_resize(NULL, strlen(name) + 1), name, strlen(name) + 1);
    (*source)->most_bytes = SOURCE_MOST_BYTES;
    if (read_head(*source, error) < 0) {
        source_close(source);
        return -1;
    }
    return 0;
}

int source_open(const char *path, Source **source, Error *error) {
    *source = NULL;
    bool has_path = !text_equal(path, "-");
    const char *name = has_path ? path : "standard input";
    int fd = has_path ? open(path, O_RDONLY | O_CLOEXEC) : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    gzFile file = gzdopen(fd, "r");
    if (!file) {
        return FAIL_ERRNO(error, "cannot read %s", name);
    }
    struct stat status;
    size_t size = fstat(fd, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    return start(name, (Source){.file = file, .has_path = has_path, .file_size = size}, source,
                 error);
}

int source_open_memory(const char *name, const void *bytes, size_t length, Source **source,
                       Error *error) {
    return start(name, (Source){.memory = bytes, .memory_left = length}, source, error);
}

void source_close(Source **source) {
    Source *open = *source;
    if (!open) {
        return;
    }
    gzclose(open->file);
    buffer_release(&open->bytes);
    buffer_release(&open->peek);
    buffer_release(&open->text);
    free(open->name);
    free(open);
    *source = NULL;
}

void source_limit_bytes(Source *source, size_t most) {
    source->most_bytes = most;
}

const char *source_name(const Source *source) {
    return source->name;
}

const char *source_path(const Source *source) {
    return source->has_path ? source->name : NULL;
}

bool source_is_gzipped(const Source *source) {
    return source->file && !gzdirect(source->file);
}

const char *source_peek(const Source *source) {
    return buffer_text(&source->peek);
}

bool source_is_binary(const Source *source) {
    return strlen(source_peek(source)) < source->peek.length;
}

static int fill_text(Source *source, Error *error) {
    drop_front(&source->text, source->line_start);
    source->line_start = 0;
    if (!source->ended) {
        TRY(fill_bytes(source, error));
    }
    TRY(check_size(source, error));
    size_t used = 0;
    TRY(decode(source, &source->decoder, &source->text, &used, error));
    drop_front(&source->bytes, used);
    return 0;
}

/* Reads on until `text` holds a whole line. */
static int measure_line(Source *source, size_t *length, Error *error) {
    *length = 0;
    for (;;) {
        const char *line = buffer_text(&source->text) + source->line_start;
        *length = (size_t)(strchrnul(line + *length, '\n') - line);
        if (*length > SOURCE_LONGEST_LINE) {
            return FAIL_AT(error, source->name, source->line_number + 1,
                           "longer than the limit of %s for a line",
                           format_size(SOURCE_LONGEST_LINE).text);
        }
        if (line[*length] == '\n') {
            return 0;
        }
        if (source->line_start + *length < source->text.length) {
            return FAIL_AT(error, source->name, source->line_number + 1,
                           "a NUL byte, so this is not a text file");
        }
        if (source->ended && source->bytes.length == 0) {
            return 0;
        }
        TRY(fill_text(source, error));
    }
}

int source_read_line(Source *source, char **line, Error *error) {
    *line = NULL;
    size_t length = 0;
    TRY(measure_line(source, &length, error));
    if (source->line_start == source->text.length) {
        return 0;
    }
    if (++source->line_number > SOURCE_MOST_LINES) {
        return FAIL_AT(error, source->name, 0, "more than the limit of %s lines",
                       format_count(SOURCE_MOST_LINES).text);
    }
    *line = source->text.data + source->line_start;
    source->line_unended = (*line)[length] != '\n';
    source->line_start += length + !source->line_unended;
    if (source->hash) {
        (*line)[length] = '\n';
        hash_add(source->hash, *line, length + 1);
    }
    (*line)[length] = '\0';
    return 0;
}

size_t source_line_number(const Source *source) {
    return source->line_number;
}

bool source_line_is_unended(const Source *source) {
    return source->line_unended;
}

int source_copy_bytes(Source *source, int fd, Error *error) {
    for (;;) {
        TRY(check_size(source, error));
        if (fd_write_all(fd, buffer_text(&source->bytes), source->bytes.length) < 0) {
            return FAIL_ERRNO(error, "cannot write a copy of %s", source->name);
        }
        if (source->ended) {
            return 0;
        }
        buffer_truncate(&source->bytes, 0);
        TRY(fill_bytes(source, error));
    }
}

void source_hash_into(Source *source, Hash *hash) {
    source->hash = hash;
}
