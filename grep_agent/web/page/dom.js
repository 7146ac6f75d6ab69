// Every text enters the page through here, as a text node, so none can act as markup.

export const byId = (id) => document.getElementById(id);

// el("a.source", { href }, children...). Children that are null, false or "" are left out.
export function el(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  if (classes.length) element.classList.add(...classes);
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export function icon(name) {
  const svg = byId("theme").firstElementChild.cloneNode(true);
  svg.firstElementChild.setAttribute("href", `#i-${name}`);
  return svg;
}

// The server sends plain and highlighted text by turns.
export const highlighted = (pieces) => pieces.map((text, n) => (n % 2 ? el("mark", {}, text) : text));

export const counted = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const lastName = (path) => path.replace(/\/$/, "").split("/").pop();

// Show a message, or hide its place if there is none.
export function tell(element, message) {
  element.hidden = !message;
  element.textContent = message ?? "";
}

// Draw again only if `data` has changed, so that focus and selections stay.
const drawnFrom = new WeakMap();
export function redraw(element, data, draw) {
  const key = JSON.stringify(data);
  if (drawnFrom.get(element) === key) return;
  drawnFrom.set(element, key);
  fill(element, draw());
}

// One run at a time. Calls made meanwhile become a single further run.
export function unhurried(action) {
  let isRunning = false;
  let isDue = false;
  return async () => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isDue) {
        isDue = false;
        await action();
      }
    } finally {
      isRunning = false;
    }
  };
}

// What was typed outlives a reload, but not the tab.
export function keepTyped(field) {
  field.value = sessionStorage.getItem(field.id) ?? field.value;
  addEventListener("pagehide", () => sessionStorage.setItem(field.id, field.value));
}

export function growWithText(textarea) {
  const fit = () => {
    textarea.style.height = "";
    if (textarea.value && textarea.scrollHeight) textarea.style.height = `${textarea.scrollHeight}px`;
  };
  textarea.addEventListener("input", fit);
  textarea.addEventListener("focus", fit);
  return fit;
}
