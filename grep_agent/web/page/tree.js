// The library's folders and files. A folder is listed when it is opened, a hundred at a time.

import { counted, el, fill, icon, lastName } from "./dom.js";
import { get } from "./server.js";

// `label(entry, content)` wraps a work's name, and `extra(entry)` adds controls to a row.
export function makeTree(root, { label, extra, empty }) {
  const opened = new Set();
  let latest;

  async function listing(query, offset = 0) {
    try {
      const { entries, total } = await get("entries", { ...query, offset });
      const isFlat = Boolean(query.name || query.skipped);
      const rows = await Promise.all(entries.map((entry) => row(entry, isFlat)));
      const left = total - offset - entries.length;
      return left > 0 ? [...rows, more(query, offset + entries.length, left)] : rows;
    } catch (error) {
      return [el("li.problem", {}, error.message)];
    }
  }

  function more(query, offset, left) {
    const onclick = async ({ target }) => {
      target.disabled = true;
      const rows = await listing(query, offset);
      item.replaceWith(...rows);
      rows[0]?.querySelector("a, button, input")?.focus();
    };
    const item = el("li", {}, el("button.more", { onclick }, `Show more (${left.toLocaleString("en")} left)`));
    return item;
  }

  async function row(entry, isFlat) {
    const name = el("bdi.name", {}, isFlat ? entry.path : lastName(entry.path));
    if (entry.works !== null) return folder(entry, name);
    const reason = entry.reason && el("p.reason", {}, entry.reason);
    if (entry.title === null) return el("li.skipped", {}, el("div.row", {}, el("span.entry", {}, icon("skipped"), name)), reason);
    const title = !lastName(entry.path).startsWith(entry.title) && el("bdi.faint", {}, entry.title);
    return el("li", {}, el("div.row", {}, label(entry, [icon("file"), name, title]), extra(entry)), reason);
  }

  async function folder(entry, name) {
    const inside = el("ul");
    const show = async (isOpen) => {
      opened[isOpen ? "add" : "delete"](entry.path);
      toggle.ariaExpanded = isOpen;
      const rows = isOpen ? await listing({ folder: entry.path }) : [];
      fill(inside, opened.has(entry.path) && rows);
    };
    const count = el("span.faint", {}, counted(entry.works, "work"));
    const onclick = () => show(!opened.has(entry.path));
    const toggle = el("button.entry", { onclick }, icon("next"), name, count);
    await show(opened.has(entry.path));
    const item = el("li.folder", {}, el("div.row", {}, toggle, entry.works > 0 && extra(entry)), inside);
    item.dataset.folder = entry.path;
    return item;
  }

  return async (query) => {
    latest = query;
    const rows = await listing(query);
    if (latest === query) fill(root, rows.length ? el("ul.tree", {}, rows) : el("p.empty", {}, empty(query)));
  };
}
