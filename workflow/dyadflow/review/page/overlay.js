// Over the frame: the people, the boxes of the events, and the motion behind a held-out mistake.

import { get } from "./api.js";
import { drawPeople, whereabouts } from "./bodies.js";
import { begun } from "./coding.js";
import { $, cleared, element, on } from "./dom.js";
import { colourOf, eventOf, itemsIn } from "./items.js";
import { who } from "./people.js";
import { player } from "./player.js";
import { isQueued, selection, upcoming } from "./selection.js";
import { store } from "./store.js";
import { clamp } from "./times.js";

const CLOSE_UP = 0.9; // of the stage, which a box then fills
const WHITE = [255, 255, 255];
const KEPT = 6; // explanations
const explanations = new Map();
let others = [];
let isFetching = false;
let drawn; // the number of the frame, as long as nothing else has changed
const redraw = () => (drawn = undefined);

export const hasTracks = () =>
  store.review.explains || store.review.videos.some(({ people }) => people.length);
const explains = () => store.review.explains && $("#tracks").checked;

/** Fetch the tracks of the selected item, and then those of the next. */
async function fetchTracks() {
  if (isFetching || !selection.item || !explains()) return;
  const item = [selection.item, ...upcoming().slice(0, 2)].find(
    ({ id, kind }) => kind !== "added" && !explanations.has(id),
  );
  if (!item) return;
  isFetching = true;
  explanations.set(
    item.id,
    await get(`items/${item.id}/tracks`).catch((fault) => ({ groups: [], note: fault.message })),
  );
  const stale = [...explanations.keys()].slice(0, -KEPT).filter((id) => id !== selection.id);
  stale.forEach((id) => explanations.delete(id));
  isFetching = false;
  redraw();
  fetchTracks();
}

function draw() {
  const frame = player.shown && player.frame;
  if (frame === drawn) return;
  drawn = frame;
  const { pen, width, height } = cleared($("#overlay"));
  const { shown, time } = player;
  const { item } = selection;
  const isExplained = shown && item && item.kind !== "added" && explains();
  const explanation = explanations.get(selection.id);
  const groups = explanation?.groups.filter(({ span }) => span[0] <= time && time < span[1]) ?? [];
  showCredit(isExplained, explanation, groups);
  if (!shown) return;
  const near = $("#close-up").checked && item && (whereabouts(eventOf(item)) ?? item.proposal.box);
  const { zoom, place } = fit(width, height, near);
  if (isExplained) groups.toReversed().forEach((group) => drawTracks(pen, place, group, time));

  const isNow = ({ start, end }) => start - 0.02 <= time && time <= Math.max(end, start + 0.2);
  const starting = [...begun.keys()].map((label) => ({ label, start: time, end: time }));
  const events = item ? [eventOf(item)] : [...others.map(eventOf).filter(isNow), ...starting];
  const hasPeople = shown.people && ($("#tracks").checked || !shown.has_video);
  const around = drawPeople(pen, hasPeople && { zoom, place, width, height }, events);
  const tags = new Map(); // where the next label goes, for each box
  for (const event of events) {
    const box = around(event) ?? event.box ?? [0, 0, shown.width, shown.height];
    const [x, y] = place(box);
    pen.strokeStyle = pen.fillStyle = event.label ? colourOf(event.label) : "#fff";
    pen.lineWidth = isNow(event) ? 3 : 1;
    pen.setLineDash(isNow(event) ? [] : [5, 5]);
    pen.strokeRect(x + 1.5, y + 1.5, zoom * box[2] - 3, zoom * box[3] - 3);
    const text = `${event.label || "new event"} ${who(event)}`.trimEnd();
    const top = around(event) ? Math.max(y - 19, 0) : y;
    if (isNow(event)) tags.set(`${box}`, drawTag(pen, text, tags.get(`${box}`) ?? x, top));
  }
}

