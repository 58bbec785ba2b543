#ifndef SERVER_PAGES_COVERAGE_H
#define SERVER_PAGES_COVERAGE_H

#include "pages/subject.h"

/* Writes a card with a year-by-month grid of how many days have a value of the page's variable. */
int coverage_write(struct page *page, struct error *err);

#endif
