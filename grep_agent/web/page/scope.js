// The folders and works that asking, finding and comparing are held to. None means all.

import { byId, el, fill, icon, lastName, unhurried } from "./dom.js";
import { makeTree } from "./tree.js";

const CHIPS_SHOWN = 3;
const dialog = byId("scope-dialog");
const filter = byId("scope-filter");
let paths = JSON.parse(sessionStorage.getItem("scope") ?? "[]");

export const scope = () => paths;

export function setScope(chosen) {
  paths = chosen;
  sessionStorage.setItem("scope", JSON.stringify(paths));
  drawChips();
  byId("scope-tree").querySelectorAll("input").forEach(tick);
  dispatchEvent(new Event("scope"));
}

export function askAbout(...chosen) {
  setScope(chosen);
  location.hash = "#ask";
  byId("question").focus();
}

const isInside = (path, folder) => folder.endsWith("/") && path !== folder && path.startsWith(folder);

function choose(path, isChosen) {
  const others = paths.filter((each) => each !== path && !isInside(each, path));
  setScope(isChosen ? [...others, path] : others);
}

function tick(box) {
  box.disabled = paths.some((folder) => isInside(box.value, folder));
  box.checked = box.disabled || paths.includes(box.value);
  return box;
}

function drawChips() {
  for (const place of document.querySelectorAll(".scope")) {
    const chips = paths.slice(0, CHIPS_SHOWN).map((path) => {
      const onclick = () => (choose(path, false), place.firstChild.focus());
      const remove = el("button", { type: "button", ariaLabel: `Remove ${path} from the scope`, onclick }, icon("close"));
      return el("span.chip", { title: path }, el("bdi", {}, lastName(path)), remove);
    });
    const opener = place.firstChild ?? el("button.quiet", { type: "button", title: "Choose where to look", onclick: open });
    const rest = paths.length > CHIPS_SHOWN && el("span.faint", {}, `and ${paths.length - CHIPS_SHOWN} more`);
    fill(place, fill(opener, icon("folder"), paths.length ? "Only in" : "Whole library"), chips, rest);
  }
}

const drawTree = makeTree(byId("scope-tree"), {
  label: ({ path }, content) => el("label.entry", { htmlFor: `scope:${path}` }, content),
  extra: ({ path }) => {
    const onchange = ({ target }) => choose(path, target.checked);
    return tick(el("input", { type: "checkbox", id: `scope:${path}`, value: path, ariaLabel: path, onchange }));
  },
  empty: ({ name }) => (name ? "Nothing has that name." : "The library is empty."),
});
const list = unhurried(() => drawTree({ name: filter.value.trim() }));

function open() {
  filter.value = "";
  dialog.showModal();
  list();
}

filter.oninput = list;
dialog.onclick = ({ target, offsetX, offsetY }) => {
  const isOutside = offsetX < 0 || offsetY < 0 || offsetX > dialog.clientWidth || offsetY > dialog.clientHeight;
  if (target === dialog && isOutside) dialog.close();
};
byId("scope-done").onclick = () => dialog.close();
byId("scope-all").onclick = () => (setScope([]), dialog.close());
drawChips();
