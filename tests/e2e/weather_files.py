"""A small plain CSV whose every value is known, for the tests of queries and of the web service."""

from datetime import date, timedelta

HEADER = "station,name,latitude,longitude,altitude,date,max_temp,precipitation\n"
PLACES = {
    "007": "São Gonçalo - PB,-6.75,-38.21,233",
    "0070": "SAO PAULO - SP,-23.5,-46.61,792",
    "<script>": "<script>alert(1)</script>,10,10,1",
    "=1+1": "=1+1,11,11,1",
}


def line(station: str, day: date) -> str:
    """The maximum is 20 and a tenth for each day of the month. It rains 2 mm on odd days."""
    return f"{station},{PLACES[station]},{day},{20 + day.day / 10},{2 * (day.day % 2)}\n"


def known_stations() -> str:
    """2000 and 2001. Station 007 lacks all of March 2000 and 10 April; the last two have a day."""
    days = [date(2000, 1, 1) + timedelta(n) for n in range(731)]
    absent = {day for day in days if (day.year, day.month) == (2000, 3)} | {date(2000, 4, 10)}
    lines = [line("007", day) for day in days if day not in absent]
    lines += [line("0070", day) for day in days]
    lines += [line("<script>", days[0]), line("=1+1", days[0])]
    return HEADER + "".join(lines)
