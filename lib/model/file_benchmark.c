#include "model/file_benchmark.h"

FileBenchmark *file_benchmark_find(const FileBenchmarkList *benchmarks, const char *name) {
    EACH (benchmark, benchmarks) {
        if (text_equal(benchmark->name, name)) {
            return benchmark;
        }
    }
    return NULL;
}

StringList file_benchmark_names(Arena *arena, const FileBenchmarkList *benchmarks) {
    StringList names = {0};
    EACH (benchmark, benchmarks) {
        LIST_ADD(arena, &names, benchmark->name);
    }
    strings_sort(&names);
    return names;
}

static const char *joined(Arena *arena, const StringList *texts) {
    return texts->count > 0 ? strings_join(arena, texts, ", ") : NULL;
}

static const char *setting_text(Arena *arena, const FileBenchmark *entry, Setting setting) {
    return setting == SETTING_COMMAND ? definition_command_line(arena, &entry->definition)
                                      : joined(arena, &entry->definition.values[setting]);
}

static const char *for_cases(Arena *arena, const char *text, const char *cases) {
    return cases && !text_equal(cases, EVERY_CASE) ? text_printf(arena, "%s for %s", text, cases)
                                                   : text;
}

static const char *limits_text(Arena *arena, const FileBenchmark *entry) {
    StringList texts = {0};
    EACH (limit, &entry->max_slowdowns) {
        LIST_ADD(arena, &texts, for_cases(arena, limit->text, limit->pattern));
    }
    return joined(arena, &texts);
}

static const char *goals_text(Arena *arena, const FileBenchmark *entry) {
    StringList texts = {0};
    EACH (goal, &entry->goals) {
        const char *stat = goal_stat_text(arena, goal);
        const char *target = goal_target_text(arena, goal);
        target = stat ? text_printf(arena, "%s %s", stat, target) : target;
        LIST_ADD(arena, &texts, for_cases(arena, target, goal->case_name));
    }
    return joined(arena, &texts);
}

static void add_change(Arena *arena, FileChangeList *changes, const char *benchmark,
                       const char *key, const char *before, const char *after) {
    if (!text_equal(before, after)) {
        FileChangeKind kind = !before ? FILE_ADDED : after ? FILE_CHANGED : FILE_REMOVED;
        LIST_ADD(arena, changes, (FileChange){benchmark, kind, key, before, after});
    }
}

FileChangeList file_benchmarks_changes(Arena *arena, const FileBenchmarkList *before,
                                       const FileBenchmarkList *after) {
    FileChangeList changes = {0};
    EACH (new, after) {
        const FileBenchmark *old = file_benchmark_find(before, new->name);
        if (!old) {
            LIST_ADD(arena, &changes, (FileChange){new->name, FILE_ADDED});
            continue;
        }
        for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
            add_change(arena, &changes, new->name, settings[setting].name,
                       setting_text(arena, old, setting), setting_text(arena, new, setting));
        }
        add_change(arena, &changes, new->name, MAX_SLOWDOWN_KEY, limits_text(arena, old),
                   limits_text(arena, new));
        add_change(arena, &changes, new->name, "goals", goals_text(arena, old),
                   goals_text(arena, new));
    }
    EACH (old, before) {
        if (!file_benchmark_find(after, old->name)) {
            LIST_ADD(arena, &changes, (FileChange){old->name, FILE_REMOVED});
        }
    }
    return changes;
}
