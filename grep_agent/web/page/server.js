// Requests, and the state that the server keeps: the conversation, the table, what is awaited.

import { byId, unhurried } from "./dom.js";

const BUSY_POLL_MS = 250;
const IDLE_POLL_MS = 1500;
const LOST = "grep-agent does not answer; see whether it still runs in its terminal.";

export function url(name, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => [key, each]),
  );
  return `api/${name}?${new URLSearchParams(pairs)}`;
}

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => null);
  // After a restart on the same port, this page's token is refused.
  if (!response || response.status === 403) throw new Error(LOST);
  const content = await response.json().catch(() => ({ error: LOST }));
  if (!response.ok) throw new Error(content.error);
  return content;
}

export const get = (name, parameters) => request(url(name, parameters));

export async function post(name, content = {}) {
  await request(`api/${name}`, { method: "POST", body: JSON.stringify(content) });
  poll();
}

const watchers = [];
let since = 0;
let timer;

export const watch = (watcher) => watchers.push(watcher);

export const poll = unhurried(async () => {
  clearTimeout(timer);
  const state = await get("state", { since }).catch(() => null);
  const isBusy = state?.task || state?.conversation.busy || state?.table?.busy;
  timer = setTimeout(poll, isBusy ? BUSY_POLL_MS : IDLE_POLL_MS);
  byId("lost").hidden = Boolean(state);
  if (!state) return;
  since = state.conversation.revision;
  for (const watcher of watchers) watcher(state);
});
