/* Paths as text. */
#ifndef SCREE_CLI_PATHS_H
#define SCREE_CLI_PATHS_H

/* Compares ASCII letters in any case, as strcmp does. */
int compare_caseless(const char *a, const char *b);

/* What follows the last separator. */
const char *path_last_part(const char *path);

#endif
