#ifndef SESSION_RECORDING_H
#define SESSION_RECORDING_H

#include "session/session.h"

/* Measures sides that are ready and have their runs: paces the rounds, saves as they go, and
 * settles each run's status. Samples that cannot be stored go to a file instead. */
int session_record(Session *session, Error *error);

#endif
