// Opens a real run's report in Chromium, and holds what it shows against the run's CSV files.
// scripts/check-replay.sh runs this, and sets PLYBENCH and CHROMIUM.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { pathToFileURL } from "node:url";

import { parse } from "csv-parse/sync";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {Record<string, string>} Row */

const SCREENS = {
  desktop: { viewport: { width: 1280, height: 800 } },
  phone: { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
};

const folder = mkdtempSync(join(tmpdir(), "plybench-"));
const address = pathToFileURL(join(folder, "report.html")).href;
plybench("run", join(import.meta.dirname, "replay.toml"), "--out", folder, "--quiet");
addRegrets();
const [games, turns] = ["games.csv", "turns.csv"].map(rows);
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** @param {...string} words */
function plybench(...words) {
  return execFileSync(process.env.PLYBENCH ?? "plybench", words, { encoding: "utf8" });
}

/** @param {string} file */
function rows(file) {
  return /** @type {Row[]} */ (parse(readFileSync(join(folder, file)), { columns: true }));
}

/** Real grades need all of Linja solved, so each turn gets its own number as its regret. */
function addRegrets() {
  const graded = rows("turns.csv").map((row) => ({ ...row, regret: row.number }));
  const lines = [Object.keys(graded[0]), ...graded.map(Object.values)].map((cells) =>
    cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(","),
  );
  writeFileSync(join(folder, "turns.csv"), lines.join("\n") + "\n");
  plybench("report", folder);
}

/**
 * The column and row of each of one side's pieces on the drawn board.
 * @param {Page} page
 * @param {string} colour
 */
function pieces(page, colour) {
  return page
    .locator(`#replay-board .piece.${colour}`)
    .evaluateAll((all) => all.map((it) => ["cx", "cy"].map((at) => Number(it.getAttribute(at)))));
}

/**
 * The drawn Linja board, as in a position's text.
 * @param {Page} page
 */
async function linjaBoard(page) {
  const counts = async (/** @type {string} */ colour) => {
    const all = await pieces(page, colour);
    return [7, 6, 5, 4, 3, 2, 1, 0].map((row) => all.filter(([, y]) => y === row).length);
  };
  const sides = [await counts("red"), await counts("blue")];
  return sides.map((side) => side.map((n) => n.toString(13).toUpperCase()).join("")).join("/");
}

/**
 * @param {Page} page
 * @param {string} name
 */
async function text(page, name) {
  return ((await page.locator(`#replay-${name}`).textContent()) ?? "").replace(/\s/g, " ");
}

for (const [screen, options] of Object.entries(SCREENS)) {
  /**
   * A test on a fresh page, which must raise no error and ask for no other file.
   * @param {string} name
   * @param {(page: Page) => Promise<void>} steps
   */
  const check = (name, steps, hash = "") =>
    test(name, async () => {
      const page = await browser.newPage({ ...options, offline: true });
      /** @type {string[]} */
      const problems = [];
      page.on("pageerror", (error) => problems.push(error.message));
      page.on("request", (it) => it.url().startsWith(address) || problems.push(it.url()));
      await page.goto(address + hash);
      await steps(page);
      await page.close();
      assert.deepEqual(problems, []);
    });

  describe(screen, () => {
    check("a cell of the score matrix opens the game behind its scores", async (page) => {
      // The first cells are the first iteration's: Drake has the first column and the first row.
      const cell = page.locator("#linja-scores a").first();
      const game = games.find((it) => it.game === "linja" && it.second === "Drake");
      assert.ok(game);
      await cell.scrollIntoViewIfNeeded();
      const label = page.locator("#linja-scores text", {
        hasText: `${game.second_score}/${game.first_score}`,
      });
      const box = await label.first().boundingBox();
      assert.ok(box);
      await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
      assert.equal(
        await text(page, "heading"),
        `Linja, game ${game.game_id}: ${game.first} (red) against Drake (blue)`,
      );
      assert.equal(await page.locator("#markup").count(), 0, "a name became markup");
      assert.equal(await linjaBoard(page), game.opening.slice(0, 17));

      const next = games.find((it) => it.iteration === "2" && it.first === game.first);
      await page.locator("#replay-others a").first().click();
      assert.match(await text(page, "heading"), new RegExp(`game ${next?.game_id}:`));
    });

    check("the keys step through a Linja game and its figures", async (page) => {
      await page.locator(".games a").first().focus();
      await page.keyboard.press("Enter");
      const own = turns.filter((turn) => turn.game_id === "1");
      for (const turn of own) {
        await page.keyboard.press("ArrowRight");
        const status = await text(page, "status");
        const nodes = Number(turn.nodes).toLocaleString("en");
        assert.ok(status.startsWith(`Turn ${turn.number} of ${own.length}:`), status);
        for (const words of [`plays ${turn.turn}.`, `nodes ${nodes} `, `regret ${turn.number} `]) {
          assert.ok(status.includes(words), `no "${words}" in "${status}"`);
        }
        const [, value, time, unit] = status.match(/value (\S+) · time (\S+) (\S+)/) ?? [];
        const ms = Number(time) * ({ µs: 0.001, ms: 1, s: 1000 }[unit] ?? NaN);
        assert.ok(Math.abs(Number(value) - Number(turn.value)) < 0.006, status);
        assert.ok(Math.abs(ms / Number(turn.wall_ms) - 1) < 0.01, status);
        const shown = plybench("show", folder, "1", "--turn", turn.number);
        assert.ok(shown.includes(`Position: ${await linjaBoard(page)}/`), shown);
      }
      const last = own.length;
      const steps = { ArrowRight: last, ArrowLeft: last - 1, Home: 0, ArrowUp: 0, End: last };
      for (const [key, turn] of Object.entries(steps)) {
        await page.keyboard.press(key);
        assert.equal(await page.locator("#replay-slider").inputValue(), String(turn), key);
      }
      await page.keyboard.press("Escape");
      assert.equal(await page.locator("#replay").isVisible(), false);
      assert.equal(await page.locator(".games a:focus").textContent(), "1");
    });

    check("a row opens a Connect6 game, with every stone in its place", async (page) => {
      const game = games.find((it) => it.game === "connect6");
      assert.ok(game);
      await page.locator(".games").nth(1).locator("tbody td").nth(1).click();
      await page.getByRole("button", { name: "Next turn" }).click();
      assert.equal(await page.locator("#replay-board .arrived").count(), 2);
      await page.locator("#replay-turns tbody tr").last().click();
      const record = `${game.opening} ${game.record}`.split(" ");
      for (const [side, colour] of ["black", "white"].entries()) {
        const played = record.filter((_, index) => index % 2 === side).join("");
        const drawn = await pieces(page, colour);
        const stones = drawn.map(([x, y]) => String.fromCharCode(65 + x, 65 + y));
        assert.deepEqual(stones.sort(), played.match(/../g)?.sort());
      }
      await page.getByRole("button", { name: "Close" }).click();
      assert.equal(await page.locator("#replay").isVisible(), false);
    });

    check(
      "an address opens a game, and the page and the board fit the screen",
      async (page) => {
        const { width, height } = options.viewport;
        await page.keyboard.press("End");
        for (const name of ["board", "back", "forward", "close", "status"]) {
          const box = await page.locator(`#replay-${name}`).boundingBox();
          assert.ok(box && box.x >= 0 && box.y >= 0, name);
          assert.ok(box.x + box.width <= width && box.y + box.height <= height, name);
        }
        await page.keyboard.press("Escape");
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
      },
      "#game-3",
    );

    check(
      "a game that the page does not hold names the command that prints it",
      async (page) => {
        assert.match(await text(page, "ending"), /plybench show DIR 520/);
        assert.equal(await page.locator("#replay-board").isVisible(), false);
        assert.match(plybench("show", folder, "520"), /^Connect6, game 520:/);
      },
      "#game-520",
    );
  });
}
