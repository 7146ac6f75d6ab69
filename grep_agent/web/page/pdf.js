// A PDF's real page, with the cited words marked on it.

import { linkTo } from "./address.js";
import { byId, el, fill, icon } from "./dom.js";
import { url } from "./server.js";

// `layout` is the server's: the page's number and shape, and boxes as shares of its size.
export function showPage(place, { page, pages, boxes, shape }) {
  const sheet = byId("sheet");
  const turn = (number) => (location.hash = linkTo({ ...place, page: Math.min(Math.max(number, 1), pages) }));
  const step = (id, label, by, disabled) =>
    el("button.quiet.round", { id, ariaLabel: label, disabled, onclick: () => turn(page + by) }, icon(id));
  const onchange = ({ target }) => turn(Math.round(target.value) || page);
  const picture = el("img", { src: url("picture", { file: place.file, page }), alt: `Page ${page}` });
  picture.onerror = () => paper.replaceWith(el("p.problem", {}, "This page could not be drawn; read it as text."));
  const paper = el("div.paper", { title: "Click to zoom", onclick: zoom }, picture, boxes.map(box));
  paper.style.aspectRatio = shape;
  const focused = sheet.contains(document.activeElement) && document.activeElement.id;
  const controls = [
    step("previous", "Previous page", -1, page === 1),
    el("input.field", { id: "page-number", type: "number", min: 1, max: pages, value: page, ariaLabel: "Page", onchange }),
    el("span.faint", {}, `of ${pages}`),
    step("next", "Next page", 1, page === pages),
  ];
  fill(sheet, el("div.page-view", {}, el("div.bar", {}, controls), paper));
  sheet.scrollTo(0, 0);
  paper.querySelector("mark")?.scrollIntoView({ block: "center" });
  if (focused) (byId(focused)?.disabled === false ? byId(focused) : sheet).focus({ preventScroll: true });
}

function box(shares) {
  const [left, top, width, height] = shares.map((share) => `${share * 100}%`);
  const mark = el("mark");
  Object.assign(mark.style, { left, top, width, height });
  return mark;
}

// The point that was clicked stays under the pointer.
function zoom({ currentTarget: paper, clientX, clientY }) {
  const before = paper.getBoundingClientRect();
  paper.classList.toggle("zoomed");
  const after = paper.getBoundingClientRect();
  const scale = after.width / before.width;
  byId("sheet").scrollBy(
    after.left + (clientX - before.left) * scale - clientX,
    after.top + (clientY - before.top) * scale - clientY,
  );
}
