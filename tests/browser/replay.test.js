// Opens reports in a browser, and holds what they show against their CSV files.

import assert from "node:assert/strict";
import { join } from "node:path";
import { describe } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";

import { DESKTOP, Folder, IS_FIREFOX, PHONE, expectClosed, expectGame } from "./support.js";
import { hash, phone, plybench, saved, text, travel } from "./support.js";

/** @typedef {import("./support.js").Page} Page */
/** @typedef {import("./support.js").Row} Row */

const run = new Folder("run");
plybench("run", join(import.meta.dirname, "replay.toml"), "--out", run.path, "--quiet");
// Real grades need all of Linja solved, so each turn gets its own number as its regret.
const turns = run.rows("turns.csv");
turns.forEach((turn) => (turn.regret = turn.number));
const games = run.rows("games.csv");
games.filter((_, index) => index % 50 === 49).forEach((game) => (game.termination = "time"));
run.writeRows("turns.csv", turns);
run.writeRows("games.csv", games);
plybench("report", run.path);

const won = games.find((row) => row.game === "connect6" && row.result !== "draw");
assert.ok(won);
const markup = games.map((game) => game.first).find((name) => name.includes("markup")) ?? "";

/**
 * A folder with the run's columns, whose games are the run's first with some `changes`.
 * @param {string} name
 * @param {(manifest: string) => string} editManifest
 * @param {Row[]} changes
 * @param {Row[]} turnChanges
 */
function madeUp(name, editManifest, changes, turnChanges) {
  const folder = new Folder(name);
  folder.write("run.toml", editManifest(run.read("run.toml")));
  /** @type {(first: Row, all: Row[]) => Row[]} */
  const changed = (first, all) => all.map((change) => ({ ...first, ...change }));
  folder.writeRows("games.csv", changed(games[0], changes));
  folder.writeRows("turns.csv", changed(turns[0], turnChanges));
  plybench("report", folder.path);
  return folder;
}

/**
 * How far below the top of the screen an element starts.
 * @type {(page: Page, selector: string) => Promise<number>}
 */
function top(page, selector) {
  return page.locator(selector).evaluate((element) => element.getBoundingClientRect().top);
}

/**
 * The ids in the list of games.
 * @param {Page} page
 */
function listed(page) {
  return page.locator(".games a").allTextContents();
}

/**
 * @param {Page} page
 * @param {Record<string, string>} choices For the filters, by their labels.
 */
async function choose(page, choices) {
  for (const [name, label] of Object.entries(choices)) {
    await page.getByRole("combobox", { name, exact: true }).selectOption({ label });
  }
}

/**
 * The column and row of each of one side's pieces on the drawn board.
 * @param {Page} page
 * @param {string} side
 */
function pieces(page, side) {
  return page
    .locator(`#replay-board .piece.${side}`)
    .evaluateAll((all) =>
      all.map((shape) => ["cx", "cy"].map((at) => Number(shape.getAttribute(at)))),
    );
}

/**
 * The drawn Linja board, as in a position's text.
 * @param {Page} page
 */
async function linjaBoard(page) {
  const counts = async (/** @type {string} */ side) => {
    const all = await pieces(page, side);
    return [7, 6, 5, 4, 3, 2, 1, 0].map((row) => all.filter(([, y]) => y === row).length);
  };
  const sides = [await counts("first"), await counts("second")];
  return sides.map((side) => side.map((n) => n.toString(13).toUpperCase()).join("")).join("/");
}

