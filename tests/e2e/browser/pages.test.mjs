// The pages, as a visitor uses them. Every test also fails on an error in the console.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { drawn, launch } from "./browser.mjs";

const PROGRAM = join(process.env.ISOBAR_BUILD, "bin/isobar");
const MARKUP = "</script><img src=x onerror=alert(1)>";
const OWN_STATIONS = `station,name,latitude,longitude,time,temperature,max_temp
1,São Gonçalo,-6.75,-38.21,2000-01-01T12:00,21,30
1,São Gonçalo,-6.75,-38.21,2000-01-02T12:00,22,31
1,São Gonçalo,-6.75,-38.21,2000-01-03T12:00,99,
1,São Gonçalo,-6.75,-38.21,2000-01-04T12:00,24,33
${MARKUP},${MARKUP},-10,-50,2000-01-01T12:00,21,30
`;

const folder = mkdtempSync(join(tmpdir(), "isobar-pages-"));
const env = { ...process.env, ISOBAR_ROOT: join(folder, "warehouse") };
let server, browser, baseURL, trickled;

function isobar(args, input) {
    return execFileSync(PROGRAM, args, {
        env,
        input,
        encoding: "utf8",
        stdio: "pipe",
        maxBuffer: 1 << 28,
    });
}

/** Sends a request's head for ever, and resolves to the seconds until the server hangs up. */
async function trickle(port) {
    const start = performance.now();
    const socket = connect(port, "127.0.0.1")
        .on("error", () => {})
        .resume();
    socket.write("GET / HTTP/1.1\r\nHost: localhost\r\nSlow: ");
    const timer = setInterval(() => socket.write("z"), 1000);
    await new Promise((resolve) => socket.on("close", resolve));
    clearInterval(timer);
    return (performance.now() - start) / 1000;
}

before(async () => {
    isobar(["load", "-"], isobar(["sample"]));
    isobar(["load", "-"], isobar(["sample", "--catalogue"]));
    isobar(["load", "-"], OWN_STATIONS);
    server = spawn(PROGRAM, ["serve", "--port", "0"], {
        env,
        stdio: ["ignore", "pipe", "inherit"],
    });
    [baseURL] = String(await once(server.stdout, "data")).match(/http\S+/);
    trickled = trickle(new URL(baseURL).port);
    browser = await launch();
});

after(async () => {
    await browser?.close();
    server?.kill();
    if (server) await once(server, "exit");
    rmSync(folder, { recursive: true });
});

function visit(name, path, steps, options = {}) {
    test(name, async () => {
        const page = await browser.newPage({ baseURL, ...options });
        const faults = [];
        page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
        page.on("pageerror", (error) => faults.push(error.message));
        page.on(
            "request",
            (request) => request.url().startsWith(baseURL) || faults.push(request.url()),
        );
        await page.goto(path);
        if (options.javaScriptEnabled !== false) await drawn(page);
        await steps(page, faults);
        assert.deepEqual(faults, []);
        await page.close();
    });
}

async function follow(page, action) {
    await Promise.all([page.waitForEvent("load"), action()]);
    await drawn(page);
}

const click = (page, role, name) =>
    follow(page, () => page.getByRole(role, { name, exact: true }).click());

/** A chart's datasets by label, as plain values. */
function charted(page, kind) {
    return page
        .locator(`[data-chart="${kind}"] canvas`)
        .first()
        .evaluate((canvas) => {
            const values = ({ label, data }) => [
                label,
                data.map((point) => (point?.y === undefined ? point : point.y)),
            ];
            return Object.fromEntries(Chart.getChart(canvas).data.datasets.map(values));
        });
}

function values(args, column) {
    return JSON.parse(isobar([...args.split(" "), "--output", "json"])).rows.map(
        (row) => row[column],
    );
}

