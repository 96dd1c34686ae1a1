/* Text that may hold any bytes, read as UTF-8. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/buffer.h"

#include <stdbool.h>
#include <stdint.h>

/* The character at `text` and its length in bytes. A byte that is not UTF-8 gives -1 and 1. */
size_t utf8_decode(const char *text, int32_t *character);
/* Such bytes, controls, and the characters that reorder or break the text around them. */
bool utf8_is_harmful(int32_t character);
/* Appends a JSON string, with all that is harmful escaped. A stray byte becomes U+FFFD. */
void json_add_string(Buffer *out, const char *text);

#endif
