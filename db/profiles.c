#include "db/profiles.h"

#include "db/table.h"

static const StoredField profile_fields[] = {
    FIELD(Profile, id, KEY),        FIELD(Profile, uid, NAME),
    FIELD(Profile, run_id, ID),     FIELD(Profile, case_name, TEXT),
    FIELD(Profile, format, NAME),   FIELD(Profile, metric, NAME),
    FIELD(Profile, total, NUMBER),  FIELD(Profile, samples, NUMBER),
    FIELD(Profile, taken_at, NAME), {0},
};

static const StoredField function_fields[] = {
    FIELD(ProfileFunction, name, NAME),
    FIELD(ProfileFunction, self, NUMBER),
    FIELD(ProfileFunction, inclusive, NUMBER),
    FIELD(ProfileFunction, calls, NUMBER),
    {0},
};

static const StoredField call_fields[] = {
    FIELD(ProfileCall, caller, INDEX),
    FIELD(ProfileCall, callee, INDEX),
    {0},
};

static const TableMapping profile_table = {"profiles", sizeof(Profile), profile_fields};
static const TableMapping functions = {"profile_functions", sizeof(ProfileFunction),
                                       function_fields, "profile_id", "position"};
static const TableMapping calls = {"profile_calls", sizeof(ProfileCall), call_fields, "profile_id",
                                   "position"};

int db_insert_profile(Notebook *notebook, Profile *profile, Error *error) {
    SCOPED_TRANSACTION(transaction);
    TRY(db_begin(notebook, &transaction, error));
    TRY(table_insert(notebook, &profile_table, profile, error));
    TRY(table_insert_list(notebook, &functions, profile->id, &profile->functions, error));
    TRY(table_insert_list(notebook, &calls, profile->id, &profile->calls, error));
    return db_commit(&transaction, error);
}

static int load_parts(Notebook *notebook, Arena *arena, Profile *profile, Error *error) {
    TRY(table_load_list(notebook, arena, &functions, profile->id, &profile->functions, error));
    TRY(table_load_list(notebook, arena, &calls, profile->id, &profile->calls, error));
    EACH (call, &profile->calls) {
        if (call->caller >= profile->functions.count || call->callee >= profile->functions.count) {
            error_set(error, ERROR_SYSTEM,
                      "the notebook %s is damaged: a profile of r%lld calls a missing function",
                      notebook->path, (long long)profile->run_id);
            return FAIL_HINT(error, "take that profile again");
        }
    }
    return 0;
}

int db_load_profiles(Notebook *notebook, Arena *arena, int64_t run_id, ProfileList *profiles,
                     Error *error) {
    *profiles = (ProfileList){0};
    LIST(Profile) latest = {0};
    TRY(table_load(notebook, arena, &profile_table,
                   "WHERE id IN (SELECT first_value(id) OVER (PARTITION BY case_name "
                   "ORDER BY taken_at DESC, id DESC) FROM profiles WHERE run_id = ?) ORDER BY id",
                   VALUES(value_integer(run_id)), &latest, error));
    EACH (profile, &latest) {
        TRY(load_parts(notebook, arena, profile, error));
        LIST_ADD(arena, profiles, profile);
    }
    return 0;
}
