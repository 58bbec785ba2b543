// Draws each <figure data-chart>, from the JSON inside it or from its data-source.
import { fetchAnswer, showBlank } from "./common.js";
import { drawClimograph, drawRose } from "./climate.js";
import { drawForecast } from "./forecast.js";
import { drawHistory } from "./history.js";
import { drawMap } from "./map.js";
import { drawAnomalies, drawTrend } from "./trend.js";

/** @type {Record<string, (figure: HTMLElement, answer: Answer) => unknown>} */
const painters = {
    anomalies: (figure, answer) => drawAnomalies(figure, answer, "warm", "cool"),
    "wet-anomalies": (figure, answer) => drawAnomalies(figure, answer, "wet", "brown"),
    climograph: drawClimograph,
    forecast: drawForecast,
    history: drawHistory,
    map: drawMap,
    rose: drawRose,
    trend: drawTrend,
};

/** @param {HTMLElement} figure */
async function draw(figure) {
    const { chart = "", source } = figure.dataset;
    figure.ariaBusy = "true";
    try {
        const embedded = figure.querySelector("script")?.textContent ?? "";
        await painters[chart](figure, source ? await fetchAnswer(source) : JSON.parse(embedded));
    } catch (error) {
        showBlank(figure, "The chart could not be drawn. Reload the page to try again.");
        console.error(error);
    }
    figure.ariaBusy = "false";
}

/** @param {HTMLInputElement} input */
function suggestStations(input) {
    input.addEventListener("input", async () => {
        const text = input.value;
        const { rows } = await fetchAnswer(
            `/api/stations?limit=8&text=${encodeURIComponent(text)}`,
        );
        if (input.value === text) {
            input.list?.replaceChildren(
                ...rows.map((row) => new Option(row.name ?? "", row.station)),
            );
        }
    });
}

document.querySelectorAll("figure").forEach(draw);
for (const input of document.querySelectorAll("input")) {
    if (input.list) suggestStations(input);
}
for (const select of document.querySelectorAll("#coverage select")) {
    select.addEventListener("change", () => select.closest("form")?.requestSubmit());
}
// Keeps the address that people share free of empty fields.
for (const form of document.forms) {
    form.addEventListener("formdata", ({ formData }) => {
        const filled = [...formData].filter(([, value]) => value !== "");
        for (const name of new Set(formData.keys())) formData.delete(name);
        for (const [name, value] of filled) formData.append(name, value);
    });
}
