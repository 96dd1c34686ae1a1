/* Questions about commits and their ancestry. Commits are given by id; snapshots are commits too.
 * All of these use the git program. */
#ifndef VCS_HISTORY_H
#define VCS_HISTORY_H

#include "base/map.h"
#include "vcs/vcs.h"

/* Whether vcs_resolve takes it as `A...B`. */
bool vcs_names_merge_base(const char *revision);
/* `*base` is NULL when the two share no history, or when a shallow clone may hide a later one. */
int vcs_merge_base(Repo *repo, Arena *arena, const char *one, const char *other, const char **base,
                   Error *error);
/* How many commits `one` has that `other` lacks. Exact where the two have a merge base. */
int vcs_count_ahead(Repo *repo, const char *one, const char *other, size_t *count, Error *error);
/* Maps the ids of up to `most` ancestors, and of their trees, to how far back each lies. */
int vcs_place_ancestors(Repo *repo, Arena *arena, const char *commit, size_t most, Map *places,
                        Error *error);

typedef struct {
    const char *commit; /* a short id */
    const char *value;
} Trailer;

typedef struct {
    LIST(Trailer) found; /* oldest first */
    /* A shallow clone ends within these commits. Some of them may be missing, and some that were
     * read may be the base's own. */
    bool is_cut;
} Trailers;

/* The trailers called `key`, in any case of letters, of the commits that `head` has and `base`
 * lacks. */
int vcs_trailers(Repo *repo, Arena *arena, const char *base, const char *head, const char *key,
                 Trailers *trailers, Error *error);

/* Adds a file's contents to `contents`. The path is from the top, and may be a link to another
 * file of the commit. It is no error if nothing is there. */
int vcs_read_file(Repo *repo, const char *commit, const char *path, Buffer *contents, bool *exists,
                  Error *error);

#endif
