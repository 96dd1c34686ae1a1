/* What may leave the clone. An untracked file's contents go only when the benchmark was seen to
 * read it and it does not look like a secret, and secret --env values go masked. Whatever sends
 * code or records away asks here; docs/privacy.md is the user's side of it. */
#ifndef NOTEBOOK_OUTGOING_H
#define NOTEBOOK_OUTGOING_H

#include "db/exchange.h"
#include "notebook/project.h"

/* A snapshot, and what is known of its files. */
typedef struct {
    Code code;
    StringList files_read;
} SnapshotFacts;

/* For one export, page or push. Set the first two members, and leave the rest zero. */
typedef struct {
    Project *project;
    bool with_untracked; /* the user lets every file go */

    StringList withheld; /* from all that has passed */
    Map named;           /* the same, as a set */
    bool knows_index;
    Map index;          /* from each tracked path to its place in `entries` */
    StringList entries; /* as vcs_list_tracked gives them */
    Map places;         /* from each snapshot of the runs that have passed to its place below */
    LIST(SnapshotFacts) snapshots;
    RecordSink next;
} Outgoing;

/* Adds the paths of the snapshot's files that must stay. `patch` leads to it from its commit. */
void outgoing_judge(Outgoing *outgoing, Arena *arena, const SnapshotFacts *facts, const char *patch,
                    size_t length, StringList *staying);
/* Adds any patch to `kept`, without those files. It still applies, and its first lines name what
 * it lacks. */
void outgoing_patch(Outgoing *outgoing, const StringList *staying, const char *patch, size_t length,
                    Buffer *kept);
/* The path of a file for which a commit must stay, or NULL. `patch` leads to it from its parent. */
const char *outgoing_find_private(Outgoing *outgoing, Arena *arena, const char *patch,
                                  size_t length);
/* Whether git tracks the file today. */
bool outgoing_tracks(Outgoing *outgoing, const char *path);
/* Learns what a run that does not pass through the sink knows of its snapshot's files. */
void outgoing_note_run(Outgoing *outgoing, const Record *run);
/* A sink that hands `next` what may leave of each record. */
RecordSink outgoing_sink(Outgoing *outgoing, RecordSink next);
/* Gives `files-withheld`, if any were. */
void outgoing_warn(const Outgoing *outgoing);
/* Gives `patch-missing`, unless the count is 0. */
void outgoing_warn_of_missing_patches(const Outgoing *outgoing, size_t count);

/* Adds the files that a patch says it lacks. It is a snapshot's whole code only if there are none.
 */
void patch_find_withheld(Arena *arena, const char *patch, StringList *paths);
/* Sorts them, and writes the first lines of a patch that lacks them. */
void patch_name_withheld(StringList *paths, Buffer *patch);

#endif
