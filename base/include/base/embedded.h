/* Files that the build compiles into a program, with isobar_embed in cmake/Targets.cmake. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

#include "base/slice.h"

/* A list of them ends with one that has no name. */
struct embedded_file {
    const char *name;   /* without its folder */
    struct slice bytes; /* followed by a NUL */
};

/* NULL if the list has no such file. */
static inline const struct embedded_file *embedded_find(const struct embedded_file *files,
                                                        const char *name)
{
    while (files->name && strcmp(files->name, name) != 0)
        files++;
    return files->name ? files : NULL;
}

#endif
