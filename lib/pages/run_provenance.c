#include "pages/run_cases.h"

#include <math.h>

/* For people only, and only when it is known. */
static void add_fact(Node *section, const char *label, const char *text) {
    if (!text_is_empty(text)) {
        doc_field(section, NULL, label, cell_text(text));
    }
}

static void add_code(Node *section, const Code *code) {
    Arena *arena = doc_arena(section);
    if (!code->commit && !code->snapshot) {
        doc_field(section, "code", NULL, cell_missing());
        add_fact(section, "code", code->remark);
        return;
    }
    doc_field(section, "code.commit", NULL, cell_text(code->commit));
    doc_field(section, "code.snapshot", NULL, cell_text(code->snapshot));
    doc_field(section, "code.dirty", NULL, cell_boolean(code->dirty));
    doc_field(section, "code.tree", NULL, cell_text(code->tree));
    doc_field(section, "code.branch", NULL, cell_text(code->branch));
    doc_field(section, "code.subject", NULL, cell_text(code->subject));
    doc_field(section, "code.committed_at", NULL, cell_timestamp(code->committed_at));
    doc_field(section, "code.remark", NULL, cell_text(code->remark));
    add_fact(section, "code",
             text_printf(arena, "%s  %s", code_describe(arena, code),
                         code->subject ? code->subject : ""));
    add_fact(section, "snapshot", code->dirty ? code->snapshot : NULL);
    add_fact(section, "remark", code->remark);
}

static void add_definition(Node *section, const Definition *definition) {
    Arena *arena = doc_arena(section);
    if (!definition) {
        doc_field(section, "definition", NULL, cell_missing());
        return;
    }
    Node *object = doc_group(section, "definition", NULL);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        const StringList *values = &definition->values[setting];
        const SettingInfo *info = &settings[setting];
        if (values->count == 0) {
            continue;
        }
        if (info->shape == SHAPE_LIST) {
            doc_texts(object, info->name, values);
        } else {
            doc_field(object, info->name, NULL,
                      info->shape == SHAPE_FLAG ? cell_boolean(true) : cell_text(values->items[0]));
        }
        if (setting == SETTING_COMMAND) {
            add_fact(section, info->name, definition_command_line(arena, definition));
        } else if (setting != SETTING_INPUT) {
            add_fact(section, info->name, strings_join(arena, values, "  "));
        }
    }
}

static void add_file(Node *section, Node *object, const char *label, const FileRecord *file) {
    Arena *arena = doc_arena(section);
    doc_field(object, "name", NULL, cell_text(file->name));
    doc_field(object, "path", NULL, cell_text(file->path));
    doc_field(object, "sha256", NULL, cell_text(file->sha256));
    doc_field(object, "bytes", NULL, cell_size(file->bytes));
    const char *name = file->name ? file->name : file->path;
    add_fact(section, label,
             text_printf(arena, "%s  %s  sha256 %.12s", name ? name : "",
                         format_size(file->bytes).text, file->sha256 ? file->sha256 : "unknown"));
}

static void add_part(Arena *arena, StringList *parts, bool known, const char *format, ...)
    PRINTF_LIKE(4);

static void add_part(Arena *arena, StringList *parts, bool known, const char *format, ...) {
    if (known) {
        va_list arguments;
        va_start(arguments, format);
        LIST_ADD(arena, parts, text_vprintf(arena, format, arguments));
        va_end(arguments);
    }
}

const char *hardware_phrase(Arena *arena, const Machine *machine) {
    StringList hardware = {0};
    add_part(arena, &hardware, machine->cpu, "%s", machine->cpu);
    add_part(arena, &hardware, !isnan(machine->cores), "%.0f core%s", machine->cores,
             machine->cores == 1 ? "" : "s");
    add_part(arena, &hardware, !isnan(machine->memory_bytes), "%s",
             format_size(machine->memory_bytes).text);
    return strings_join(arena, &hardware, ", ");
}

