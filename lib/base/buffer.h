/* Bytes that grow on the heap. A zeroed Buffer is empty; `data` ends in a NUL once it is set. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/arena.h"
#include "base/error.h"

typedef struct {
    char *data;
    size_t length;
    size_t capacity;
} Buffer;

void buffer_add(Buffer *buffer, const void *bytes, size_t length);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_add_record(Buffer *buffer, const char *text); /* with its NUL */
void buffer_add_char(Buffer *buffer, char character);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
/* Room for `extra` more bytes and a NUL. */
void buffer_reserve(Buffer *buffer, size_t extra);
void buffer_truncate(Buffer *buffer, size_t length);
/* Lends the contents; "" when empty. */
const char *buffer_text(const Buffer *buffer);
char *buffer_copy(Arena *arena, const Buffer *buffer);
void buffer_release(Buffer *buffer);

#define SCOPED_BUFFER(name) CLEANUP(buffer_release) Buffer name = {0}

#endif
