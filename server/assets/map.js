// Stations by latitude and longitude, at the same scale both ways. A click opens one.
import { axis, colour, newChart, showBlank } from "./common.js";

const MOST_LABELLED = 40;

/** @param {string} sides the letters for positive and negative */
function degrees(sides) {
    return (/** @type {number} */ value) =>
        `${Number(Math.abs(value).toFixed(2))}°${value ? sides[Number(value < 0)] : ""}`;
}

/** The ranges that hold every station, and keep shapes true in a plot of that aspect.
 * @param {Row[]} stations
 * @param {number} aspect width over height */
function ranges(stations, aspect) {
    const [x, y] = ["longitude", "latitude"].map((name) => {
        const values = Float64Array.from(stations, (row) => row[name]).sort();
        const [low, high] = [values[0], values[values.length - 1]];
        return { middle: (low + high) / 2, reach: 0.54 * (high - low) + 0.5 };
    });
    const stretch = aspect / Math.max(Math.cos((y.middle * Math.PI) / 180), 0.2);
    const reach = Math.max(y.reach, x.reach / stretch);
    return {
        x: {
            min: Math.max(x.middle - reach * stretch, -180),
            max: Math.min(x.middle + reach * stretch, 360),
        },
        y: { min: Math.max(y.middle - reach, -90), max: Math.min(y.middle + reach, 90) },
    };
}

/** Names the stations that have data, leaving out any name that would cover another.
 * @param {any} chart */
function paintNames(chart) {
    const { ctx, chartArea } = chart;
    /** @type {{ x: number, y: number }[]} */
    const marks = chart.getDatasetMeta(0).data;
    /** @type {{ left: number, right: number, y: number }[]} */
    const taken = marks.map(({ x, y }) => ({ left: x - 5, right: x + 5, y }));
    ctx.font = `11px ${Chart.defaults.font.family}`;
    ctx.fillStyle = colour("ink");
    Object.assign(ctx, {
        textAlign: "left",
        strokeStyle: colour("card", 0.85),
        lineWidth: 3,
        lineJoin: "round",
    });
    marks.forEach(({ x, y }, i) => {
        const [name] = chart.data.datasets[0].data[i].name.split(" - ");
        const { width } = ctx.measureText(name);
        const isFree = (/** @type {number} */ left) =>
            left > chartArea.left &&
            left + width < chartArea.right &&
            !taken.some(
                (box) => Math.abs(box.y - y) < 10 && box.left < left + width && left < box.right,
            );
        const left = [x + 9, x - 9 - width].find(isFree);
        if (left === undefined) return;
        taken.push({ left, right: left + width, y });
        ctx.strokeText(name, left, y + 4);
        ctx.fillText(name, left, y + 4);
    });
}

/** @param {HTMLElement} figure
 * @param {Answer} answer */
export function drawMap(figure, { rows }) {
    const placed = rows.filter((row) => row.latitude !== null && row.longitude !== null);
    if (!placed.length) {
        showBlank(figure, "The files give no position for these stations.");
        return;
    }
    const points = (/** @type {boolean} */ withData) =>
        placed
            .filter((row) => (row.first !== null) === withData)
            .map((row) => ({
                x: row.longitude,
                y: row.latitude,
                id: row.station,
                name: row.name ?? row.station,
            }));
    const [observed, listed] = [points(true), points(false)];
    const few = observed.length <= MOST_LABELLED;
    const datasets = [
        {
            label: "With data",
            data: observed,
            backgroundColor: colour("accent", 0.9),
            pointRadius: few ? 5.5 : 3.5,
        },
        {
            label: "Only in a catalogue",
            data: listed,
            backgroundColor: colour("slate", 0.35),
            pointRadius: 2.5,
        },
    ];
    const { x, y } = ranges(placed, (figure.clientWidth - 70) / (figure.clientHeight - 70));
    const ticks = (/** @type {string} */ sides) => ({
        callback: degrees(sides),
        includeBounds: false,
        maxTicksLimit: 8,
        maxRotation: 0,
    });
    newChart(figure, {
        type: "scatter",
        data: { datasets },
        options: {
            elements: { point: { borderWidth: 0, hitRadius: 4, hoverRadius: 7 } },
            interaction: { mode: "nearest" },
            scales: {
                x: axis("Longitude", { ...x, ticks: ticks("EW") }),
                y: axis("Latitude", { ...y, ticks: ticks("NS") }),
            },
            plugins: {
                legend: { display: listed.length > 0 },
                tooltip: {
                    callbacks: { label: (/** @type {any} */ { raw }) => `${raw.name} (${raw.id})` },
                },
            },
            onHover: (/** @type {unknown} */ _, /** @type {any[]} */ hits) => {
                figure.style.cursor = hits.length ? "pointer" : "";
            },
            onClick: (/** @type {unknown} */ _, /** @type {any[]} */ [hit]) => {
                const station = hit && datasets[hit.datasetIndex].data[hit.index];
                if (station) location.href = `/station?station=${encodeURIComponent(station.id)}`;
            },
        },
        plugins: few ? [{ id: "names", afterDatasetsDraw: paintNames }] : [],
    });
}
