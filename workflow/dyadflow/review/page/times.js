// Seconds, and sets of time as [start, end] pairs that are in order and do not touch.

export const rounded = (seconds) => Math.round(seconds * 1000) / 1000;
export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export function clock(seconds, digits = 1) {
  const steps = 10 ** digits;
  const total = Math.round(seconds * steps);
  const minutes = Math.floor(total / (60 * steps));
  const rest = ((total - minutes * 60 * steps) / steps)
    .toFixed(digits)
    .padStart(digits ? digits + 3 : 2, "0");
  const lead =
    minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
  return `${lead}:${rest}`;
}

export function union(spans) {
  const joined = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else joined.push([start, end]);
  }
  return joined;
}

export function without(spans, holes) {
  const cut = (parts, [first, last]) =>
    parts.flatMap(([start, end]) => [
      [start, Math.min(end, first)],
      [Math.max(start, last), end],
    ]);
  return holes.reduce(
    (parts, hole) => cut(parts, hole).filter(([start, end]) => start < end),
    spans,
  );
}

/** Tell whether an event has some time in the spans. A point may also lie on their edge. */
export function touches(spans, { start, end }) {
  return spans.some(([first, last]) =>
    start === end ? first <= start && start <= last : first < end && start < last,
  );
}
