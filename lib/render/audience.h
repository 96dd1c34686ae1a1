#ifndef RENDER_AUDIENCE_H
#define RENDER_AUDIENCE_H

typedef enum {
    FORMAT_TEXT,
    FORMAT_MARKDOWN,
    FORMAT_JSON,
    FORMAT_CSV,
    FORMAT_HTML,
    FORMAT_COUNT,
} Format;

typedef enum {
    AUDIENCE_TEXT = 1,
    AUDIENCE_MARKDOWN = 2,
    AUDIENCE_HTML = 4,
    AUDIENCE_JSON = 8,
    AUDIENCE_PEOPLE = AUDIENCE_TEXT | AUDIENCE_MARKDOWN | AUDIENCE_HTML,
} Audience;

/* Gives `text` itself, or what replaces it. It may be NULL. */
typedef const char *(*TextRewriter)(void *context, const char *text);

#endif
