// A quotation or a hit, as a link that opens its place.

import { linkTo } from "./address.js";
import { counted, el } from "./dom.js";
import { typeset } from "./typeset.js";

export function source({ text, headings, file, place, address }, view, number) {
  const trail = headings.flatMap((heading, n) => [n > 0 && el("span", {}, "›"), el("bdi", {}, typeset([heading]))]);
  const where = el(
    "span.where",
    {},
    number && el("span.number", {}, `${number}`),
    el("span.trail", { title: headings.join(" › ") }, trail),
    el("span.file", { title: file }, el("bdi", {}, file), place && [", ", el("bdi", {}, place)]),
  );
  const link = el("a.source", { href: linkTo(address, view) }, el("span.quote", { dir: "auto" }, typeset(text)), where);
  if (link.hash === location.hash) link.ariaCurrent = "true";
  return link;
}

export function skippedNote(count) {
  const onclick = () => dispatchEvent(new Event("skipped"));
  return ["Not searched: ", el("a", { href: "#library", onclick }, counted(count, "skipped file")), "."];
}

export const badge = ({ kind, headline }) => el(`span.badge.${kind}`, {}, headline);
