#ifndef CLI_USER_H
#define CLI_USER_H

#include "cli/context.h"

/* Remarks, questions and progress go to standard error, and warnings to the context's page. */
User user_at_terminal(Context *context);

#endif
