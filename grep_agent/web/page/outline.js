// A work's headings, with the one that is being read marked.

import { linkTo } from "./address.js";
import { byId, el, redraw } from "./dom.js";
import { typeset } from "./typeset.js";

const [list, reader, toggle] = ["outline", "reader", "toggle-outline"].map(byId);
const ROOMY_PIXELS = 680; // with less, the outline lies over the text, and starts closed
let entries = [];
let isWanted = null;

export function showOutline(file, headings, as) {
  entries = headings;
  const links = entries.map(({ chapter, paragraph }) => linkTo({ file, chapter, paragraph, top: 1, ...(as && { as }) }));
  redraw(list, [links[0], entries], () =>
    entries.map(({ level, text }, n) => el(`a.level-${Math.min(level, 3)}`, { href: links[n], dir: "auto", title: text }, el("span", {}, typeset([text])))),
  );
  arrange();
}

export function markHeading(index) {
  const link = list.children[entries.findLastIndex((entry) => entry.index <= index)];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  if (!link) return;
  link.ariaCurrent = "location";
  const above = link.offsetTop - list.scrollTop;
  if (above < 0 || above > list.clientHeight - link.offsetHeight) list.scrollTop = link.offsetTop - list.clientHeight / 3;
}

function arrange() {
  const isRoomy = reader.clientWidth >= ROOMY_PIXELS;
  toggle.hidden = entries.length < 2;
  list.hidden = toggle.hidden || !(isWanted ?? isRoomy);
  list.classList.toggle("over", !isRoomy);
  toggle.ariaExpanded = !list.hidden;
}

toggle.onclick = () => {
  isWanted = list.hidden;
  arrange();
  list.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
};
list.onclick = () => {
  if (list.matches(".over")) isWanted = null;
  arrange();
};
addEventListener("resize", arrange);
