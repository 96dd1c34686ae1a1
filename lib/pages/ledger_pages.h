/* The experiments one by one. */
#ifndef PAGES_LEDGER_PAGES_H
#define PAGES_LEDGER_PAGES_H

#include "analysis/ledger.h"
#include "render/document.h"

/* "experiments" for programs, and a notebook page for each for people. Returns the table. */
Node *ledger_section(Node *page, const Ledger *ledger);

#endif
