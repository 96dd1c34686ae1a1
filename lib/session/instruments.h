/* Finding an instrument, and using it on a side. */
#ifndef SESSION_INSTRUMENTS_H
#define SESSION_INSTRUMENTS_H

#include "model/checkup.h"
#include "session/instruments/instrument.h"
#include "workspace/workspace.h"

/* Finds the instrument and tries it out. When it is missing or forbidden, the hint has the fix. */
int instrument_find(Arena *arena, const char *name, Probe *probe, Error *error);
/* Executes the probe's case once, in its side, under its instrument. */
int instrument_record(Probe *probe, Workspace *workspace, Profile **profile, Error *error);
/* For `doctor`: which of them work here. */
void instruments_checkup(Arena *arena, Checkup *checkup);

#endif
