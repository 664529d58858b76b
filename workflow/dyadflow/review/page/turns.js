// The server decodes for one request at a time, so that what is on show never waits for what is not.

import { on } from "./dom.js";

export const NEED = { now: 0, playing: 1, next: 2, later: 3, thumbnail: 4 };

const waiting = new Set();
let running = 0;

/** Run a task when its turn has come. `need` tells how urgent it is by then. */
export function inTurn(need, task) {
  return new Promise((begin) => waiting.add({ need, begin })).then(task).finally(() => running--);
}

on("frame", ({ isLoading }) => {
  const [first] = [...waiting].sort((a, b) => a.need() - b.need());
  const allowed = running ? NEED.now : isLoading ? NEED.playing : Infinity;
  if (!first || first.need() > allowed) return;
  running++;
  waiting.delete(first);
  first.begin();
});
