import { $, element } from "./dom.js";
import { store } from "./store.js";

const dialog = $("dialog");
const input = $("dialog input");

export const isAsking = () => dialog.open;

/** Return the value of the choice that is taken, or "" for none. The first is that of Enter. */
export function choose(question, choices, hasInput = false) {
  $("dialog p").textContent = question;
  const buttons = Object.entries({ ...choices, "": "Cancel" }).map(([value, text]) =>
    element("button", { value }, text),
  );
  $("dialog .row").replaceChildren(...buttons);
  Object.assign(input, { hidden: !hasInput, value: "" });
  dialog.returnValue = "";
  dialog.showModal();
  (hasInput ? input : buttons.at(-1)).focus();
  return new Promise((done) =>
    dialog.addEventListener("close", () => done(dialog.returnValue), { once: true }),
  );
}

/** Return a label that is typed, spelled as it is already if it is known, or "" for none. */
export async function askLabel(question) {
  $("#known-labels").replaceChildren(...store.labels.map((label) => new Option(label)));
  const typed = (await choose(question, { yes: "OK" }, true)) && input.value.trim();
  return store.labels.find((label) => label.toLowerCase() === typed.toLowerCase()) ?? typed;
}
