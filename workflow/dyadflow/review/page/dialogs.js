import { $, element } from "./dom.js";
import { eventOf, itemsIn } from "./items.js";
import { namesOf, peopleOf } from "./people.js";
import { store } from "./store.js";

const dialog = $("dialog");
const [input, actor, recipient] = ["#label", "#actor", "#recipient"].map($);

export const isAsking = () => dialog.open;

/** Return the value of the choice that is taken, or "" for none. The first is that of Enter. */
export function choose(question, choices, field = null) {
  $("dialog p").textContent = question;
  const buttons = Object.entries({ ...choices, "": "Cancel" }).map(([value, text]) =>
    element("button", { value, formNoValidate: !value }, text),
  );
  $("dialog .row").replaceChildren(...buttons);
  Object.assign(input, { hidden: field !== input, value: "" });
  $("#people").hidden = field !== actor;
  checkPeople();
  dialog.returnValue = "";
  dialog.showModal();
  (field ?? buttons.at(-1)).focus();
  field?.select();
  return new Promise((done) =>
    dialog.addEventListener("close", () => done(dialog.returnValue), { once: true }),
  );
}

/** Return a label that is typed, spelled as it is already if it is known, or "" for none. */
export async function askLabel(question) {
  $("#known-labels").replaceChildren(...store.labels.map((label) => new Option(label)));
  const typed = (await choose(question, { yes: "OK" }, input)) && input.value.trim();
  return spelled(typed, store.labels);
}

/** Return the people who are tracked in a video, or whom its events name. */
export function peopleIn(video) {
  const names = itemsIn(video).flatMap((item) => [item.proposal, eventOf(item)].flatMap(namesOf));
  return [...new Set([...store.review.videos[video].people, ...names])].sort(
    new Intl.Collator(undefined, { numeric: true }).compare,
  );
}

/** Return an actor and a recipient that are typed, either of which may be "", or else null. */
export async function askPeople(video, event) {
  const known = peopleIn(video);
  $("#known-people").replaceChildren(...known.map((name) => new Option(name)));
  ({ actor: actor.value, recipient: recipient.value } = peopleOf(event));
  const question = `Who does the ${event.label} to whom? Either may stay empty.`;
  if (!(await choose(question, { yes: "OK" }, actor))) return null;
  const [from, to] = [actor, recipient].map(({ value }) => spelled(value.trim(), known));
  return { actor: from, recipient: to };
}

const spelled = (typed, known) =>
  known.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed;

function checkPeople() {
  const [from, to] = [actor, recipient].map(({ value }) => value.trim().toLowerCase());
  const isSame = from && from === to && !$("#people").hidden;
  recipient.setCustomValidity(isSame ? "The recipient is someone other than the actor." : "");
}

$("#people").oninput = checkPeople;
