// The conversation.

import { byId, growWithText, keepTyped, tell } from "./dom.js";
import { complain, notice } from "./notices.js";
import { scope } from "./scope.js";
import { post, watch } from "./server.js";
import { makeTurn } from "./turn.js";

const field = byId("question");
const form = byId("ask-form");
const fit = growWithText(field);
const shown = new Map(); // by id: the turn, its element and its `update`

async function ask(question, within) {
  tell(byId("ask-problem"), null);
  try {
    await post("ask", { question, scope: within });
  } catch (error) {
    tell(byId("ask-problem"), error.message);
    field.value ||= question;
    fit();
  }
}

form.onsubmit = (event) => {
  event.preventDefault();
  const question = field.value.trim();
  field.value = "";
  field.focus();
  fit();
  if (question) ask(question, scope());
};

field.onkeydown = (event) => {
  if (event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    form.requestSubmit();
  }
};

byId("stop").onclick = () => {
  field.focus();
  post("stop").catch(complain);
};

byId("clear").onclick = () => {
  const actions = { Undo: () => post("restore").catch(complain) };
  field.focus();
  post("clear").then(() => notice("The conversation was cleared.", { actions }), complain);
};

function add(turn, ids) {
  const made = { turn, ...makeTurn(turn, () => ask(turn.question, turn.scope)) };
  const following = ids.slice(ids.indexOf(turn.id)).find((id) => shown.has(id));
  byId("turns").insertBefore(made.element, shown.get(following)?.element ?? null);
  shown.set(turn.id, made);
}

watch(({ conversation: { ids, changed, busy }, task }) => {
  for (const [id, { element }] of shown) {
    if (!ids.includes(id) && shown.delete(id)) element.remove();
  }
  const hasGrown = changed.some(({ id }) => !shown.has(id));
  for (const turn of changed) {
    if (!shown.has(turn.id)) add(turn, ids);
    else if (turn.answer) byId("spoken").textContent = `${turn.answer.headline}. ${turn.answer.claim?.text ?? turn.answer.why}`;
    Object.assign(shown.get(turn.id), { turn }).update(turn, task);
  }
  for (const { turn, update } of shown.values()) if (!turn.answer) update(turn, task);
  byId("ask-view").classList.toggle("fresh", !ids.length);
  byId("stop").hidden = !busy;
  field.placeholder = ids.length ? "Ask a follow-up, or a new question" : "Ask a question";
  if (hasGrown) byId("turns").lastChild.scrollIntoView({ block: "start" });
});

keepTyped(field);
