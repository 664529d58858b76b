// Where the tracked people are. They are fetched by the stretch of time that is on show.

import { get } from "./api.js";
import { announce } from "./dom.js";

const KEPT = 200; // stretches
const RETRY = 3000; // milliseconds
const stretches = new Map(); // each is its people, or a promise while they are on their way

const addressOf = (video, { people }, time) =>
  `videos/${video}/people/${Math.max(Math.floor(time / people.stretch), 0)}`;

export function fetchFigures(video, shown, time) {
  const address = addressOf(video, shown, time);
  if (stretches.has(address)) return stretches.get(address);
  const take = (people) => {
    stretches.set(address, people);
    announce("figures");
  };
  const fail = (fault) => {
    announce("fault", `The tracks cannot be shown. ${fault.message}`);
    setTimeout(() => stretches.delete(address), RETRY);
  };
  stretches.set(address, get(address).then(take, fail));
  for (const old of [...stretches.keys()].slice(0, -KEPT)) stretches.delete(old);
  return stretches.get(address);
}

/** Return the stretch that holds this time, or null until it has come. The next is sent for. */
export function stretchAt(video, shown, time) {
  const people = fetchFigures(video, shown, time);
  if (!Array.isArray(people)) return null;
  fetchFigures(video, shown, time + shown.people.stretch);
  return people;
}

/** Return everyone who is seen at that time. */
export function figuresAt(video, shown, time) {
  const frame = Math.floor(time * shown.people.fps + 0.01);
  return (stretchAt(video, shown, time) ?? []).flatMap(({ name, frames, hold, ...rows }) => {
    const row = frames.findLastIndex((one) => one <= frame);
    if (row < 0 || frame - frames[row] >= hold) return [];
    return { name, box: rows.boxes[row], points: rows.points?.[row], gaze: rows.gazes?.[row] };
  });
}
