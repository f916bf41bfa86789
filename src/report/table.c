#include "report/table.h"

#include "os/text.h"
#include <csv.h>
#include <string.h>

bk_table bk_table_open(bk_page *page, const char *name, const char *header) {
    bk_table table = {page};
    char path[PATH_MAX];
    page->status = page->status ? page->status : bk_page_path(page, name, path);
    page->status = page->status ? page->status : bk_output_open(path, &table.output, page->error);
    if (table.output.stream) {
        fputs(header, table.output.stream);
        bk_page_link(page, name);
    }
    return table;
}

void bk_table_close(bk_table *table) {
    if (table->output.stream) {
        fputc('\n', table->output.stream);
        table->page->status =
            bk_output_close(&table->output, table->page->status, table->page->error);
    }
}

bk_status bk_table_finish(bk_table *table, bk_status status) {
    table->page->status = status ? status : table->page->status;
    bk_table_close(table);
    return table->page->status;
}

static void write_text(bk_table *table, char before, const char *text) {
    if (!table->output.stream) {
        return;
    }
    char cell[PATH_MAX];
    snprintf(cell, sizeof cell, "'%s", text);
    bk_text_make_printable(cell);
    char first = text[strspn(text, " ")];
    const char *start = first && strchr("=+-@", first) ? cell : cell + 1;
    fputc(before, table->output.stream);
    csv_fwrite(table->output.stream, start, strlen(start));
}

void bk_table_text(bk_table *table, const char *text) {
    write_text(table, ',', text);
}

void bk_table_number(bk_table *table, double number) {
    if (table->output.stream) {
        fprintf(table->output.stream, ",%.8g", number);
    }
}

void bk_table_row(bk_table *table, const char *model, const char *kind, int count,
                  const double *numbers) {
    write_text(table, '\n', model);
    bk_table_text(table, kind);
    for (int i = 0; i < count; i++) {
        bk_table_number(table, numbers[i]);
    }
}
