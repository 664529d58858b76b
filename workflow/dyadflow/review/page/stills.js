// The thumbnails of the rows in view.

import { ask } from "./api.js";
import { NEED, inTurn } from "./turns.js";

const KEPT = 2000;
const addresses = new Map();
let isFetching = false;

/** Give each element of the class `still` the picture of the item that it names. */
export async function fillStills() {
  const empty = [...document.querySelectorAll(".still[data-item]")].filter((node) => {
    const address = addresses.get(node.dataset.item);
    if (address) node.style.backgroundImage = `url(${address})`;
    return address === undefined;
  });
  if (isFetching || !empty.length) return;
  isFetching = true;
  const { item } = empty[0].dataset;
  const fetchStill = async () => (await ask(`items/${item}/still`)).blob();
  const picture = await inTurn(() => NEED.thumbnail, fetchStill).catch(() => null);
  addresses.set(item, picture && URL.createObjectURL(picture));
  for (const old of [...addresses.keys()].slice(0, -KEPT)) {
    URL.revokeObjectURL(addresses.get(old));
    addresses.delete(old);
  }
  isFetching = false;
  fillStills();
}
