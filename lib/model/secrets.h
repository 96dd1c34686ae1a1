/* The --env values that must not leave the clone, and how they are masked. A masked variable is its
 * bare NAME, and its value anywhere else becomes {env:NAME}. Both stand for the value in the
 * environment of whoever runs the definition. docs/privacy.md gives the rules. */
#ifndef MODEL_SECRETS_H
#define MODEL_SECRETS_H

#include "base/map.h"
#include "model/definition.h"

/* In a message, all that follows this was printed by a command. */
#define COMMAND_SAID ", saying:"

typedef enum {
    HIDE_ANYWHERE,
    HIDE_AS_WORD,   /* only between characters that are neither letters nor digits */
    HIDE_IN_OUTPUT, /* likewise, and only after COMMAND_SAID: elsewhere it is an ordinary word */
} Hiding;

typedef struct {
    const char *text;
    const char *mask;
    Hiding hiding;
} Secret;

/* A zeroed one is empty. */
typedef struct {
    LIST(Secret) forms;
    Map variables; /* each NAME=VALUE that has been added */
    bool starts_one[256];
} Secrets;

/* Such as GITHUB_TOKEN and PGPASSWORD, but not MAX_TOKENS or KEY_FILE. */
bool name_marks_secret(const char *name);
/* A private key, a URL with a password, or a token of a well-known service. */
bool text_holds_credential(const char *text);

/* Adds those of a definition, which may be NULL, with what our environment gives its bare names. */
void secrets_add(Arena *arena, Secrets *secrets, const Definition *definition);
/* Gives `text` itself when there is nothing to mask. It may be NULL. */
const char *secrets_mask_text(Arena *arena, const Secrets *secrets, const char *text);
/* Its own secrets must have been added. */
Definition secrets_mask_definition(Arena *arena, const Secrets *secrets,
                                   const Definition *definition);

#endif
