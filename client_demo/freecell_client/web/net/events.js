/** Events, schedules, seasons and webhooks in the HTTP API. Each read rejects with a Refusal. */

import { LISTINGS_PAGE, read, readAs } from "./api.js";

/**
 * @import { EventLinks, EventPage, EventSummary, PlayerEvents, ScheduleInfo, SeasonInfo, WebhookPage }
 *   from "./types.js"
 */

const UPCOMING_PAGE = 50;

export const CALENDAR_URL = "/api/calendar.ics";

/** @param {string} kind @param {string} code */
export const eventUrl = (kind, code) => `/api/${kind}s/${encodeURIComponent(code)}`;

/** @param {string} kind @param {string} code @param {string} [token] @returns {Promise<EventLinks>} */
export const readLinks = (kind, code, token) => readAs(`${eventUrl(kind, code)}/links`, token);

/** @param {string} code @param {string} [token] @returns {Promise<ScheduleInfo>} */
export const readSchedule = (code, token) => readAs(eventUrl("schedule", code), token);

/** With its whole table. @param {string} code @param {string} [token] @returns {Promise<SeasonInfo>} */
export const readSeason = (code, token) => readAs(eventUrl("season", code), token);

/** The first of the listed events that are on or to come. @returns {Promise<EventSummary[]>} */
export const readUpcoming = async () => (await read(`/api/events?limit=${UPCOMING_PAGE}`)).events;

/** @returns {Promise<EventSummary[]>} */
export async function readAllUpcoming() {
  const all = [];
  for (;;) {
    const { total, events } = await read(`/api/events?offset=${all.length}&limit=${UPCOMING_PAGE}`);
    all.push(...events);
    if (!events.length || all.length >= total) return all;
  }
}

/** The listed ones. @param {number} offset @returns {Promise<EventSummary[]>} */
export const readSeasons = async (offset) =>
  (await read(`/api/seasons?offset=${offset}&limit=${LISTINGS_PAGE}`)).events;

/** A player's own schedules and seasons. @param {string} [token] @returns {Promise<EventSummary[]>} */
export const readOrganised = async (token) =>
  token ? /** @type {EventPage} */ (await read("/api/me/organised", token)).events : [];

/** @param {string} name @param {number} offset @returns {Promise<PlayerEvents>} */
export const readPlayerEvents = (name, offset) =>
  read(`/api/players/${encodeURIComponent(name)}/events?offset=${offset}&limit=${LISTINGS_PAGE}`);

/** @param {string} [token] The owner's. @returns {Promise<WebhookPage>} */
export const readWebhooks = (token) => read("/api/webhooks", token);
