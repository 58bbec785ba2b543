// Headless Chromium, as `use_browser` in scripts/lib.sh sets it up.
import { createRequire } from "node:module";

const { chromium } = createRequire(import.meta.url)("playwright-core");

export function launch() {
    return chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-quic"] });
}

/** Waits until every chart of the page has been drawn. */
export async function drawn(page) {
    await page.waitForLoadState("load");
    await page.locator('figure:not([aria-busy="false"])').first().waitFor({ state: "detached" });
}
