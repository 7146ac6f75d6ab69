// The document beside the view, at the place that the address names.

import { here, linkTo } from "./address.js";
import { byId, el, fill, lastName } from "./dom.js";
import { notice, spinner } from "./notices.js";
import { markHeading, showOutline } from "./outline.js";
import { showPage } from "./pdf.js";
import { setScope } from "./scope.js";
import { bringBack, extend, forgetText, inSight, reveal, showText } from "./scroll.js";
import { get } from "./server.js";

const [reader, sheet] = ["reader", "sheet"].map(byId);
const SETTLE_MS = 120;
const BELOW_TOP_PIXELS = 40;
let shown = null; // the place on the screen, or on its way
let named = 0; // the index of its paragraph
let settled = null; // the paragraph at the top, when scrolling last ended
let opener = null;
let timer;

export async function showPlace(place) {
  const [wasOpen, lastFile] = [Boolean(shown), shown?.file];
  clearTimeout(timer);
  forgetText();
  [shown, settled] = [place, null];
  reader.hidden = !place;
  if (!place) return wasOpen && opener?.focus({ preventScroll: true });
  if (!reader.contains(document.activeElement)) {
    opener = document.activeElement;
    sheet.focus({ preventScroll: true });
  }
  byId("close-reader").href = `#${here().view}`;
  if (place.file !== lastFile) clear(place.file);
  try {
    await load(place);
  } catch (error) {
    if (shown === place) fill(sheet, el("article.prose", {}, el("p.problem", { role: "alert" }, error.message)));
  }
}

function clear(file) {
  fill(byId("work-title"), lastName(file));
  fill(byId("work-file"), file);
  fill(sheet, el("p.waiting.late", {}, spinner(), "Opening"));
  byId("pdf-choice").hidden = true;
  showOutline(file, []);
}

async function load(place) {
  const { file, chapter, paragraph, mark, as } = place;
  const left = as !== "page" && history.state?.left; // where the reader had scrolled to
  let [opening, headings, layout] = await Promise.all([
    get("place", { file, chapter, paragraph, mark }),
    get("outline", { file }),
    as === "page" && get("layout", { file, chapter, paragraph, mark, page: place.page }),
  ]);
  const { focus } = opening;
  const isMarked = opening.blocks.some((block) => block.marked);
  if (left && !opening.blocks.some(({ index }) => index === left.index)) {
    opening = await get("place", { file, chapter: left.chapter, paragraph: left.paragraph });
  }
  if (shown !== place) return;
  named = focus;
  fill(byId("work-title"), opening.title);
  showOutline(file, headings, as);
  byId("pdf-choice").hidden = !opening.blocks.some(({ page }) => page);
  byId("as-text").ariaCurrent = layout ? null : "true";
  byId("as-page").ariaCurrent = layout ? "true" : null;
  if (layout) {
    showPage(place, layout);
    offerBoth(layout.start, layout.boxes.length > 0);
    return markHeading(layout.boxes.length ? focus : layout.start.index);
  }
  showText(file, opening, paragraph && !isMarked && !place.top ? focus : null);
  if (left) bringBack(left);
  else reveal(focus);
  if (mark && !isMarked && !left) notice("The quoted words are no longer at this place: the file has changed.");
  follow();
  extend();
}

// Text and page both show the named place while it is in sight, and else what is being read.
function offerBoth(reading, isNamed) {
  const { file, chapter, paragraph, mark = "" } = shown;
  const place = isNamed
    ? { file, chapter, paragraph, mark }
    : { file, chapter: reading.chapter, paragraph: reading.paragraph, top: 1 };
  byId("as-text").href = linkTo(place);
  byId("as-page").href = linkTo({ ...place, as: "page" });
}

function follow() {
  settled = inSight();
  const box = sheet.querySelector(".marked, .pointed")?.getBoundingClientRect();
  const isNamed = box && box.bottom > sheet.getBoundingClientRect().top && box.top < innerHeight;
  const reading = inSight(BELOW_TOP_PIXELS);
  if (!reading) return;
  markHeading(isNamed ? named : reading.index);
  offerBoth(reading, isNamed);
}

sheet.addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(() => {
    const left = inSight();
    if (left) history.replaceState({ left }, "");
    follow();
  }, SETTLE_MS);
});

// Lines break elsewhere at another width, and the reader's place must not move.
let width = 0;
new ResizeObserver(() => {
  if (width && sheet.clientWidth && sheet.clientWidth !== width && settled) bringBack(settled);
  width = sheet.clientWidth;
}).observe(sheet);

byId("ask-work").onclick = () => {
  setScope([shown.file]);
  // Where the document covers the view, it has to make way.
  history.pushState(history.state, "", reader.offsetLeft ? linkTo(shown, "ask") : "#ask");
  dispatchEvent(new Event("hashchange"));
  byId("question").focus();
};
