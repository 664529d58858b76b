// Below the player: what is asked of the reviewer, and the answers as buttons.

import { addLabel, begun, canCode, markAll, markPlayed, toggleEvent } from "./coding.js";
import {
  accept,
  namePeople,
  reject,
  relabel,
  relabelByName,
  reopen,
  swap,
  takeFound,
} from "./decisions.js";
import { $, button, element, on, quiet } from "./dom.js";
import { colourOf, eventOf, isOfPerson, itemsIn, keyOf, named } from "./items.js";
import { differInRoles, maySharePeople, who } from "./people.js";
import { picked } from "./picking.js";
import { advance, select, selection, upcoming } from "./selection.js";
import { store } from "./store.js";
import { clock } from "./times.js";

const bold = (label, people) => element("b", {}, ...named(label), people && ` ${people}`);
const stated = (event) => bold(event.label, who(event));
const when = ({ start, end }) =>
  start === end ? `at ${clock(start)}` : `${clock(start)} to ${clock(end)}`;
const scored = (event) => [stated(event), `${who(event) && ","} ${event.score.toFixed(2)}`];

function codedDuring({ video, proposal: found }) {
  const middle = (found.start + found.end) / 2;
  const events = itemsIn(video)
    .filter(isOfPerson)
    .map(({ proposal }) => proposal)
    .filter((event) => maySharePeople(event, found));
  const labels = new Set(
    events.filter((one) => one.start <= middle && middle <= one.end).map(({ label }) => label),
  );
  return labels.size
    ? [...labels].flatMap((label, place) => [place > 0 && " and ", bold(label)])
    : ["nothing"];
}

function question(item) {
  const { kind, proposal, rival, verdict } = item;
  const found = rival ? [...scored(rival), kind === "missed" && quiet(when(rival))] : ["nothing"];
  const said = {
    found: () => ["Found ", ...scored(proposal)],
    near: () => ["Nearly found ", ...scored(proposal)],
    false: () => ["Coded ", ...codedDuring(item), ", found ", ...scored(proposal)],
    missed: () => ["Coded ", stated(proposal), quiet(when(proposal)), ", found ", ...found],
    clip: () => ["Labelled ", bold(proposal.label), ...(rival ? [", found ", ...found] : [])],
    coded: () => ["Coded ", stated(proposal)],
    added: () => ["Added ", stated(eventOf(item))],
  }[kind]();
  const event = eventOf(item);
  const isOther = event.label !== proposal.label || who(event) !== who(proposal);
  return [
    ...said,
    ...(isOther && kind !== "added" ? [", now ", stated(event)] : []),
    (verdict?.label || kind !== "missed") && quiet(when(event)),
  ];
}

function offer({ rival, proposal }) {
  if (rival.label !== proposal.label) return `It is ${rival.label}`;
  return differInRoles(rival, proposal) ? `It is ${who(rival)}` : "Take its times";
}

function aboutPicked() {
  const [actor, recipient] = picked;
  const said = recipient
    ? ["The next event that you add is of ", element("b", {}, who({ actor, recipient })), "."]
    : [element("b", {}, actor), " does it. Click the one to whom it is done."];
  return [...said, quiet("Esc drops this.")];
}

function answers(item) {
  const { label } = eventOf(item);
  const isOwn = isOfPerson(item) || item.kind === "added";
  const take = item.rival && offer(item);
  return [
    button("A", isOwn ? `Keep ${label}` : "Accept", accept, { className: "good" }),
    item.kind === "clip"
      ? take && button("R", take, reject, { className: "bad" })
      : button("R", isOwn ? "Remove" : "Reject", reject, { className: "bad" }),
    item.kind !== "clip" && take && button("F", take, takeFound),
    item.verdict && item.kind !== "added" && button("U", "Undecide", reopen),
    item.kind !== "clip" && button("Esc", "Play on", () => select(null)),
  ];
}

function invitation() {
  if (begun.size)
    return ["Press the same key again where the event ends.", quiet("It is not saved until then.")];
  if (selection.stretch)
    return [
      element("b", {}, "Does anything else happen in this stretch?"),
      quiet("If so, add it first."),
    ];
  const isDone = !upcoming().length && selection.filtered.some(({ kind }) => kind !== "added");
  if (isDone) return ["Everything in this queue is decided.", quiet("Retrain to learn from it.")];
  if (!canCode()) return ["Choose an event in the queue."];
  if (!store.labels.length) return ["Press L to name a label, or N where an event starts."];
  return ["Press a label's key where an event starts, and again where it ends."];
}

function freeAnswers() {
  if (selection.stretch)
    return [
      button("W", "Nothing else", markPlayed, { className: "good" }),
      button("Enter", "Skip", advance),
    ];
  const next = upcoming().length > 0 && button("Enter", "Next undecided", advance);
  if (!canCode()) return [next];
  return [
    button("N", begun.has("") ? "End event" : "New event", () => toggleEvent()),
    button("W", "Watched what I played", markPlayed),
    button("", "Watched all", markAll),
    next,
  ];
}

const aboutPeople = (item) => [
  button("P", "People…", namePeople),
  ...(who(eventOf(item)) ? [button("X", "Swap", swap)] : []),
];

function draw() {
  const { item } = selection;
  const chips = store.labels.map((label) => {
    const isOn = item ? eventOf(item).label === label : begun.has(label);
    const press = () => (item ? relabel(label) : toggleEvent(label));
    return button(keyOf(label), named(label), press, {
      colour: colourOf(label),
      ariaPressed: String(isOn),
    });
  });
  const asked = picked.length ? aboutPicked() : item ? question(item) : invitation();
  $("#question").replaceChildren(...asked.filter(Boolean));
  $("#answers").replaceChildren(...(item ? answers(item) : freeAnswers()).filter(Boolean));
  $("#labels").replaceChildren(
    ...chips,
    item ? button("L", "Other label…", relabelByName) : button("L", "New label…", addLabel),
    ...(item && item.kind !== "clip" ? aboutPeople(item) : []),
  );
}

export const startPanel = () => on("selection queue coding video picked", draw);
