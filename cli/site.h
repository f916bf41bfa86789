// The playground as a static site: the built page, and the shape and the model that it starts with.
#ifndef BK_CLI_SITE_H
#define BK_CLI_SITE_H

#include "os/file.h"
#include <bricks/shape.h>

// As in web/src/cells.ts.
enum { CLI_SITE_MOST_BRICKS = 100000, CLI_SITE_MOST_SIDE = 500 };
enum { CLI_SITE_MOST_FILES = 16 };

typedef struct {
    const char *name, *type;
    bk_bytes bytes;
} cli_site_file;

typedef struct {
    cli_site_file files[CLI_SITE_MOST_FILES];
    int count;
} cli_site;

// Each may be NULL.
typedef struct {
    const char *page; // the folder that `make web` wrote; else it is looked for beside the command
    const char *shape_path;
    const bk_shape *shape;
    const char *model_path;
} cli_site_parts;

// Release the site with cli_site_free either way.
bk_status cli_site_gather(const cli_site_parts *parts, cli_site *site, bk_error *error);
void cli_site_free(cli_site *site);

// NULL if there is none.
const cli_site_file *cli_site_find(const cli_site *site, const char *name);
// Makes the folder if need be.
bk_status cli_site_write(const cli_site *site, const char *folder, bk_error *error);

#endif
