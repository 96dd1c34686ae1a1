#ifndef DB_PAIRINGS_H
#define DB_PAIRINGS_H

#include "db/transaction.h"
#include "model/pairing.h"

/* The benchmark's runs that have a control, newest first. Leaves out `versus`, and pairs of which
 * either run is forgotten, failed or still running. */
int db_list_pairings(Notebook *notebook, Arena *arena, const char *benchmark, PairingList *pairings,
                     Error *error);

#endif
