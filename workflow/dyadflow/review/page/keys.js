// The keys. The list at the foot of the page is made from the same table.

import { addLabel, begun, dropBegun, markAll, markPlayed, toggleEvent } from "./coding.js";
import * as decide from "./decisions.js";
import { isAsking } from "./dialogs.js";
import { $, element } from "./dom.js";
import { hasTracks } from "./overlay.js";
import { picked, takePicked } from "./picking.js";
import { player } from "./player.js";
import { scale } from "./scale.js";
import { advance, move, select, selection } from "./selection.js";
import { redo, store, undo } from "./store.js";
import { changeSpeed, openRecording } from "./transport.js";

const JUMP = 2; // seconds
const either =
  (onItem, freely) =>
  (...given) =>
    (selection.item ? onItem : freely)(...given);
const step = (sign) => (shift) =>
  shift ? player.seek(player.time + sign * JUMP) : player.step(sign);
const byLabel = (place) => () =>
  store.labels[place] && either(decide.relabel, toggleEvent)(store.labels[place]);
const canTrim = () => store.review.mode !== "clips";

// Each action is told whether Shift is down. Only those that `repeat` do so while a key is held.
const KEYS = [
  { shown: ["A"], text: "accept", a: decide.accept, enter: either(decide.accept, advance) },
  {
    shown: ["R"],
    text: "reject",
    r: decide.reject,
    delete: decide.reject,
    f: decide.takeFound,
    u: decide.reopen,
  },
  {
    shown: ["1", "…", "0"],
    text: "label",
    ...Object.fromEntries([..."1234567890"].map((key, place) => [key, byLabel(place)])),
  },
  { shown: ["L"], text: "other label", l: either(decide.relabelByName, addLabel) },
  { shown: ["P"], text: "people", when: canTrim, p: decide.namePeople },
  { shown: ["X"], text: "swap them", when: canTrim, x: decide.swap },
  {
    shown: ["↑", "↓"],
    text: "queue",
    repeat: true,
    arrowup: () => move(-1),
    arrowdown: () => move(1),
  },
  { shown: ["Space"], text: "play", " ": () => player.toggle() },
  {
    shown: ["←", "→"],
    text: `frame, with Shift ${JUMP} s`,
    repeat: true,
    arrowleft: step(-1),
    arrowright: step(1),
  },
  {
    shown: ["I", "O"],
    text: "set start, end; with Shift go there",
    when: canTrim,
    i: either(
      (shift) => (shift ? decide.goToEdge("start") : decide.startHere()),
      () => (begun.delete(""), toggleEvent()),
    ),
    o: either(
      (shift) => (shift ? decide.goToEdge("end") : decide.endHere()),
      () => begun.has("") && toggleEvent(),
    ),
  },
  { shown: ["N"], text: "new event", when: canTrim, n: () => toggleEvent() },
  {
    shown: ["W"],
    text: "watched, with Shift all",
    when: canTrim,
    w: (shift) => (shift ? markAll() : markPlayed()),
  },
  {
    shown: ["Esc"],
    text: "leave the loop",
    when: canTrim,
    escape: () => (picked.length ? takePicked() : begun.size ? dropBegun() : select(null)),
  },
  { shown: ["S", "D"], text: "slower, faster", s: () => changeSpeed(-1), d: () => changeSpeed(1) },
  {
    shown: ["−", "+"],
    text: "or wheel: zoom",
    repeat: true,
    "-": () => scale.zoom(0.5),
    "+": () => scale.zoom(2),
    "=": () => scale.zoom(2),
  },
  {
    shown: ["PgUp", "PgDn"],
    text: "recording",
    when: canTrim,
    pageup: () => openRecording(player.video - 1),
    pagedown: () => openRecording(player.video + 1),
  },
  { shown: ["C"], text: "close-up", c: () => $("#close-up").click() },
  { shown: ["T"], text: "tracks", when: hasTracks, t: () => $("#tracks").click() },
  {
    shown: ["Z"],
    text: "undo, with Shift redo",
    z: (shift) => decide.revisit(shift ? redo() : undo()),
  },
  { shown: ["H"], text: "hide these", h: () => $("#keys").toggleAttribute("hidden") },
];

function press(event, keys) {
  // On some keyboards the digits need Shift, so they go by their place.
  const key =
    /^Digit\d$/.test(event.code) && !"+-=".includes(event.key)
      ? event.code.at(-1)
      : event.key.toLowerCase();
  const isChord = event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z");
  // Someone who has come to a control by Tab works it with these.
  const isOfControl =
    event.target.matches("button, select, input") && /^(enter| |arrow.*)$/.test(key);
  const entry = keys.find((one) => typeof one[key] === "function");
  if (!entry || isChord || isOfControl || isAsking()) return;
  event.preventDefault();
  if (entry.repeat || !event.repeat) entry[key](event.shiftKey);
}

export function startKeys() {
  const keys = KEYS.filter(({ when }) => !when || when());
  const caps = (shown) => shown.map((key) => (key === "…" ? "… " : element("kbd", {}, key)));
  const hints = keys.map(({ shown, text }) => element("span", {}, ...caps(shown), ` ${text}`));
  $("#keys").replaceChildren(...hints, canTrim() ? "Drag ends, or along a lane" : "");
  addEventListener("keydown", (event) => press(event, keys));
  // A control that was used with the mouse gives the keys back.
  addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
  addEventListener("change", ({ target }) => isAsking() || target.blur());
}
