// Passing messages, and the long task that everything else waits for.

import { byId, el, icon, redraw } from "./dom.js";
import { watch } from "./server.js";

const SHOWN_MS = 12000;

// `actions` maps each button's label to what it does. A problem stays until it is closed.
export function notice(text, { actions = {}, isProblem = false, stays = isProblem } = {}) {
  const close = () => box.remove();
  const buttons = Object.entries(actions).map(([label, action]) =>
    el("button", { onclick: () => (close(), action()) }, label),
  );
  const box = el(
    isProblem ? "div.notice.problem" : "div.notice",
    {},
    el("span", {}, text),
    buttons,
    el("button.quiet.round", { ariaLabel: "Dismiss", onclick: close }, icon("close")),
  );
  byId("notices").append(box);
  if (!stays) setTimeout(() => box.matches(":hover, :focus-within") || close(), SHOWN_MS);
  return close;
}

export const complain = (error) => notice(error.message, { isProblem: true });

export const spinner = () => el("span.spinner", { ariaHidden: "true" });

export function describeTask({ name, share, left }) {
  const percent = share === null ? null : `${Math.floor(share * 100)}%`;
  return [name, percent, left].filter(Boolean).join(" · ");
}

watch(({ task, notice: remark }) => {
  byId("task").hidden = !task && !remark;
  redraw(byId("task"), [task, remark], () => [
    task && [el("span", {}, describeTask(task)), task.share !== null && el("progress", { value: task.share })],
    remark && el("span.faint", {}, remark),
  ]);
});
