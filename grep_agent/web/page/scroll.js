// The text around the reader's place. More is fetched near either end, and the far end is let go.

import { byId, el, fill, unhurried } from "./dom.js";
import { complain } from "./notices.js";
import { elementId, prose } from "./prose.js";
import { get } from "./server.js";

const BLOCKS_KEPT = 320;
const NEAR_PIXELS = 1200;
const sheet = byId("sheet");
let open = null;

// `opening` is the server's. `pointed` is the index of the paragraph that the address names.
export function showText(file, opening, pointed) {
  const marked = new Map(opening.blocks.filter((block) => block.marked).map((block) => [block.index, block]));
  open = { ...opening, file, marked, pointed };
  draw();
}

export const forgetText = () => (open = null);

function draw() {
  const notes = open.unread.map((note) => el("p.problem", {}, note));
  const article = prose(open.blocks.map((block) => open.marked.get(block.index) ?? block), open.file);
  if (!open.blocks[0]?.index) article.prepend(...notes);
  const hadFocus = sheet.contains(document.activeElement);
  fill(sheet, article);
  byId(elementId(open.pointed))?.classList.add("pointed");
  if (hadFocus) sheet.focus({ preventScroll: true });
}

const distance = (element) => element.getBoundingClientRect().top - sheet.getBoundingClientRect().top;

// The first paragraph in sight, or the first that reaches some `margin` below the top.
export function inSight(margin = 0) {
  const edge = sheet.getBoundingClientRect().top + margin;
  const block = open?.blocks.find(({ index }) => byId(elementId(index)).getBoundingClientRect().bottom > edge);
  if (!block) return null;
  const { index, chapter, paragraph } = block;
  return { index, chapter, paragraph, pixels: distance(byId(elementId(index))) };
}

export function bringBack({ index, pixels }) {
  const element = byId(elementId(index));
  if (element) sheet.scrollTop += distance(element) - pixels;
}

// A highlight goes a third of the way down, and any other place to the top, under its headings.
export function reveal(index) {
  let target = byId(elementId(index));
  if (!target) return;
  sheet.scrollLeft = 0;
  if (target.matches(".marked, .pointed")) {
    sheet.scrollTop += distance(target.querySelector("mark") ?? target) - sheet.clientHeight / 3;
    return target.querySelector("mark")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
  target = target.closest(".prose > *");
  while (target.previousElementSibling && !target.previousElementSibling.matches(".block, table, pre")) {
    target = target.previousElementSibling;
  }
  sheet.scrollTop = index ? sheet.scrollTop + distance(target) - 20 : 0;
}

export const extend = unhurried(async () => {
  const reading = open;
  if (!reading?.blocks.length || !sheet.clientHeight) return;
  const [start, stop] = [reading.blocks[0].index, reading.blocks.at(-1).index + 1];
  const back = start > 0 && sheet.scrollTop < NEAR_PIXELS;
  const forth = stop < reading.size && sheet.scrollHeight - sheet.scrollTop - sheet.clientHeight < NEAR_PIXELS;
  if (!back && !forth) return;
  const more = await get("stretch", { file: reading.file, offset: back ? start : stop, back }).catch((error) => {
    complain(error);
    return [];
  });
  if (reading !== open) return;
  if (!more.length) return forgetText();
  const [held, left] = [inSight(), sheet.scrollLeft];
  open.blocks = back ? [...more, ...open.blocks].slice(0, BLOCKS_KEPT) : [...open.blocks, ...more].slice(-BLOCKS_KEPT);
  draw();
  if (held) bringBack(held);
  sheet.scrollLeft = left;
});

sheet.addEventListener("scroll", extend, { passive: true });
