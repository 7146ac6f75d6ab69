// The table: a row for each work, a column for each question.

import { here, linkTo } from "./address.js";
import { byId, counted, el, fill, growWithText, keepTyped, redraw, tell, unhurried } from "./dom.js";
import { complain, spinner } from "./notices.js";
import { scope } from "./scope.js";
import { get, post, watch } from "./server.js";
import { badge, nearFirstMark, skippedNote } from "./source.js";
import { typeset } from "./typeset.js";

const LEAD_CHARS = 50;
const [form, field, grid] = ["compare-form", "columns", "grid"].map(byId);
const typed = () => [...new Set(field.value.split("\n").map((line) => line.trim()).filter(Boolean))];
let table = null;
let offset = 0;
let worksInScope = null;

async function build(questions, within) {
  const problem = await post("compare", { questions, scope: within }).catch((error) => error.message);
  tell(byId("compare-problem"), problem);
}

function showSize() {
  const cells = typed().length * worksInScope;
  fill(byId("table-size"), worksInScope !== null && counted(worksInScope, "work"), cells > 0 && `, ${counted(cells, "cell")}`);
}

const countWorks = unhurried(async () => {
  if (here().view !== "compare") return;
  worksInScope = await get("library", { scope: scope() }).then(({ works }) => works, () => null);
  showSize();
});

function cell(answer, isAsked) {
  if (!answer) return isAsked ? el("span.waiting", {}, spinner(), "Asking") : el("span.faint", {}, table.busy ? "Waiting" : "Not asked");
  const [nearest] = answer.nearest;
  const sources = answer.claim?.sources ?? [];
  const [text, href] = [answer.claim?.text, linkTo(sources[0]?.address, "compare")];
  return [
    answer.kind !== "answered" && badge(answer),
    answer.claim && el("p.value", { dir: "auto" }, sources.length ? el("a", { href, tabIndex: -1 }, text) : text),
    sources.map(({ address, text, place }, n) =>
      el(
        "a.source",
        { href: linkTo(address, "compare") },
        el("span.quote", { dir: "auto" }, typeset(nearFirstMark(text, LEAD_CHARS))),
        el("span.where", {}, sources.length > 1 && el("span.number", {}, `${n + 1}`), el("bdi", {}, place)),
      ),
    ),
    ["error", "unfinished"].includes(answer.kind) && el("p.faint", {}, answer.why),
    !answer.claim && nearest && el("a.faint.nearest", { href: linkTo(nearest.address, "compare") }, "Nearest passage"),
  ];
}

const drawRows = unhurried(async () => {
  const { id, questions, works } = table;
  const first = offset;
  const rows = await get("rows", { offset }).catch(() => null);
  if (!rows || id !== table.id || rows[0]?.cells.length !== questions.length) return;
  const headers = ["Work", ...questions].map((text) => el("th", { scope: "col", dir: "auto" }, text));
  redraw(grid.tHead, questions, () => el("tr", {}, headers));
  redraw(grid.tBodies[0], [id, first], () => rows.map(emptyRow));
  rows.forEach(({ file, cells }, y) =>
    cells.forEach((answer, x) => {
      const isAsked = table.asking.some((pair) => pair[0] === file && pair[1] === questions[x]);
      redraw(grid.tBodies[0].rows[y].cells[x + 1], answer ?? [isAsked, table.busy], () => cell(answer, isAsked));
    }),
  );
  byId("pager").hidden = rows.length === works;
  byId("rows-before").disabled = first === 0;
  byId("rows-after").disabled = first + rows.length >= works;
  fill(byId("rows-shown"), `${first + 1} to ${first + rows.length} of ${counted(works, "work")}`);
});

function emptyRow({ title, file, cells }) {
  const link = el("a", { href: linkTo({ file }, "compare"), dir: "auto" }, title);
  return el("tr", {}, el("th", { scope: "row" }, link, el("p.faint", { dir: "auto" }, file)), cells.map(() => el("td")));
}

watch(({ table: now }) => {
  if (!now || JSON.stringify(now) === JSON.stringify(table)) return;
  if (now.id !== table?.id) offset = 0;
  if (!table) field.value ||= now.questions.join("\n");
  table = now;
  byId("table-area").hidden = false;
  byId("stop-table").hidden = !table.busy;
  byId("resume-table").hidden = table.busy || !table.toAsk;
  tell(byId("table-problem"), table.error);
  fill(
    byId("table-progress"),
    el("progress", { value: table.done / table.size }),
    el("span", {}, table.progress, table.queued && ", waiting for another question"),
    table.skipped > 0 && el("span.faint", {}, skippedNote(table.skipped)),
  );
  drawRows();
});

function turnPage(pages) {
  offset = Math.max(offset + pages * table.rowsShown, 0);
  drawRows();
  byId("table-area").scrollIntoView();
}

form.onsubmit = (event) => (event.preventDefault(), build(typed(), scope()));
field.oninput = showSize;
field.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
};
byId("stop-table").onclick = () => post("stop-comparing").catch(complain);
byId("resume-table").onclick = () => build(table.questions, table.scope);
byId("rows-before").onclick = () => turnPage(-1);
byId("rows-after").onclick = () => turnPage(1);
for (const name of ["view", "scope", "library"]) addEventListener(name, countWorks);
keepTyped(field);
growWithText(field);
