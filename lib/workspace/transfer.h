/* One file on its way from the work tree into a copy. In a copy that is seen at another path, links
 * and text that name the work tree are turned to the copy, so that a configured build folder or an
 * editable install leads to the side's own code. */
#ifndef WORKSPACE_TRANSFER_H
#define WORKSPACE_TRANSFER_H

#include "base/error.h"
#include "measure/view.h"
#include "workspace/listing.h"

/* Nothing may be in its place. What has gone, cannot be read, or is a socket or a device is
 * passed over. */
int transfer_file(const View *view, const ListedFile *file, struct timespec modified, Error *error);
/* Puts something in its place by which the work tree's own is reached: a link, or a place to mount
 * on. */
int transfer_stand_in(const View *view, const char *path, bool is_folder, Error *error);
/* For a link that was checked out. */
int transfer_turn_link(const View *view, const char *path, Error *error);

#endif
