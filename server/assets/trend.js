import { axis, bars, colour, column, drawSeries, labelAxis, line } from "./common.js";

/** @param {HTMLElement} figure
 * @param {Answer} answer */
export function drawTrend(figure, { series, units }) {
    const datasets = [
        line("Year", column(series, "value"), "accent", { borderWidth: 1.25, pointRadius: 3 }),
    ];
    if (series[0].sen !== null) {
        datasets.push(
            line("Sen's slope", column(series, "sen"), "warm"),
            line("Least squares", column(series, "ols"), "slate", { borderDash: [5, 4] }),
        );
    }
    const scales = { x: { ...labelAxis("Year"), offset: true }, y: axis(units.value) };
    drawSeries(figure, column(series, "time"), datasets, scales);
}

/** @param {HTMLElement} figure
 * @param {Answer} answer
 * @param {string} above the colour of years above the normal
 * @param {string} below */
export function drawAnomalies(figure, { rows, units }, above, below) {
    const backgroundColor = rows.map((row) => colour(row.anomaly > 0 ? above : below));
    const datasets = [bars("Anomaly", column(rows, "anomaly"), above, { backgroundColor })];
    const scales = { x: { ...labelAxis("Year"), offset: true }, y: axis(units.anomaly) };
    drawSeries(figure, column(rows, "time"), datasets, scales);
}