for (const [name, screen] of Object.entries({ desktop: DESKTOP, phone: PHONE })) {
  /** @type {(name: string, steps: (page: Page) => Promise<void>) => void} */
  const check = (name, steps) => run.check(name, { screen }, steps);

  describe(name, () => {
    check("a cell of the score matrix opens the game behind its scores", async (page) => {
      // The first cells are the first iteration's: Drake has the first row.
      const cell = page.locator("#linja-scores a:visible").first();
      const game = games.find((row) => row.game === "linja" && row.second === "Drake");
      assert.ok(game);
      await cell.scrollIntoViewIfNeeded();
      const box = await cell.boundingBox();
      assert.ok(box);
      const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
      const under = await page.evaluate(
        ([x, y]) =>
          document.elementsFromPoint(x, y).find((shape) => shape.tagName === "text")?.textContent,
        [x, y],
      );
      assert.equal(under?.trim(), `${game.second_score}/${game.first_score}`);
      await page.mouse.click(x, y);
      await expectGame(page, game.game_id);
      assert.equal(
        await text(page, "heading"),
        `Linja, game ${game.game_id}: ${game.first} (red) against Drake (blue)`,
      );
      assert.equal(await page.locator("#markup").count(), 0, "a name became markup");
      assert.equal(await linjaBoard(page), game.opening.slice(0, 17));

      const [, next] = games.filter((row) =>
        ["game", "first", "second"].every((key) => row[key] === game[key]),
      );
      await page.locator("#replay-others a").first().click();
      await expectGame(page, next.game_id);
    });

    check("the keys step through a Linja game and its figures", async (page) => {
      await page.locator(".games a").first().focus();
      await page.keyboard.press("Enter");
      await expectGame(page, 1);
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
        const shown = plybench("show", run.path, "1", "--turn", turn.number);
        assert.ok(shown.includes(`Position: ${await linjaBoard(page)}/`), shown);
      }
      const last = own.length;
      const steps = { ArrowRight: last, ArrowLeft: last - 1, Home: 0, ArrowUp: 0, End: last };
      for (const [key, turn] of Object.entries(steps)) {
        await page.keyboard.press(key);
        await expectGame(page, 1, turn);
      }
      await page.keyboard.press("Escape");
      await expectClosed(page);
      assert.equal(await page.locator(".games a:focus").textContent(), "1");
    });

    check("a row opens a Connect6 game, which ends with its six marked", async (page) => {
      await choose(page, { Game: "Connect6" });
      const link = page.getByRole("link", { name: won.game_id, exact: true });
      await page.locator(".games tr", { has: link }).locator("td").nth(1).click();
      await expectGame(page, won.game_id);
      await page.getByRole("button", { name: "Next turn" }).click();
      assert.equal(await page.locator("#replay-board .arrived").count(), 2);
      assert.equal(await page.locator("#replay-board .marked").count(), 0);
      await page.locator("#replay-turns tbody tr").last().click();
      await expectGame(page, won.game_id, Number(won.turns));
      const record = `${won.opening} ${won.record}`.split(" ");
      for (const [parity, side] of ["first", "second"].entries()) {
        const played = record.filter((_, index) => index % 2 === parity).join("");
        const drawn = await pieces(page, side);
        const stones = drawn.map(([x, y]) => String.fromCharCode(65 + x, 65 + y));
        assert.deepEqual(stones.sort(), played.match(/../g)?.sort());
      }

      const stones = new Set((await pieces(page, won.result)).map(String));
      const sixes = (await pieces(page, won.result)).flatMap(([x, y]) =>
        [
          [1, 0],
          [0, 1],
          [1, 1],
          [1, -1],
        ].flatMap(([right, down]) => {
          const line = [0, 1, 2, 3, 4, 5].map((step) => `${x + step * right},${y + step * down}`);
          return line.every((point) => stones.has(point)) ? line : [];
        }),
      );
      const marked = await page
        .locator("#replay-board .marked")
        .evaluateAll((all) =>
          all.map((shape) =>
            String(["x", "y"].map((at) => Math.ceil(Number(shape.getAttribute(at))))),
          ),
        );
      assert.ok(marked.length >= 6);
      assert.deepEqual(new Set(marked), new Set(sixes));
      await page.getByRole("button", { name: "Close" }).click();
      await expectClosed(page);
    });

    check("the address follows the turn, and Back and Forward follow the games", async (page) => {
      await page.getByRole("link", { name: "Games", exact: true }).click();
      await page.locator(".games a").first().click();
      await expectGame(page, 1);
      for (let turn = 0; turn < 12; turn++) await page.locator("#replay-forward").click();
      await expectGame(page, 1, 12);

      const tab = await page.context().newPage();
      await tab.goto(page.url());
      await expectGame(tab, 1, 12);
      assert.equal(await linjaBoard(tab), await linjaBoard(page));
      await tab.getByRole("button", { name: "Close" }).click();
      await expectClosed(tab);
      await tab.close();

      const other = page.locator("#replay-others a").first();
      const id = (await other.textContent()) ?? "";
      await other.click();
      await expectGame(page, id);
      await page.locator("#replay-slider").fill("5");
      await travel(page, -1);
      await expectGame(page, 1, 12);
      await travel(page, -1);
      await expectClosed(page);
      await travel(page, 1);
      await expectGame(page, 1, 12);
      await travel(page, 1);
      await expectGame(page, id, 5);
      await page.reload();
      await expectGame(page, id, 5);

      // Closing leaves no step behind that Back would have to pass through.
      await page.getByRole("button", { name: "Close" }).click();
      await expectClosed(page);
      assert.equal(await hash(page), "#games");
      await travel(page, -1);
      assert.equal(await hash(page), "");
    });

    check("the filters list exactly the games that games.csv gives for them", async (page) => {
      /** @type {(choices: Record<string, string>, passes: (game: Row) => boolean) => Promise<void>} */
      const expectList = async (choices, passes) => {
        await choose(page, choices);
        const ids = games.filter(passes).map((game) => game.game_id);
        assert.ok(ids.length > 0, JSON.stringify(choices));
        assert.deepEqual((await listed(page)).sort(), ids.sort());
      };
      /** @type {(game: Row, ...names: string[]) => boolean} */
      const has = (game, ...names) =>
        names.every((name) => [game.first, game.second].includes(name));
      /** @param {Row} game */
      const winner = (game) => game[game.result];

      assert.equal((await listed(page)).length, 200);
      await page.getByRole("button", { name: `List all ${games.length}` }).click();
      await expectList({}, () => true);
      await expectList({ Termination: "time" }, (row) => row.termination === "time");
      await expectList({ Termination: "Any", Player: "Alex" }, (row) => has(row, "Alex"));
      await expectList({ Result: "The player won" }, (row) => winner(row) === "Alex");
      await expectList({ Opponent: "Drake", Result: "Any" }, (row) => has(row, "Alex", "Drake"));
      await expectList(
        { Result: "The player lost" },
        (row) => has(row, "Alex") && winner(row) === "Drake",
      );
      await expectList({ Player: "Any" }, (row) => has(row, "Drake"));
      await expectList(
        { Opponent: "Any", Game: "Linja", Result: "Second side won" },
        (row) => row.game === "linja" && row.result === "second",
      );
    });

    check("the link carries the filters, and a new one lists from the top", async (page) => {
      const list = page.locator(".games");
      await list.evaluate((box) => box.scrollTo(0, 500));
      await choose(page, { Player: games[0].second, Result: "The player lost" });
      assert.equal(await list.evaluate((box) => box.scrollTop), 0);
      await choose(page, { Player: markup });
      const ids = await listed(page);
      await page.locator(".games a").first().click();
      await expectGame(page, ids[0]);

      const tab = await page.context().newPage();
      await tab.goto(page.url());
      await expectGame(tab, ids[0]);
      await tab.locator("#replay-others a").first().click();
      await tab.getByRole("button", { name: "Close" }).click();
      await expectClosed(tab);
      assert.deepEqual(await listed(tab), ids);
      assert.ok((await top(tab, "#game-filters")) < 700, "the list is not in view");
      // Both games lie ahead in the history, so Back opens neither.
      await travel(tab, 2);
      await tab.locator("#replay").waitFor();
    });

    check("closing a game returns to the reader's place", async (page) => {
      await page.locator("#game-more").focus();
      const cell = page.locator("#linja-scores a:visible").first();
      await cell.evaluate((link) => link.scrollIntoView({ block: "center" }));
      const before = await page.evaluate(() => scrollY);
      const box = await cell.boundingBox();
      assert.ok(box);
      await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
      await page.locator("#replay-others a").first().click();
      await page.keyboard.press("Escape");
      await expectClosed(page);
      await page.waitForFunction((before) => Math.abs(scrollY - before) < 2, before);
    });

    check("the text of every chart can be read, and every result is in view", async (page) => {
      const sizes = await page.locator("figure svg:visible").evaluateAll((charts) =>
        charts.map((chart) => {
          const { viewBox, clientWidth } = /** @type {SVGSVGElement} */ (chart);
          const texts = [...chart.querySelectorAll("text")];
          const least = Math.min(...texts.map((text) => Number(text.getAttribute("font-size"))));
          return (least * clientWidth) / viewBox.baseVal.width;
        }),
      );
      assert.ok(sizes.length > 10 && Math.min(...sizes) >= 9.6, String(sizes));
      const width = screen.viewport?.width ?? 0;
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
      for (const result of [".games tbody td:nth-child(5)", ".block td:not(.label)"]) {
        const box = await page.locator(result).first().boundingBox();
        assert.ok(box && box.x + box.width <= width, result);
      }
    });
  });
}

