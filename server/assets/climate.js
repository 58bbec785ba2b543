// The charts of a station's overview.
import {
    MONTHS,
    axis,
    bars,
    colour,
    column,
    drawSeries,
    labelAxis,
    line,
    newChart,
    showBlank,
} from "./common.js";

/** @param {HTMLElement} figure
 * @param {Answer} answer */
export function drawClimograph(figure, { rows, units }) {
    const months = rows.slice(0, 12);
    const known = (/** @type {string} */ name) =>
        months.some((row) => (row[name] ?? null) !== null);
    const datasets = [];
    /** @type {Row} */
    const scales = { x: { ...labelAxis("Month"), offset: true } };
    for (const [name, label, shade] of [
        ["max_temp", "Maximum", "warm"],
        ["mean_temp", "Mean", "mild"],
        ["min_temp", "Minimum", "cool"],
    ].filter(([name]) => known(name))) {
        datasets.push(line(label, column(months, name), shade, { pointRadius: 2.5, tension: 0.3 }));
        scales.y = axis(units[name], { beginAtZero: true });
    }
    if (known("precipitation")) {
        const look = { yAxisID: "rain", backgroundColor: colour("wet", 0.35) };
        datasets.push(bars("Precipitation", column(months, "precipitation"), "wet", look));
        scales.rain = axis(units.precipitation, {
            position: "right",
            grace: "40%",
            beginAtZero: true,
        });
        scales.rain.grid.drawOnChartArea = !scales.y;
    }
    if (datasets.length) drawSeries(figure, MONTHS, datasets, scales);
    else showBlank(figure, "There are too few complete months for normals.");
}

const SPEED_COLOURS = ["#b5dbe6", "#6fb9cf", "#2f8fb5", "#e0a93b", "#dd7240", "#bd3b54", "#7d2b5e"];

/** Chart.js cannot stack a polar chart, so this paints the wedges on its radial scale.
 * @param {any} chart */
function paintWedges(chart) {
    const { ctx, data, scales } = chart;
    const { xCenter, yCenter } = scales.r;
    const step = (2 * Math.PI) / data.labels.length;
    for (const dataset of [...data.datasets].reverse()) {
        ctx.fillStyle = dataset.shade;
        dataset.data.forEach((/** @type {number} */ share, /** @type {number} */ i) => {
            const middle = i * step - Math.PI / 2;
            const radius = scales.r.getDistanceFromCenterForValue(share);
            ctx.beginPath();
            ctx.moveTo(xCenter, yCenter);
            ctx.arc(xCenter, yCenter, radius, middle - 0.42 * step, middle + 0.42 * step);
            ctx.fill();
        });
    }
}

/** @param {HTMLElement} figure
 * @param {Answer} answer */
export function drawRose(figure, { rows, summary }) {
    const totals = rows.map(() => 0);
    const classes = Object.keys(rows[0]).filter((name) => name.startsWith("speed_"));
    const datasets = classes.map((name, i) => {
        const [, low, high] = name.split("_");
        return {
            label: high === "up" ? `≥ ${low}` : `${low}–${high}`,
            shade: SPEED_COLOURS[i],
            data: rows.map((row, sector) => (totals[sector] += row[name])),
        };
    });
    if (rows.some((row, sector) => row.percent - totals[sector] > 0.5)) {
        datasets.push({ label: "unknown", shade: colour("line"), data: column(rows, "percent") });
    }
    const legend = datasets.map(({ label, shade }) => ({
        text: label,
        fillStyle: shade,
        fontColor: colour("muted"),
        lineWidth: 0,
    }));
    newChart(figure, {
        type: "radar",
        data: { labels: column(rows, "sector"), datasets },
        options: {
            events: [],
            elements: { line: { borderWidth: 0, fill: false }, point: { radius: 0 } },
            scales: {
                r: {
                    min: 0,
                    grid: { circular: true, color: colour("line") },
                    pointLabels: { font: { size: 12 } },
                    ticks: {
                        z: 1,
                        maxTicksLimit: 5,
                        font: { size: 10 },
                        backdropColor: colour("card", 0.7),
                        callback: (/** @type {number} */ value) => `${value}%`,
                    },
                },
            },
            plugins: {
                legend: {
                    position: "bottom",
                    align: "center",
                    title: {
                        display: true,
                        padding: { top: 12 },
                        text: `Speed in m/s · calm ${summary[0].calm.toFixed(0)}% of the time`,
                    },
                    labels: { generateLabels: () => legend },
                },
            },
        },
        plugins: [{ id: "wedges", beforeDatasetsDraw: paintWedges }],
    });
}
