// Which stretch of time the timeline shows, and where its rows lie.

import { $, announce, on } from "./dom.js";
import { player } from "./player.js";
import { store } from "./store.js";
import { clamp } from "./times.js";

const LEAST_FRAMES = 12; // across the timeline
const USUAL_SECONDS = 60;
export const OVERVIEW = 14; // pixels, like all sizes here
export const RULER = OVERVIEW + 20;
export const LANES = RULER + 18; // below the lane of watched time

const canvas = $("#timeline canvas");

export const scale = {
  start: 0,
  seconds: USUAL_SECONDS,
  get end() {
    return this.start + this.seconds;
  },
  get left() {
    return canvas.clientWidth < 600 ? 84 : 120;
  },
  get width() {
    return canvas.clientWidth - this.left - 12;
  },
  get lane() {
    return clamp(Math.floor((0.26 * innerHeight - LANES) / store.labels.length), 18, 34);
  },
  get height() {
    return LANES + this.lane * store.labels.length + 4;
  },

  x(time) {
    return this.left + ((time - this.start) / this.seconds) * this.width;
  },
  y(label) {
    return LANES + this.lane * store.labels.indexOf(label);
  },
  timeAt(x) {
    return this.start + ((x - this.left) / this.width) * this.seconds;
  },

  show(start, seconds = this.seconds) {
    if (!player.shown) return;
    this.seconds = fitting(seconds);
    this.start = clamp(start, 0, player.shown.seconds - this.seconds);
    announce("scale");
  },

  /** Zoom by a factor, and keep that time where it is. */
  zoom(factor, time = player.time) {
    if (!player.shown) return;
    const seconds = fitting(this.seconds / factor);
    this.show(time - clamp((time - this.start) / this.seconds, 0, 1) * seconds, seconds);
  },

  /** Bring a stretch into view, at a size at which its ends can be taken hold of. */
  reveal([start, end]) {
    const seconds = clamp(
      this.seconds,
      1.3 * (end - start),
      Math.max(30 * (end - start), USUAL_SECONDS),
    );
    const isInView = this.start <= start && end <= this.end && seconds === this.seconds;
    this.show(isInView ? this.start : (start + end - seconds) / 2, seconds);
  },
};

function fitting(seconds) {
  return Math.min(Math.max(seconds, LEAST_FRAMES / player.shown.fps), player.shown.seconds);
}

let last = { video: null, time: null };

function follow() {
  if (!player.shown) return;
  if (last.video !== player.video) [scale.seconds, last.video] = [USUAL_SECONDS, player.video];
  scale.reveal(player.loop ?? [player.time, player.time]);
}

on("video", follow);
on("frame", () => {
  const { time } = player;
  const hasLeft = time !== last.time && (time < scale.start || time > scale.end);
  if (hasLeft) scale.show(time - 0.1 * scale.seconds);
  last.time = time;
});
