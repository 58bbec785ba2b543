// What every chart shares: colours from the style sheet, axes, and the way to the API.

const style = getComputedStyle(document.body);

/** A colour of the style sheet, which gives them as #rrggbb.
 * @param {string} name */
export function colour(name, opacity = 1) {
    const alpha = Math.round(opacity * 255).toString(16);
    return style.getPropertyValue(`--${name}`).trim() + alpha.padStart(2, "0");
}

export const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

Object.assign(Chart.defaults, {
    animation: false,
    maintainAspectRatio: false,
    color: colour("muted"),
    borderColor: colour("grid"),
    locale: "en",
});
Chart.defaults.font.family = style.fontFamily;
Object.assign(Chart.defaults.plugins.legend, { align: "end" });
const { generateLabels } = Chart.defaults.plugins.legend.labels;
Object.assign(Chart.defaults.plugins.legend.labels, {
    boxWidth: 10,
    boxHeight: 10,
    generateLabels: (/** @type {any} */ chart) =>
        generateLabels(chart)
            .filter((/** @type {any} */ item) => !chart.data.datasets[item.datasetIndex].unlisted)
            .map((/** @type {any} */ item) => ({ ...item, lineWidth: 0 })),
});
Chart.defaults.scales.linear.ticks.maxTicksLimit = 8;

/** @type {Map<string, Promise<Answer>>} */
const answers = new Map();

/** Several charts may draw from one request.
 * @param {string} url
 * @returns {Promise<Answer>} */
export function fetchAnswer(url) {
    const answer =
        answers.get(url) ??
        fetch(url).then(async (response) => {
            const body = await response.json();
            if (!response.ok) throw new Error(body.error);
            return body;
        });
    answers.set(url, answer);
    return answer;
}

/** @param {HTMLElement} figure
 * @param {string} text */
export function showBlank(figure, text) {
    const message = Object.assign(document.createElement("p"), { textContent: text });
    message.className = "blank";
    figure.replaceChildren(message);
}

/** @param {HTMLElement} figure
 * @param {object} config */
export function newChart(figure, config) {
    return new Chart(figure.querySelector("canvas"), config);
}

/** @param {string} title */
export function axis(title, more = {}) {
    return { title: { display: true, text: title }, grid: { drawBorder: false }, ...more };
}

/** An axis of labels, such as years.
 * @param {string} title */
export function labelAxis(title) {
    return axis(title, {
        grid: { display: false },
        ticks: { maxRotation: 0, autoSkipPadding: 16 },
    });
}

/** @param {string} label
 * @param {unknown[]} data
 * @param {string} name of its colour */
export function line(label, data, name, more = {}) {
    const colours = { borderColor: colour(name), backgroundColor: colour(name) };
    return { type: "line", label, data, ...colours, borderWidth: 2, pointRadius: 0, ...more };
}

/** @param {string} label
 * @param {unknown[]} data
 * @param {string} name of its colour */
export function bars(label, data, name, more = {}) {
    return { type: "bar", label, data, backgroundColor: colour(name), borderRadius: 2, ...more };
}

/** @param {Row[]} rows
 * @param {string} name */
export function column(rows, name) {
    return rows.map((row) => row[name]);
}

/** Datasets over shared labels, with one tooltip for all of them.
 * @param {HTMLElement} figure
 * @param {unknown[]} labels
 * @param {object[]} datasets
 * @param {Row} scales */
export function drawSeries(figure, labels, datasets, scales) {
    /** @param {any} item */
    const label = (item) => {
        const unit = scales[item.dataset.yAxisID ?? "y"].title.text;
        return `${item.dataset.label}: ${item.formattedValue} ${unit}`;
    };
    return newChart(figure, {
        type: "line",
        data: { labels, datasets },
        options: {
            interaction: { mode: "index", intersect: false },
            scales,
            plugins: {
                legend: { display: datasets.length > 1 },
                tooltip: {
                    filter: (/** @type {any} */ item) => item.raw !== null,
                    callbacks: { label },
                },
            },
        },
    });
}
