// Saying who does it to whom, by a click on each.

import { recast } from "./decisions.js";
import { announce, on } from "./dom.js";
import { peopleOf } from "./people.js";
import { player } from "./player.js";
import { selection } from "./selection.js";

/** The actor, and then the recipient. In free play they wait for the next event that is added. */
export const picked = [];
let about; // the video and the item for which they were picked

const subject = () => `${player.video} ${selection.id}`;

export function takePicked() {
  const [actor, recipient] = picked.splice(0);
  announce("picked");
  return peopleOf({ actor, recipient });
}

export function pick(name) {
  if (picked.length === 1 && picked[0] === name) return takePicked();
  if (picked.length === 2) picked.length = 0;
  picked.push(name);
  about = subject();
  if (picked.length === 2 && selection.item) {
    recast(selection.item, takePicked());
    player.set({ isPlaying: true });
  } else player.set({ isPlaying: false }); // so that the other stands still
  announce("picked");
}

on("selection video", () => picked.length && about !== subject() && takePicked());
