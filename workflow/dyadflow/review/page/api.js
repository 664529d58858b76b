export class Unreachable extends Error {}

/** Return the server's response, or throw its message. */
export async function ask(address, options) {
  const response = await fetch(address, options).catch(() => null);
  // A server that was started again has another token.
  if (!response || response.status === 403)
    throw new Unreachable("The review's server has stopped.");
  if (response.ok) return response;
  const told = await response.json().catch(() => ({}));
  throw new Error(told.error ?? `The server answered with the error ${response.status}.`);
}

export const get = async (address) => (await ask(address)).json();

const known = new Map();

/** Return a promise of a video's length, rate and size. */
export function about(video) {
  if (!known.has(video)) {
    known.set(video, get(`videos/${video}`));
    known.get(video).catch(() => known.delete(video));
  }
  return known.get(video);
}
