#include "stop.h"

#include <stdatomic.h>
#include <stddef.h>

static atomic_bool requested;

static void on_signal(int number)
{
    (void)number;
    requested = true;
}

void mr_stop_listen(void)
{
    struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART };
    sigaction(STOP_SIGNAL, &action, NULL);
}

bool mr_stop_is_requested(void)
{
    return requested;
}

bool mr_stop_take_request(void)
{
    return atomic_exchange(&requested, false);
}
