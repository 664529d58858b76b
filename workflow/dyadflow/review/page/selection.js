// Which items the queue lists, in which order, and which of them is being judged.

import { $, announce, on } from "./dom.js";
import { eventOf, scoreOf } from "./items.js";
import { player } from "./player.js";
import { store } from "./store.js";

const AHEAD = 3; // items that are made ready

const byTime = (a, b) =>
  a.video - b.video || a.proposal.start - b.proposal.start || a.id.localeCompare(b.id);
const ORDERS = {
  time: byTime,
  score: (a, b) => (scoreOf(b) ?? -1) - (scoreOf(a) ?? -1) || byTime(a, b),
  lesson: (a, b) => (a.lesson?.rank ?? -1) - (b.lesson?.rank ?? -1) || byTime(a, b),
};

export const selection = {
  id: null,
  /** While the page asks whether a stretch holds anything else, the last item of that stretch. */
  stretch: null,
  /** What the filters by label and recording leave, in order. */
  filtered: [],
  /** Those of them that the queue shows. */
  listed: [],
  get item() {
    return store.items.get(this.id);
  },
};

export function isQueued({ kind, verdict }) {
  if (kind === "near") return Boolean(verdict) || $("#order").value === "lesson";
  return kind !== "coded" || store.review.mode === "coding";
}

export function arrange() {
  const [label, video, state] = ["label", "video", "state"].map(
    (name) => $(`#filter-${name}`).value,
  );
  const hasLabel = (item) =>
    [item.proposal, item.rival, item.verdict].some((event) => event?.label === label);
  selection.filtered = [...store.items.values()]
    .filter(
      (item) =>
        isQueued(item) && (!label || hasLabel(item)) && (!video || item.video === Number(video)),
    )
    .sort(ORDERS[$("#order").value]);
  selection.listed = selection.filtered.filter(
    (item) => !state || (state === "open") === !item.verdict,
  );
  if (selection.item) player.loop = loopOf(selection.item);
  else if (selection.id) select(null);
  announce("queue");
}

function loopOf(item) {
  const events = [eventOf(item), item.rival ?? eventOf(item)];
  const around = item.kind === "clip" ? 0 : store.review.around;
  const [start, end] = [
    Math.min(...events.map((e) => e.start)),
    Math.max(...events.map((e) => e.end)),
  ];
  return [Math.max(start - around, 0), end + around];
}

/** Return the undecided items that follow the one being judged, and then those before it. */
export function upcoming() {
  const { filtered } = selection;
  const id = selection.id ?? selection.stretch?.id;
  const place = filtered.findIndex((item) => item.id === id);
  return [...filtered.slice(place + 1), ...filtered.slice(0, Math.max(place, 0))].filter(
    (item) => !item.verdict,
  );
}

/** Play an item in a loop. Without one, the video plays on freely. */
export function select(item, { stay = false } = {}) {
  Object.assign(selection, { id: item?.id ?? null, stretch: null });
  player.loop = item ? loopOf(item) : null;
  if (item && !stay) {
    player.open(item.video, player.loop[0], player.loop);
    player.set({ isPlaying: true });
  }
  if (item)
    player.expect(
      upcoming()
        .slice(0, AHEAD)
        .map((one) => [one.video, loopOf(one)[0]]),
    );
  announce("selection", { stay });
}

export function advance() {
  const [next] = upcoming();
  select(next);
  if (!next) player.set({ isPlaying: false });
}

export function move(steps) {
  const { listed, id } = selection;
  const place = listed.findIndex((item) => item.id === id);
  const after = listed.find(
    (item) => item.video === player.video && eventOf(item).end > player.time,
  );
  const next = place < 0 ? (after ?? listed[0]) : listed[place + steps];
  if (next) select(next);
}

/** Go to the first undecided item. */
export function restart() {
  Object.assign(selection, { id: null, stretch: null });
  arrange();
  select(selection.listed.find((item) => !item.verdict));
}

on("items", arrange);
