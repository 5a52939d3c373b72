/** Times as a `datetime-local` field holds them, and as another zone's clocks show them. */

/** @param {number} at */
export function fieldTime(at) {
  return new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The next time that is on the same weekday and at the same time on the viewer's clocks. @param {number} at */
export function weekAfter(at, now = Date.now()) {
  const date = new Date(at);
  do date.setDate(date.getDate() + 7);
  while (date.getTime() <= now);
  return date.getTime();
}

export const ownZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {string} zone */
export const zoneName = (zone) => zone.replaceAll("_", " ");

/** Null if the viewer's clocks show the same, or the browser does not know the zone. @param {number} at @param {string} zone */
export function timeIn(at, zone) {
  /** @param {string} [timeZone] */
  const shown = (timeZone) =>
    new Date(at).toLocaleString(undefined, {
      weekday: "short",
      hour: "numeric",
      minute: "2-digit",
      timeZone,
    });
  try {
    return shown(zone) === shown()
      ? null
      : `${shown(zone)} in ${zoneName(zone.startsWith("Etc/") ? zone : zone.replace(/.*\//, ""))}`;
  } catch {
    return null;
  }
}
