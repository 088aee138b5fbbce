// Steps through the games in the page. It knows no rules: every board comes ready-made.

/**
 * @typedef {object} Game
 * @property {string} heading
 * @property {string} ending
 * @property {string[]} cell Equal for the games of one cell of the score matrix.
 * @property {string[]} colours Of the first and the second side.
 * @property {string} columns A letter for each; empty if only a piece's row matters.
 * @property {string} rows A letter for each.
 * @property {Record<string, string>[]} changes The rows that change, at the opening and with each
 *   turn: `x` is the first side's piece, `o` the second's, and `.` a free point.
 * @property {string[][]} table The headings, then a row for each turn.
 * @property {string} note
 */

/** @typedef {{ key: string, x: number, y: number, colour: string }} Piece */

const LINK = /^#game-(\d+)$/;
/** The columns of the turns that hold words: number, side and turn. */
const LABELS = 3;
/** On a board without columns, the pieces that each side can have in a row before they overlap. */
const LANE_ROOM = 6;
const MAX_OTHERS = 30;
const NOTHING = "–";

const games = /** @type {Record<string, Game>} */ (JSON.parse(part("data").textContent));
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("replay"));
const slider = /** @type {HTMLInputElement} */ (part("slider"));
/** @type {Game | undefined} */
let current;

/** @param {string} name */
function part(name) {
  return /** @type {HTMLElement} */ (document.getElementById(`replay-${name}`));
}

/**
 * @param {string} tag
 * @param {...(Node | string)} children
 */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, String(value)));
  made.textContent = text;
  return made;
}

/**
 * The pieces after `turn` turns. A piece keeps its key for as long as it stays where it is.
 * @param {Game} game
 * @param {number} turn
 * @returns {Piece[]}
 */
function pieces(game, turn) {
  /** @type {Record<string, string>} */
  const board = Object.assign({}, ...game.changes.slice(0, turn + 1));
  return Object.entries(board).flatMap(([row, points]) =>
    game.colours.flatMap((colour, side) => {
      const own = [...points].flatMap((point, column) => (point === "xo"[side] ? [column] : []));
      return own.map((column, nth) => {
        // Without columns, the two sides line up outward from the middle.
        const outward = 0.6 + nth * Math.min(1, (LANE_ROOM - 1) / (own.length - 1));
        const x = game.columns ? column : LANE_ROOM + (side ? outward : -outward);
        return { key: `${row} ${side} ${game.columns ? column : nth}`, x, y: Number(row), colour };
      });
    }),
  );
}

/**
 * The empty board, with a point at each whole x and y.
 * @param {Game} game
 */
function background({ columns, rows }) {
  const [right, bottom] = [columns ? columns.length - 1 : 2 * LANE_ROOM, rows.length - 1];
  const size = { x: -0.6, y: -0.6, width: right + 1.2, height: bottom + 1.2 };
  const shapes = [shape("rect", { class: "wood", ...size })];
  [...rows].forEach((letter, y) => {
    shapes.push(shape("text", { x: -1.1, y }, letter));
    if (columns || y > 0) {
      const line = columns ? y : y - 0.5;
      shapes.push(shape("line", { x1: 0, x2: right, y1: line, y2: line }));
    }
  });
  [...columns].forEach((letter, x) => {
    shapes.push(shape("text", { x, y: -1.1 }, letter));
    shapes.push(shape("line", { x1: x, x2: x, y1: 0, y2: bottom }));
  });
  const top = columns ? -1.6 : -0.7;
  return { shapes, view: `-1.6 ${top} ${right + 2.3} ${bottom + 0.7 - top}` };
}

/**
 * Draws the board, with a dot on each piece that has just arrived and a ring where one has left.
 * @param {Game} game
 * @param {number} turn
 */
function drawBoard(game, turn) {
  const [now, before] = [pieces(game, turn), pieces(game, Math.max(turn - 1, 0))];
  /** @type {(some: Piece[], others: Piece[]) => Piece[]} */
  const without = (some, others) => some.filter(({ key }) => !others.some((it) => it.key === key));
  /** @type {(kind: string, r: number) => (piece: Piece) => SVGElement} */
  const circle = (kind, r) => (piece) =>
    shape("circle", { class: `${kind} ${piece.colour}`, cx: piece.x, cy: piece.y, r });
  const { shapes, view } = background(game);
  const board = part("board");
  board.setAttribute("viewBox", view);
  board.setAttribute("aria-label", turn ? `The board after turn ${turn}` : "The opening");
  board.replaceChildren(
    ...shapes,
    ...without(before, now).map(circle("left", 0.38)),
    ...now.map(circle("piece", 0.42)),
    ...without(now, before).map(circle("arrived", 0.14)),
  );
}

