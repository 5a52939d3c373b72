/** The controls for sound, vibration and notifications. */

import { button } from "../ui/controls.js";
import { h, setText, svg } from "../ui/dom.js";
import { choose, wants } from "./choices.js";
import { hasNotifications, notificationsAreOn, notify } from "./notification.js";
import { canSound, sound } from "./sound.js";
import { canVibrate, vibrate } from "./vibration.js";

const SPEAKER = "M4 9.5h3.5L12 5.5v13l-4.5-4H4z";
const WAVES = "M15.5 9.5a3.5 3.5 0 0 1 0 5M18 6.5a7.5 7.5 0 0 1 0 11";
const CROSS = "M16 9.5l5 5M21 9.5l-5 5";
const SAMPLE_MS = 5000;
const BLOCKED = "Notifications are blocked for this site. Allow them in the browser's site settings.";

/** An icon that turns the sound off and on. */
export function muteButton() {
  const el = button("Mute", () => setSound(!wants("sound")), { bare: true, kind: "quiet" });
  el.append(svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path")));
  el.hidden = !canSound();
  return soundControl(el);
}

/** A tick box for each kind of alert. One that this browser lacks says so. */
export function alertSettings() {
  const sounds = option(
    "Sounds",
    wants("sound"),
    canSound() ? "" : "This browser cannot play them.",
    setSound,
  );
  if (canSound()) soundControl(sounds.box);
  const lack = canVibrate() ? "" : "This device or browser cannot vibrate.";
  const vibration = option("Vibration", wants("vibration"), lack, (isOn) => {
    choose("vibration", isOn);
    vibrate([80]);
  });
  const legend = h("legend", null, "Sounds and calls");
  return h("fieldset", "choice", legend, sounds.el, vibration.el, notificationOption().el);
}

/**
 * @param {string} label
 * @param {boolean} isOn
 * @param {string} lack Why it cannot be had here, if so.
 * @param {(isOn: boolean) => unknown} change
 */
function option(label, isOn, lack, change) {
  const box = h("input", { type: "checkbox", checked: isOn && !lack, disabled: Boolean(lack) });
  box.addEventListener("change", () => change(box.checked));
  const note = h("p", { class: "muted fine", role: "status" }, lack);
  return { box, note, el: h("div", null, h("label", "check", box, label), note) };
}

function notificationOption() {
  let lack = "";
  if (!isSecureContext) lack = "Browsers allow them only over HTTPS, and this site uses plain HTTP.";
  else if (!hasNotifications()) lack = "This browser cannot show them.";
  const row = option("Notifications when this tab is hidden", notificationsAreOn(), lack, async (isOn) => {
    const problem = isOn ? await tryNotifications() : "";
    row.box.checked = isOn && !problem;
    choose("notifications", row.box.checked);
    setText(row.note, problem);
  });
  if (!lack && Notification.permission === "denied") setText(row.note, BLOCKED);
  return row;
}

/** Ask for permission, and show a sample, which is the only way to learn that they work. Says what failed. */
async function tryNotifications() {
  const permission = await Notification.requestPermission();
  if (permission === "denied") return BLOCKED;
  if (permission !== "granted") {
    return "The browser was not given permission. Tick the box to be asked again.";
  }
  const body = "You will get one when a race, a match or an invitation is waiting.";
  const isShown = notify("Notifications are on", body, AbortSignal.timeout(SAMPLE_MS));
  return isShown ? "" : "This browser cannot show them from a page.";
}

/** @param {boolean} isOn */
function setSound(isOn) {
  choose("sound", isOn);
  redrawSoundControls();
  sound("home");
}

/** Mark a control as one that shows whether sound is on. @template {Element} E @param {E} el */
function soundControl(el) {
  el.setAttribute("data-sound", "");
  drawSoundControl(el);
  return el;
}

/** @param {Element} el */
function drawSoundControl(el) {
  const isOn = wants("sound");
  if (el instanceof HTMLInputElement) el.checked = isOn;
  else el.setAttribute("aria-pressed", String(!isOn));
  el.querySelector("path")?.setAttribute("d", SPEAKER + (isOn ? WAVES : CROSS));
}

function redrawSoundControls() {
  document.querySelectorAll("[data-sound]").forEach(drawSoundControl);
}

// Another tab may mute.
addEventListener("storage", redrawSoundControls);
