// The list of games, and its filters.

/**
 * What data.rs writes.
 * @typedef {object} Data
 * @property {{ title: string, colours: string[] }[]} kinds
 * @property {string[]} words
 * @property {ListedGame[]} games
 * @property {string[]} blocks The games in full, in the same order.
 * @property {number} games_per_block
 * @property {string} digits Those of base 64, in which a block is written.
 * @property {string} show_command What prints a game whose id follows it.
 */

/**
 * @typedef {[id: number, iteration: number, turns: number, kind: number, words: number[]]}
 *   ListedGame Its words are the first and the second player, the result and the termination, and
 *   then the result in words, and its cause if the game did not end normally.
 */

const FILTERS = ["game", "player", "opponent", "result", "termination"];
/** The rows that are listed until more are asked for. */
const FIRST_ROWS = 200;
/** The choices of result that are given for the chosen player. */
const OWN_RESULTS = { won: "The player won", lost: "The player lost" };
const RESULTS = { first: "First side won", second: "Second side won", draw: "Drawn" };

const { kinds, words, games } = /** @type {Data} */ (JSON.parse(byId("replay-data").textContent));

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} name */
function filter(name) {
  return /** @type {HTMLSelectElement} */ (byId(`filter-${name}`));
}

/**
 * @param {string} name
 * @param {string[][]} choices Each is a value, and its text if that differs.
 */
function offer(name, choices) {
  for (const [value, text] of choices) filter(name).add(new Option(text ?? value, value));
}

/**
 * The different words that games have at these places, as choices in alphabetical order.
 * @param {...number} places
 */
function choicesAt(...places) {
  const used = new Set(games.flatMap((game) => places.map((place) => words[game[4][place]])));
  return [...used]
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .map((word) => [word]);
}

/** The games that pass every filter. */
function chosenGames() {
  const [kind, player, opponent, result, termination] = FILTERS.map((name) => {
    const { value } = filter(name);
    return (/** @type {string} */ own) => value === "" || own === value;
  });
  return games.filter(([, , , ownKind, places]) => {
    const [first, second, winner, ending] = places.map((place) => words[place]);
    /** @type {(own: string, other: string, side: string) => boolean} */
    const passesAs = (own, other, side) => {
      // Against itself, a player has neither won nor lost.
      const isDecided = own !== other && ["first", "second"].includes(winner);
      const hasResult = result(winner) || (isDecided && result(winner === side ? "won" : "lost"));
      return player(own) && opponent(other) && hasResult;
    };
    const hasPlayers = passesAs(first, second, "first") || passesAs(second, first, "second");
    return kind(kinds[ownKind].title) && termination(ending) && hasPlayers;
  });
}

/** @param {ListedGame} game */
function row([id, iteration, turns, kind, [first, second, , , result, cause]]) {
  const made = document.createElement("tr");
  const link = document.createElement("a");
  link.setAttribute("href", `#game-${id}`);
  link.textContent = String(id);
  made.insertCell().append(link);
  const ending = words[cause] ? `${words[result]}. ${words[cause]}` : words[result];
  for (const value of [kinds[kind].title, words[first], words[second], ending, turns, iteration]) {
    const cell = made.insertCell();
    cell.textContent = String(value);
    cell.classList.toggle("label", typeof value === "string");
  }
  return made;
}

/** @param {number} most */
function list(most) {
  for (const option of filter("result").options) {
    option.disabled = option.value in OWN_RESULTS && filter("player").value === "";
    if (option.disabled && option.selected) filter("result").value = "";
  }
  const chosen = chosenGames();
  const [count, total] = [chosen, games].map(({ length }) => length.toLocaleString("en"));
  const cut = chosen.length > most ? ` The first ${most} are listed.` : "";
  byId("game-count").textContent = `Games: ${count} of ${total}.${cut}`;
  byId("game-more").textContent = `List all ${count}`;
  byId("game-more").hidden = !cut;
  byId("game-rows").replaceChildren(...chosen.slice(0, most).map(row));
}

/** Lists the games from the top, as the filters now stand. */
function listAnew() {
  list(FIRST_ROWS);
  byId("game-rows").closest(".scroll")?.scrollTo(0, 0);
}

/** Puts the filters into the address, so that a link to the page carries them. */
function writeFilters() {
  const address = new URL(location.href);
  for (const name of FILTERS) {
    if (filter(name).value) address.searchParams.set(name, filter(name).value);
    else address.searchParams.delete(name);
  }
  address.hash = "games";
  history.replaceState(history.state, "", address);
}

/** Sets the filters as the address has them, and returns whether that changed any. */
function readFilters() {
  const query = new URLSearchParams(location.search);
  const before = FILTERS.map((name) => filter(name).value);
  for (const name of FILTERS) {
    filter(name).value = query.get(name) ?? "";
    if (filter(name).selectedIndex < 0) filter(name).value = "";
  }
  return FILTERS.some((name, index) => filter(name).value !== before[index]);
}

offer(
  "game",
  kinds.map(({ title }) => [title]),
);
offer("player", choicesAt(0, 1));
offer("opponent", choicesAt(0, 1));
offer("result", Object.entries({ ...OWN_RESULTS, ...RESULTS }));
if (choicesAt(2).some(([result]) => result === "none")) offer("result", [["none", "No result"]]);
offer("termination", choicesAt(3));

byId("game-filters").addEventListener("change", () => {
  listAnew();
  writeFilters();
});
window.addEventListener("popstate", () => readFilters() && listAnew());
byId("game-more").addEventListener("click", () => list(games.length));
byId("game-rows").addEventListener("click", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (!target.closest("a")) target.closest("tr")?.querySelector("a")?.click();
});
readFilters();
listAnew();
byId("game-list").hidden = false;
