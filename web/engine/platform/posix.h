// Put before every source file: what os/file.c calls and WASI lacks. The files are in memory, and
// have no links and no modes.
#ifndef WEB_PLATFORM_POSIX_H
#define WEB_PLATFORM_POSIX_H

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define realpath(path, resolved) strdup(path)
#define fchmod(file, mode) ((void)0)
#define getpid() 1

// A function of the page's script, and one for it to call.
#define IMPORT(name) __attribute__((import_module("host"), import_name(#name))) host_##name
#define EXPORT(name) __attribute__((export_name(#name))) name

#endif
