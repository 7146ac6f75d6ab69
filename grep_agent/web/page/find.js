// Grep as you type.

import { here } from "./address.js";
import { byId, counted, fill, keepTyped, tell, unhurried } from "./dom.js";
import { scope } from "./scope.js";
import { get } from "./server.js";
import { skippedNote, source } from "./source.js";

const [form, field, hits, more] = ["find-form", "query", "hits", "more-hits"].map(byId);
const MODES = {
  exact: ["A word, a phrase or a regular expression", "Case and accents are ignored, and no model is needed."],
  ranked: ["Loose words, or a whole question", "The best passages come first, and no model is needed."],
};
let wanted; // what the hits on the page answer

const search = unhurried(async () => {
  const [placeholder, hint] = MODES[form.elements.mode.value];
  field.placeholder = placeholder;
  wanted = { query: field.value.trim(), ranked: form.elements.mode.value === "ranked", scope: scope() };
  hits.ariaBusy = "true";
  const found = wanted.query ? await fetchHits(0) : tell(byId("find-problem"), null);
  hits.ariaBusy = null;
  more.hidden = !found?.more;
  fill(hits, found?.hits.map((hit) => source(hit, "find")));
  fill(byId("find-total"), found ? total(found) : !wanted.query && hint);
  byId("find-scroller").scrollTop = 0;
});

async function fetchHits(offset) {
  try {
    const found = await get("find", { ...wanted, offset });
    tell(byId("find-problem"), null);
    return found;
  } catch (error) {
    tell(byId("find-problem"), error.message);
  }
}

function total({ total, works, skipped }) {
  if (!total) {
    const advice = wanted.ranked ? "Try other words. " : "Ranked also finds words that stand apart. ";
    return ["Nothing matches. ", advice, skipped > 0 && skippedNote(skipped)];
  }
  if (wanted.ranked) return `The best passages, from ${counted(total, "paragraph")} with any of these words`;
  return `${counted(total, "paragraph")} in ${counted(works, "work")}`;
}

more.onclick = async () => {
  const asked = wanted;
  more.disabled = true;
  const found = await fetchHits(hits.children.length);
  more.disabled = false;
  if (!found || asked !== wanted) return;
  const links = found.hits.map((hit) => source(hit, "find"));
  hits.append(...links);
  links[0]?.focus();
  more.hidden = !found.more;
};

byId("find-view").onkeydown = (event) => {
  const stops = [field, ...hits.children];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.isComposing || !stops.includes(event.target)) return;
  event.preventDefault();
  stops[stops.indexOf(event.target) + step]?.focus();
};

form.onsubmit = (event) => (event.preventDefault(), search());
form.oninput = () => {
  sessionStorage.setItem("mode", form.elements.mode.value);
  search();
};

let isStale = true;
function refresh() {
  if (!isStale || here().view !== "find") return;
  isStale = false;
  search();
}
for (const name of ["scope", "library"]) addEventListener(name, () => ((isStale = true), refresh()));
addEventListener("view", refresh);

keepTyped(field);
form.elements.mode.value = sessionStorage.getItem("mode") ?? "exact";
