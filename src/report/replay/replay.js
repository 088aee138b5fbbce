// Steps through the game that the address names. It knows no rules: data.rs gives every board.

/**
 * @typedef {object} Game
 * @property {string} heading
 * @property {string} ending
 * @property {string} course What best play gave, if the game was graded.
 * @property {number[]} turning_points The turns that changed the result of best play.
 * @property {string} opening
 * @property {Picture[]} pictures For the opening and each turn, or none.
 * @property {string[][]} columns The table of turns. Each column starts with its heading.
 * @property {string} note
 */

/**
 * A board in the cells of board.rs, as characters or listed; the cells that differ from the board
 * before; or the text of a position that has no board.
 * @typedef {string | { cells: string[] } | [place: number, cell: string][] | { text: string }} Picture
 */

/** @typedef {{ columns: string[], rows: { label: string, points: string[] }[] }} Board */
/** @typedef {{ key: string, x: number, y: number, side: number, letter: string }} Piece */
/** @typedef {{ fill: string, dot: string }} Paint */

const ADDRESS = /^#game-(\d+)(?:-turn-(\d+))?$/;
const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/** The columns of the turns that hold words: number, side and turn. */
const LABELS = 3;
/** On a board without columns, the pieces that each side can have in a row before they overlap. */
const ROW_ROOM = 6;
const MAX_OTHERS = 30;
const NOTHING = "–";
const ROLL = "(roll)";
/** The size of a label or of the letter on a piece, and the width that it may take. */
const [FONT_SIZE, TEXT_ROOM] = [0.55, 0.75];
const [DARK, LIGHT] = ["#1a1a1a", "#ffffff"];

const data = /** @type {import("./list.js").Data} */ (JSON.parse(part("data").textContent));
const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("replay"));
const slider = /** @type {HTMLInputElement} */ (part("slider"));
/** @type {Game & { id: number, paints: Paint[] } | undefined} */
let current;
/**
 * While a game is open: how many steps back in the browser's history the reader left the page, and
 * how far it was scrolled. Each step with a game keeps this as its state.
 * @type {{ stepsBack: number, top: number } | undefined}
 */
let origin;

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
 * Text that shrinks to fit a point of the board. A character is about 0.6 of its size wide.
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 */
function writing(attributes, text) {
  const size = Math.min(FONT_SIZE, TEXT_ROOM / (0.6 * [...text].length));
  return shape("text", { ...attributes, "font-size": size }, text);
}

/**
 * Decompresses the game at `place` in the list.
 * @param {number} place
 * @returns {Promise<Game>}
 */
async function load(place) {
  const block = data.blocks[Math.floor(place / data.games_per_block)];
  const binary = atob(block.replace(/./g, (digit) => BASE64[data.digits.indexOf(digit)]));
  const compressed = new Blob([Uint8Array.from(binary, (byte) => byte.charCodeAt(0))]).stream();
  const json = compressed.pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(json).json())[place % data.games_per_block];
}

/**
 * A side whose name is a colour is drawn in it. Any other is dark or light, unlike its opponent.
 * @param {string[]} names
 * @returns {Paint[]}
 */
