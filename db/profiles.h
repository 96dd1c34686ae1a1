#ifndef DB_PROFILES_H
#define DB_PROFILES_H

#include "db/transaction.h"
#include "model/profile.h"

enum {
    MOST_LINES_STORED = 10 * 1000 /* the hottest */
};

int db_insert_profile(Notebook *notebook, Profile *profile, Error *error);
/* Appends all of the run's, newest first, with their lists still empty. */
int db_list_profiles(Notebook *notebook, Arena *arena, int64_t run_id, ProfileList *profiles,
                     Error *error);
int db_load_profile_parts(Notebook *notebook, Arena *arena, Profile *profile, Error *error);

#endif
