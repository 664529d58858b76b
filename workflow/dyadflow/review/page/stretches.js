// A stretch teaches far more once it is known that nothing else happens in it. So in the order by
// what teaches most, the page asks that after the stretch's last item.

import { $, announce, on } from "./dom.js";
import { eventOf, itemsIn } from "./items.js";
import { player } from "./player.js";
import { advance, selection, upcoming } from "./selection.js";
import { store } from "./store.js";
import { union, without } from "./times.js";

const length = (spans) => spans.reduce((sum, [start, end]) => sum + end - start, 0);

/** Return the time that the item's stretch has shown, if most of that is yet to be marked. */
export function spansOf({ video, lesson }) {
  const { around, videos } = store.review;
  const items = itemsIn(video);
  const seen = union(
    items
      .filter((item) => item.verdict && item.lesson?.stretch === lesson.stretch)
      .flatMap((item) => [item.proposal, eventOf(item)])
      .map(({ start, end }) => [
        Math.max(start - around, 0),
        Math.min(end + around, player.shown?.seconds ?? end),
      ]),
  );
  const undecided = items
    .filter(({ verdict, kind }) => !verdict && kind === "found")
    .map(({ proposal }) => [proposal.start, proposal.end]);
  const spans = without(seen, [
    ...undecided,
    ...videos[video].coded,
    ...(store.watched[video] ?? []),
  ]);
  return length(spans) > length(seen) / 2 ? spans : [];
}

/** Go on from an item that has just been decided. */
export function moveOn(item) {
  const isLast = item.lesson && upcoming()[0]?.lesson?.stretch !== item.lesson.stretch;
  const isAsked = isLast && $("#order").value === "lesson" && store.review.mode !== "clips";
  const spans = isAsked ? spansOf(item) : [];
  if (!spans.length) return advance();
  Object.assign(selection, { id: null, stretch: item });
  player.loop = [spans[0][0], spans.at(-1)[1]];
  announce("selection");
}

on("edition", () => (selection.stretch = null));