function paints(names) {
  const canvas = document.createElement("canvas");
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const [first, second] = names.map((name) => {
    // A canvas ignores a name that is no colour, and gives an opaque colour back as #rrggbb.
    context.fillStyle = "transparent";
    context.fillStyle = name;
    return context.fillStyle.match(/^#.*/)?.[0];
  });
  const opposite = (/** @type {string} */ colour) => {
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
    return 0.3 * red + 0.59 * green + 0.11 * blue < 128 ? LIGHT : DARK;
  };
  const own = first ?? opposite(second ?? LIGHT);
  const fills = [own, second && second !== own ? second : opposite(own)];
  return fills.map((fill) => ({ fill, dot: opposite(fill) }));
}

/**
 * The last board up to `turn`.
 * @param {Game} game
 * @param {number} turn
 * @returns {Board}
 */
function boardAt({ pictures }, turn) {
  /** @type {string[]} */
  let cells = [];
  for (const picture of pictures.slice(0, turn + 1)) {
    if (typeof picture === "string") cells = [...picture];
    else if (Array.isArray(picture)) picture.forEach(([at, cell]) => (cells[at] = cell));
    else if ("cells" in picture) cells = [...picture.cells];
  }
  /** @type {string[][]} */
  const lines = [[]];
  for (const cell of cells) {
    if (cell === "\n") lines.push([]);
    else lines[lines.length - 1].push(cell);
  }
  const [columns, ...rows] = lines;
  return { columns, rows: rows.map(([label, ...points]) => ({ label, points })) };
}

/**
 * A piece keeps its key for as long as it stays where it is.
 * @param {Board} board
 * @returns {Piece[]}
 */
function pieces({ columns, rows }) {
  return rows.flatMap(({ points }, y) =>
    ["xX", "oO"].flatMap((signs, side) => {
      const own = points.flatMap((point, column) => (signs.includes(point[0]) ? [column] : []));
      return own.map((column, nth) => {
        // Without columns, the two sides line up outward from the middle.
        const outward = 0.6 + nth * Math.min(1, (ROW_ROOM - 1) / (own.length - 1));
        const x = columns.length ? column : ROW_ROOM + (side ? outward : -outward);
        const letter = points[column].slice(1);
        return {
          key: `${y} ${side} ${columns.length ? column : nth} ${letter}`,
          x,
          y,
          side,
          letter,
        };
      });
    }),
  );
}

/**
 * The board without its pieces, with a point at each whole x and y.
 * @param {Board} board
 */
function background({ columns, rows }) {
  const isGrid = columns.length > 0;
  const [right, bottom] = [isGrid ? columns.length - 1 : 2 * ROW_ROOM, rows.length - 1];
  const size = { x: -0.6, y: -0.6, width: right + 1.2, height: bottom + 1.2 };
  const shapes = [shape("rect", { class: "ground", ...size })];
  columns.forEach((label, x) => {
    shapes.push(writing({ x, y: -1.1 }, label));
    shapes.push(shape("line", { x1: x, x2: x, y1: 0, y2: bottom }));
  });
  rows.forEach(({ label, points }, y) => {
    shapes.push(writing({ x: -1.1, y }, label));
    const line = isGrid ? y : y - 0.5;
    if (line >= 0) shapes.push(shape("line", { x1: 0, x2: right, y1: line, y2: line }));
    points.forEach((point, x) => {
      const square = { class: "marked", x: x - 0.55, y: y - 0.55, width: 1.1, height: 1.1 };
      if ("XO*".includes(point[0])) shapes.push(shape("rect", square));
    });
  });
  const top = isGrid ? -1.6 : -0.7;
  return { shapes, view: `-1.6 ${top} ${right + 2.3} ${bottom + 0.7 - top}` };
}

/**
 * Draws the board, with a dot on each piece that has just arrived and a ring where one has left.
 * The dot gives way to a letter, and goes round it.
 * @param {Game & { paints: Paint[] }} game
 * @param {number} turn
 */
function drawBoard(game, turn) {
  const board = boardAt(game, turn);
  const [now, before] = [pieces(board), pieces(boardAt(game, Math.max(turn - 1, 0)))];
  /** @type {(some: Piece[], others: Piece[]) => Piece[]} */
  const without = (some, others) =>
    some.filter(({ key }) => !others.some((other) => other.key === key));
  /** @type {(kind: string, r: number, paint: keyof Paint) => (piece: Piece) => SVGElement} */
  const circle = (kind, r, paint) => (piece) => {
    const [color, side] = [game.paints[piece.side][paint], ["first", "second"][piece.side]];
    return shape("circle", { class: `${kind} ${side}`, cx: piece.x, cy: piece.y, r, color });
  };
  const lettering = (/** @type {Piece} */ { x, y, side, letter }) =>
    writing({ class: "letter", x, y, color: game.paints[side].dot }, letter);
  const arrival = (/** @type {Piece} */ piece) =>
    (piece.letter ? circle("arrived round", 0.36, "dot") : circle("arrived", 0.14, "dot"))(piece);
  const { shapes, view } = background(board);
  part("board").setAttribute("viewBox", view);
  part("board").setAttribute("aria-label", turn ? `The board after turn ${turn}` : "The opening");
  part("board").replaceChildren(
    ...shapes,
    ...without(before, now).map(circle("left", 0.38, "fill")),
    ...now.map(circle("piece", 0.42, "fill")),
    ...without(now, before).map(arrival),
    ...now.filter(({ letter }) => letter).map(lettering),
  );
}

/**
 * @param {Game} game
 * @param {number} turn
 */
function status({ columns, opening, turning_points }, turn) {
  if (turn === 0) return `The opening: ${opening}`;
  const [, side, text] = columns.map((column) => column[turn]);
  const known = columns.slice(LABELS).filter((column) => column[turn] !== NOTHING);
  const figures = known.map((column) => `${column[0].toLowerCase()}\u00a0${column[turn]}`);
  const action = side === ROLL ? "the roll is" : `${side} plays`;
  const played = side === NOTHING ? text : `${action} ${text}`;
  const effect = turning_points.includes(turn) ? ", which changes the result" : "";
  const unit = columns[1].includes(ROLL) ? "Step" : "Turn";
  return `${unit} ${turn} of ${columns[0].length - 1}: ${played}${effect}.\n${figures.join(" · ")}`;
}

/** @param {number} wanted */
function showTurn(wanted) {
  if (!current) return;
  const turn = Math.max(0, Math.min(wanted, current.columns[0].length - 1));
  slider.value = String(turn);
  const picture = current.pictures.at(turn);
  const text = typeof picture === "object" && "text" in picture ? picture.text : undefined;
  dialog.dataset.shows = picture === undefined ? "turns" : text === undefined ? "board" : "text";
  part("position").textContent = text ?? "";
  part("position").classList.toggle("one-line", !text?.includes("\n"));
  if (dialog.dataset.shows === "board") drawBoard(current, turn);
  part("status").textContent = status(current, turn);
  const rows = [...part("turns").querySelectorAll("tr")];
  rows.forEach((row, number) => row.classList.toggle("current", number === turn && turn > 0));
  // Only the list moves; scrollIntoView would also push the board off a small screen.
  const list = /** @type {HTMLElement} */ (part("turns").parentElement);
  list.scrollTop = rows[turn].offsetTop - list.clientHeight / 2;
}

/**
 * Names the turn in the address, with no new step in the history. Browsers limit how often a page
 * may do so, so it waits until a held key or the slider is let go.
 */
function writeAddress() {
  if (!current) return;
  const address = `#game-${current.id}${slider.value === "0" ? "" : `-turn-${slider.value}`}`;
  if (address !== location.hash) history.replaceState(history.state, "", address);
}

/** @param {number} turn */
function goTo(turn) {
  showTurn(turn);
  writeAddress();
}

/** @param {Game} game */
function listTurns({ columns, turning_points }) {
  const rows = columns[0].map((_, turn) => {
    const row = element("tr", ...columns.map((cells) => element(turn ? "td" : "th", cells[turn])));
    [...row.children].slice(1, LABELS).forEach((cell) => cell.classList.add("label"));
    row.classList.toggle("marked", turning_points.includes(turn));
    row.addEventListener("click", () => goTo(turn));
    return row;
  });
  part("turns").replaceChildren(element("thead", rows[0]), element("tbody", ...rows.slice(1)));
}

/** @param {number} turn */
function turnButton(turn) {
  const button = element("button", `Turn ${turn}`);
  button.addEventListener("click", () => goTo(turn));
  return [" ", button];
}

/**
 * Links to the nearest other games in the same cell of the score matrix.
 * @param {import("./list.js").ListedGame} game
 */
function otherGames([id, , , kind, [first, second]]) {
  const ids = data.games
    .filter((other) => other[3] === kind && other[4][0] === first && other[4][1] === second)
    .map((other) => other[0]);
  const start = Math.max(0, ids.indexOf(id) - MAX_OTHERS / 2);
  const nearest = ids.slice(start, start + MAX_OTHERS).filter((other) => other !== id);
  const links = nearest.flatMap((other) => {
    const link = element("a", String(other));
    link.setAttribute("href", `#game-${other}`);
    return [" ", link];
  });
  const more = ids.length > start + MAX_OTHERS ? " …" : "";
  const lead = `More games with the same players on the same sides:${start ? " …" : ""}`;
  return links.length ? [lead, ...links, more] : [];
}

/**
 * @param {Game} game
 * @param {import("./list.js").ListedGame} listed
 * @param {number} turn
 */
function showGame(game, listed, turn) {
  const [id, , , kind] = listed;
  const { colours } = data.kinds[kind];
  current = { ...game, id, paints: paints(colours) };
  const sides = current.paints.map(({ fill }, side) => {
    const piece = element("i");
    piece.style.background = fill;
    return element("span", piece, colours[side]);
  });
  part("heading").textContent = game.heading;
  part("ending").textContent = game.ending;
  part("course").replaceChildren(game.course, ...game.turning_points.flatMap(turnButton));
  part("sides").replaceChildren(...sides);
  part("note").textContent = game.note;
  part("others").replaceChildren(...otherGames(listed));
  slider.max = String(game.columns[0].length - 1);
  listTurns(game);
  goTo(turn);
  slider.focus({ preventScroll: true });
  dialog.scrollTop = 0;
}

/** @param {string} id */
function showMissing(id) {
  dialog.dataset.shows = "nothing";
  part("heading").textContent = `Game ${id}`;
  const command = element("code", `${data.show_command} ${id}`);
  part("ending").replaceChildren("This page does not hold it; try ", command);
}

/** Shows the game and the turn that the address names, or else closes the viewer. */
async function followAddress() {
  const address = location.hash;
  const [, id, turn] = address.match(ADDRESS) ?? [];
  current = undefined;
  if (id === undefined) return returnToPage();
  // Only a step that is new to the history has no state.
  origin = history.state ?? {
    stepsBack: (origin?.stepsBack ?? 0) + 1,
    top: origin?.top ?? scrollY,
  };
  history.replaceState(origin, "");
  const place = data.games.findIndex((game) => game[0] === Number(id));
  const game = place < 0 ? undefined : await load(place);
  if (location.hash !== address) return;
  if (!dialog.open) dialog.showModal();
  if (game) showGame(game, data.games[place], Number(turn ?? 0));
  else showMissing(id);
}

/** Closes the viewer, and puts the page where the reader left it. */
function returnToPage() {
  const top = origin?.top;
  origin = undefined;
  dialog.close();
  // Closing gives the focus back, which scrolls to whatever had it.
  if (top !== undefined) scrollTo({ top });
}

/** Goes back past every game in the history, once the viewer has been closed. */
function leaveGame() {
  if (dialog.open || !origin) return;
  current = undefined;
  // A browser forgets its oldest steps.
  if (origin.stepsBack < history.length) history.go(-origin.stepsBack);
  else location.replace("#games");
}

document.addEventListener("keydown", (event) => {
  const turn = slider.valueAsNumber;
  /** @type {Record<string, number | undefined>} */
  const targets = {
    ArrowLeft: turn - 1,
    ArrowUp: turn - 1,
    ArrowRight: turn + 1,
    ArrowDown: turn + 1,
    Home: 0,
    End: Number(slider.max),
  };
  const target = targets[event.key];
  if (current && target !== undefined && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    showTurn(target);
  }
});
document.addEventListener("keyup", writeAddress);
slider.addEventListener("input", () => showTurn(slider.valueAsNumber));
slider.addEventListener("change", writeAddress);
part("back").addEventListener("click", () => goTo(slider.valueAsNumber - 1));
part("forward").addEventListener("click", () => goTo(slider.valueAsNumber + 1));
part("close").addEventListener("click", () => dialog.close());
dialog.addEventListener("close", leaveGame);
window.addEventListener("hashchange", followAddress);
if (ADDRESS.test(location.hash) && !history.state) {
  // A link to a game gets the list as a step before it, for the viewer to close to.
  const game = location.hash;
  history.replaceState(null, "", "#games");
  document.getElementById("games")?.scrollIntoView();
  history.pushState(null, "", game);
}
followAddress();
