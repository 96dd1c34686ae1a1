/* Costs by function name, added up as a profile is read. Its memory grows with the number of
 * different functions and calls, never with the number of samples. */
#ifndef IMPORT_PROFILES_TALLY_H
#define IMPORT_PROFILES_TALLY_H

#include "base/map.h"
#include "import/profiles/stack_tree.h"
#include "import/source.h"
#include "model/profile.h"
#include "model/warning.h"

enum {
    TALLY_MOST_FUNCTIONS = 1000 * 1000,
    TALLY_MOST_CALLS = 4 * 1000 * 1000,
    TALLY_MOST_LINES = 2 * 1000 * 1000,
    TALLY_DEEPEST_STACK = 1000 * 1000,
};

#define NO_FUNCTION SIZE_MAX

typedef struct Inlining Inlining;

typedef struct {
    Arena *arena;
    Source *source;
    const char *name; /* of the file */
    const char *metric;
    double whole;   /* the cost that is a share of 1 */
    double total;   /* as in Profile */
    double samples; /* likewise */
    bool has_graph; /* else inclusive costs are unknown */
    WarningList warnings;
    ProfileFigures totals;         /* for figures_add, in the tally's arena */
    LIST(ProfileFinding) findings; /* whose texts last until the tally is finished */

    ProfileFunctions functions; /* in the unit of `whole` */
    ProfileCalls calls;
    ProfileLines lines;
    StringList files;
    ListLookup function_lookup;
    ListLookup call_lookup;
    ListLookup line_lookup;
    Map file_places;
    LIST(size_t) stack;
    size_t stacks;
    LIST(size_t) last_stacks; /* that each function's inclusive cost has counted */
    StackTree tree;
    Inlining *inlining; /* NULL unless inlined functions are sought */
} Tally;

Tally tally_start(Arena *arena, Source *source);
/* The index of the function, which is added when it is new. */
int tally_function(Tally *tally, const char *name, size_t *index, Error *error);
/* Lent until the next function is added. Its figures are added to with figures_add. */
ProfileFunction *tally_costs(Tally *tally, size_t index);
void tally_count_calls(Tally *tally, size_t index, double calls);
/* Either may be NO_FUNCTION. */
int tally_call(Tally *tally, size_t caller, size_t callee, Error *error);

/* The line, which is added when it is new, with NaN for each figure. Its `self` is in the unit of
 * `whole`. Lent until the next line is added; texts given to it last until the tally is finished.
 */
int tally_line(Tally *tally, const char *file, int64_t number, ProfileLine **line, Error *error);
/* Adds to a figure that is NaN until then. */
void tally_add(double *figure, double amount);

/* A sampled stack is given leaf first, and then ended with its weight. */
int tally_frame(Tally *tally, const char *name, Error *error);
int tally_end_stack(Tally *tally, double weight, Error *error);

/* Fails, saying that the file is cut off and how that shows. */
int tally_cut_off(const Tally *tally, const char *sign, Error *error);
/* For a file that lacks its format's last lines: warns if it also stops within a line. */
void tally_doubt_end(Tally *tally);
/* Functions are kept when `whole` is above 0, or when their calls were counted. `arena`
 * takes over the tally's own, so that nothing large is held twice. */
int tally_finish(Tally *tally, Arena *arena, const char *format, Profile **profile,
                 WarningList *warnings, Error *error);

#endif
