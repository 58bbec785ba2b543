#include <stdio.h>

#include "weather/sarima.h"

struct wx_sarima_name wx_sarima_order_name(struct wx_sarima_order order)
{
    struct wx_sarima_name name;
    const char *constant = order.d + order.D > 0 ? " with drift" : " with mean";
    snprintf(name.text, sizeof name.text, "(%d,%d,%d)(%d,%d,%d)%s", order.p, order.d, order.q,
             order.P, order.D, order.Q, order.constant ? constant : "");
    return name;
}

int wx_sarima_coefficient_count(struct wx_sarima_order order)
{
    return order.p + order.q + order.P + order.Q + order.constant;
}

struct wx_sarima_name wx_sarima_coefficient_name(struct wx_sarima_order order, int index)
{
    static const char *const parts[] = { "ar", "ma", "sar", "sma" };
    const int counts[] = { order.p, order.q, order.P, order.Q };
    struct wx_sarima_name name;
    for (int part = 0; part < 4; index -= counts[part++]) {
        if (index < counts[part]) {
            snprintf(name.text, sizeof name.text, "%s%d", parts[part], index + 1);
            return name;
        }
    }
    snprintf(name.text, sizeof name.text, "%s", order.d + order.D > 0 ? "drift" : "intercept");
    return name;
}

static bool both_within(int a, int b, int limit)
{
    return a >= 0 && a <= limit && b >= 0 && b <= limit;
}

int wx_sarima_check_order(struct wx_sarima_order order, struct error *err)
{
    if (!both_within(order.p, order.q, WX_SARIMA_MAX_ORDER) ||
        !both_within(order.P, order.Q, WX_SARIMA_MAX_SEASONAL_ORDER) ||
        !both_within(order.d, order.D, WX_SARIMA_MAX_DIFFERENCES))
        return error_set(err, ERR_USAGE,
                         "order p,d,q and seasonal P,D,Q: p and q go up to %d, P and Q to %d, "
                         "d and D to %d",
                         WX_SARIMA_MAX_ORDER, WX_SARIMA_MAX_SEASONAL_ORDER,
                         WX_SARIMA_MAX_DIFFERENCES);
    if (order.constant && order.d + order.D > 1)
        return error_set(err, ERR_USAGE, "a model with two differences can have no constant");
    return 0;
}
