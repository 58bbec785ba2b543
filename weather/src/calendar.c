/* Day numbers count years from March, so that the leap day falls at a year's end, in eras of 400
 * years. The era before WX_FIRST_YEAR keeps every term positive. */
#include "weather/calendar.h"

enum {
    ERA_YEAR = WX_FIRST_YEAR - 400,
    DAYS_PER_ERA = 146097,
    DAY_ZERO = DAYS_PER_ERA - 60, /* days from 1 March ERA_YEAR; 1600 was a leap year */
};

int wx_days_in_month(int year, int month)
{
    static const uint8_t days[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

bool wx_date_valid(struct wx_date date)
{
    return date.year >= WX_FIRST_YEAR && date.year <= WX_LAST_YEAR && date.month >= 1 &&
           date.month <= 12 && date.day >= 1 && date.day <= wx_days_in_month(date.year, date.month);
}

static int days_before_year(int years)
{
    return years * 365 + years / 4 - years / 100 + years / 400;
}

static int days_before_month(int months_since_march)
{
    return (153 * months_since_march + 2) / 5;
}

wx_day wx_day_of_date(struct wx_date date)
{
    int years = date.year - ERA_YEAR - (date.month <= 2);
    return days_before_year(years) + days_before_month((date.month + 9) % 12) + date.day - 1 -
           DAY_ZERO;
}

struct wx_date wx_date_of_day(wx_day day)
{
    int days = day + DAY_ZERO;
    int years = (int)(((int64_t)days + 2) * 400 / DAYS_PER_ERA);
    years -= days_before_year(years) > days;
    int in_year = days - days_before_year(years);
    int months = (5 * in_year + 2) / 153;
    return (struct wx_date){
        .year = ERA_YEAR + years + (months >= 10),
        .month = (months + 2) % 12 + 1,
        .day = in_year - days_before_month(months) + 1,
    };
}
