// An axis of calendar time, in milliseconds. A station's clock is treated as if it were UTC, so
// that the browser's own zone moves nothing.
import { MONTHS, axis } from "./common.js";

const HOUR = 3600e3;
export const DAY = 24 * HOUR;

/** The middle of a year, a month or a day, or else the minute itself.
 * @param {string} time in ISO 8601 */
export function placeOf(time) {
    const halfDays = { 4: 365, 7: 30, 10: 1 }[time.length];
    return halfDays ? Date.parse(time) + (halfDays * DAY) / 2 : Date.parse(`${time}Z`);
}

/** @type {{ length: number, counts: number[], at: (n: number) => number, label: (date: Date) => string }[]} */
const UNITS = [
    {
        length: HOUR,
        counts: [1, 3, 6, 12],
        at: (n) => n * HOUR,
        label: (date) => (date.getUTCHours() ? date.toISOString().slice(11, 16) : dayLabel(date)),
    },
    { length: DAY, counts: [1, 2, 7, 14], at: (n) => n * DAY, label: dayLabel },
    {
        length: (365.2425 * DAY) / 12,
        counts: [1, 3, 6],
        at: (n) => Date.UTC(1970, n),
        label: (date) => `${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`,
    },
    {
        length: 365.2425 * DAY,
        counts: [1, 2, 5, 10, 20, 50, 200],
        at: (n) => Date.UTC(1970 + n),
        label: (date) => String(date.getUTCFullYear()),
    },
];

/** @param {Date} date */
function dayLabel(date) {
    return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]}`;
}

/** Round times from `first` to `last`, with their labels.
 * @param {number} first
 * @param {number} last
 * @param {number} most */
function roundTimes(first, last, most) {
    const ticks = new Map();
    const fits = (/** @type {number} */ length) => (last - first) / length <= most;
    const unit = UNITS.find(({ length, counts }) => fits(length * Math.max(...counts))) ?? UNITS[3];
    const count = unit.counts.find((n) => fits(unit.length * n)) ?? 1000;
    for (
        let n = (Math.floor(first / unit.length / count) - 1) * count;
        unit.at(n) <= last;
        n += count
    ) {
        if (unit.at(n) >= first) ticks.set(unit.at(n), unit.label(new Date(unit.at(n))));
    }
    return ticks;
}

/** @param {string} title
 * @param {number} min
 * @param {number} max */
export function timeAxis(title, min, max) {
    let labels = new Map();
    return axis(title, {
        type: "linear",
        min,
        max,
        offset: false,
        grid: { offset: false, drawOnChartArea: false, tickColor: Chart.defaults.color },
        afterBuildTicks: (/** @type {any} */ scale) => {
            labels = roundTimes(min, max, Math.max(scale.chart.width / 80, 4));
            scale.ticks = [...labels.keys()].map((value) => ({ value }));
        },
        ticks: { maxRotation: 0, callback: (/** @type {number} */ value) => labels.get(value) },
    });
}
