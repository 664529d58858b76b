// Draws the timeline: an overview, a ruler, the watched time, and a lane for each label.

import { get } from "./api.js";
import { begun, played } from "./coding.js";
import { $, cleared, on } from "./dom.js";
import { colourOf, eventOf, itemsIn, keyOf, stands } from "./items.js";
import { who } from "./people.js";
import { player } from "./player.js";
import { rowsOf } from "./rows.js";
import { LANES, OVERVIEW, RULER, scale } from "./scale.js";
import { isQueued, selection } from "./selection.js";
import { store } from "./store.js";
import { spansOf } from "./stretches.js";
import { clock } from "./times.js";

const TICKS = [
  0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 86400,
];
const [QUIET, WATCHED, DARK] = ["#9aa8b8", "#5fd3a0", "#12161c"];
const [FONT_SIZE, LEAST_TEXT] = [12, 8]; // pixels

const canvas = $("#timeline canvas");
/** `draft` is what is being dragged: an event with its `item`, a new event, or watched time. */
export const timeline = { items: [], rows: new Map(), draft: null, isStale: true };
let drawnAt = null;
let curves = { source: null, all: [] };

async function fetchCurves() {
  const source = `${store.edition} ${player.video}`;
  if (player.video === null || curves.source === source) return;
  curves = { source, all: [] };
  const all = await get(`videos/${player.video}/curves`).catch(() => []);
  if (curves.source !== source) return;
  curves.all = all.map((one) => ({
    ...one,
    levels: Uint8Array.from(atob(one.levels), (byte) => byte.charCodeAt(0)),
  }));
  timeline.isStale = true;
}

function draw() {
  canvas.style.height = `${scale.height}px`;
  $("#playhead").style.height = `${scale.height - OVERVIEW}px`;
  const { pen } = cleared(canvas);
  drawNames(pen);
  if (!player.shown) return;
  drawOverview(pen);
  pen.beginPath();
  pen.rect(scale.left, OVERVIEW, scale.width, scale.height);
  pen.clip();
  drawRuler(pen);
  drawWatched(pen);
  curves.all.forEach((curve) => drawCurve(pen, curve));
  const { draft } = timeline;
  for (const item of timeline.items)
    if (item.id !== selection.id) drawItem(pen, item, eventOf(item));
  if (selection.item?.video === player.video)
    drawSelected(pen, selection.item, draft?.item ? draft : eventOf(selection.item));
  if (draft && !draft.item) drawDraft(pen, draft);
  for (const [label, start] of begun) drawDraft(pen, { label, start, end: player.time });
}

function drawNames(pen) {
  for (const [label, y, height] of [
    [null, RULER, LANES - RULER],
    ...store.labels.map((one) => [one, scale.y(one), scale.lane]),
  ]) {
    pen.fillStyle = "#1a2029";
    pen.fillRect(scale.left, y + 1, scale.width, height - 2);
    pen.fillStyle = QUIET;
    if (label) pen.fillText(keyOf(label), 12, y + height / 2);
    pen.fillStyle = label ? colourOf(label) : QUIET;
    let name = label ?? "watched";
    while (pen.measureText(name).width > scale.left - 28) name = `${name.slice(0, -2)}…`;
    pen.fillText(name, 25, y + height / 2);
  }
}

function drawOverview(pen) {
  const x = (time) => scale.left + Math.min(time / player.shown.seconds, 1) * scale.width;
  const bar = (start, end, y, height) =>
    pen.fillRect(x(start), y, Math.max(x(end) - x(start), 1), height);
  pen.fillStyle = "#1a2029";
  bar(0, Infinity, 0, OVERVIEW - 2);
  pen.fillStyle = "#ffffff30";
  bar(scale.start, scale.end, 0, OVERVIEW - 2);
  for (const { start, end, label } of timeline.items
    .filter((item) => item.verdict !== "rejected")
    .map(eventOf)) {
    pen.fillStyle = colourOf(label);
    bar(start, end, 4, OVERVIEW - 10);
  }
}

function drawRuler(pen) {
  const step = TICKS.find((one) => (one / scale.seconds) * scale.width >= 70) ?? TICKS.at(-1);
  for (let time = Math.floor(scale.start / step) * step; time <= scale.end; time += step) {
    pen.fillStyle = "#ffffff14";
    pen.fillRect(scale.x(time), OVERVIEW + 3, 1, scale.height);
    pen.fillStyle = QUIET;
    pen.fillText(clock(time, step < 1 ? 1 : 0), scale.x(time) + 4, OVERVIEW + 9);
  }
  const { fps } = player.shown;
  if (scale.width / (scale.seconds * fps) < 5) return;
  for (let frame = Math.floor(scale.start * fps); frame <= scale.end * fps; frame++)
    pen.fillRect(scale.x(frame / fps), RULER - 4, 1, 4);
}

/** Return a rectangle that is wide enough to see, and does not reach far beyond the canvas. */
function rectangle(start, end, y, height) {
  const [left, right] = [start, end].map((time) => Math.min(Math.max(scale.x(time), -9), 1e4));
  return [
    Math.min(left, right) - (start === end ? 1.5 : 0),
    y,
    Math.max(Math.abs(right - left), 3),
    height,
  ];
}

