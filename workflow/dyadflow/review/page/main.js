import { revisit } from "./decisions.js";
import { announce, on } from "./dom.js";
import { startDragging } from "./dragging.js";
import { startHeader } from "./header.js";
import { startKeys } from "./keys.js";
import { startOverlay } from "./overlay.js";
import { startPanel } from "./panel.js";
import { player } from "./player.js";
import { startQueue } from "./queue.js";
import { restart, selection } from "./selection.js";
import { store, sync } from "./store.js";
import { startTally } from "./tally.js";
import { startTimeline } from "./timeline.js";
import { openRecording, startTransport } from "./transport.js";

const POLL = { usual: 1000, retraining: 250 }; // milliseconds

/** Keep up with the retraining, and with what other tabs decide. */
async function poll() {
  await sync();
  setTimeout(poll, store.retraining.state === "running" ? POLL.retraining : POLL.usual);
}

on("fault", (message) => store.review || document.body.replaceChildren(message));
await sync();
for (const start of [
  startHeader,
  startQueue,
  startTally,
  startPanel,
  startTransport,
  startOverlay,
  startTimeline,
  startDragging,
  startKeys,
])
  start();
on("lost", revisit);
// A new model's events may take the place of the one that is playing.
on("edition", () => player.loop && queueMicrotask(() => selection.id || restart()));
announce("status");
restart();
if (!selection.item) openRecording(selection.listed.at(-1)?.video ?? 0);
poll();