static void add_machine(Node *section, const Machine *machine) {
    Arena *arena = doc_arena(section);
    doc_field(section, "machine.host", NULL, cell_text(machine->host));
    doc_field(section, "machine.cpu", NULL, cell_text(machine->cpu));
    doc_field(section, "machine.cores", NULL, cell_count(machine->cores));
    doc_field(section, "machine.memory_bytes", NULL, cell_size(machine->memory_bytes));
    doc_field(section, "machine.kernel", NULL, cell_text(machine->kernel));
    doc_field(section, "machine.governor", NULL, cell_text(machine->governor));
    doc_field(section, "machine.load", NULL, cell_number(machine->load));
    add_fact(section, "machine", hardware_phrase(arena, machine));
    StringList system = {0};
    add_part(arena, &system, machine->host, "%s", machine->host);
    add_part(arena, &system, machine->kernel, "%s", machine->kernel);
    add_part(arena, &system, machine->governor, "%s governor", machine->governor);
    add_part(arena, &system, !isnan(machine->load), "load %.2f", machine->load);
    add_fact(section, "system", strings_join(arena, &system, ", "));
}

const char *toolchain_phrase(Arena *arena, const Run *run) {
    StringList tools = {0};
    EACH (tool, &run->toolchain) {
        LIST_ADD(arena, &tools,
                 tool->version ? text_printf(arena, "%s %s", tool->name, tool->version)
                               : tool->name);
    }
    return strings_join(arena, &tools, ", ");
}

static void add_toolchain(Node *section, const Run *run) {
    Node *tools = doc_only_for(doc_list(section, "toolchain"), AUDIENCE_JSON);
    EACH (tool, &run->toolchain) {
        Node *object = doc_group(tools, NULL, NULL);
        doc_field(object, "name", NULL, cell_text(tool->name));
        doc_field(object, "version", NULL, cell_text(tool->version));
    }
    add_fact(section, "toolchain", toolchain_phrase(doc_arena(section), run));
    doc_field(section, "build_ns", isnan(run->build_ns) ? NULL : "built in",
              cell_duration(run->build_ns));
}

void run_provenance_section(Node *page, const Run *run) {
    Arena *arena = doc_arena(page);
    Node *section = doc_group(page, NULL, "Provenance");
    add_fact(section, "unique id", run->id ? text_copy(arena, format_uid(run->uid).text) : NULL);
    doc_field(section, "author", run->author ? "author" : NULL, cell_text(run->author));
    doc_field(section, "replicates", run->replicates_id ? "replicates" : NULL,
              cell_id(arena, 'e', run->replicates_id));
    doc_field(section, "started_at", run->started_at ? "started" : NULL,
              cell_timestamp(run->started_at));
    doc_field(section, "finished_at", NULL, cell_timestamp(run->finished_at));
    add_code(section, &run->code);
    add_definition(section, run->definition);
    doc_field(section, "stdout", NULL, cell_text(run_stdout(run)));
    if (run->executable.sha256) {
        add_file(section, doc_group(section, "executable", NULL), "executable", &run->executable);
    } else {
        doc_field(section, "executable", NULL, cell_missing());
    }
    Node *inputs = doc_list(section, "inputs");
    EACH (input, &run->inputs) {
        add_file(section, doc_group(inputs, NULL, NULL), "input", input);
    }
    if (run->source_format) {
        doc_field(section, "source.format", "imported as", cell_text(run->source_format));
        doc_field(section, "source.name", NULL, cell_text(run->source_name));
        doc_field(section, "source.sha256", NULL, cell_text(run->source_sha256));
    } else {
        doc_field(section, "source", NULL, cell_missing());
    }
    add_toolchain(section, run);
    add_machine(section, &run->machine);
    doc_field(section, "seed", NULL, cell_count(run->seed));
    add_fact(section, "seed", isnan(run->seed) ? NULL : text_printf(arena, "%.0f", run->seed));
}
