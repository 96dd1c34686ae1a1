/* --case: globs that choose among the cases. With none, all are chosen. */
#ifndef SESSION_CASE_CHOICE_H
#define SESSION_CASE_CHOICE_H

#include "measure/plan.h"

bool case_is_chosen(const StringList *patterns, const char *name);
/* The one that chooses this case alone. */
const char *case_pattern_of(Arena *arena, const char *name);
/* Returns -1, for patterns that match none of these names. */
int case_refuse_choice(const StringList *patterns, const StringList *names, Error *error);
/* Drops the other cases. A harness's are not known yet, so its plan stays whole. */
int plan_choose_cases(Arena *arena, Plan *plan, const StringList *patterns, Error *error);

#endif
