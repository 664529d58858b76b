// Judging the selected item.

import { askLabel, askPeople } from "./dialogs.js";
import { eventOf, stands, twinOf } from "./items.js";
import { differInRoles, maySharePeople, peopleOf, who, withPeopleOf } from "./people.js";
import { player } from "./player.js";
import { select, selection } from "./selection.js";
import { commit, ruling, store } from "./store.js";
import { moveOn } from "./stretches.js";
import { rounded } from "./times.js";

export const outcome = (event) => ({
  start: rounded(event.start),
  end: rounded(event.end),
  label: event.label,
  ...peopleOf(event),
});
export const refusal = (item) => (item.kind === "added" ? null : "rejected");

/** Return the rulings that make the item this event. An event that is there already is not doubled. */
export function rulingsFor(item, event) {
  const twin = item.kind !== "clip" && twinOf(item, event);
  if (!twin) return [ruling(item, outcome(event))];
  const isAsProposed = ({ proposal }) =>
    proposal.label === event.label && !differInRoles(proposal, event);
  if (item.kind !== "added" && isAsProposed(item)) {
    const doubled = twin.verdict && !isAsProposed(twin);
    return [
      ruling(item, outcome(event)),
      ...(doubled || twin.kind === "added" ? [ruling(twin, refusal(twin))] : []),
    ];
  }
  // The times of an event that the person has drawn go before the model's.
  const times = item.kind === "added" && !stands(twin) ? event : eventOf(twin);
  const named = withPeopleOf(event, withPeopleOf(eventOf(twin), times));
  return [ruling(item, refusal(item)), ruling(twin, outcome(named))];
}

function decide(rulings) {
  const { item } = selection;
  if (commit(rulings) && selection.id === item.id) moveOn(item);
}

/** Wrap an action, so that it does nothing without a selected item. */
const onItem =
  (action) =>
  (...given) =>
    selection.item && action(selection.item, ...given);

export const accept = onItem((item) => decide(rulingsFor(item, eventOf(item))));
export const relabel = onItem((item, label) =>
  decide(rulingsFor(item, { ...eventOf(item), label })),
);
export const takeFound = onItem(
  (item) => item.rival && decide(rulingsFor(item, withPeopleOf(eventOf(item), item.rival))),
);
export const reopen = onItem((item) => item.verdict && commit([ruling(item, null)]));

// A clip cannot be without a label.
export const reject = onItem((item) =>
  item.kind === "clip" ? takeFound() : decide([ruling(item, refusal(item))]),
);

export const relabelByName = onItem(async (item) => {
  const label = await askLabel("Which label is it? It may be a new one.");
  if (label && selection.id === item.id) relabel(label);
});

/** Giving an event other times accepts it, and stays with it. */
export function retime(item, start, end) {
  if (item.kind !== "clip") commit(rulingsFor(item, { ...eventOf(item), start, end }));
}

/** So does giving it other people. */
export function recast(item, people) {
  const event = { ...eventOf(item), ...people };
  const box = maySharePeople(event, eventOf(item)) ? event.box : null;
  if (item.kind !== "clip") commit(rulingsFor(item, { ...event, box }));
}

export const swap = onItem((item) => {
  const { actor, recipient } = peopleOf(eventOf(item));
  if (who(eventOf(item))) recast(item, { actor: recipient, recipient: actor });
});

export const namePeople = onItem(async (item) => {
  const people = await askPeople(item.video, eventOf(item));
  if (people && selection.id === item.id) recast(selection.item, people);
});

export const startHere = onItem((item) =>
  retime(item, player.frameTime, Math.max(eventOf(item).end, player.frameTime)),
);
export const endHere = onItem((item) =>
  retime(item, Math.min(eventOf(item).start, player.frameTime), player.frameTime),
);

export const goToEdge = onItem((item, edge) => {
  player.set({ isPlaying: false });
  if (player.shown) player.seek(eventOf(item)[edge] + 0.5 / player.shown.fps);
});

/** Show what a change was about, after it was undone or could not be saved. */
export function revisit(change) {
  const item = change && !change.watchings.length && store.items.get(change.rulings.at(-1)?.id);
  if (item && item.kind !== "added") select(item);
}
