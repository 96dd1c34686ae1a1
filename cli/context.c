#include "cli/context.h"

#include <stdlib.h>

const Option consent_options[] = {
    {"yes", 'y', OPTION_FLAG, NULL, COMPLETE_NOTHING,
     "Agree to commands that came from an import or another person's notebook"},
    {0},
};

const Option drift_options[] = {
    {"drift", 0, OPTION_VALUE, "PERCENT", COMPLETE_NOTHING,
     "How far the machine may have drifted between runs measured apart (default: learned from "
     "repeated runs, else 100%)"},
    {0},
};

const Option outgoing_options[] = {
    {"with-untracked", .help = "Include the files that would be withheld, whatever they hold"},
    {0},
};

static const Option *own_option(const Context *context, const char *name) {
    const Option *option = arguments_option(context->arguments, name);
    if (!option) {
        fprintf(stderr, "benchbook: bug: %s has no option --%s\n",
                context->arguments->command->name, name);
        abort();
    }
    return option;
}

bool option_exists(const Context *context, const char *name) {
    return arguments_option(context->arguments, name) != NULL;
}

bool option_given(const Context *context, const char *name) {
    return arguments_last_use(context->arguments, own_option(context, name)) != NULL;
}

const char *option_value(const Context *context, const char *name) {
    const GivenOption *given = arguments_last_use(context->arguments, own_option(context, name));
    return given ? given->value : NULL;
}

StringList option_values(const Context *context, const char *name) {
    const Option *option = own_option(context, name);
    StringList values = {0};
    EACH (given, &context->arguments->given) {
        if (given->option == option && given->value) {
            LIST_ADD(context->arena, &values, given->value);
        }
    }
    return values;
}

bool context_page_leaves(const Context *context) {
    return !context->arguments->command->is_for_own_eyes || context->format == FORMAT_HTML ||
           context->format == FORMAT_MARKDOWN;
}

int context_stream(Context *context, FILE **stream, Error *error) {
    TRY(output_open(context->output, error));
    *stream = context->output->stream;
    return 0;
}
