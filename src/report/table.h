// A CSV file beside a page, which links to it and keeps its failures.
#ifndef BK_REPORT_TABLE_H
#define BK_REPORT_TABLE_H

#include "report/page.h"

typedef struct {
    bk_page *page;
    bk_output output;
} bk_table;

// `header` is the first line, or its first cells.
bk_table bk_table_open(bk_page *page, const char *name, const char *header);
void bk_table_close(bk_table *table);
// Closes a table whose rows came from work that could fail. Returns the page's first failure.
bk_status bk_table_finish(bk_table *table, bk_status status);

// Text that a spreadsheet would take for a formula gets an apostrophe before it.
void bk_table_text(bk_table *table, const char *text);
void bk_table_number(bk_table *table, double number);
// Starts a row with two texts, and then `count` numbers. More cells may follow.
void bk_table_row(bk_table *table, const char *model, const char *kind, int count,
                  const double *numbers);

#endif
