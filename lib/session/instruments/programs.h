/* What several instruments ask about the programs that they watch. Paths are the side's. */
#ifndef SESSION_INSTRUMENTS_PROGRAMS_H
#define SESSION_INSTRUMENTS_PROGRAMS_H

#include "session/instruments/instrument.h"

/* Whether it is a shell, or a script that names one in its first line. */
bool probe_is_shell(const Probe *probe, const char *path);
/* Whether the case's own program has this ELF section. */
bool probe_has_section(const Probe *probe, const char *name);
/* Whether the case's own program is linked statically. */
bool probe_is_static(const Probe *probe);
/* A `try_out` for strace and ltrace. */
int probe_try_tracing(Probe *probe, Error *error);
/* The wrapper's first words for either: it follows children, and writes to probe_trace_path. */
void probe_wrap_in_tracer(Probe *probe);
const char *probe_trace_path(const Probe *probe);
/* An `explain` for a tool of Valgrind's that writes to probe_valgrind_output's "log". */
void probe_quote_valgrind(const Probe *probe, Error *error);

#endif
