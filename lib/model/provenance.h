/* What a run was measured on. Unknown text is NULL and an unknown number is NaN. */
#ifndef MODEL_PROVENANCE_H
#define MODEL_PROVENANCE_H

#include "base/list.h"

#include <stdbool.h>

/* A state of the code. Two states are the same code when their trees are equal. */
typedef struct {
    const char *commit;   /* HEAD; NULL before the first commit and outside git */
    const char *snapshot; /* the commit that holds the work tree; `commit` itself when clean */
    const char *tree;     /* of the snapshot */
    const char *branch;
    const char *subject;
    const char *committed_at;
    bool dirty;
    int64_t changed_files; /* between `commit` and the snapshot */
    const char *remark;    /* untracked files taken and left out, or what is unknown and why */
    const char *untracked; /* as words, all the untracked files taken; NULL where that is unknown */
} Code;

/* A patch that lacks some of its snapshot's files starts with a line of this and each one's path.
 */
#define WITHHELD_MARK "# withheld: "

/* An input, or the executable. */
typedef struct {
    const char *name;
    const char *path;
    const char *sha256;
    double bytes;
} FileRecord;

typedef LIST(FileRecord) FileList;

typedef struct {
    const char *host;
    const char *cpu;
    double cores;
    double memory_bytes;
    const char *kernel;
    const char *governor;
    double load; /* over the minute before the run */
} Machine;

/* An untracked file that a build or a measured command wrote, to keep out of snapshots. */
typedef struct {
    const char *path; /* from the top of the work tree */
    bool by_build;
} Product;

typedef LIST(Product) ProductList;

Machine machine_unknown(void);
/* "3f2a91c (main)", "3f2a91c + edits to 1 file", or "unknown code". */
const char *code_describe(Arena *arena, const Code *code);
/* Those in its snapshot; none where that is unknown. */
StringList code_untracked_files(Arena *arena, const Code *code);
/* False when either tree is unknown. */
bool code_same(const Code *left, const Code *right);
/* Another tool's results name a commit and no snapshot. Not so code that could not be recorded. */
bool code_is_plain_commit(const Code *code);

#endif
