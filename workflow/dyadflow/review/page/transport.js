// The row of the player's controls.

import { personAt } from "./bodies.js";
import { $, on, setOptions } from "./dom.js";
import { hasTracks } from "./overlay.js";
import { pick } from "./picking.js";
import { player } from "./player.js";
import { scale } from "./scale.js";
import { select } from "./selection.js";
import { store } from "./store.js";
import { clamp, clock } from "./times.js";

const SPEEDS = [0.25, 0.5, 1, 1.5, 2, 4, 8];

export function changeSpeed(steps) {
  player.set({ speed: SPEEDS[clamp(SPEEDS.indexOf(player.speed) + steps, 0, SPEEDS.length - 1)] });
}

/** Open a recording to play freely, where its watched time first stops. */
export function openRecording(video) {
  if (!store.review.videos[video]) return;
  const [[start, end] = [0, 0]] = store.watched[video] ?? [];
  select(null);
  player.set({ isPlaying: false });
  player.open(video, start ? 0 : end);
}

function showState() {
  $("#play").textContent = player.isPlaying ? "Pause" : "Play";
  $("#speed").value = player.speed;
  $("#recording").value = player.video;
  $("#sound").disabled = player.shown?.has_video === false;
  $("#unplayable").hidden = !player.fault;
  $("#unplayable").textContent = player.fault;
}

function showTime() {
  const text = player.shown
    ? `${clock(player.frameTime, 2)} / ${clock(player.shown.seconds, 0)}`
    : "";
  if ($("#clock").value !== text) $("#clock").value = text;
}

export function startTransport() {
  setOptions(
    $("#speed"),
    SPEEDS.map((speed) => [speed, `${speed}×`]),
  );
  setOptions(
    $("#recording"),
    store.review.videos.map(({ name }, video) => [video, name]),
  );
  $("#tracks-switch").hidden = !hasTracks();
  $("#play").onclick = () => player.toggle();
  $("#overlay").onclick = ({ offsetX, offsetY }) => {
    const name = store.review.mode !== "clips" && personAt(offsetX, offsetY);
    if (name) pick(name);
    else player.toggle();
  };
  $("#overlay").onmousemove = ({ target, offsetX, offsetY }) =>
    target.classList.toggle("on-person", Boolean(personAt(offsetX, offsetY)));
  $("#back").onclick = () => player.step(-1);
  $("#forth").onclick = () => player.step(1);
  $("#speed").onchange = ({ target }) => player.set({ speed: Number(target.value) });
  $("#sound").onchange = ({ target }) => player.set({ hasSound: target.checked });
  $("#recording").onchange = ({ target }) => openRecording(Number(target.value));
  $("#zoom-in").onclick = () => scale.zoom(2);
  $("#zoom-out").onclick = () => scale.zoom(0.5);
  $("#zoom-all").onclick = () => scale.show(0, Infinity);
  on("playback video", showState);
  on("frame", showTime);
}
