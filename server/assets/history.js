// Values through time. A gap stays a gap, and thinning a long series keeps its extremes.
import { axis, bars, colour, fetchAnswer, line, newChart, showBlank } from "./common.js";
import { DAY, placeOf, timeAxis } from "./time.js";

const PALETTE = ["accent", "mild", "green", "violet", "warm", "slate", "brown", "wet"];
/** @type {Record<string, string>} */
const OWN_COLOURS = { max_temp: "warm", min_temp: "cool", mean_temp: "mild", precipitation: "wet" };

/** How far apart two readings may be and still be joined: a little more than is usual for them.
 * @param {Point[]} points */
function longestStep(points) {
    const steps = Float64Array.from(points.slice(1), (point, i) => point.x - points[i].x).sort();
    return 1.5 * Math.min(steps[Math.floor(steps.length * 0.9)] ?? 0, DAY);
}

/** The values of one station's rows, with a null wherever the line must break.
 * @param {Row[]} rows
 * @param {string} variable
 * @param {boolean} regular whether every period has a row
 * @returns {Point[]} */
function pointsOf(rows, variable, regular) {
    const points = (regular ? rows : rows.filter((row) => row[variable] !== null)).map((row) => ({
        x: row.place,
        y: row[variable],
        time: row.time,
    }));
    if (regular) return points;
    points.sort((a, b) => a.x - b.x);
    const limit = longestStep(points);
    return points.flatMap((point, i) => {
        const before = points[i - 1] ?? point;
        if (point.x - before.x <= limit) return point;
        const blank = (/** @type {number} */ x) => ({ x, y: null, time: "" });
        return [blank(before.x + limit / 2), blank(point.x - limit / 2), point];
    });
}

/** Keeps the lowest and highest point of each stretch of `width`, and every gap wider than that.
 * @param {Point[]} points
 * @param {number} width */
function thin(points, width) {
    /** @type {Point[]} */
    const kept = [];
    for (let start = 0, end = 0; start < points.length; start = end) {
        let [low, high] = [start, start];
        for (end = start + 1; points[end]?.x < points[start].x + width; end++) {
            const { y } = points[end];
            if (y !== null && y < (points[low].y ?? Infinity)) low = end;
            if (y !== null && y > (points[high].y ?? -Infinity)) high = end;
        }
        kept.push(points[Math.min(low, high)]);
        if (low !== high) kept.push(points[Math.max(low, high)]);
        const last = points[end - 1];
        const endsInGap = last.y === null && points[end]?.x - last.x > width;
        if (endsInGap && kept.at(-1) !== last) kept.push(last);
    }
    return kept;
}

/** A point between two gaps is on no line, so it needs a dot.
 * @param {Point[]} points */
function dotSizes(points) {
    const joined = (/** @type {number} */ i) => (points[i]?.y ?? null) !== null;
    return points.map((_, i) =>
        points.length <= 100 ? 2.5 : joined(i - 1) || joined(i + 1) ? 0 : 1.25,
    );
}

/** Shades the stretches in which a series of totals is missing, since no bar also means none fell.
 * @param {any} chart */
function shadeGaps({ ctx, chartArea, scales, data }) {
    const points = data.datasets[0].data;
    const halfway = (/** @type {number} */ i, /** @type {number} */ j) =>
        scales.x.getPixelForValue((points[i].x + (points[j] ?? points[i]).x) / 2);
    ctx.fillStyle = colour("slate", 0.13);
    for (let i = 0; i < points.length; i++) {
        if (points[i].y !== null) continue;
        const left = halfway(i, i - 1);
        while (points[i + 1]?.y === null) i++;
        ctx.fillRect(left, chartArea.top, halfway(i, i + 1) - left, chartArea.height);
    }
}

/** Failed and suspect values. One far off the scale, as most are, is drawn at its edge.
 * @param {Row[]} flags
 * @param {Point[]} points */
function flagDatasets(flags, points) {
    const values = points.flatMap(({ y }) => y ?? []);
    const low = values.reduce((a, b) => Math.min(a, b), Infinity);
    const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
    return [
        ["failed", "Failed (✕)", "ink", "crossRot"],
        ["suspect", "Suspect (▲)", "muted", "triangle"],
    ].flatMap(([status, label, shade, pointStyle]) => {
        const data = flags
            .filter((flag) => flag.status === status)
            .map((flag) => ({
                x: placeOf(flag.time),
                y: Math.max(low, Math.min(high, flag.value ?? low)),
                time: flag.time,
                text: `${flag.variable} ${flag.value ?? ""} ${flag.unit}: ${status} (${flag.test})`,
            }))
            .sort((a, b) => a.x - b.x);
        const look = { showLine: false, pointStyle, pointRadius: 4.5, borderWidth: 1.5, order: -1 };
        return data.length ? line(label, data, shade, look) : [];
    });
}

/** Dragging across the chart opens the page for those days.
 * @param {HTMLElement} figure
 * @param {any} chart */
