#include "frame/canvas.h"

#include <stdlib.h>

#include "base/decimal.h"
#include "base/memory.h"

void canvas_line(struct canvas *canvas, struct dot from, struct dot to, int step)
{
    static const uint8_t bits[4][2] = { { 1, 8 }, { 2, 16 }, { 4, 32 }, { 64, 128 } };
    int length = MAX(1, MAX(abs(to.x - from.x), abs(to.y - from.y)));
    for (int i = 0; i <= length; i += step) {
        int x = from.x + (int)divide_rounded(i * (to.x - from.x), length);
        int y = from.y + (int)divide_rounded(i * (to.y - from.y), length);
        canvas->dots[y / 4][x / 2] |= bits[y % 4][x % 2];
        canvas->colours[y / 4][x / 2] = canvas->pen;
    }
}

void canvas_print(const struct canvas *canvas, int line, struct buf *out)
{
    int end = CANVAS_COLUMNS;
    while (end > 0 && !canvas->dots[line][end - 1])
        end--;
    int colour = 0;
    for (int column = 0; column < end; column++) {
        int dots = canvas->dots[line][column];
        if (dots && canvas->colours[line][column] != colour) {
            colour = canvas->colours[line][column];
            buf_printf(out, "\033[%dm", colour);
        }
        if (dots) /* U+2800 and up */
            buf_printf(out, "\xe2%c%c", 0xa0 | dots >> 6, 0x80 | (dots & 0x3f));
        else
            buf_add_char(out, ' ');
    }
    if (colour)
        buf_add_text(out, "\033[0m");
}
