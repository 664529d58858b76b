// Who does an event to whom. Either name may be missing.

export const peopleOf = ({ actor = "", recipient = "" }) => ({ actor, recipient });
export const namesOf = ({ actor, recipient }) => [actor, recipient].filter(Boolean);

export const who = ({ actor = "", recipient }, arrow = " → ") =>
  recipient ? `${actor}${arrow}${recipient}`.trimStart() : actor;

/** Tell whether a role that both events fill is filled by different people. */
export const differInRoles = (a, b) =>
  ["actor", "recipient"].some((role) => a[role] && b[role] && a[role] !== b[role]);

/** Tell whether two events may be of the same people, in whichever roles. */
export function maySharePeople(a, b) {
  const [fewer, more] = [namesOf(a), namesOf(b)].sort((x, y) => x.length - y.length);
  return fewer.every((name) => more.includes(name));
}

/** Return the event, with the other's people if that names more of them. */
export const withPeopleOf = (other, event) =>
  namesOf(other).length > namesOf(event).length ? { ...event, ...peopleOf(other) } : event;