run.check("on a phone, names stay in view as a table scrolls", { screen: PHONE }, async (page) => {
  const table = page.locator("#linja-tournament-section .scroll:has(table)").first();
  await table.and(page.locator(".has-more")).waitFor();
  await table.evaluate((box) => box.scrollTo(box.scrollWidth, 0));
  await table.and(page.locator(":not(.has-more)")).waitFor();
  const name = await table.getByRole("cell", { name: "Alex" }).boundingBox();
  assert.ok(name && name.x >= 0);
});

describe("a page that was sent without its folder", () => {
  const alone = new Folder("alone");
  alone.write("report.html", run.read("report.html"));

  alone.check("saves its charts and tables, and links to no file", {}, async (page) => {
    assert.equal(await saved(page, "linja-pairings.tex"), run.read("tables/linja-pairings.tex"));
    const csv = await saved(page, "linja-standings.csv");
    assert.ok(csv.startsWith("\ufeff#,Player,") && csv.includes('""markup"">棋士'), csv);
    const words = (/** @type {string} */ svg) => svg.replace(/<[^>]*>|\s|['"]|&apos;|&quot;/g, "");
    const svg = await saved(page, "linja-scores.svg");
    assert.equal(words(svg), words(run.read("charts/linja-scores.svg")));
    assert.match(svg, /^<svg [^>]*xmlns=/);
    await page.locator("a.beside-folder").first().waitFor({ state: "detached" });
  });

  run.check("links to the PDF and the PNG once it is beside its folder", {}, async (page) => {
    const link = page.locator("#linja-ratings").getByRole("link", { name: "PDF" });
    assert.ok(run.read((await link.getAttribute("href")) ?? "").startsWith("%PDF"));
  });
});

run.check(
  "in print, the answers start on the first sheet and nothing is folded",
  {},
  async (page) => {
    const folded = page.locator("section details:not([open])");
    const count = await folded.count();
    await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
    assert.ok(count > 0 && (await folded.count()) === 0);
    await page.evaluate(() => dispatchEvent(new Event("afterprint")));
    assert.equal(await folded.count(), count);
    // Only Chromium can be told to use the styles for print.
    if (IS_FIREFOX) return;
    await page.emulateMedia({ media: "print" });
    assert.ok((await top(page, ".answers")) < 200);
    assert.equal(
      await page.locator(".answers").evaluate((box) => getComputedStyle(box).display),
      "block",
    );
  },
);

describe("a graded forfeit, and a game of a player against itself", () => {
  const record = games[0].record.split(" ").slice(0, 3);
  const reason = `exited with status 1; its last error output was: ${"a long line ".repeat(12)}end`;
  const lost = { first: "Drake", second: "Alex", result: "first", termination: "crash", reason };
  const grades = [
    { player: "Drake", exact_value: "10", regret: "9" },
    { player: "Alex", exact_value: "-1", regret: "0" },
    { player: "Drake", exact_value: "1", regret: "3" },
  ];
  const folder = madeUp(
    "graded",
    String,
    [
      { ...lost, turns: "3", record: record.join(" ") },
      { game_id: "2", first: "Alex", second: "Alex", result: "first" },
    ],
    grades.map((grade, index) => ({ ...grade, number: String(index + 1), turn: record[index] })),
  );

  folder.check("is told whole on a phone", { screen: PHONE, hash: "#game-1" }, async (page) => {
    await expectGame(page, 1);
    assert.ok(
      (await text(page, "ending")).endsWith(`Alex (blue) forfeited by crashing: ${reason}.`),
    );
    const ending = page.locator("#replay-ending");
    assert.ok(await ending.evaluate((box) => box.scrollHeight <= box.clientHeight));
    await page.getByRole("button", { name: "Turn 3" }).click();
    assert.match(await text(page, "status"), /changes the result. best play blue \+2/);
    assert.deepEqual(await page.locator("#replay .marked td:first-child").allTextContents(), ["3"]);
  });

  folder.check("is neither won nor lost by that player", {}, async (page) => {
    await choose(page, { Player: "Alex", Result: "The player lost" });
    assert.deepEqual(await listed(page), ["1"]);
    await choose(page, { Result: "The player won" });
    assert.deepEqual(await listed(page), []);
  });
});

describe("the board and its controls fit the screen", () => {
  for (const screen of [DESKTOP, PHONE, phone(320, 480), phone(375, 553), phone(740, 320)]) {
    const { width, height } = screen.viewport ?? DESKTOP.viewport;
    run.check(`of ${width} by ${height}`, { screen, hash: "#game-1" }, async (page) => {
      for (const game of ["linja", "connect6"].map((kind) =>
        games.filter((row) => row.game === kind).at(-1),
      )) {
        assert.ok(game);
        await page.goto(`${run.address}#game-${game.game_id}-turn-9999`);
        await expectGame(page, game.game_id, Number(game.turns));
        for (const name of ["board", "back", "slider", "forward", "close", "status"]) {
          const box = await page.locator(`#replay-${name}`).boundingBox();
          assert.ok(box && box.x >= 0 && box.y >= 0, name);
          assert.ok(box.x + box.width <= width && box.y + box.height <= height, name);
          if (name === "board") assert.ok(box.height > 0.4 * Math.min(width, height));
        }
      }
      await page.keyboard.press("Escape");
      await expectClosed(page);
      assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
    });
  }
});

describe("past the limit", () => {
  const changes = Array.from({ length: 5100 }, (_, index) => {
    const [id, second] = [String(index + 1), index < 5090 ? games[0].second : "Alex"];
    return { game_id: id, iteration: id, first: "Drake", second, turns: "0", record: "" };
  });
  const large = madeUp("large", String, changes, [{ player: "Drake" }]);

  large.check("the last pairing still has its games", {}, async (page) => {
    await choose(page, { Player: "Alex", Opponent: "Drake" });
    assert.equal((await listed(page)).length, 10);
    await page.locator(".games a").last().click();
    await expectGame(page, 5100);
    assert.match(await page.locator("#games").innerText(), /holds 5,000 of 5,100 Linja games/);
  });

  large.check(
    "a missing game names the command that prints it",
    { hash: "#game-5050" },
    async (page) => {
      assert.match(await text(page, "ending"), /plybench show DIR 5050/);
      assert.equal(await page.locator("#replay-board").isVisible(), false);
      assert.match(plybench("show", large.path, "5050"), /^Linja, game 5050:/);
    },
  );
});

describe("a game that plybench does not know", () => {
  const colours = '["<i>late</i>", "white"]';
  const declared = `[[game]]\nname = "mine"\ntitle = "Mine"\ncolours = ${colours}\nhas_points = false\n`;
  const record = ["<b>a</b>", "b", "c"];
  const game = { game: "mine", first: "Drake", second: "Alex", opening: "start", turns: "3" };
  const rows = ["Drake", "Drake", "Alex"].map((player, index) => {
    return { number: String(index + 1), player, turn: record[index], nodes: "1234" };
  });
  const edit = (/** @type {string} */ manifest) => `${manifest}\n${declared}`;
  const unknown = madeUp("unknown", edit, [{ ...game, record: record.join(" ") }], rows);

  unknown.check("has its turns and figures, and no board", { hash: "#game-1" }, async (page) => {
    for (const words of ["<i>late</i> plays <b>a</b>.", "<i>late</i> plays b.", "white plays c."]) {
      await page.keyboard.press("ArrowRight");
      const status = await text(page, "status");
      assert.ok(status.includes(words) && status.includes("nodes 1,234"), status);
    }
    assert.match(await text(page, "note"), /lacks the rules of Mine/);
    assert.equal(await page.locator("#replay-board").isVisible(), false);
  });

  const boards = rows.map((row) => ({ ...row, board: `|${row.number}  |\\n|<b>|` }));
  const drawn = [{ ...game, record: record.join(" "), opening_board: "empty" }];
  madeUp("drawn", edit, drawn, boards).check(
    "has the boards that its referee drew",
    { screen: PHONE, hash: "#game-1-turn-2" },
    async (page) => {
      await expectGame(page, 1, 2);
      assert.equal(await page.locator("#replay-position").innerText(), "|2  |\n|<b>|");
    },
  );

  // Only a program that has such a game writes its pictures, so here they are put in by hand.
  const pictured = new Folder("pictured");
  const [, json] = unknown.read("report.html").match(/id="replay-data".*?>(.*?)<\/script>/) ?? [];
  const data = /** @type {import("../../src/report/replay/list.js").Data} */ (JSON.parse(json));
  const base64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  /** @type {(text: string, from: string, to: string) => string} */
  const recode = (text, from, to) => text.replace(/./g, (digit) => to[from.indexOf(digit)] ?? "");
  const block = Buffer.from(recode(data.blocks[0], data.digits, base64), "base64");
  const [full] = JSON.parse(inflateSync(block).toString());
  full.pictures = [{ text: "<b>none</b>" }, "α𝔟\n1x.", [[5, "O"]], "a\n1x\n2*\n3o"];
  const packed = deflateSync(JSON.stringify([full])).toString("base64");
  const page = unknown.read("report.html").split(data.blocks[0]);
  pictured.write("report.html", page.join(recode(packed, base64, data.digits)));

  pictured.check(
    "may have no diagram, or boards of any size",
    { hash: "#game-1" },
    async (page) => {
      assert.equal(await page.locator("#replay-position").innerText(), "<b>none</b>");
      assert.equal(await page.locator("#replay-board").isVisible(), false);
      await page.locator("#replay-slider").fill("2");
      assert.equal(await page.locator("#replay-position").isVisible(), false);
      assert.deepEqual(await page.locator("#replay-board text").allTextContents(), ["α", "𝔟", "1"]);
      assert.deepEqual(await pieces(page, "second"), [[1, 0]]);
      await page.keyboard.press("End");
      assert.deepEqual(await pieces(page, "second"), [[0, 2]]);
      assert.equal(await page.locator("#replay-board .marked").count(), 1);
      const fills = await page
        .locator("#replay-board .piece")
        .evaluateAll((all) => all.map((shape) => getComputedStyle(shape).fill));
      assert.deepEqual(fills, ["rgb(26, 26, 26)", "rgb(255, 255, 255)"]);
    },
  );
});
