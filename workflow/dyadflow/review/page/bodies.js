// Draws the tracked people: over the video, or in its place. Metres are drawn from above.

import { figuresAt } from "./figures.js";
import { namesOf } from "./people.js";
import { picked } from "./picking.js";
import { player } from "./player.js";

const COLOURS = { actor: "#ffd23f", recipient: "#5fd3ff", other: "#c3ccd6" };
const [GROUND, GRID, INK] = ["#10151c", "#27303b", "#0b1520"];
const INSET = 0.35; // of the stage, for a plan beside a video
const [NAME, AROUND, REACH] = [16, 5, 4]; // pixels: a name's height, an event's margin, a click's
let targets = []; // each name, with where it was last drawn

/** Return the name of the person at that place of the stage. Of several, it is the nearest. */
export function personAt(x, y) {
  const away = ({ box: [left, top, width, height] }) =>
    Math.hypot(left + width / 2 - x, top + height / 2 - y);
  const holds = ({ box: [left, top, width, height] }) =>
    left - REACH <= x && x <= left + width + REACH && top - NAME <= y && y <= top + height + REACH;
  return targets.filter(holds).sort((a, b) => away(a) - away(b))[0]?.name;
}

/** Draw everyone, if there is a view. Return what gives the box that an event's people fill now. */
export function drawPeople(pen, view, events) {
  targets = [];
  if (!view) return () => null;
  const { video, shown } = player;
  const isInset = shown.has_video && shown.people.metre;
  const own = isInset ? inset(view, shown.people.size) : view;
  const figures = figuresAt(video, shown, (player.frame + 0.5) / shown.fps);
  const cast = picked.length ? [{ actor: picked[0], recipient: picked[1] }] : events;
  const roleOf = ({ name }) =>
    ["actor", "recipient"].find((role) => cast.some((event) => event[role] === name)) ?? "other";
  pen.save();
  if (isInset || !shown.has_video) drawGround(pen, own, shown.people);
  for (const role of ["other", "recipient", "actor"]) {
    pen.globalAlpha = role === "other" && cast.some((event) => namesOf(event).length) ? 0.6 : 1;
    pen.lineWidth = role === "other" ? 1.2 : 2.5;
    for (const figure of figures.filter((one) => roleOf(one) === role))
      drawFigure(pen, own, figure, COLOURS[role], shown.people.bones);
  }
  pen.restore();
  return (event) => (isInset ? null : boxAround(pen, event, figures, view.zoom));
}

function inset(stage, [width, height]) {
  const zoom = INSET * Math.min(stage.width / width, stage.height / height);
  return { zoom, place: ([x, y]) => [stage.width - 8 - zoom * (width - x), 8 + zoom * y] };
}

const among = (figures, event) => figures.filter(({ name }) => namesOf(event).includes(name));

function joined(boxes, margin) {
  if (!boxes.length) return null;
  const [left, top] = [0, 1].map((i) => Math.min(...boxes.map((box) => box[i])) - margin);
  const [right, bottom] = [0, 1].map((i) => Math.max(...boxes.map((box) => box[i] + box[i + 2])));
  return [left, top, right + margin - left, bottom + margin - top];
}

function nameWidth(pen, name) {
  pen.font = "600 12px system-ui, sans-serif";
  return pen.measureText(name).width + 8;
}

/** It holds their names too. */
function boxAround(pen, event, figures, zoom) {
  const boxes = among(figures, event).map(({ name, box: [x, y, width, height] }) => [
    x,
    y - NAME / zoom,
    Math.max(width, nameWidth(pen, name) / zoom),
    height + NAME / zoom,
  ]);
  return joined(boxes, AROUND / zoom);
}

/** Return the box that an event's people keep to, with room for their names. */
export function whereabouts(event) {
  const { video, shown } = player;
  if (!shown.people || (shown.has_video && shown.people.metre)) return null;
  const times = [0.02, 0.25, 0.5, 0.75, 0.98].map((x) => event.start + x * (event.end - event.start));
  const boxes = times.flatMap((time) =>
    among(figuresAt(video, shown, time), event).map(({ box }) => box),
  );
  return joined(boxes, Math.max(...boxes.map((box) => box[3])) / 4);
}

function drawGround(pen, { zoom, place }, { size: [width, height], metre }) {
  const [left, top] = place([0, 0]);
  pen.fillStyle = GROUND;
  pen.fillRect(left, top, zoom * width, zoom * height);
  if (!metre) return;
  const metres = 10 ** Math.max(Math.ceil(Math.log10(12 / (zoom * metre))), 0);
  pen.fillStyle = GRID;
  for (let x = 0; x <= width; x += metres * metre)
    pen.fillRect(left + zoom * x, top, 1, zoom * height);
  for (let y = 0; y <= height; y += metres * metre)
    pen.fillRect(left, top + zoom * y, zoom * width, 1);
  pen.fillStyle = COLOURS.other;
  pen.fillText(`Squares of ${metres} m`, left + 6, top + zoom * height - 10);
}

function drawFigure(pen, { zoom, place }, { name, box, points, gaze }, colour, bones) {
  const [[x, y], width, height] = [place(box), zoom * box[2], zoom * box[3]];
  pen.strokeStyle = pen.fillStyle = colour;
  pen.beginPath();
  if (points) {
    const seen = points.map((point) => (point.includes(null) ? null : place(point)));
    for (const [from, to] of bones.filter((bone) => bone.every((end) => seen[end]))) {
      pen.moveTo(...seen[from]);
      pen.lineTo(...seen[to]);
    }
    for (const [across, down] of seen.filter(Boolean)) pen.fillRect(across - 2, down - 2, 4, 4);
  } else if (gaze) {
    const [middle, radius] = [[x + width / 2, y + height / 2], Math.max(width / 2, 3)];
    pen.arc(...middle, radius, 0, 2 * Math.PI);
    pen.moveTo(...middle);
    pen.lineTo(...middle.map((value, axis) => value + 2 * radius * gaze[axis]));
  } else pen.rect(x, y, width, height);
  pen.stroke();
  const top = Math.max(y - NAME, 0);
  pen.fillRect(x - 1, top, nameWidth(pen, name), NAME - 1);
  pen.fillStyle = INK;
  pen.fillText(name, x + 3, top + NAME / 2);
  targets.push({ name, box: [x, y, width, height] });
}
