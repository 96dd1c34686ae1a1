/* A command that this user did not write is never run unseen. Definitions that the user typed, or
 * agreed to, are sealed in the notebook with a key that stays in the user's state folder. So those
 * from an import, or in another person's notebook, have no seal that fits. */
#ifndef CLI_CONSENT_H
#define CLI_CONSENT_H

#include "cli/context.h"
#include "model/definition.h"

/* For every command that may ask: --yes. */
extern const Option consent_options[];

/* Passes a sealed definition. Any other is shown, and needs --yes or a yes at the prompt. */
int consent_require(Context *context, const Definition *definition, Error *error);
int consent_record(Context *context, const Definition *definition, Error *error);

#endif
