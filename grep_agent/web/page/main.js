// Show what the address names, and start to watch the server.

import { here, isOpen, VIEWS } from "./address.js";
import "./ask.js";
import "./compare.js";
import { byId } from "./dom.js";
import "./find.js";
import "./library.js";
import { showPlace } from "./reader.js";
import { poll } from "./server.js";
import "./upload.js";

const FIELDS = { ask: "question", find: "query", library: "library-filter", compare: "columns" };
const focusField = () => byId(FIELDS[here().view]).focus({ preventScroll: true });
let shownView = null;

function route() {
  const { view, place } = here();
  const isNewView = view !== shownView;
  shownView = view;
  for (const name of VIEWS) byId(`${name}-view`).hidden = name !== view;
  for (const link of document.querySelectorAll("#top a, main a.source, main a.entry")) {
    const isCurrent = link.closest("#top") ? link.hash === `#${view}` : isOpen(link.hash);
    link.ariaCurrent = isCurrent ? "true" : null;
  }
  document.body.classList.toggle("reading", Boolean(place));
  showPlace(place);
  if (!isNewView) return document.querySelector("main a.source[aria-current]")?.scrollIntoView({ block: "nearest" });
  dispatchEvent(new Event("view"));
  if (!place) focusField();
}

addEventListener("hashchange", route);

// A link to the address that is already shown goes back to its place.
addEventListener("click", ({ target }) => {
  if (target.closest("a[href^='#']")?.hash !== location.hash) return;
  history.replaceState(null, "");
  route();
});

addEventListener("keydown", (event) => {
  if (event.isComposing || byId("scope-dialog").open) return;
  if (event.key === "Escape" && here().place) {
    event.preventDefault();
    location.hash = here().view;
  } else if (event.key === "/" && !event.target.matches("textarea, [type=search]")) {
    event.preventDefault();
    focusField();
  }
});

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
}

byId("theme").onclick = () => {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = system === "dark" ? "light" : "dark";
  setTheme(document.documentElement.dataset.theme === other ? "" : other);
};

setTheme(localStorage.getItem("theme") ?? "");
route();
poll();
