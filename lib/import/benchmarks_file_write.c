/* One setting on each line, in a fixed order, so that a change makes a small diff. */
#include "base/utf8.h"
#include "import/benchmarks_file.h"

static void write_setting(Buffer *out, const Definition *definition, Setting setting) {
    const StringList *values = &definition->values[setting];
    bool is_line = setting == SETTING_COMMAND && definition_get(definition, SETTING_SHELL);
    buffer_printf(out, "      \"%s\": ", settings[setting].name);
    if (settings[setting].shape == SHAPE_FLAG) {
        buffer_add_text(out, "true");
    } else if (settings[setting].shape == SHAPE_SINGLE || is_line) {
        json_add_string(out, values->items[0]);
    } else {
        EACH (value, values) {
            buffer_add_text(out, value == values->items ? "[" : ", ");
            json_add_string(out, *value);
        }
        buffer_add_char(out, ']');
    }
}

static void write_member(Buffer *out, const char *start, const char *text) {
    if (text) {
        buffer_add_text(out, start);
        json_add_string(out, text);
    }
}

static void write_goal(Buffer *out, const Goal *goal) {
    SCOPED_ARENA(scratch);
    const char *stat = goal_stat_text(&scratch, goal);
    bool plain = !stat && !goal->case_name;
    write_member(out, plain ? "" : "{\"target\": ", goal_target_text(&scratch, goal));
    write_member(out, ", \"case\": ", goal->case_name);
    write_member(out, ", \"stat\": ", stat);
    buffer_add_text(out, plain ? "" : "}");
}

static void write_case_limits(Buffer *out, const CaseLimitList *limits) {
    buffer_add_text(out, ",\n      \"" MAX_SLOWDOWN_KEY "\": ");
    if (limits->count == 1 && text_equal(limits->items[0].pattern, EVERY_CASE)) {
        json_add_string(out, limits->items[0].text);
        return;
    }
    EACH (limit, limits) {
        write_member(out, limit == limits->items ? "{" : ", ", limit->pattern);
        write_member(out, ": ", limit->text);
    }
    buffer_add_char(out, '}');
}

static void write_case_times(Buffer *out, const CaseTimeList *times) {
    buffer_add_text(out, ",\n      \"" TIMES_KEY "\": ");
    if (times->count == 1 && text_equal(times->items[0].name, EVERY_CASE)) {
        json_add_string(out, times->items[0].text);
        return;
    }
    EACH (time, times) {
        write_member(out, time == times->items ? "{\n        " : ",\n        ", time->name);
        write_member(out, ": ", time->text);
    }
    buffer_add_text(out, "\n      }");
}

static void write_benchmark(Buffer *out, const FileBenchmark *benchmark) {
    write_member(out, "    ", benchmark->name);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        if (definition_get(&benchmark->definition, setting)) {
            buffer_add_text(out, setting == SETTING_COMMAND ? ": {\n" : ",\n");
            write_setting(out, &benchmark->definition, setting);
        }
    }
    if (benchmark->max_slowdowns.count > 0) {
        write_case_limits(out, &benchmark->max_slowdowns);
    }
    if (benchmark->times.count > 0) {
        write_case_times(out, &benchmark->times);
    }
    EACH (goal, &benchmark->goals) {
        buffer_add_text(out, goal == benchmark->goals.items ? ",\n      \"goals\": [" : ", ");
        write_goal(out, goal);
    }
    buffer_add_text(out, benchmark->goals.count > 0 ? "]\n    }" : "\n    }");
}

void benchmarks_file_write(const FileBenchmarkList *benchmarks, Buffer *text) {
    buffer_add_text(text, "{\n  \"version\": 1,\n  \"benchmarks\": {");
    EACH (benchmark, benchmarks) {
        buffer_add_text(text, benchmark == benchmarks->items ? "\n" : ",\n");
        write_benchmark(text, benchmark);
    }
    buffer_add_text(text, "\n  }\n}\n");
}
