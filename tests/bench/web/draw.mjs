// Prints the seconds from asking for the page at this URL until its charts are on the screen.
import { drawn, launch } from "../../e2e/browser/browser.mjs";

const browser = await launch();
const page = await browser.newPage();
const start = performance.now();
await page.goto(process.argv[2]);
await drawn(page);
await page.evaluate(() => new Promise(requestAnimationFrame));
const seconds = (performance.now() - start) / 1000;
const charts = await page.evaluate(() => Object.keys(Chart.instances).length);
await browser.close();
if (!charts) throw new Error("no chart was drawn");
console.log(seconds);
