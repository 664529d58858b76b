// The review as the server has it, with the changes that are still on their way there.

import { Unreachable, ask } from "./api.js";
import { announce } from "./dom.js";

const MOST_UNDOS = 500;

export const store = {
  review: null,
  labels: [],
  items: new Map(),
  watched: {},
  retraining: { state: "idle" },
  edition: 0,
  revision: 0,
  unsaved: [],
  isConnected: true,
  history: JSON.parse(sessionStorage.getItem(document.baseURI)) ?? { done: [], undone: [] },
};

let line = Promise.resolve(); // requests go one by one, so that their answers come in order

function exchange(address, options, onAnswer = () => {}) {
  const turn = line.then(async () => {
    if (options?.change && !store.unsaved.includes(options.change)) return; // one before it failed
    const response = await ask(
      `${address}?edition=${store.edition}&revision=${store.revision}`,
      options,
    );
    const state = await response.json();
    onAnswer();
    take(state);
  });
  line = turn.catch((fault) => failed(fault, options));
  return line;
}

/** Labels are only ever added, so that each keeps its key. */
export function learnLabels(labels) {
  store.labels = [...new Set([...store.labels, ...labels])];
}

function take({ review, items, labels, ...rest }) {
  const hasNews = review || rest.revision !== store.revision || !store.isConnected;
  Object.assign(store, rest, { isConnected: true });
  learnLabels(labels);
  if (review) Object.assign(store, { review, items: new Map() });
  for (const [id, item] of Object.entries(items)) {
    if (item) store.items.set(id, item);
    else store.items.delete(id);
  }
  store.unsaved.forEach(show);
  if (review) announce("edition");
  if (hasNews) announce("items");
  announce("status");
}

function failed(fault, options) {
  const lost = options?.change ? store.unsaved.splice(0) : [];
  lost.toReversed().map(inverse).forEach(show);
  store.history.done = store.history.done.filter((change) => !lost.includes(change));
  store.isConnected = !(fault instanceof Unreachable);
  if (lost.length) {
    announce("items");
    announce("lost", lost[0]);
  }
  if (store.isConnected) announce("fault", `${lost.length ? "Not saved. " : ""}${fault.message}`);
  announce("status");
}

function show({ rulings, watchings }) {
  for (const { id, video, after } of rulings) {
    const item = store.items.get(id) ?? { id, video, kind: "added", proposal: after };
    if (item.kind === "added" && !after?.label) store.items.delete(id);
    else store.items.set(id, { ...item, verdict: after, confirmed: null });
  }
  for (const { video, after } of watchings) store.watched[video] = after;
}

function inverse({ rulings, watchings }) {
  const back = (part) => ({ ...part, before: part.after, after: part.before });
  return { rulings: rulings.map(back).reverse(), watchings: watchings.map(back) };
}

function send(change) {
  store.unsaved.push(change);
  show(change);
  announce("items");
  announce("status");
  sessionStorage.setItem(document.baseURI, JSON.stringify(store.history));
  exchange("changes", { method: "POST", body: JSON.stringify(change), change }, () =>
    store.unsaved.shift(),
  );
}

export const ruling = (item, after) => ({
  id: item.id,
  video: item.video,
  before: item.verdict ?? null,
  after,
});
export const watching = (video, after) => ({ video, before: store.watched[video] ?? [], after });

/** Make a change that can be undone, and return whether it was taken on. */
export function commit(rulings, watchings = []) {
  if (!store.isConnected) return false;
  const change = { rulings, watchings };
  store.history = { done: [...store.history.done.slice(-MOST_UNDOS), change], undone: [] };
  send(change);
  return true;
}

function rewind(from, to) {
  if (!store.isConnected || !from.length) return null;
  const change = inverse(from.pop());
  to.push(change);
  send(change);
  return change;
}

export const undo = () => rewind(store.history.done, store.history.undone);
export const redo = () => rewind(store.history.undone, store.history.done);
export const sync = () => exchange("state");
export const command = (name) => exchange(name, { method: "POST" });
