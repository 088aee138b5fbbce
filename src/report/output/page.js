// Saves charts and tables, keeps names in view while a table scrolls, and unfolds the page for print.

/** The most of a table's visible width that the names may cover while the rest scrolls. */
const MAX_PINNED_SHARE = 0.65;
/** With this mark, a spreadsheet reads a CSV file as UTF-8. */
const BYTE_ORDER_MARK = "\ufeff";

/** @param {string} selector */
function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
 * The chart above `button` as an SVG file, without the links that work only in the page.
 * @param {HTMLElement} button
 */
function svgFile(button) {
  const svg = /** @type {Element} */ (button.closest("figure")?.querySelector("svg"));
  const copy = /** @type {Element} */ (svg.cloneNode(true));
  for (const link of copy.querySelectorAll("a")) link.remove();
  return new XMLSerializer().serializeToString(copy);
}

/** @param {HTMLElement} button */
function save(button) {
  const name = button.dataset.file ?? "";
  const text = button.dataset.text ?? svgFile(button);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([name.endsWith(".csv") ? BYTE_ORDER_MARK : "", text]));
  link.download = name;
  link.click();
}

/** Takes away the links to the charts' files if the page has been sent without its folder. */
function checkFolder() {
  const links = all("a.beside-folder");
  const address = links.at(-1)?.getAttribute("href");
  if (!address) return;
  const image = new Image();
  image.addEventListener("error", () => {
    for (const link of links) link.remove();
  });
  image.src = address;
}

/**
 * Marks `box` while it has more to its right.
 * @param {Element} box
 */
function markOverflow(box) {
  box.classList.toggle("has-more", box.scrollWidth - box.scrollLeft - box.clientWidth > 2);
}

/**
 * Pins as many of a table's first labels as leave room for its figures.
 * @param {HTMLElement} box
 */
function pinNames(box) {
  const headings = [...box.querySelectorAll("thead th")].slice(0, 2);
  let left = 0;
  for (const [index, heading] of headings.entries()) {
    const right = left + heading.getBoundingClientRect().width;
    const fits = heading.matches(".label") && right <= MAX_PINNED_SHARE * box.clientWidth;
    box.style.setProperty(`--left-${index + 1}`, fits ? `${left}px` : "auto");
    left = right;
  }
}

for (const button of all("button[data-file]")) {
  button.addEventListener("click", () => save(button));
  button.hidden = false;
}
checkFolder();

const sizes = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    pinNames(/** @type {HTMLElement} */ (target));
    markOverflow(target);
  }
});
for (const box of all(".scroll, nav")) {
  sizes.observe(box);
  box.addEventListener("scroll", () => markOverflow(box));
}

window.addEventListener("beforeprint", () => {
  const folded = all("section details:not([open])");
  for (const details of folded) details.toggleAttribute("open", true);
  const fold = () => {
    for (const details of folded) details.toggleAttribute("open", false);
  };
  window.addEventListener("afterprint", fold, { once: true });
});
