/* A command that this user did not write is never run unseen, nor on the files of an input set that
 * they did not choose. What the user typed, or agreed to, is sealed in the notebook with a key that
 * stays in the user's state folder. So what came from an import, or is in another person's
 * notebook, has no seal that fits. A definition's seal covers every one of its settings. */
#ifndef NOTEBOOK_CONSENT_H
#define NOTEBOOK_CONSENT_H

#include "db/benchmarks.h"
#include "notebook/project.h"

/* Passes a sealed definition whose input set is the user's own or agreed to. Else the user is
 * asked. */
int consent_require(Project *project, const Definition *definition, Error *error);
/* The same for a definition that the user's options made of `former`, which may be NULL.
 * `is_trusted` says that only its input set is in question. */
int consent_require_amended(Project *project, const Definition *former,
                            const Definition *definition, bool is_trusted, Error *error);
/* Shows whatever of it is not sealed, and asks once. An input set is asked about by itself. */
int consent_require_offer(Project *project, const Offer *offer, Error *error);
/* For what the user typed. */
int consent_record(Project *project, const Definition *definition, Error *error);
int consent_record_inputs(Project *project, const InputSet *set, Error *error);

#endif
