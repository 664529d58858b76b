// The pointer on the timeline.

import { add, canCode, markWatched, unmark } from "./coding.js";
import { retime } from "./decisions.js";
import { $ } from "./dom.js";
import { eventOf } from "./items.js";
import { player } from "./player.js";
import { LANES, OVERVIEW, RULER, scale } from "./scale.js";
import { select, selection } from "./selection.js";
import { store } from "./store.js";
import { barOf, timeline } from "./timeline.js";
import { clamp, rounded } from "./times.js";

const GRIP = 6; // pixels around an event's end
const SLIP = 4; // pixels that a click may move

const canvas = $("#timeline canvas");

function frameAt(x) {
  const { fps, seconds } = player.shown;
  return rounded(clamp(Math.round(scale.timeAt(x) * fps) / fps, 0, seconds));
}

function showFrame(time) {
  player.set({ isPlaying: false });
  player.seek(time + 0.5 / player.shown.fps);
}

/** Go to a time. Outside the selected event, that leaves its loop. */
function goTo(x) {
  const time = scale.timeAt(Math.max(x, scale.left));
  if (player.loop && (time < player.loop[0] || time > player.loop[1])) select(null);
  player.seek(time);
}

/** Return what pressing at a place would do: its cursor, and any `click`, `drag` and `drop`. */
function gestureAt(x, y) {
  if (!player.shown || x < scale.left - GRIP) return { cursor: "" };
  if (y < OVERVIEW) {
    const pan = (to) =>
      scale.show(((to - scale.left) / scale.width) * player.shown.seconds - scale.seconds / 2);
    return { cursor: "grab", click: pan, drag: pan };
  }
  if (y < RULER) return { cursor: "col-resize", click: goTo, drag: goTo };
  const label = store.labels[Math.floor((y - LANES) / scale.lane)];
  const isHit = ({ start, end, label: own }) =>
    own === label && scale.x(start) - GRIP <= x && x <= scale.x(end) + GRIP;
  const isInRow = (item) => {
    const [, top, , height] = barOf(eventOf(item), item);
    return !(timeline.rows.get(item.id)?.rows > 1) || (top - 1 <= y && y <= top + height + 1);
  };
  const hits = timeline.items.filter((item) => isHit(eventOf(item)) && isInRow(item));
  const item =
    hits.find(({ id }) => id === selection.id) ??
    hits.findLast(({ verdict }) => verdict !== "rejected") ??
    hits[0];
  const click = item ? () => select(item) : goTo;
  if (!canCode() || (y >= LANES && !label)) return { cursor: item ? "pointer" : "", click };
  return {
    click,
    ...(item && item.verdict !== "rejected" ? onEvent(item, x) : drawing(label, frameAt(x))),
  };
}

function onEvent(item, x) {
  const event = eventOf(item);
  const [toStart, toEnd] = [event.start, event.end].map((time) => Math.abs(scale.x(time) - x));
  if (Math.min(toStart, toEnd) > GRIP) return { cursor: "pointer" };
  const fixed = toStart < toEnd ? event.end : event.start;
  return {
    cursor: "ew-resize",
    drag(to) {
      if (selection.id !== item.id) select(item, { stay: true });
      stretch({ ...event, item }, fixed, to);
    },
    drop: ({ start, end }) => retime(store.items.get(item.id) ?? item, start, end),
  };
}

/** A drag along a lane adds an event. Along the watched lane it marks time, or clears time that is marked. */
function drawing(label, from) {
  const isMarked = store.watched[player.video]?.some(([start, end]) => start < from && from < end);
  const watch = ({ start, end }) => (isMarked ? unmark([start, end]) : markWatched([[start, end]]));
  return {
    cursor: "crosshair",
    drag(to) {
      if (selection.id) select(null);
      stretch({ label }, from, to);
    },
    drop: label ? ({ start, end }) => add(label, start, end) : watch,
  };
}

function stretch(draft, fixed, x) {
  const time = frameAt(x);
  timeline.draft = { ...draft, start: Math.min(fixed, time), end: Math.max(fixed, time) };
  timeline.isStale = true;
  showFrame(clamp(time, scale.start, scale.end - 1 / player.shown.fps));
}

export function startDragging() {
  let held = null;
  canvas.onpointerdown = ({ offsetX, offsetY, pointerId, button }) => {
    if (button) return;
    held = { ...gestureAt(offsetX, offsetY), x: offsetX, hasMoved: false };
    canvas.setPointerCapture(pointerId);
  };
  canvas.onpointermove = ({ offsetX, offsetY }) => {
    if (!held) canvas.style.cursor = gestureAt(offsetX, offsetY).cursor;
    else if ((held.hasMoved ||= Math.abs(offsetX - held.x) > SLIP)) held.drag?.(offsetX);
  };
  canvas.onpointerup = ({ offsetX }) => {
    if (held && !held.hasMoved) held.click?.(offsetX);
    else if (timeline.draft) held?.drop?.(timeline.draft);
  };
  canvas.onlostpointercapture = () => {
    held = null;
    Object.assign(timeline, { draft: null, isStale: true });
  };
  canvas.addEventListener(
    "wheel",
    (event) => {
      if (event.offsetX < scale.left) return; // there it scrolls through many lanes
      event.preventDefault();
      const pixels = event.deltaMode ? 16 : 1;
      const across = event.shiftKey
        ? event.deltaX || event.deltaY
        : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
      if (across) scale.show(scale.timeAt(scale.left + across * pixels));
      else scale.zoom(Math.exp((-event.deltaY * pixels) / 300), scale.timeAt(event.offsetX));
    },
    { passive: false },
  );
}
