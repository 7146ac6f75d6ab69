// A quotation or a hit, as a link that opens its place.

import { isOpen, linkTo } from "./address.js";
import { counted, el } from "./dom.js";
import { typeset } from "./typeset.js";

export function source({ text, headings, file, place, address }, view, numbers = []) {
  const trail = headings.flatMap((heading, n) => [n > 0 && el("span", {}, "›"), el("bdi", {}, typeset([heading]))]);
  const where = el(
    "span.where",
    {},
    numbers.map((number) => el("span.number", {}, `${number}`)),
    el("span.trail", { title: headings.join(" › ") }, trail),
    el("span.file", { title: file }, el("bdi", {}, file), place && [", ", el("bdi", {}, place)]),
  );
  const link = el("a.source", { href: linkTo(address, view) }, el("span.quote", { dir: "auto" }, typeset(text)), where);
  link.ariaCurrent = isOpen(link.hash) ? "true" : null;
  return link;
}

// Where only a few lines show, they must be the ones with a highlight.
export function nearFirstMark([before, ...rest], leadChars) {
  if (!rest.length || before.length <= leadChars) return [before, ...rest];
  return [`… ${[...before].slice(-leadChars).join("").replace(/^\S*\s/, "")}`, ...rest];
}

export function skippedNote(count) {
  const onclick = () => dispatchEvent(new Event("skipped"));
  return ["Not searched: ", el("a", { href: "#library", onclick }, counted(count, "skipped file")), "."];
}

export const badge = ({ kind, headline }) => el(`span.badge.${kind}`, {}, headline);
