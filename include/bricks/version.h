// The release. Until 1.0, each minor release may change the layout of the public structs.
#ifndef BRICKS_VERSION_H
#define BRICKS_VERSION_H

#define BK_VERSION "0.2.0"

#endif