function drawWatched(pen) {
  const layers = [
    [store.review.videos[player.video].coded, `${QUIET}66`, 10],
    [selection.stretch ? spansOf(selection.stretch) : [], `${WATCHED}88`, 10],
    [played.spans, `${WATCHED}88`, 3],
    [store.watched[player.video] ?? [], WATCHED, 10],
  ];
  for (const [spans, colour, height] of layers) {
    pen.fillStyle = colour;
    for (const span of spans)
      pen.fillRect(...rectangle(...span, (RULER + LANES - height) / 2, height));
  }
}

/** Each pixel shows the highest score in it, so that no peak is lost in zooming out. */
function drawCurve(pen, { label, start, rate, levels }) {
  const bottom = scale.y(label) + scale.lane - 1;
  const stepAt = (x) => Math.floor((scale.timeAt(x) - start) * rate);
  pen.fillStyle = `${colourOf(label)}48`;
  for (let x = scale.left; x < scale.left + scale.width; x++) {
    let highest = 0;
    for (
      let step = Math.max(stepAt(x), 0);
      step <= Math.min(stepAt(x + 1), levels.length - 1);
      step++
    )
      highest = Math.max(highest, levels[step]);
    if (highest > 2) pen.fillRect(x, bottom, 1, (-highest / 255) * (scale.lane - 2));
  }
}

export function barOf({ start, end, label }, item) {
  const { row, rows } = timeline.rows.get(item?.id) ?? { row: 0, rows: 1 };
  if (rows === 1) return rectangle(start, end, scale.y(label) + scale.lane / 4, scale.lane / 2);
  const pitch = (scale.lane - 2) / rows;
  return rectangle(start, end, scale.y(label) + 2 + row * pitch, Math.max(pitch - 2, 1));
}

/** Write the people in their bar, if they fit. */
function drawPeople(pen, event, [x, y, width, height], colour) {
  const text = who(event, "→");
  if (!text) return;
  const [left, right] = [Math.max(x, scale.left), Math.min(x + width, scale.left + scale.width)];
  const size = Math.min(height, 11, (FONT_SIZE * (right - left - 3)) / pen.measureText(text).width);
  if (size < LEAST_TEXT) return;
  pen.save();
  pen.font = `${Math.floor(size)}px system-ui, sans-serif`;
  Object.assign(pen, { fillStyle: colour, textAlign: "center" });
  pen.fillText(text, (left + right) / 2, y + height / 2 + 0.5);
  pen.restore();
}

/** What a person has confirmed is filled, what a model proposes is hollow, and the rejected is struck out. */
function drawItem(pen, item, event) {
  if (event.end < scale.start || event.start > scale.end) return;
  const bar = barOf(event, item);
  const [x, y, width, height] = bar;
  pen.fillStyle = pen.strokeStyle =
    item.verdict === "rejected" ? `${QUIET}99` : colourOf(event.label);
  pen.globalAlpha = stands(item) && !item.verdict ? 0.65 : 1;
  pen.lineWidth = 1.5;
  pen.setLineDash(item.kind === "near" ? [2, 3] : []);
  if (item.verdict === "rejected") pen.fillRect(x, y + height / 2 - 1, width, 2);
  else if (stands(item)) pen.fillRect(x, y, Math.max(width - 1, 3), height);
  else pen.strokeRect(x, y, width, height);
  pen.globalAlpha = 1;
  pen.setLineDash([]);
  if (item.verdict !== "rejected") drawPeople(pen, event, bar, stands(item) ? DARK : "#fff");
}

function drawSelected(pen, item, event) {
  if (item.rival) drawItem(pen, { kind: "found" }, item.rival);
  drawItem(pen, item, event);
  const [x, y, width, height] = barOf(event, item);
  pen.fillStyle = "#ffffff10";
  pen.fillRect(x, RULER, width, scale.height);
  pen.fillStyle = "#fff";
  for (const edge of [x, x + width]) pen.fillRect(edge - 1.5, y - 3, 3, height + 6);
}

function drawDraft(pen, { label, start, end }) {
  pen.fillStyle = label ? `${colourOf(label)}aa` : "#ffffff30";
  pen.fillRect(
    ...(label ? barOf({ label, start, end }) : rectangle(start, end, RULER, scale.height)),
  );
}

function onFrame() {
  // In free play, what has been played and what is under way both grow with the playhead.
  const pixel = Math.round(scale.x(player.time));
  if (timeline.isStale || (!selection.id && pixel !== drawnAt)) draw();
  drawnAt = pixel;
  timeline.isStale = false;
  const playhead = $("#playhead");
  playhead.hidden = !player.shown || player.time < scale.start || player.time > scale.end;
  playhead.style.translate = `${pixel}px`;
}

export function startTimeline() {
  const redraw = () => (timeline.isStale = true);
  on("queue video", () => {
    timeline.items = itemsIn(player.video).filter((item) => item.kind !== "near" || isQueued(item));
    timeline.rows = rowsOf(timeline.items);
  });
  on("queue video selection scale coding playback", redraw);
  on("video edition", fetchCurves);
  on("frame", onFrame);
  addEventListener("resize", redraw);
}
