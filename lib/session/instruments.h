/* Finding an instrument, and using it on a side. */
#ifndef SESSION_INSTRUMENTS_H
#define SESSION_INSTRUMENTS_H

#include "model/checkup.h"
#include "session/instruments/instrument.h"
#include "workspace/workspace.h"

/* Finds the instrument and tries it out. When it is missing or forbidden, the hint has the fix. */
int instrument_find(Arena *arena, const char *name, Probe *probe, Error *error);
/* Refuses an instrument that cannot watch this benchmark. */
int instrument_check_fit(const Instrument *instrument, const Definition *definition, Error *error);
/* Executes the probe's case once, with its hooks. The probe's wrapper goes before the side's server
 * if it has one, which is started and stopped for this, and else before the command. `tracer` may
 * be NULL. */
int instrument_execute(const Probe *probe, Workspace *workspace, const Tracer *tracer,
                       Reading *reading, Error *error);
/* That, under the probe's instrument. */
int instrument_record(Probe *probe, Workspace *workspace, Profile **profile, Error *error);
/* For `doctor`: which of them work here. */
void instruments_checkup(Arena *arena, Checkup *checkup);

#endif
