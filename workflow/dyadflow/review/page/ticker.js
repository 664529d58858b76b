// Keeps the time of tracks that have no video, with as much of a video element as the player uses.

import { stretchAt } from "./figures.js";

const LONGEST_STEP = 0.1; // seconds; after a longer stall it goes on from where it was

export class Ticker {
  src = "tracks";
  seeking = false;
  playbackRate = 1;
  #video;
  #shown;
  #time;
  #since = null; // when the time was last moved on, while it plays

  constructor(video, shown, time) {
    [this.#video, this.#shown] = [video, shown];
    this.seek(time);
  }

  /** Like a video, it waits for what it is to show, or unseen time would count as played. */
  get readyState() {
    return stretchAt(this.#video, this.#shown, this.#time) ? 4 : 1;
  }

  get currentTime() {
    const now = document.timeline.currentTime; // which stands still within a frame
    if (this.#since !== null && now > this.#since) {
      const step = Math.min((now - this.#since) / 1000, LONGEST_STEP) * this.playbackRate;
      if (this.readyState > 1) this.seek(this.#time + step);
      this.#since = now;
    }
    return this.#time;
  }

  get ended() {
    return this.#time >= this.#last;
  }

  get #last() {
    return this.#shown.seconds - 0.5 / this.#shown.fps;
  }

  seek(time) {
    this.#time = Math.min(time, this.#last);
    stretchAt(this.#video, this.#shown, this.#time);
  }

  async play() {
    this.#since ??= document.timeline.currentTime;
  }

  pause() {
    this.#since = null;
  }
}
