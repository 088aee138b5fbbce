// Results folders for the tests, and a browser to open their pages in.
// scripts/check-replay.sh sets PLYBENCH, and either CHROMIUM or FIREFOX.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import { parse } from "csv-parse/sync";
import { chromium, firefox } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("playwright-core").BrowserContextOptions} Screen */
/** @typedef {Record<string, string>} Row */

export const IS_FIREFOX = Boolean(process.env.FIREFOX);
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const PHONE = phone(360, 740);

const root = mkdtempSync(join(tmpdir(), "plybench-"));
const downloadsPath = join(root, "downloads");
mkdirSync(downloadsPath);
const browser = await launch();

after(async () => {
  await browser.close();
  rmSync(root, { recursive: true });
});

/** Starts the browser, with nothing that would use the network by itself. */
function launch() {
  if (!IS_FIREFOX) {
    const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
    return chromium.launch({ executablePath: process.env.CHROMIUM, args, downloadsPath });
  }
  const firefoxUserPrefs = {
    "browser.download.folderList": 2,
    "browser.download.dir": downloadsPath,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "dom.push.connection.enabled": false,
    "extensions.update.enabled": false,
    "media.gmp-manager.updateEnabled": false,
    "toolkit.telemetry.enabled": false,
  };
  // This channel drives an ordinary Firefox, through WebDriver BiDi. Playwright is pinned, since
  // 1.66 sends a command that Firefox ESR 153 does not know.
  const channel = "moz-firefox";
  return firefox.launch({
    channel,
    executablePath: process.env.FIREFOX,
    firefoxUserPrefs,
    downloadsPath,
  });
}

/** @type {(width: number, height: number) => Screen} */
export function phone(width, height) {
  return { viewport: { width, height }, ...(IS_FIREFOX ? {} : { isMobile: true, hasTouch: true }) };
}

/** @param {...string} words */
export function plybench(...words) {
  return execFileSync(process.env.PLYBENCH ?? "plybench", words, { encoding: "utf8" });
}

export class Folder {
  /** @param {string} name */
  constructor(name) {
    this.path = join(root, name);
    this.address = pathToFileURL(join(this.path, "report.html")).href;
    mkdirSync(this.path);
  }

  /** @param {string} file */
  read(file) {
    return readFileSync(join(this.path, file), "utf8");
  }

  /** @type {(file: string, text: string) => void} */
  write(file, text) {
    writeFileSync(join(this.path, file), text);
  }

  /** @param {string} file */
  rows(file) {
    return /** @type {Row[]} */ (parse(this.read(file), { columns: true }));
  }

  /** @type {(file: string, rows: Row[]) => void} */
  writeRows(file, rows) {
    const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) =>
      cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(","),
    );
    this.write(file, lines.join("\n") + "\n");
  }

  /**
   * A test that opens the page at `hash`. It must raise no error and ask for no file
   * outside its folder.
   * @param {string} name
   * @param {{ screen?: Screen, hash?: string }} options
   * @param {(page: Page) => Promise<void>} steps
   */
  check(name, { screen = DESKTOP, hash = "" }, steps) {
    test(name, async () => {
      const context = await browser.newContext(screen);
      /** @type {string[]} */
      const problems = [];
      const folder = pathToFileURL(this.path).href;
      context.on("weberror", (event) => problems.push(event.error().message));
      context.on("request", (request) => {
        const address = request.url();
        if (!address.startsWith(folder) && !address.startsWith("blob:")) problems.push(address);
      });
      const page = await context.newPage();
      try {
        await page.goto(this.address + hash);
        if (hash) await page.locator("#replay").waitFor();
        await steps(page);
      } finally {
        await context.close();
      }
      assert.deepEqual(problems, []);
    });
  }
}

/**
 * The text of a part of the viewer.
 * @param {Page} page
 * @param {string} name
 */
export async function text(page, name) {
  return ((await page.locator(`#replay-${name}`).textContent()) ?? "").replace(/\s/g, " ");
}

/**
 * Waits until the viewer shows that game, and checks that it and the address are at that turn.
 * @param {Page} page
 * @param {string | number} id
 */
export async function expectGame(page, id, turn = 0) {
  await page.locator("#replay-heading", { hasText: `, game ${id}:` }).waitFor();
  assert.equal(await page.locator("#replay-slider").inputValue(), String(turn));
  assert.equal(await hash(page), `#game-${id}${turn ? `-turn-${turn}` : ""}`);
}

/**
 * Waits until the viewer is closed and the address names no game.
 * @param {Page} page
 */
export async function expectClosed(page) {
  await page.locator("#replay").waitFor({ state: "hidden" });
  await page.waitForFunction(() => !location.hash.startsWith("#game-"));
}

/** @param {Page} page */
export function hash(page) {
  return page.evaluate(() => location.hash);
}

/**
 * Goes that many steps forward or back in the page's own history. In Firefox, Playwright's
 * `goBack` waits for a load that never comes.
 * @type {(page: Page, steps: number) => Promise<void>}
 */
export async function travel(page, steps) {
  await page.evaluate((steps) => {
    history.go(steps);
    return new Promise((done) => addEventListener("hashchange", () => done(0), { once: true }));
  }, steps);
}

/**
 * Presses the button that saves `file`, and returns what the browser has saved. It watches the
 * folder, since Playwright has no event for such a download in Firefox.
 * @type {(page: Page, file: string) => Promise<string>}
 */
export async function saved(page, file) {
  const before = readdirSync(downloadsPath);
  await page.locator(`[data-file="${file}"]`).last().click();
  for (let tries = 0; tries < 300; tries++) {
    await setTimeout(100);
    const names = readdirSync(downloadsPath).filter((name) => !before.includes(name));
    if (names.length !== 1 || /\.(part|crdownload)$/.test(names[0])) continue;
    const text = readFileSync(join(downloadsPath, names[0]), "utf8");
    if (text) return text;
  }
  assert.fail(`${file} was not saved`);
}
