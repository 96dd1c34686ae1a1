/* A user's file, read once from start to end as UTF-8 text with "\n" line ends, however it was
 * saved: gzipped, with a BOM, as UTF-16 or Windows-1252, with CRLF or CR. Only the current line is
 * held in memory. Errors are ERROR_SYSTEM and read "NAME: line N: cause". */
#ifndef IMPORT_SOURCE_H
#define IMPORT_SOURCE_H

#include "base/buffer.h"
#include "base/hash.h"

#include <stdbool.h>

enum {
    SOURCE_MOST_BYTES = 1 << 30, /* after gunzip */
    SOURCE_MOST_LINES = 50 * 1000 * 1000,
    SOURCE_LONGEST_LINE = 128 << 20,
    SOURCE_PEEK_BYTES = 1 << 20,
};

typedef struct Source Source;
typedef int (*LineReader)(void *context, char *line, Error *error);

/* "-" is standard input. On failure `*source` is NULL. */
int source_open(const char *path, Source **source, Error *error);
/* The bytes are borrowed until the source is closed, and are not gunzipped. */
int source_open_memory(const char *name, const void *bytes, size_t length, Source **source,
                       Error *error);
void source_close(Source **source);
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is being declared */
#define SCOPED_SOURCE(name) CLEANUP(source_close) Source *name = NULL

/* Replaces SOURCE_MOST_BYTES. Call it before the first read. */
void source_limit_bytes(Source *source, size_t most);

/* For messages: the path as given, or "standard input". */
const char *source_name(const Source *source);
/* NULL for standard input and memory. */
const char *source_path(const Source *source);
bool source_is_gzipped(const Source *source);

/* The start of the text, for recognising a format. It consumes nothing, may end within a line, and
 * stops at a NUL byte: a notebook peeks as "SQLite format 3". */
const char *source_peek(const Source *source);
/* Whether a NUL byte cut the peek short. */
bool source_is_binary(const Source *source);

/* Sets `*line` to the next line without its end, or to NULL after the last. The line may be
 * changed, and is lent until the next call. A NUL byte is an error. */
int source_read_line(Source *source, char **line, Error *error);
/* Of the line last read, from 1. */
size_t source_line_number(const Source *source);
/* Whether the line last read had no line end, as in a file that was cut short. */
bool source_line_is_unended(const Source *source);
/* In place of reading lines: writes the bytes to `fd`, gunzipped and otherwise unchanged. */
int source_copy_bytes(Source *source, int fd, Error *error);
/* Has each line that is read from now on added to `hash`, with a "\n". NULL stops that. */
void source_hash_into(Source *source, Hash *hash);

/* "NAME: line N: cause", or for line 0 "NAME: cause". */
void error_set_at(Error *error, const char *name, size_t line, const char *format, ...)
    PRINTF_LIKE(4);
#define FAIL_AT(...) (error_set_at(__VA_ARGS__), error_result())
/* Fails at the line last read: `return SOURCE_FAIL(source, error, "...", ...)`. */
#define SOURCE_FAIL(source, error, ...)                                                            \
    FAIL_AT((error), source_name(source), source_line_number(source), __VA_ARGS__)

#endif