function allowZoom(figure, chart) {
    const band = Object.assign(document.createElement("div"), { className: "selection" });
    const { canvas, scales } = chart;
    canvas.onpointerdown = (/** @type {PointerEvent} */ down) => {
        if (down.pointerType !== "mouse" || down.button) return;
        const ends = (/** @type {PointerEvent} */ now) =>
            [down.offsetX, now.offsetX].sort((a, b) => a - b);
        canvas.setPointerCapture(down.pointerId);
        canvas.onpointermove = (/** @type {PointerEvent} */ move) => {
            const [left, right] = ends(move);
            Object.assign(band.style, { left: `${left}px`, width: `${right - left}px` });
            figure.append(band);
        };
        canvas.onpointerup = (/** @type {PointerEvent} */ up) => {
            canvas.onpointermove = canvas.onpointerup = null;
            band.remove();
            if (Math.abs(up.offsetX - down.offsetX) < 8) return;
            const [from, to] = ends(up).map((x) => scales.x.getValueForPixel(x));
            const query = new URLSearchParams(location.search);
            query.set("from", new Date(from).toISOString().slice(0, 10));
            query.set("to", new Date(to).toISOString().slice(0, 10));
            query.delete("page");
            if (to - from < 1500 * DAY && query.get("by") !== "observation") query.set("by", "day");
            location.search = query.toString();
        };
    };
}

/** @param {string} station an id, which the heading or else a checkbox names */
function nameOf(station) {
    const chip = document.querySelector(
        `.chip [name="station"][value="${CSS.escape(station)}"] + span`,
    );
    return (chip ?? document.querySelector("h1")?.firstChild)?.textContent?.trim() ?? station;
}

/** @param {Row[]} rows */
function groupByStation(rows) {
    /** @type {Map<string, Row[]>} */
    const groups = new Map();
    for (const row of rows) {
        if (!groups.get(row.station)?.push(row)) groups.set(row.station, [row]);
    }
    return groups;
}

/** @param {HTMLElement} figure
 * @param {Answer} answer */
export async function drawHistory(figure, { rows, units, rules }) {
    const { source = "", flags, totals } = figure.dataset;
    const variables = figure.dataset.variables?.split(",") ?? [];
    const titles = figure.dataset.titles?.split(", ") ?? [];
    const by = new URL(source, location.href).searchParams.get("by");
    for (const row of rows) row.place ??= placeOf(row.time);
    const stations = groupByStation(rows);
    const series = [...stations].flatMap(([station, own]) =>
        variables.map((variable, i) => ({
            variable,
            label:
                stations.size > 1
                    ? `${nameOf(station)} ${variables.length > 1 ? titles[i] : ""}`
                    : titles[i],
            points: pointsOf(own, variable, by !== "observation"),
        })),
    );
    if (!series.some(({ points }) => points.some(({ y }) => y !== null))) {
        showBlank(figure, "No values in this period.");
        return;
    }

    const margin = { year: 183 * DAY, month: 15 * DAY }[by ?? ""] ?? DAY / 2;
    const ends = [...stations.values()].flatMap((own) => [own[0].place, own[own.length - 1].place]);
    const [first, last] = [Math.min(...ends) - margin, Math.max(...ends) + margin];
    const asBars = totals !== undefined && series.length === 1;
    /** @type {any[]} */
    const datasets = series.map(({ variable, label, points }, i) => {
        const data = thin(points, (last - first) / 2000);
        const shade = (stations.size === 1 && OWN_COLOURS[variable]) || PALETTE[i % PALETTE.length];
        const step = by === "observation" ? longestStep(points) / 1.5 : 2 * margin;
        const thickness = (0.8 * (figure.clientWidth - 70) * step) / (last - first);
        return asBars
            ? bars(label, data, shade, { barThickness: Math.max(1, Math.min(thickness, 40)) })
            : line(label, data, shade, {
                  borderWidth: data.length > 400 ? 1 : 1.75,
                  pointRadius: dotSizes(data),
              });
    });
    if (flags) {
        const own = (await fetchAnswer(flags)).rows.filter(
            (flag) => flag.unit === units[variables[0]],
        );
        datasets.push(
            ...flagDatasets(
                own,
                datasets.flatMap(({ data }) => data),
            ),
        );
    }

    const unit = units[variables[0]] ?? "";
    const years = [first + margin, last - margin].map((place) => new Date(place).getUTCFullYear());
    const span = [...new Set(years)].join("–") + (by === "observation" ? ` (${rules.clock})` : "");
    const callbacks = {
        title: (/** @type {any[]} */ items) => items[0]?.raw.time.replace("T", " "),
        label: (/** @type {any} */ { raw, dataset }) =>
            raw.text ?? `${dataset.label}: ${raw.y ?? "no"} ${unit}`,
    };
    const chart = newChart(figure, {
        type: "line",
        data: { datasets },
        options: {
            parsing: false,
            interaction: { mode: "nearest", axis: "x", intersect: false },
            scales: {
                x: timeAxis(span, first, last),
                // One width for all, so that the charts' times line up.
                y: axis(unit, {
                    beginAtZero: totals !== undefined,
                    afterFit: (/** @type {any} */ scale) => (scale.width = 62),
                }),
            },
            plugins: { legend: { display: datasets.length > 1 }, tooltip: { callbacks } },
        },
        plugins: asBars ? [{ id: "gaps", beforeDatasetsDraw: shadeGaps }] : [],
    });
    allowZoom(figure, chart);
}
