// Adding events, and saying which time was watched.

import { outcome, rulingsFor } from "./decisions.js";
import { askLabel, askPeople, choose, peopleIn } from "./dialogs.js";
import { announce, on } from "./dom.js";
import { eventOf, isOfPerson, itemsIn } from "./items.js";
import { picked, takePicked } from "./picking.js";
import { player } from "./player.js";
import { advance, isQueued, select, selection } from "./selection.js";
import { commit, learnLabels, ruling, store, watching } from "./store.js";
import { spansOf } from "./stretches.js";
import { clock, rounded, touches, union, without } from "./times.js";

const LONGEST_STEP = 0.5; // seconds between two frames that were played, at the normal speed

/** By label, the start of each event that is under way. "" is one that has no label yet. */
export const begun = new Map();
/** What has been played freely in this video, and is not yet marked as watched. */
export const played = { video: null, spans: [], last: null };

export const canCode = () => store.review.mode !== "clips" && Boolean(player.shown);

/** Where events name people, one that names nobody would stand for every pair, so it is asked. */
export async function add(label, start, end) {
  const item = { id: `added-${crypto.randomUUID()}`, video: player.video, kind: "added" };
  const isAsked = peopleIn(item.video).length > 0 && picked.length < 2;
  if (isAsked) player.set({ isPlaying: false });
  const clicked = takePicked();
  const people = isAsked ? await askPeople(item.video, { label, ...clicked }) : clicked;
  if (people) commit(rulingsFor(item, { label, start, end, ...people }));
}

/** The first call begins an event at the playhead, and the second ends it. */
export async function toggleEvent(label = "") {
  if (!canCode()) return;
  if (selection.id) select(null);
  const [start, now] = [begun.get(label), player.frameTime];
  if (start === undefined) begun.set(label, now);
  else {
    if (!label) player.set({ isPlaying: false });
    const name = label || (await askLabel("Which label is it? It may be a new one."));
    if (name) add(name, Math.min(start, now), Math.max(start, now));
    begun.delete(label);
  }
  announce("coding");
}

export function dropBegun() {
  begun.clear();
  announce("coding");
}

export async function addLabel() {
  const label = await askLabel("Name the new label. It is saved with its first event.");
  learnLabels(label ? [label] : []);
  announce("items");
}

/** Watched time says that nothing else happens in it, so all its events are decided first. */
export async function markWatched(spans) {
  if (!canCode()) return;
  const { video } = player;
  const wanted = spans.map((span) => span.map(rounded)).filter(([start, end]) => start < end);
  if (!wanted.length)
    return announce("fault", "Play some video first, or drag along the lane called watched.");
  const inside = () =>
    itemsIn(video).filter(
      (item) =>
        !item.verdict &&
        item.kind !== "near" &&
        touches(without(wanted, store.watched[video] ?? []), item.proposal),
    );
  const open = inside().filter(isQueued);
  const choice = open.length ? await askAbout(open) : "accept";
  if (choice === "show") select(open[0]);
  if (choice !== "accept" && choice !== "reject") return;
  // What a person coded before is said again, or this stretch would take its place.
  const verdict = (item) =>
    choice === "accept" || isOfPerson(item) ? outcome(eventOf(item)) : "rejected";
  const after = union([...(store.watched[video] ?? []), ...wanted]);
  if (
    commit(
      inside().map((item) => ruling(item, verdict(item))),
      [watching(video, after)],
    )
  ) {
    played.spans = without(played.spans, spans);
  }
}

function askAbout(open) {
  const count = open.length === 1 ? "1 event here is" : `${open.length} events here are`;
  const choices = { show: "Show me", accept: "Accept them" };
  if (!open.every(isOfPerson)) choices.reject = "Reject the model's";
  player.set({ isPlaying: false });
  return choose(
    `${count} undecided, from ${clock(Math.min(...open.map((item) => item.proposal.start)))} on.`,
    choices,
  );
}

export function markPlayed() {
  if (begun.size)
    return announce("fault", "End the event that is under way first, or drop it with Esc.");
  if (selection.stretch) return markWatched(spansOf(selection.stretch)).then(advance);
  const { seconds, fps } = player.shown ?? {};
  const toEdges = ([start, end]) => [
    start < 2 / fps ? 0 : start,
    end > seconds - 2 / fps ? seconds : end,
  ];
  markWatched(played.spans.map(toEdges));
}

export const markAll = () => player.shown && markWatched([[0, player.shown.seconds]]);

export function unmark(span) {
  commit([], [watching(player.video, without(store.watched[player.video] ?? [], [span]))]);
}

on("frame", () => {
  const { time, video } = player;
  if (video !== played.video) {
    if (begun.size) announce("fault", "An event that had no end yet was dropped.");
    Object.assign(played, { video, spans: [], last: null });
    dropBegun();
  }
  const step = time - (played.last ?? Infinity);
  if (step > 0 && step < LONGEST_STEP * Math.max(player.speed, 1))
    played.spans = union([...played.spans, [played.last, time]]);
  played.last = player.loop ? null : time;
});
