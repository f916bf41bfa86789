#include <stdlib.h>
#define TUNE(name, value) (getenv(name) ? atof(getenv(name)) : (value))
