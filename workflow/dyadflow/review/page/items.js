// What an item looks like, given its verdict: none, "rejected", or the event as it truly is.

import { element } from "./dom.js";
import { differInRoles, maySharePeople, peopleOf, who } from "./people.js";
import { store } from "./store.js";

// Okabe and Ito's, lightened for a dark page, and then some more.
const COLOURS = [
  "#56b4e9",
  "#f0a830",
  "#35c79a",
  "#e48fc0",
  "#f0e442",
  "#ff7a45",
  "#a991f7",
  "#a6d854",
  "#c9a27e",
  "#8fd8d8",
];

export const colourOf = (label) =>
  COLOURS[Math.max(store.labels.indexOf(label), 0) % COLOURS.length];
export const keyOf = (label) => "1234567890"[store.labels.indexOf(label)] ?? "";
export const named = (label) => [
  element("span", { className: "dot", colour: colourOf(label) }),
  label,
];

/** The proposal's box says nothing of where other people are. */
export function eventOf({ proposal, verdict }) {
  if (!verdict?.label) return proposal;
  const box = maySharePeople(proposal, verdict) ? proposal.box : null;
  return { ...proposal, ...verdict, ...peopleOf(verdict), box };
}

export const isOfPerson = (item) => ["coded", "missed", "clip"].includes(item.kind);

/** Tell whether a person has said that it happens, in this review or before. */
export const stands = (item) => (item.verdict ? item.verdict !== "rejected" : isOfPerson(item));

/** Return the model's score, if it has one for the item. */
export function scoreOf(item) {
  return (
    item.rival?.score ?? (isOfPerson(item) || item.kind === "added" ? null : item.proposal.score)
  );
}

export function stateOf({ verdict, proposal, kind }) {
  if (!verdict || verdict === "rejected") return verdict ?? "open";
  const isSame = ["start", "end", "label"].every((part) => verdict[part] === proposal[part]);
  return (isSame && who(verdict) === who(proposal)) || kind === "added" ? "accepted" : "changed";
}

export const itemsIn = (video) => [...store.items.values()].filter((item) => item.video === video);

/** Return another item that already stands for this event, as after a change of label. */
export function twinOf(item, event) {
  return itemsIn(item.video).find((other) => {
    const own = eventOf(other);
    const shared = Math.min(own.end, event.end) - Math.max(own.start, event.start);
    const whole = Math.max(own.end, event.end) - Math.min(own.start, event.start);
    const isAlike = own.label === event.label && shared >= whole / 2 && !areApart(own, event);
    return isAlike && other.id !== item.id && other.verdict !== "rejected" && other.kind !== "near";
  });
}

function areApart(one, other) {
  const [a, b] = [one.box, other.box];
  const areOthers = differInRoles(one, other) || !maySharePeople(one, other);
  return (
    areOthers || (a && b && [0, 1].some((i) => a[i] >= b[i] + b[i + 2] || b[i] >= a[i] + a[i + 2]))
  );
}
