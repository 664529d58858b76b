// How much is decided, and how precision falls with the score.

import { $, cleared, element, on } from "./dom.js";
import { stateOf } from "./items.js";
import { selection } from "./selection.js";
import { store } from "./store.js";

const RECENT = 10; // decisions, over which the running precision is taken

const percent = (share) => `${Math.round(100 * share)}%`;
const shareRight = (items) => items.filter(({ confirmed }) => confirmed).length / items.length;
const strong = (text) => element("b", {}, text);

function update() {
  const items = selection.filtered.filter(({ kind }) => kind !== "added");
  const decided = items.filter(({ verdict }) => verdict);
  const added = selection.filtered.length - items.length;
  const parts = [
    items.length && `${decided.length} of ${items.length} decided`,
    added && `${added} added`,
  ];
  $("#count").textContent = parts.filter(Boolean).join(", ");
  Object.assign($("#tally progress"), {
    max: items.length || 1,
    value: decided.length,
    hidden: !items.length,
  });

  const found = items
    .filter(({ kind }) => kind === "found")
    .sort((a, b) => b.proposal.score - a.proposal.score);
  const judged = found.filter(({ verdict, confirmed }) => verdict && confirmed !== null);
  $("#tally canvas").hidden = !found.length;
  $("#precision").replaceChildren(...(found.length ? precision(judged) : corrections(decided)));
  if (found.length) plot(found, judged);
}

function precision(judged) {
  if (!judged.length) return ["Precision shows here as you decide."];
  const lowest = judged.slice(-RECENT);
  const overall = ["Precision ", strong(percent(shareRight(judged))), ` of ${judged.length}`];
  if (judged.length <= RECENT) return overall;
  return [...overall, ", and ", strong(percent(shareRight(lowest))), ` of the lowest ${RECENT}`];
}

function corrections(decided) {
  if (!["mistakes", "clips"].includes(store.review.mode) || !decided.length) return [];
  const wrong = decided.filter((item) =>
    item.kind === "false" ? item.verdict !== "rejected" : stateOf(item) !== "accepted",
  );
  return ["You corrected the coding in ", strong(`${wrong.length}`), " of them."];
}

/** The precision of each decided event and the few above it, along the list by score. */
function plot(found, judged) {
  const { pen, width, height } = cleared($("#tally canvas"));
  const [top, bottom] = [3, height - 15];
  const ranks = new Map(found.map(({ id }, rank) => [id, rank]));
  pen.fillStyle = "#12161c";
  pen.fillRect(0, 0, width, bottom + 2);
  pen.fillStyle = "#ffffff20";
  pen.fillRect(0, (top + bottom) / 2, width, 1);
  const line = new Path2D();
  judged.forEach((item, index) => {
    const x = ((ranks.get(item.id) + 0.5) / found.length) * width;
    const y =
      bottom -
      shareRight(judged.slice(Math.max(index + 1 - RECENT, 0), index + 1)) * (bottom - top);
    line.lineTo(x, y);
    pen.fillStyle = item.confirmed ? "#5fd3a0" : "#ff8a80";
    pen.fillRect(x - 1.5, y - 1.5, 3, 3);
  });
  pen.strokeStyle = "#9aa8b888";
  pen.stroke(line);
  pen.fillStyle = "#9aa8b8";
  pen.font = "11px system-ui, sans-serif";
  const captions = {
    left: found[0].proposal.score.toFixed(2),
    center: "running precision, by score",
    right: found.at(-1).proposal.score.toFixed(2),
  };
  Object.entries(captions).forEach(([side, text], place) => {
    pen.textAlign = side;
    pen.fillText(text, (place * width) / 2, height - 5);
  });
}

export function startTally() {
  on("queue", update);
  addEventListener("resize", update);
}
