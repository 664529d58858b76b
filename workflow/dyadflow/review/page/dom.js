// Text enters the page only as text nodes, so a label can never become markup.

export const $ = (selector) => document.querySelector(selector);

export function element(tag, properties = {}, ...children) {
  const { colour, ...rest } = properties;
  const node = Object.assign(document.createElement(tag), rest);
  if (colour) node.style.setProperty("--colour", colour);
  node.append(...children.filter((child) => child || child === 0));
  return node;
}

export const quiet = (text) => element("span", { className: "quiet" }, ` ${text}`);

export function button(key, content, onclick, properties = {}) {
  const hint = key && [element("kbd", {}, key), " "];
  return element("button", { onclick, ...properties }, ...(hint || []), ...[content].flat());
}

/** Give a select these [value, text] pairs, and keep its choice if that is among them. */
export function setOptions(select, pairs) {
  const listed = JSON.stringify(pairs);
  if (select.dataset.listed === listed) return;
  const chosen = select.value;
  select.replaceChildren(...pairs.map(([value, text]) => new Option(text, value)));
  if (pairs.some(([value]) => String(value) === chosen)) select.value = chosen;
  select.dataset.listed = listed;
}

/** Return a cleared context that counts in CSS pixels, and is sharp on any screen. */
export function cleared(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [across, down] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down)
    [canvas.width, canvas.height] = [across, down];
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  return { pen, width, height };
}

const bus = new EventTarget();
export const announce = (topic, detail) => bus.dispatchEvent(new CustomEvent(topic, { detail }));

/** Listen to topics, which are parted by spaces. */
export function on(topics, listener) {
  for (const topic of topics.split(" "))
    bus.addEventListener(topic, (event) => listener(event.detail));
}
