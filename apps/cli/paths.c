#include "paths.h"

#include <ctype.h>
#include <string.h>

int compare_caseless(const char *a, const char *b) {
    for (; *a && tolower((unsigned char)*a) == tolower((unsigned char)*b); a++)
        b++;
    return tolower((unsigned char)*a) - tolower((unsigned char)*b);
}

const char *path_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
