// Within a label's lane, events of different people that overlap lie below each other.

import { eventOf } from "./items.js";
import { who } from "./people.js";

const MOST_ROWS = 6;

/** Return by id the `row` of each item that names people, and the `rows` that share its time. */
export function rowsOf(items) {
  const places = new Map();
  const runs = new Map(); // by label, the events that overlap in a chain, and where each row ends
  const named = items.map((item) => ({ id: item.id, ...eventOf(item) })).filter((one) => who(one));
  named.sort((a, b) => a.start - b.start || a.id.localeCompare(b.id));
  for (const { id, label, start, end } of named) {
    if (!runs.get(label)?.some((last) => last > start)) runs.set(label, []);
    const ends = runs.get(label);
    const earliest = Math.min(...ends);
    const row = earliest > start && ends.length < MOST_ROWS ? ends.length : ends.indexOf(earliest);
    ends[row] = Math.max(ends[row] ?? end, end);
    places.set(id, { row, ends });
  }
  return new Map([...places].map(([id, { row, ends }]) => [id, { row, rows: ends.length }]));
}
