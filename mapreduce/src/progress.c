#include "progress.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/buf.h"
#include "base/clock.h"
#include "base/memory.h"
#include "threads.h"

enum { REDRAW_US = 100000, BAR_COLUMNS = 30 };

struct progress {
    FILE *out;
    uint64_t (*done)(void *context);
    void *context;
    pthread_t thread;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t changed;
    bool stopping;
    const char *label;
    uint64_t base_bytes, total_bytes;
    double started_s;
};

static void describe(const struct progress *progress, struct buf *line)
{
    buf_printf(line, "%-7s", progress->label);
    if (!progress->total_bytes)
        return;
    uint64_t now = progress->done(progress->context);
    double bytes = (double)MIN(now - progress->base_bytes, progress->total_bytes);
    double share = bytes / (double)progress->total_bytes;
    double elapsed_s = clock_monotonic_s() - progress->started_s;

    buf_add_char(line, '[');
    for (int column = 0; column < BAR_COLUMNS; column++)
        buf_add_char(line, column < share * BAR_COLUMNS ? '#' : '-');
    buf_printf(line, "] %3.0f%%", share * 100);
    if (bytes > 0)
        buf_printf(line, "  %.0f MB/s  %.0f s left", bytes / 1e6 / elapsed_s,
                   elapsed_s / share - elapsed_s);
}

static void draw(const struct progress *progress)
{
    struct buf line = { 0 };
    describe(progress, &line);
    /* A line that wraps could not be drawn over. */
    struct winsize window;
    if (ioctl(fileno(progress->out), TIOCGWINSZ, &window) == 0 && window.ws_col)
        line.size = MIN(line.size, window.ws_col - 1u);
    fprintf(progress->out, "\r%s\033[K", buf_text(&line));
    fflush(progress->out);
    buf_release(&line);
}

static void *redraw_until_stopped(void *context)
{
    struct progress *progress = context;
    bool drawn = false;
    pthread_mutex_lock(&progress->mutex);
    while (!progress->stopping) {
        wait_at_most(&progress->changed, &progress->mutex, REDRAW_US);
        if (!progress->stopping && progress->label) {
            draw(progress);
            drawn = true;
        }
    }
    pthread_mutex_unlock(&progress->mutex);
    if (drawn) {
        fputs("\r\033[K", progress->out);
        fflush(progress->out);
    }
    return NULL;
}

struct progress *mr_progress_start(FILE *out, uint64_t (*done)(void *context), void *context)
{
    const char *terminal = getenv("TERM");
    if (!out || !isatty(fileno(out)) || (terminal && !strcmp(terminal, "dumb")))
        return NULL;
    struct progress *progress = xmalloc(sizeof *progress);
    *progress = (struct progress){ .out = out,
                                   .done = done,
                                   .context = context,
                                   .mutex = PTHREAD_MUTEX_INITIALIZER,
                                   .changed = PTHREAD_COND_INITIALIZER };
    progress->thread = start_thread(redraw_until_stopped, progress);
    return progress;
}

void mr_progress_stage(struct progress *progress, const char *label, uint64_t total_bytes)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->mutex);
    progress->label = label;
    progress->base_bytes = progress->done(progress->context);
    progress->total_bytes = total_bytes;
    progress->started_s = clock_monotonic_s();
    pthread_mutex_unlock(&progress->mutex);
}

void mr_progress_stop(struct progress *progress)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->mutex);
    progress->stopping = true;
    pthread_cond_signal(&progress->changed);
    pthread_mutex_unlock(&progress->mutex);
    pthread_join(progress->thread, NULL);
    free(progress);
}
