// A work's paragraphs as text, tables and code.

import { linkTo } from "./address.js";
import { el, fill, highlighted } from "./dom.js";
import { typeset } from "./typeset.js";

const LONG_CELL_CHARS = 24;
const OWN_MARKER = /^(\[\^|([^\p{L}\p{N}]|\(?[\p{L}\p{N}]{1,4}[.)][\d.]*)\s)/u; // [^1], ☐, (a) or 2.1

export const elementId = (index) => `p${index}`;

export function prose(blocks, file) {
  const article = el("article.prose");
  let group = null; // the table or the code that the last block was a part of
  blocks.forEach((block, n) => {
    const before = blocks[n - 1];
    const isNewPage = block.page && block.page !== before?.page;
    const opening = [isNewPage && pageRule(block, file), ...block.headings.map(heading)].filter(Boolean);
    article.append(...opening);
    if (opening.length || block.kind !== before?.kind || block.table !== before.table) group = null;
    let element;
    if (block.headers) {
      group ??= article.appendChild(table(block));
      element = group.tBodies[0].appendChild(row(block));
    } else if (block.kind === "code") {
      element = el("code", {}, highlighted(block.text));
      element.classList.toggle("spaced", Boolean(group) && block.line > before.line + 1);
      (group ??= article.appendChild(el("pre", { dir: "ltr" }))).append(element);
    } else if (block.kind === "heading" && block.headings.length) {
      element = fill(opening.at(-1), highlighted(block.text));
    } else {
      if (block.place && block.place !== before?.place) article.append(el("p.place", {}, el("bdi", {}, block.place)));
      element = article.appendChild(paragraph(block, file));
    }
    element.id = elementId(block.index);
    element.classList.add("block");
    element.classList.toggle("marked", block.marked);
  });
  return article;
}

const heading = ({ level, text }) => el(`h${Math.min(level + 3, 6)}`, { dir: "auto" }, typeset([text]));

function pageRule({ page, chapter, paragraph }, file) {
  return el("p.page-rule", {}, el("a", { href: linkTo({ file, chapter, paragraph, as: "page", page }) }, `page ${page}`));
}

function paragraph({ kind, text, chapter, paragraph }, file) {
  const href = linkTo({ file, chapter, paragraph });
  const anchor = el("a.anchor", { href, tabIndex: -1, title: "The address of this paragraph", ariaHidden: "true" });
  const isBare = kind === "item" && !OWN_MARKER.test(text.join(""));
  return el(isBare ? "p.item.bare" : `p.${kind}`, { dir: "auto" }, typeset(text, { notes: true }), anchor);
}

function table({ headers }) {
  const cells = headers.map((text) => el("th", { scope: "col" }, text));
  return el("table", { dir: "auto" }, el("thead", {}, el("tr", {}, cells)), el("tbody"));
}

// A row with fewer cells than the table is a label across it.
function row({ cells, headers, place }) {
  const colSpan = cells.length < headers.length ? headers.length : 1;
  const cell = (pieces) => el(pieces.join("").length > LONG_CELL_CHARS ? "td.long" : "td", { colSpan }, highlighted(pieces));
  return el("tr", { title: place ?? "" }, cells.map(cell));
}
