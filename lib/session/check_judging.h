/* The steps of `check` that are the same whether it measures its runs, finds them or merges them.
 */
#ifndef SESSION_CHECK_JUDGING_H
#define SESSION_CHECK_JUDGING_H

#include "analysis/gate.h"
#include "session/request.h"

typedef struct {
    Request request; /* measures only with `against` */
    GateRules rules; /* of the call; those of benchbook.json and of trailers are added */
    int64_t shards;  /* how many to judge together, with nothing measured; else 0 */
    bool all;
    bool with_goals;
    bool limit_is_given; /* so goals alone do not make a pass */
} CheckRequest;

/* Sets the gate's base, the changes to benchbook.json and what trailers accept. A REF that is no
 * revision may mean another run for each benchmark, and is left to them. */
int check_look_at_base(Project *project, const Request *request, Gate *gate, Error *error);
/* For shards, which can share no other kind of REF. */
int check_require_revision(Project *project, const char *against, const char **commit,
                           Error *error);
/* Gives an entry that has its runs the comparison and goals, or a problem. */
int check_judge_entry(Project *project, const CheckRequest *check, Gate *gate, GateEntry *entry,
                      Error *error);
/* Makes the error the entry's problem, and `first` if that is still empty. */
void check_note_problem(Arena *arena, const Error *error, bool is_one_of_several, GateEntry *entry,
                        Error *first);
/* An entry for each benchmark that benchbook.json has dropped. */
void check_add_removed(Arena *arena, Gate *gate);

#endif
