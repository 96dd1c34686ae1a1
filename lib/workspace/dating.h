/* The dates of a copy's files, by which build tools decide what to make. From the newest down:
 * edits, the other tracked files, untracked files of the snapshot, compiled files of the snapshot,
 * and the extras. So whatever could be an old product is older than its source. */
#ifndef WORKSPACE_DATING_H
#define WORKSPACE_DATING_H

#include "workspace/extras.h"

/* The date for the edits of a snapshot that is written now. */
struct timespec dating_now(const Checkout *snapshot, const Extras *extras);
void dating_set(const char *top, const CheckoutFile *file, struct timespec now);
/* `dated_at` is the oldest `now` of the copy's sources. */
struct timespec dating_of_extra(const Extras *extras, const ListedFile *file,
                                struct timespec dated_at);

#endif