visit("a search by keyboard leads to a station", "/", async (page) => {
    await page.getByLabel("Name or id").fill("sao goncalo");
    await follow(page, () => page.keyboard.press("Enter"));
    assert.equal(new URL(page.url()).search, "?text=sao+goncalo");
    assert.equal(await page.locator("tbody tr").count(), 1);
    await follow(page, () => page.getByRole("link", { name: "São Gonçalo" }).press("Enter"));
    assert.match(await page.locator("h1").innerText(), /São Gonçalo/);
});

visit("a click on the plot opens that station", "/", async (page) => {
    const canvas = page.locator("canvas");
    const { position, id } = await canvas.evaluate((element) => {
        const chart = Chart.getChart(element);
        return {
            position: chart.getDatasetMeta(0).data[1].getCenterPoint(),
            id: chart.data.datasets[0].data[1].id,
        };
    });
    await follow(page, () => canvas.click({ position }));
    assert.equal(new URL(page.url()).searchParams.get("station"), id);
});

visit(
    "a station shows its climate, wind, records and coverage",
    "/station?station=90001",
    async (page) => {
        assert.equal(
            (await charted(page, "climograph")).Precipitation.filter((mm) => mm > 0).length,
            12,
        );
        assert.ok(
            Object.values(await charted(page, "rose"))
                .at(-1)
                .every((share) => share > 0),
        );
        const hottest = values("records 90001 --vars max_temp", "highest").at(-1);
        assert.match(
            await page.locator("main").innerText(),
            new RegExp(`Hottest day\\s+${hottest} °C`),
        );
        assert.equal(await page.locator(".coverage td[title]").count(), 60 * 12);
        await follow(page, () => page.locator('td[title^="Jan 1961"] a').click());
        assert.match(await page.locator("#table h2").innerText(), /31 rows/);
    },
);

visit(
    "a new range changes the chart, the table and the download",
    "/history?station=90001",
    async (page) => {
        assert.ok((await charted(page, "history"))["Maximum temperature"].length >= 720);
        await page.getByLabel("From").fill("1990-02");
        await page.getByLabel("To", { exact: true }).fill("1990-04");
        await page.getByLabel("Resolution").selectOption("day");
        await click(page, "button", "Show");

        const query =
            "query 90001 --from 1990-02 --to 1990-04 --by day --vars max_temp,min_temp,precipitation";
        assert.deepEqual(
            (await charted(page, "history"))["Maximum temperature"],
            values(query, "max_temp"),
        );
        await click(page, "link", "Next");
        assert.match(await page.locator("#table tbody tr").first().innerText(), /1990-02-26/);
        const [download] = await Promise.all([
            page.waitForEvent("download"),
            page.getByText("Download CSV").click(),
        ]);
        assert.equal(download.suggestedFilename(), "90001-day.csv");
        assert.equal(
            readFileSync(await download.path(), "utf8"),
            isobar(`${query} --output csv`.split(" ")),
        );
    },
);

visit(
    "a gap is a gap, and a flag shows on request",
    "/history?station=1&vars=temperature&by=observation",
    async (page) => {
        assert.deepEqual(await charted(page, "history"), {
            "Air temperature": [21, 22, null, null, 24],
        });
        await page.getByLabel("Flagged values").check();
        await click(page, "button", "Show");
        assert.equal((await charted(page, "history"))["Failed (✕)"].length, 1);
        assert.match(
            await page.locator("tbody").last().innerText(),
            /temperature\s+99\s+°C\s+failed\s+range/,
        );
    },
);

visit(
    "thinning a long series keeps its extremes",
    "/history?station=90001&vars=max_temp&by=day",
    async (page) => {
        const [shown] = Object.values(await charted(page, "history"));
        const all = values("query 90001 --by day --vars max_temp", "max_temp");
        const extremes = (list) =>
            [Math.min, Math.max].map((pick) => pick(...list.filter((y) => y !== null)));
        assert.ok(shown.length < all.length / 3);
        assert.deepEqual(extremes(shown), extremes(all));
    },
);

