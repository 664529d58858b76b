// One video element. It plays a file itself where it can, and else pieces that the server makes.

import { about, ask } from "./api.js";
import { announce } from "./dom.js";
import { Ticker } from "./ticker.js";
import { NEED, inTurn } from "./turns.js";

const CODEC = 'video/mp4; codecs="avc1.42E01F"';
const PIECES_AHEAD = 2;
const SOON = 1.5; // seconds until a piece is played
const refused = new Set(); // videos that this browser turned out not to play

export const needsPieces = (video, shown) =>
  shown.has_video && (!shown.is_playable || refused.has(video));
const once = (target, name) =>
  new Promise((done) => target.addEventListener(name, done, { once: true }));

export class Deck {
  video = null;
  shown = null; // the video's length, rate and size
  fault = "";
  #ticker = null;
  #buffer = null;
  #wanted = 0; // the time to go to, once the video has opened
  #isOpen = false;
  #isPutOff = false;
  #isFilling = false;

  constructor(element) {
    this.element = element;
    element.preload = "auto";
    element.addEventListener("loadedmetadata", () => {
      this.#isOpen = true;
      this.seek(this.#wanted);
    });
    element.addEventListener("seeked", () => this.#isPutOff && this.seek(this.#wanted));
    element.addEventListener("timeupdate", () => this.#fill());
    element.addEventListener("error", () => this.#recover());
  }

  /** What keeps the time: the element, or a ticker where there are only tracks. */
  get media() {
    return this.#ticker ?? this.element;
  }

  get time() {
    if (this.#ticker) return this.#ticker.currentTime;
    return this.#isOpen && !this.#isPutOff ? this.element.currentTime : this.#wanted;
  }

  seek(time) {
    const { element } = this;
    this.#wanted = time;
    if (this.#ticker) return this.#ticker.seek(time);
    // Chromium may hang for good when one seek in a file cuts another short.
    this.#isPutOff = element.seeking && !this.#buffer;
    const isThere = Math.abs(element.currentTime - time) < 1e-4;
    if (this.#isOpen && !this.#isPutOff && !isThere) element.currentTime = time;
    this.#fill();
  }

  async cue(video, time) {
    if (video === this.video && !this.fault) return this.seek(time);
    Object.assign(this, { video, shown: null, fault: "" });
    this.#unload(time);
    try {
      const shown = await about(video);
      if (video === this.video && !this.shown) await this.#open(shown);
    } catch (fault) {
      if (video === this.video) this.#fail(fault.message);
    }
  }

  #unload(time) {
    [this.#buffer, this.#wanted, this.#isOpen] = [null, time, false];
    this.#ticker = null;
    URL.revokeObjectURL(this.element.src);
    this.element.removeAttribute("src");
    this.element.load();
  }

  async #open(shown) {
    this.shown = shown;
    if (!shown.has_video) {
      this.#ticker = new Ticker(this.video, shown, this.#wanted);
      return announce("deck", this);
    }
    const source = needsPieces(this.video, shown) && new MediaSource();
    this.element.src = source ? URL.createObjectURL(source) : `videos/${this.video}/file`;
    announce("deck", this);
    if (!source) return;
    await once(source, "sourceopen");
    source.duration = shown.seconds;
    this.#buffer = source.addSourceBuffer(CODEC);
    this.#fill();
  }

  #recover() {
    if (!this.shown) return;
    if (this.element.src.startsWith("blob:"))
      return this.#fail("This browser cannot play H.264 video.");
    refused.add(this.video);
    this.#unload(this.time);
    this.#open(this.shown).catch((fault) => this.#fail(fault.message));
  }

  #fail(message) {
    this.fault = message;
    announce("deck", this);
  }

  /** Return the nearest piece that is needed and not yet there. */
  #missing() {
    if (!this.#buffer || this.fault) return null;
    const { piece, seconds } = this.shown;
    const { buffered } = this.#buffer;
    const first = Math.floor(this.time / piece);
    const ahead = PIECES_AHEAD * Math.max(this.element.playbackRate, 1);
    // One beyond the end lets the last frames play.
    for (
      let number = first;
      number <= Math.min(first + ahead, Math.ceil(seconds / piece));
      number++
    ) {
      const holds = (_, i) =>
        buffered.start(i) < (number + 0.05) * piece && (number + 0.95) * piece < buffered.end(i);
      if (!Array.from({ length: buffered.length }).some(holds)) return number;
    }
    return null;
  }

  #need() {
    const wait = (this.#missing() * this.shown?.piece - this.time) / this.element.playbackRate;
    if (!this.element.classList.contains("shown")) return wait > 0 ? NEED.later : NEED.next;
    return wait > SOON ? NEED.later : wait > 0 ? NEED.playing : NEED.now;
  }

  async #fill() {
    if (this.#isFilling || this.#missing() === null) return;
    this.#isFilling = true;
    await inTurn(
      () => this.#need(),
      () => this.#fetchPiece(),
    );
    this.#isFilling = false;
    this.#fill();
  }

  async #fetchPiece() {
    const [buffer, number] = [this.#buffer, this.#missing()];
    if (number === null) return;
    try {
      const content = await (await ask(`videos/${this.video}/pieces/${number}`)).arrayBuffer();
      if (buffer !== this.#buffer) return; // another video has been cued meanwhile
      buffer.timestampOffset = number * this.shown.piece;
      buffer.appendBuffer(content);
      await once(buffer, "updateend");
    } catch (fault) {
      if (buffer === this.#buffer) this.#fail(fault.message);
    }
  }
}
