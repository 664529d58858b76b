// The list of items. Only the rows in view exist, so it may be of any length.

import { $, element, on, quiet, setOptions } from "./dom.js";
import { eventOf, isOfPerson, named, scoreOf, stateOf } from "./items.js";
import { differInRoles, who } from "./people.js";
import { isQueued, restart, select, selection } from "./selection.js";
import { fillStills } from "./stills.js";
import { store } from "./store.js";
import { clock } from "./times.js";

const ROW = 64; // pixels, as in the style sheet
const SETTINGS = `${document.baseURI} queue`;
const KINDS = { near: "near miss", missed: "missed", false: "false alarm" };
const EMPTY = {
  videos: "The events that you code will be listed here.",
  mistakes: "There is no held-out mistake.",
  clips: "There is no held-out mistake.",
};

const frame = $("#queue");
const filters = [...document.querySelectorAll("#filters select")];

function wordFor(item) {
  if (item.kind === "added" && item.verdict !== "rejected") return "added";
  const words = isOfPerson(item) ? { accepted: "kept", rejected: "removed" } : {};
  return item.verdict && (words[stateOf(item)] ?? stateOf(item));
}

function asideOf(item) {
  const { kind, proposal, rival } = item;
  if (kind !== "added" && eventOf(item).label !== proposal.label) return `was ${proposal.label}`;
  if (kind !== "added" && who(proposal) && who(eventOf(item)) !== who(proposal))
    return `was ${who(proposal)}`;
  if (!rival) return KINDS[kind];
  if (rival.label !== proposal.label) return `found ${rival.label}`;
  return differInRoles(rival, proposal) ? "other direction" : "other times";
}

function row(item, place, unsaved) {
  const { label, start, end } = eventOf(item);
  const [people, aside] = [who(eventOf(item)), asideOf(item)];
  const { name } = store.review.videos[item.video];
  const still = element("div", { className: "still" });
  const isKnown = !(item.kind === "added" && unsaved.has(item.id)); // to the server
  if (isKnown) still.dataset.item = item.id;
  const node = element(
    "li",
    {
      className: stateOf(item),
      ariaCurrent: String(item.id === selection.id),
      title: name,
      onpointerup: () => select(item),
    },
    still,
    element(
      "div",
      { className: "about" },
      element("p", {}, ...named(label), people && ` ${people}`, aside && quiet(`· ${aside}`)),
      element("p", { className: "quiet" }, name),
      element("p", { className: "quiet" }, `${clock(start)} for ${(end - start).toFixed(1)} s`),
    ),
    element(
      "div",
      { className: "mark" },
      element("p", {}, scoreOf(item)?.toFixed(2)),
      unsaved.has(item.id) ? quiet("saving") : element("b", {}, wordFor(item)),
    ),
  );
  node.style.top = `${place * ROW}px`;
  return node;
}

function draw() {
  const { listed } = selection;
  $("#queue ol").style.height = `${listed.length * ROW}px`;
  const first = Math.floor(frame.scrollTop / ROW);
  const unsaved = new Set(store.unsaved.flatMap(({ rulings }) => rulings.map(({ id }) => id)));
  const inView = listed.slice(first, first + Math.ceil(frame.clientHeight / ROW) + 2);
  $("#queue ol").replaceChildren(...inView.map((item, index) => row(item, first + index, unsaved)));
  const isFiltered = filters.slice(1).some(({ value }) => value);
  $("#empty").hidden = listed.length > 0;
  $("#empty").textContent = isFiltered
    ? "No event fits these filters."
    : (EMPTY[store.review.mode] ?? "There is no event.");
  fillStills();
}

/** Keep the selected row in view, with a few of the coming ones. */
function reveal() {
  const top = selection.listed.findIndex(({ id }) => id === selection.id) * ROW;
  const lowest = top + Math.min(3 * ROW, frame.clientHeight) - frame.clientHeight;
  if (top >= 0) frame.scrollTop = Math.min(Math.max(frame.scrollTop, lowest), top);
  draw();
}

function offerFilters() {
  const items = [...store.items.values()];
  const used = new Set(items.filter(isQueued).map(({ video }) => video));
  const videos = store.review.videos
    .map(({ name }, video) => [video, name])
    .filter(([video]) => used.has(video));
  setOptions($("#filter-label"), [["", "All"], ...store.labels.map((label) => [label, label])]);
  setOptions($("#filter-video"), [["", "All"], ...videos]);
  const hasModel = items.some((item) => scoreOf(item) !== null || item.kind === "missed");
  for (const option of [...$("#order").options].slice(1)) option.disabled = !hasModel;
}

export function startQueue() {
  offerFilters();
  const usual = [["scan", "clips"].includes(store.review.mode) ? "score" : "time"];
  (JSON.parse(sessionStorage.getItem(SETTINGS)) ?? usual).forEach(
    (value, index) => (filters[index].value = value),
  );
  $("#filters").onchange = () => {
    sessionStorage.setItem(SETTINGS, JSON.stringify(filters.map(({ value }) => value)));
    frame.scrollTop = 0;
    restart();
  };
  on("queue", offerFilters);
  on("queue", draw);
  on("selection", reveal);
  frame.onscroll = draw;
  addEventListener("resize", draw);
}