/**
 * @param {Game} game
 * @param {number} turn
 */
function status({ table }, turn) {
  if (turn === 0) return "The opening.";
  const [, side, text, ...figures] = table[turn];
  const known = figures.flatMap((figure, column) =>
    figure === NOTHING ? [] : [`${table[0][LABELS + column].toLowerCase()}\u00a0${figure}`],
  );
  return `Turn ${turn} of ${table.length - 1}: ${side} plays ${text}.\n${known.join(" · ")}`;
}

/** @param {number} wanted */
function goTo(wanted) {
  if (!current) return;
  const turn = Math.max(0, Math.min(wanted, current.changes.length - 1));
  slider.value = String(turn);
  drawBoard(current, turn);
  part("status").textContent = status(current, turn);
  const rows = [...part("turns").querySelectorAll("tr")];
  rows.forEach((row, number) => row.classList.toggle("current", number === turn && turn > 0));
  // Only the list moves; scrollIntoView would also push the board off a small screen.
  const list = /** @type {HTMLElement} */ (part("turns").parentElement);
  list.scrollTop = rows[turn].offsetTop - list.clientHeight / 2;
}

/** @param {Game} game */
function listTurns({ table }) {
  const rows = table.map((cells, turn) => {
    const row = element("tr", ...cells.map((text) => element(turn ? "td" : "th", text)));
    [...row.children].slice(1, LABELS).forEach((cell) => cell.classList.add("label"));
    row.addEventListener("click", () => goTo(turn));
    return row;
  });
  part("turns").replaceChildren(element("thead", rows[0]), element("tbody", ...rows.slice(1)));
}

/**
 * Links to the page's other games in the same cell of the score matrix.
 * @param {Game} game
 */
function others(game) {
  const isOther = (/** @type {Game} */ other) =>
    other !== game && other.cell.every((value, index) => value === game.cell[index]);
  const ids = Object.keys(games).filter((id) => isOther(games[id]));
  const links = ids.slice(0, MAX_OTHERS).flatMap((id) => {
    const link = element("a", id);
    link.setAttribute("href", `#game-${id}`);
    return [" ", link];
  });
  const more = ids.length > MAX_OTHERS ? " …" : "";
  return links.length ? ["More games with the same players and colours:", ...links, more] : [];
}

/**
 * Opens the game that `link` names, and says whether it named one.
 * @param {string | null | undefined} link
 */
function openGame(link) {
  const id = link?.match(LINK)?.[1];
  if (!id) return false;
  current = games[id];
  const absent = ["This page does not hold it; try ", element("code", `plybench show DIR ${id}`)];
  part("heading").textContent = current?.heading ?? `Game ${id}`;
  part("ending").replaceChildren(...(current ? [current.ending] : absent));
  part("others").replaceChildren(...(current ? others(current) : []));
  part("game").hidden = !current;
  if (!dialog.open) dialog.showModal();
  if (current) {
    part("note").textContent = current.note;
    slider.max = String(current.changes.length - 1);
    slider.focus({ preventScroll: true });
    listTurns(current);
    goTo(0);
    dialog.scrollTop = 0;
  }
  return true;
}

document.addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  const link = target.closest("a") ?? target.closest(".games tr")?.querySelector("a");
  if (openGame(link?.getAttribute("href"))) event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  const turn = slider.valueAsNumber;
  /** @type {Record<string, number | undefined>} */
  const targets = {
    ArrowLeft: turn - 1,
    ArrowUp: turn - 1,
    ArrowRight: turn + 1,
    ArrowDown: turn + 1,
    Home: 0,
    End: Infinity,
  };
  const target = targets[event.key];
  if (dialog.open && target !== undefined && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    goTo(target);
  }
});

slider.addEventListener("input", () => goTo(slider.valueAsNumber));
part("back").addEventListener("click", () => goTo(slider.valueAsNumber - 1));
part("forward").addEventListener("click", () => goTo(slider.valueAsNumber + 1));
part("close").addEventListener("click", () => dialog.close());
window.addEventListener("hashchange", () => openGame(location.hash));
openGame(location.hash);
