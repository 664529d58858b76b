// Whether all is saved, how far the retraining is, and what went wrong.

import { begun } from "./coding.js";
import { revisit } from "./decisions.js";
import { $, on } from "./dom.js";
import { command, store, undo } from "./store.js";

const STOPPED =
  "The review's server has stopped, so no further decision is taken. All that was shown as saved " +
  "is in the output. Run the same command again, and open the address that it prints.";

let dismissed = null;

function showFault(message) {
  $("#fault").hidden = !message;
  $("#fault span").textContent = message;
}

function showSaving() {
  const { output } = store.review;
  const hasAny =
    store.revision > 0 ||
    Object.keys(store.watched).length ||
    [...store.items.values()].some(({ verdict }) => verdict);
  const [className, textContent] = !store.isConnected
    ? ["lost", "Not connected"]
    : store.unsaved.length
      ? ["", "Saving…"]
      : hasAny
        ? ["saved", `✓ Saved in ${output}`]
        : ["", `Decisions go to ${output}`];
  Object.assign($("#saved"), { className, textContent });
  $("#undo").disabled = !store.history.done.length;
  if (!store.isConnected) showFault(STOPPED);
  else if ($("#fault span").textContent === STOPPED) showFault("");
}

function showRetraining() {
  const { state, text, detail, share } = store.retraining;
  const isRunning = state === "running";
  if (isRunning) dismissed = null;
  $("#retrain").disabled = isRunning || !store.isConnected;
  $("#training").hidden = state === "idle" || dismissed === text + detail;
  $("#training").classList.toggle("fault", state === "failed");
  $("#training progress").hidden = !isRunning;
  if (share) $("#training progress").value = share;
  else $("#training progress").removeAttribute("value");
  $("#training b").textContent = text;
  $("#training span").textContent = detail;
  $("#training button").textContent = isRunning ? "Stop" : "Close";
}

export function startHeader() {
  const { title, notes, experiment } = store.review;
  $("#title").textContent = title;
  document.title = `${title} · dyadflow review`;
  $("#notes").textContent = notes.join("\n");
  $("#retrain").title = experiment
    ? `Learn from the coding of ${experiment} and your decisions, and refresh what is undecided`
    : "Learn from your coding, and propose more events. The first time, the videos are decoded";
  $("#retrain").onclick = () => command("retrain");
  $("#undo").onclick = () => revisit(undo());
  $("#fault button").onclick = () => showFault("");
  $("#training button").onclick = () => {
    if (store.retraining.state === "running") return command("stop");
    dismissed = store.retraining.text + store.retraining.detail;
    showRetraining();
  };
  on("fault", showFault);
  on("status", showSaving);
  on("status", showRetraining);
  addEventListener(
    "beforeunload",
    (event) => (store.unsaved.length || begun.size) && event.preventDefault(),
  );
}
