// Two decks: while one plays, the other waits at the start of the next event.

import { about, ask } from "./api.js";
import { Deck, needsPieces } from "./deck.js";
import { announce, on } from "./dom.js";
import { fetchFigures } from "./figures.js";
import { clamp, rounded } from "./times.js";
import { NEED, inTurn } from "./turns.js";

let [front, back] = [...document.querySelectorAll("video")].map((element) => new Deck(element));
let expected = [];

export const player = {
  loop: null, // the [start, end] that repeats
  isPlaying: false,
  speed: 1,
  hasSound: false,
  get video() {
    return front.video;
  },
  get shown() {
    return front.shown;
  },
  get fault() {
    return front.fault;
  },
  get time() {
    return front.time;
  },
  get frame() {
    return Math.floor(front.time * front.shown.fps + 0.01);
  },

  /** The start of the frame on show. */
  get frameTime() {
    return front.shown ? rounded(this.frame / front.shown.fps) : front.time;
  },

  open(video, time, loop = null) {
    const isWaiting =
      back.video === video && (front.video !== video || Math.abs(back.time - time) < 0.01);
    if (isWaiting) [front, back] = [back, front];
    this.loop = loop;
    front.cue(video, time);
    this.set({});
    announce("video");
  },

  /** Get ready for these [video, time] pairs, of which the first is likely to come next. */
  expect([next, ...later]) {
    if (next) back.cue(...next);
    expected = later;
    later.forEach((one) =>
      inTurn(
        () => NEED.later,
        () => expected.includes(one) && warm(...one),
      ).catch(() => {}),
    );
  },

  set(settings) {
    Object.assign(this, settings);
    for (const { element, media } of [front, back]) {
      const isFront = element === front.element;
      element.classList.toggle("shown", isFront);
      element.muted = !(isFront && this.hasSound);
      media.playbackRate = element.defaultPlaybackRate = this.speed;
      if (isFront && this.isPlaying && media.src)
        media.play().catch(() => {}); // a seek may cut it short
      else media.pause();
    }
    announce("playback");
  },

  toggle() {
    if (!this.isPlaying && isAtEnd()) this.seek(this.loop?.[0] ?? 0);
    this.set({ isPlaying: !this.isPlaying });
  },

  seek(time) {
    if (front.shown) front.seek(clamp(time, 0, lastTime()));
  },

  step(frames) {
    this.set({ isPlaying: false });
    if (front.shown) this.seek((this.frame + frames + 0.5) / front.shown.fps);
  },
};

const lastTime = () => front.shown.seconds - 0.5 / front.shown.fps;
const isAtEnd = () => front.shown && (front.media.ended || front.time >= lastTime() - 1e-3);

/** Have the server make a piece, which it then keeps. */
async function warm(video, time) {
  const shown = await about(video);
  if (shown.people) await fetchFigures(video, shown, time);
  if (needsPieces(video, shown))
    await ask(`videos/${video}/pieces/${Math.floor(time / shown.piece)}`, { method: "HEAD" });
}

function tick() {
  requestAnimationFrame(tick);
  if (player.isPlaying && player.loop && (front.time >= player.loop[1] || isAtEnd())) {
    if (!front.media.seeking && front.time > player.loop[0]) {
      player.seek(player.loop[0]);
      player.set({});
    }
  } else if (player.isPlaying && isAtEnd()) player.set({ isPlaying: false });
  announce("frame", {
    isLoading: front.video !== null && !front.fault && front.media.readyState < 2,
  });
}

on("deck", (deck) => {
  if (deck !== front) return;
  player.set({});
  announce("video");
});
// A hidden tab draws no frames, so nobody would be watching, and no loop would hold.
document.addEventListener(
  "visibilitychange",
  () => document.hidden && player.set({ isPlaying: false }),
);
requestAnimationFrame(tick);
