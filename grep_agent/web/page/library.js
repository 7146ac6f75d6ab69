// The library as a tree, with the skipped files and their reasons.

import { here, linkTo } from "./address.js";
import { byId, counted, el, fill, unhurried } from "./dom.js";
import { askAbout } from "./scope.js";
import { get } from "./server.js";
import { makeTree } from "./tree.js";

const filter = byId("library-filter");
const [allListed, skippedListed] = document.getElementsByName("listed");
const EMPTY = "There is nothing to read yet. Drop documents on this page to copy them in.";

const drawTree = makeTree(byId("library-tree"), {
  label: ({ path }, content) => el("a.entry", { href: linkTo({ file: path }, "library") }, content),
  extra: ({ path }) => el("button.quiet.ask", { ariaLabel: `Ask about ${path}`, onclick: () => askAbout(path) }, "Ask"),
  empty: ({ name, skipped }) => (skipped ? "No file was skipped." : name ? "Nothing has that name." : EMPTY),
});
const list = unhurried(() => drawTree({ name: filter.value.trim(), skipped: skippedListed.checked }));

const sumUp = unhurried(async () => {
  try {
    const { name, path, works, skipped } = await get("library");
    document.title = `${name} · grep-agent`;
    fill(byId("library-name"), name);
    fill(byId("library-path"), path);
    fill(byId("count-works"), counted(works, "work"));
    fill(byId("count-skipped"), `${skipped.toLocaleString("en")} skipped`);
    const held = [el("a", { href: "#library" }, counted(works, "work"), " in ", el("bdi", {}, name)), ". Drop a file here to add it."];
    fill(byId("holdings"), works ? held : EMPTY);
  } catch (error) {
    fill(byId("holdings"), error.message);
  }
});

function refresh() {
  sumUp();
  if (here().view === "library") list();
}

filter.oninput = () => ((allListed.checked = true), list());
allListed.onchange = skippedListed.onchange = () => ((filter.value = ""), list());
addEventListener("skipped", () => (skippedListed.checked = true));
addEventListener("view", refresh);
addEventListener("library", refresh);