visit(
    "stations are compared, and a drag zooms",
    "/history?station=90001&vars=max_temp",
    async (page) => {
        await page.getByLabel("Compare with").fill("90002");
        await click(page, "button", "Show");
        assert.equal(Object.keys(await charted(page, "history")).length, 2);
        const canvas = page.locator("canvas");
        const drag = { sourcePosition: { x: 300, y: 100 }, targetPosition: { x: 500, y: 100 } };
        await follow(page, () => canvas.dragTo(canvas, drag));
        const query = new URL(page.url()).searchParams;
        assert.deepEqual(query.getAll("station"), ["90001", "90002"]);
        assert.ok("1965" < query.get("from") && query.get("to") < "1995");
    },
);

visit("trend, forecast and status", "/station?station=90001", async (page) => {
    await click(page, "link", "Trend");
    const line = (await charted(page, "trend"))["Sen's slope"];
    const [slope] = values("trend 90001 --vars mean_temp", "sen_per_decade");
    assert.ok(Math.abs(line[10] - line[0] - slope) < 0.001);
    assert.ok((await charted(page, "anomalies")).Anomaly.some((value) => value < 0));

    await click(page, "link", "Forecast");
    const forecast = await charted(page, "forecast");
    const asked = "forecast 90001 --vars mean_temp";
    assert.deepEqual(forecast.Forecast.slice(-12), values(asked, "forecast"));
    assert.deepEqual(forecast["95% interval"].slice(-12), values(asked, "high95"));
    const [error] = values(asked, "backtest_mae");
    assert.ok((await page.locator(".facts").innerText()).includes(`${error.toFixed(2)} °C`));

    await click(page, "link", "Status");
    const text = await page.locator("main").innerText();
    for (const part of [
        /observations/,
        /Regions/,
        /hdfs-lite/,
        /Sources/,
        /succeeded/,
        /reduce \d/,
    ]) {
        assert.match(text, part);
    }
});

visit("a name that looks like markup stays text", "/", async (page) => {
    await click(page, "link", MARKUP);
    for (const tab of ["History", "Trend", "Forecast"]) {
        assert.ok((await page.locator("h1").innerText()).startsWith(MARKUP));
        assert.equal(await page.locator("main img").count(), 0);
        await click(page, "link", tab);
    }
});

visit(
    "a mistake is explained beside the form that can mend it",
    "/history?station=1&from=soon",
    async (page, faults) => {
        assert.match(await page.getByRole("alert").innerText(), /'soon' is not a time/);
        assert.equal(await page.getByLabel("From").inputValue(), "soon");
        assert.match(faults.pop(), /status of 400/);
    },
);

visit(
    "tables need no script",
    "/history?station=90001&by=year",
    async (page) => {
        assert.equal(await page.locator("#table tbody tr").count(), 25);
    },
    { javaScriptEnabled: false },
);

visit(
    "every page fits a phone, and every axis has a title",
    "/",
    async (page) => {
        const tabs = ["station", "history", "trend", "forecast"].map(
            (name) => `/${name}?station=90001`,
        );
        for (const path of ["/", ...tabs, "/status", "/api"]) {
            await page.goto(path);
            await drawn(page);
            assert.equal(
                await page.evaluate(() => document.documentElement.scrollWidth),
                360,
                path,
            );
            const untitled = await page.evaluate(
                () =>
                    Object.values(Chart.instances)
                        .flatMap((chart) => Object.values(chart.scales))
                        .filter((scale) => scale.id !== "r" && !scale.options.title.text).length,
            );
            assert.equal(untitled, 0, path);
        }
    },
    { viewport: { width: 360, height: 740 } },
);

// It runs beside the other tests, since it takes half a minute.
test("a client that trickles its request is dropped", { timeout: 60e3 }, async () => {
    assert.ok((await trickled) >= 29);
});
