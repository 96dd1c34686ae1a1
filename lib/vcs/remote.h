/* A git remote, reached with the user's own git and credentials. benchbook has two refs there, each
 * a chain of commits that only grows. Nothing is forced, and no branch, tag or FETCH_HEAD changes
 * on either side. */
#ifndef VCS_REMOTE_H
#define VCS_REMOTE_H

#include "vcs/vcs.h"

typedef enum {
    CHAIN_RECORDS,
    CHAIN_CODE, /* apart, so that records can travel without the project's history */
    CHAIN_COUNT,
} Chain;

extern const char *const chain_refs[CHAIN_COUNT];

typedef struct {
    Repo *repo;
    Arena *arena;
    const char *name;    /* for people: without any password */
    const char *address; /* for git */
    bool is_configured;  /* `address` is the name of one of the repository's remotes */

    /* As remote_look last found them. */
    const char *tips[CHAIN_COUNT]; /* NULL for a chain that it lacks */
    StringList others;             /* the ids of its other refs */
} Remote;

/* `named` is a remote, a URL or a path from `folder`. NULL is the remote of the current branch,
 * else origin, else the only one. */
int remote_choose(Repo *repo, Arena *arena, const char *folder, const char *named, bool to_push,
                  Remote *remote, Error *error);
int remote_look(Remote *remote, Error *error);
/* Makes sure that the records up to their tip are here, and the code if it is asked for. */
int remote_fetch(Remote *remote, bool with_code, Error *error);

/* Something to add to a chain. */
typedef struct {
    /* Adds the commits that it makes on top of `tip`, which may be NULL, in their order. */
    int (*write)(void *context, const char *tip, StringList *commits, Error *error);
    void *context;
    StringList arrived; /* those commits, once the remote has taken them */
} Addition;

/* Pushes those that have `write`. Where another push came first, it writes them again on top of
 * that. After a failure, some may have arrived. */
int remote_add(Remote *remote, Addition additions[CHAIN_COUNT], Error *error);

/* False too where the repository lacks either. */
bool vcs_leads_to(Repo *repo, const char *tip, const char *commit);

#endif
