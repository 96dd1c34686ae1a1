/* Flame graphs, which only HTML shows. A profile with nothing to draw adds nothing. */
#ifndef PAGES_FLAME_SECTION_H
#define PAGES_FLAME_SECTION_H

#include "analysis/flame.h"
#include "render/document.h"

void flame_section(Node *section, const Profile *profile);
/* Both sides on one scale, coloured by change. Their wholes are in `unit`; where those are unknown,
 * nothing is drawn. */
void flame_change_section(Node *section, FlameSide before, FlameSide after, CellKind unit);

#endif
