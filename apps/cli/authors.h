/* Tells the images and arrays that Scree wrote from those of other programs, by a marker in the file's header. */
#ifndef SCREE_CLI_AUTHORS_H
#define SCREE_CLI_AUTHORS_H

#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"
#define PNG_MARK "Software\0Scree"                 /* the text chunk that follows the header */
#define EXR_MARK "software\0string\0\5\0\0\0Scree" /* an attribute of the header */
#define NPY_MARK ")}"                              /* ends the header; NumPy writes "), }" */

typedef enum Author {
    AUTHOR_NONE, /* the file is missing, or is no image or array */
    AUTHOR_SCREE,
    AUTHOR_OTHER,
} Author;

Author file_author(const char *path);

#endif
