/* A picture in Braille characters, each of which holds two dots across and four down. */
#ifndef CLI_CANVAS_H
#define CLI_CANVAS_H

#include <stdint.h>

#include "base/buf.h"

enum { CANVAS_COLUMNS = 68, CANVAS_LINES = 11 };
enum { CANVAS_WIDTH = 2 * CANVAS_COLUMNS, CANVAS_HEIGHT = 4 * CANVAS_LINES };

/* Zeroed, it is blank. Dots count from the top left, and must lie within it. */
struct canvas {
    uint8_t dots[CANVAS_LINES][CANVAS_COLUMNS];
    uint8_t colours[CANVAS_LINES][CANVAS_COLUMNS];
    uint8_t pen; /* an ANSI colour code for what is drawn next, or 0 for the terminal's own */
};

struct dot {
    int x, y;
};

/* Draws every step-th dot of a line. */
void canvas_line(struct canvas *canvas, struct dot from, struct dot to, int step);

/* Appends one line of characters, without trailing blanks. */
void canvas_print(const struct canvas *canvas, int line, struct buf *out);

#endif
