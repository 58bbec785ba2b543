import { MONTHS, axis, colour, column, drawSeries, labelAxis, line } from "./common.js";

/** @param {Row} row */
function monthLabel({ time }) {
    return `${MONTHS[Number(time.slice(5)) - 1]} ${time.slice(0, 4)}`;
}

/** @param {HTMLElement} figure
 * @param {Answer} answer */
export function drawForecast(figure, { rows, history, units }) {
    const past = history.slice(figure.clientWidth < 500 ? -18 : 0);
    const ahead = (/** @type {string} */ name) => [...past.map(() => null), ...column(rows, name)];
    const fan = { borderWidth: 0, backgroundColor: colour("accent", 0.16), pointHoverRadius: 0 };
    const datasets = [
        line("Observed", column(past, "value"), "ink", { borderWidth: 1.5, pointRadius: 1.5 }),
        line("Forecast", ahead("forecast"), "accent", { borderWidth: 2.5, pointRadius: 2 }),
        line("Climatology", ahead("climatology"), "mild", { borderDash: [5, 4] }),
        line("95% interval", ahead("high95"), "accent", { ...fan, fill: "+1" }),
        line("down to", ahead("low95"), "accent", { ...fan, unlisted: true }),
    ];
    const labels = [...past, ...rows].map(monthLabel);
    drawSeries(figure, labels, datasets, { x: labelAxis("Month"), y: axis(units.forecast) });
}
