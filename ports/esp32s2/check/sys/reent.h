// Debian's newlib is older than ESP-IDF's, and declares this one name with another type.
#define _global_impure_ptr _older_global_impure_ptr
#include_next <sys/reent.h>
#undef _global_impure_ptr