/** Fill the stage with the frame, or with a box of it, and return where its pixels then lie. */
function fit(width, height, box) {
  const { shown } = player;
  const usual = Math.min(width / shown.width, height / shown.height);
  const zoom = box ? Math.max(CLOSE_UP * Math.min(width / box[2], height / box[3]), usual) : usual;
  const middle = [shown.width / 2, shown.height / 2];
  const centre = [width, height].map((side, axis) => {
    const room = Math.max(middle[axis] - side / zoom / 2, 0);
    return box
      ? clamp(box[axis] + box[axis + 2] / 2, middle[axis] - room, middle[axis] + room)
      : middle[axis];
  });
  const place = ([x, y]) => [
    width / 2 + zoom * (x - centre[0]),
    height / 2 + zoom * (y - centre[1]),
  ];
  const shift = middle.map((value, axis) => `${zoom * (value - centre[axis])}px`);
  $("video.shown").style.transform = `translate(${shift}) scale(${zoom / usual})`;
  return { zoom, place };
}

function drawTag(pen, text, x, y) {
  pen.font = "600 13px system-ui, sans-serif";
  const width = pen.measureText(text).width + 12;
  pen.fillRect(x, y, width, 20);
  pen.fillStyle = "#0b1520";
  pen.fillText(text, x + 6, y + 11);
  return x + width;
}

/** Draw each live track from its start to where it is now. */
function drawTracks(pen, place, { times, starts, points, colour }, time) {
  const frame = times.findLastIndex((one) => one <= time);
  const share = Math.min((time - times[frame]) / (times[frame + 1] - times[frame]), 1) || 0;
  const [lines, heads] = [new Path2D(), new Path2D()];
  starts.forEach((start, index) => {
    const [track, age] = [points[index], frame - start];
    if (age < 0 || age >= track.length - 1) return;
    const head = place(
      track[age].map((value, axis) => value + share * (track[age + 1][axis] - value)),
    );
    lines.moveTo(...place(track[0]));
    track.slice(1, age + 1).forEach((point) => lines.lineTo(...place(point)));
    lines.lineTo(...head);
    heads.rect(head[0] - 1.5, head[1] - 1.5, 3, 3);
  });
  pen.strokeStyle = pen.fillStyle = `rgb(${colour})`;
  pen.lineWidth = 1.4;
  pen.stroke(lines);
  pen.fill(heads);
}

function showCredit(isExplained, explanation, groups) {
  const line = $("#credit");
  line.hidden = !isExplained;
  const heading = groups.length
    ? `This fold's credit for ${explanation.label}, by motion group:`
    : "No motion is tracked here.";
  const text = explanation
    ? `${explanation.note} ${explanation.groups.length || !explanation.note ? heading : ""}`
    : "Tracking…";
  const signed = (credit) => `${credit < 0 ? "−" : "+"}${Math.abs(credit).toFixed(1)}`;
  const credits = groups.slice(0, 6).map(({ credit, colour }) => [signed(credit), colour]);
  if (Number.isFinite(explanation?.network))
    credits.push([`network ${signed(explanation.network)}`, WHITE]);
  if (line.dataset.told === `${text}${credits}`) return;
  line.dataset.told = `${text}${credits}`;
  line.replaceChildren(
    text,
    ...credits.map(([credit, colour]) => element("b", { colour: `rgb(${colour})` }, credit)),
  );
}

export function startOverlay() {
  on("frame", draw);
  on("edition", () => explanations.clear());
  on("selection queue", fetchTracks);
  on("queue video", () => {
    others = itemsIn(player.video).filter(
      (item) => item.verdict !== "rejected" && (item.kind !== "near" || isQueued(item)),
    );
  });
  on("selection queue video coding figures picked", redraw);
  for (const listener of [fetchTracks, redraw]) $("#tracks").addEventListener("change", listener);
  $("#close-up").addEventListener("change", redraw);
  new ResizeObserver(redraw).observe($("#overlay"));
}
