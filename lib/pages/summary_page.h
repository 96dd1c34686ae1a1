/* A tested change in about a dozen lines: as text a commit message, else a pull request. */
#ifndef PAGES_SUMMARY_PAGE_H
#define PAGES_SUMMARY_PAGE_H

#include "notebook/experiment_choice.h"
#include "render/document.h"

int page_summary(Project *project, Node *page, const TestedChange *change, Error *error);

#endif
