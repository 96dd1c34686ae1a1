#include "db/profiles.h"

#include "db/table.h"

static const StoredField profile_fields[] = {
    FIELD(Profile, id, KEY),
    FIELD(Profile, uid, NAME),
    FIELD(Profile, run_id, ID),
    FIELD(Profile, case_name, TEXT),
    FIELD(Profile, format, NAME),
    FIELD(Profile, metric, NAME),
    FIELD(Profile, total, NUMBER),
    FIELD(Profile, samples, NUMBER),
    FIELD(Profile, taken_at, NAME),
    FIELD(Profile, build, TEXT),
    FIELD(Profile, pair, TEXT),
    FIELD(Profile, executions, ID),
    FIELD(Profile, total_error, NUMBER),
    {0},
};

static const StoredField function_fields[] = {
    FIELD(ProfileFunction, name, NAME),         FIELD(ProfileFunction, self, NUMBER),
    FIELD(ProfileFunction, inclusive, NUMBER),  FIELD(ProfileFunction, calls, NUMBER),
    FIELD(ProfileFunction, self_error, NUMBER), {0},
};

static const StoredField call_fields[] = {
    FIELD(ProfileCall, caller, INDEX),
    FIELD(ProfileCall, callee, INDEX),
    {0},
};

typedef struct {
    size_t function;
    const char *name;
    double value;
} FigureRow;

typedef LIST(FigureRow) FigureRows;

static const StoredField figure_fields[] = {
    FIELD(FigureRow, function, INDEX),
    FIELD(FigureRow, name, NAME),
    FIELD(FigureRow, value, NUMBER),
    {0},
};

static const StoredField line_fields[] = {
    FIELD(ProfileLine, file, NAME),     FIELD(ProfileLine, line, INTEGER),
    FIELD(ProfileLine, self, NUMBER),   FIELD(ProfileLine, count, NUMBER),
    FIELD(ProfileLine, reads, NUMBER),  FIELD(ProfileLine, writes, NUMBER),
    FIELD(ProfileLine, branches, TEXT), {0},
};

static const StoredField total_fields[] = {
    FIELD(ProfileFigure, name, NAME),
    FIELD(ProfileFigure, value, NUMBER),
    {0},
};

static const StoredField stack_fields[] = {
    FIELD(ProfileStack, stack, NAME),
    FIELD(ProfileStack, self, NUMBER),
    {0},
};

static const StoredField span_fields[] = {
    FIELD(ProfileSpan, name, NAME),
    FIELD(ProfileSpan, thread, INTEGER),
    FIELD(ProfileSpan, start_ns, NUMBER),
    FIELD(ProfileSpan, duration_ns, NUMBER),
    FIELD(ProfileSpan, process, ID),
    FIELD(ProfileSpan, waited_ns, NUMBER),
    FIELD(ProfileSpan, dropped, ID),
    FIELD(ProfileSpan, dropped_ns, NUMBER),
    {0},
};

static const StoredField finding_fields[] = {
    FIELD(ProfileFinding, kind, NAME),
    FIELD(ProfileFinding, function, TEXT),
    FIELD(ProfileFinding, file, TEXT),
    FIELD(ProfileFinding, line, ID),
    FIELD(ProfileFinding, count, NUMBER),
    FIELD(ProfileFinding, bytes, NUMBER),
    {0},
};

#define PART(name, Type, fields)                                                                   \
    { "profile_" #name, sizeof(Type), fields, "profile_id", "position" }
#define LIST_PART(name, Type, fields)                                                              \
    { PART(name, Type, fields), offsetof(Profile, name) }

static const TableMapping profile_table = {"profiles", sizeof(Profile), profile_fields};
static const TableMapping figure_table = PART(figures, FigureRow, figure_fields);
static const struct {
    TableMapping table;
    size_t list; /* its offset in a Profile */
} parts[] = {
    LIST_PART(functions, ProfileFunction, function_fields),
    LIST_PART(calls, ProfileCall, call_fields),
    LIST_PART(lines, ProfileLine, line_fields),
    LIST_PART(totals, ProfileFigure, total_fields),
    LIST_PART(stacks, ProfileStack, stack_fields),
    LIST_PART(spans, ProfileSpan, span_fields),
    LIST_PART(findings, ProfileFinding, finding_fields),
};

int db_insert_profile(Notebook *notebook, Profile *profile, Error *error) {
    SCOPED_ARENA(scratch);
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(table_insert(notebook, &profile_table, profile, error));
    Profile stored = *profile;
    if (stored.lines.count > MOST_LINES_STORED) {
        stored.lines.count = MOST_LINES_STORED;
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        TRY(table_insert_list(notebook, &parts[i].table, profile->id,
                              (char *)&stored + parts[i].list, error));
    }
    FigureRows figures = {0};
    for (size_t i = 0; i < profile->functions.count; i++) {
        EACH (figure, &profile->functions.items[i].figures) {
            LIST_ADD(&scratch, &figures, (FigureRow){i, figure->name, figure->value});
        }
    }
    TRY(table_insert_list(notebook, &figure_table, profile->id, &figures, error));
    return db_commit(&transaction, error);
}

static int refuse_missing_function(const Notebook *notebook, const Profile *profile, Error *error) {
    error_set(error, ERROR_SYSTEM,
              "the notebook %s is damaged: a profile of r%lld names a missing function",
              notebook->path, (long long)profile->run_id);
    return FAIL_HINT(error, "take that profile again");
}

int db_load_profile_parts(Notebook *notebook, Arena *arena, Profile *profile, Error *error) {
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        TRY(table_load_list(notebook, arena, &parts[i].table, profile->id,
                            (char *)profile + parts[i].list, error));
    }
    EACH (call, &profile->calls) {
        if (call->caller >= profile->functions.count || call->callee >= profile->functions.count) {
            return refuse_missing_function(notebook, profile, error);
        }
    }
    SCOPED_ARENA(scratch);
    FigureRows figures = {0};
    TRY(table_load_list(notebook, &scratch, &figure_table, profile->id, &figures, error));
    EACH (figure, &figures) {
        if (figure->function >= profile->functions.count) {
            return refuse_missing_function(notebook, profile, error);
        }
        figures_add(arena, &profile->functions.items[figure->function].figures, figure->name,
                    figure->value);
    }
    return 0;
}

int db_list_profiles(Notebook *notebook, Arena *arena, int64_t run_id, ProfileList *profiles,
                     Error *error) {
    LIST(Profile) all = {0};
    TRY(table_load(notebook, arena, &profile_table,
                   "WHERE run_id = ? ORDER BY taken_at DESC, id DESC",
                   VALUES(value_integer(run_id)), &all, error));
    EACH (profile, &all) {
        LIST_ADD(arena, profiles, profile);
    }
    return 0;
}
