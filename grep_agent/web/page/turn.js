// One question: its passages and steps while it runs, and then its answer.

import { linkTo } from "./address.js";
import { counted, el, fill, lastName, redraw } from "./dom.js";
import { describeTask, spinner } from "./notices.js";
import { badge, nearFirstMark, skippedNote, source } from "./source.js";

const SHORT_ANSWER_CHARS = 70;
const SOURCES_SHOWN = 5;
const LEAD_CHARS = 70;

export function makeTurn({ question, scope }, askAgain) {
  const [status, steps, body] = [el("p.waiting"), el("ol.steps"), el("div")];
  const [doing, elapsed] = [el("span", { role: "status" }), el("span.faint")];
  const within = scope.map((path, n) => [n > 0 && ", ", el("bdi", {}, lastName(path))]);
  const understood = el("p.faint");
  const element = el(
    "article.turn",
    {},
    el("h2", { dir: "auto" }, question),
    scope.length > 0 && el("p.faint", {}, "In ", within),
    understood,
    fill(status, spinner(), doing, elapsed),
    steps,
    body,
  );

  function update(turn, task) {
    status.hidden = steps.hidden = Boolean(turn.answer);
    const restored = turn.steps.find((each) => each.restates)?.summary;
    redraw(understood, [restored], () => restored && ["Understood as: ", el("bdi", {}, restored)]);
    if (turn.answer) return redraw(body, turn.answer, () => answered(turn, askAgain));
    const awaited = waitingFor(turn, task);
    const seconds = Math.floor(Date.now() / 1000 - turn.started);
    redraw(doing, awaited, () => awaited);
    elapsed.textContent = seconds > 2 ? duration(seconds) : "";
    redraw(steps, turn.steps, () => turn.steps.map(step));
    redraw(body, turn.passages, () => passages("Likely passages", turn.passages));
  }
  return { element, update };
}

function waitingFor({ queued, passages, steps }, task) {
  if (task) return describeTask(task);
  if (queued) return "Waiting for another question to finish";
  return passages.length || steps.length ? "The model is reading" : "Searching";
}

const duration = (seconds) => (seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`);

const step = ({ name, summary }) => el("li", {}, el("bdi", {}, name), el("bdi.faint", {}, summary));

function passages(title, hits) {
  const cards = hits.map((hit) => source({ ...hit, text: nearFirstMark(hit.text, LEAD_CHARS) }, "ask"));
  return cards.length > 0 && el("div.passages", {}, el("h3", {}, title), cards);
}

function answered({ answer, steps, passages: likely }, askAgain) {
  const isCutShort = ["error", "unfinished"].includes(answer.kind);
  const tally = [counted(steps.length, "step"), answer.seconds && duration(answer.seconds)];
  return [
    el(
      "p.verdict",
      {},
      badge(answer),
      answer.why && el("span", {}, answer.why),
      answer.confidence !== null && el("span.faint", {}, `${Math.round(answer.confidence * 100)}% sure`),
      isCutShort && el("button", { onclick: askAgain }, "Ask again"),
    ),
    answer.claim && claim(answer.claim),
    answer.calculation && el("p.calculation", {}, "Worked out as ", el("code", {}, answer.calculation)),
    answer.note && el("p.faint", {}, answer.note),
    answer.rival && el("div.rival", {}, el("h3", {}, "Another work says otherwise"), claim(answer.rival)),
    !answer.claim && passages("Nearest passages", answer.nearest.length ? answer.nearest : likely),
    answer.skipped > 0 && el("p.faint", {}, skippedNote(answer.skipped)),
    steps.length > 0 &&
      el("details", {}, el("summary", {}, tally.filter(Boolean).join(" · ")), el("ol.steps", {}, steps.map(step))),
  ];
}

function claim({ text, sources }) {
  const parts = text.split(/```[\w+-]*\n([^]*?)\n?```/).map((part, n) => {
    if (n % 2) return el("pre", {}, el("code", {}, part));
    return part.trim() && el("p", { dir: "auto" }, withLinks(part.trim(), sources));
  });
  // A quotation that backs several parts of the answer shows once.
  const numbers = Map.groupBy(sources.map((_, n) => n + 1), (number) => sources[number - 1].address);
  const cards = [...numbers.values()].map((own) => source(sources[own[0] - 1], "ask", sources.length > 1 ? own : []));
  const isShort = text.length <= SHORT_ANSWER_CHARS && !text.includes("\n");
  const rest = cards.slice(SOURCES_SHOWN);
  return [
    el(isShort ? "div.answer.short" : "div.answer", {}, parts),
    cards.slice(0, SOURCES_SHOWN),
    rest.length > 0 && el("details", {}, el("summary", {}, counted(rest.length, "more source")), rest),
  ];
}

// The numbers after each part of an answer open their sources.
function withLinks(text, sources) {
  return text.split(/((?:^| )\[\d+(?:, \d+)*\])/).map((piece, n) => {
    const numbers = n % 2 ? piece.match(/\d+/g) : [];
    if (sources.length < 2 || !numbers.length || !numbers.every((number) => sources[number - 1])) return piece;
    return numbers.map((number) =>
      el("a.number", { href: linkTo(sources[number - 1].address, "ask"), ariaLabel: `Source ${number}` }, number),
    );
  });
}
