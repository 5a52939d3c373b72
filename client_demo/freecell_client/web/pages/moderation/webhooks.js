/** The owner's webhooks: where announcements go, and how their delivery is doing. */

import { hintedField } from "../../events/asking.js";
import { readWebhooks } from "../../net/events.js";
import { Refusal } from "../../net/protocol.js";
import { askAsPlayer } from "../../state/hosting.js";
import { Polled } from "../../state/polled.js";
import { attempt, button, copyFrom, form } from "../../ui/controls.js";
import { confirmed } from "../../ui/dialog.js";
import { fill, h, keyedList, redrawing } from "../../ui/dom.js";
import { panel } from "../../ui/layout.js";
import { tag } from "../../ui/people.js";
import { toast } from "../../ui/toast.js";
import { counted, moment, sentence } from "../../ui/wording.js";
import { token, when } from "./parts.js";

/** @import { Webhook } from "../../net/types.js" */

const REFRESH_MS = 5000;

/** @param {AbortSignal} signal */
export async function webhooksTab(signal) {
  const polled = new Polled(
    () => readWebhooks(token()),
    () => REFRESH_MS,
    signal,
  );
  const refresh = () => polled.refresh();
  const list = h("div", "panes");
  const draw = keyedList(
    list,
    (/** @type {Webhook} */ { id }) => id,
    (webhook) => card(webhook, refresh),
  );
  polled.listen(() => {
    draw(polled.latest?.webhooks ?? []);
    list.hidden = !list.hasChildNodes();
  });
  await refresh();
  if (polled.failure) throw polled.failure;
  return h("div", "panes", list, addingPanel(refresh));
}

/** An address may be a secret, so no draft of it is stored. @param {() => Promise<void>} refresh */
function addingPanel(refresh) {
  const address = h("input", {
    inputmode: "url",
    autocomplete: "off",
    spellcheck: "false",
    maxlength: 1000,
    placeholder: "https://…",
  });
  async function add() {
    if (!address.value.trim()) throw new Refusal("malformed", "paste the webhook's address first");
    await askAsPlayer({ t: "add_webhook", url: address.value });
    address.value = "";
    toast("The webhook is added. Send a test to try it.");
    await refresh();
  }
  const hint =
    "In Discord it is under a channel's settings, Integrations, Webhooks. Any other address gets signed JSON.";
  return panel(
    "Add a webhook",
    h("p", "muted", "The server posts news of listed events to it: when one is created, starts and ends."),
    form(
      "stack act-form",
      add,
      hintedField("Address", address, hint),
      h("div", "row", button("Add the webhook", null, { kind: "primary" })),
    ),
  );
}

/** @param {Webhook} webhook */
function delivery({ host, discord, waiting, dropped, delivered_at, retry_at }) {
  /** @param {string} term @param {import("../../ui/dom.js").Child} value */
  const pair = (term, value) => h("div", null, h("dt", null, term), h("dd", null, value));
  return [
    h(
      "h2",
      null,
      host,
      " ",
      tag(discord ? "Discord" : "JSON"),
      " ",
      retry_at !== null && tag("Failing", "warn"),
    ),
    h(
      "dl",
      "pairs",
      pair("Last delivery", delivered_at === null ? "None yet" : when(delivered_at)),
      pair("Waiting", waiting),
      pair("Dropped", dropped),
      retry_at !== null && pair("Next try", moment(retry_at)),
    ),
  ];
}

/** @param {string} secret */
function secretField(secret) {
  const el = h("div", "joined");
  const input = h("input", { readonly: true, value: secret, "aria-label": "Signing secret" });
  const show = button(
    "Show the secret",
    () => {
      fill(
        el,
        input,
        button("Copy", () => copyFrom(input, "secret")),
        hide,
      );
      input.focus();
    },
    { kind: "small", icon: "eye" },
  );
  const hide = button("Hide", () => {
    fill(el, show);
    show.focus();
  });
  return fill(el, show);
}

/** @param {Webhook} webhook @param {() => Promise<void>} refresh */
function card({ id, host, secret, from_option }, refresh) {
  const [facts, summary, causes] = [h("div", "stack"), h("summary"), h("ul", "audit")];
  const failed = h("details", null, summary, causes);
  const verdict = h("p", { role: "status" });
  const drawFacts = redrawing(facts, delivery);
  const drawFailures = redrawing(causes, (/** @type {Webhook["failures"]} */ failures) => {
    fill(summary, counted(failures.length, "recent failure"));
    failed.hidden = !failures.length;
    return failures.map(([at, cause]) => h("li", null, when(at), h("span", null, sentence(cause))));
  });

  /** @param {string} look @param {string} words */
  const say = (look, words) => (fill(verdict, words).className = look);
  async function test() {
    say("muted", "Sending…");
    await attempt(
      () =>
        askAsPlayer({ t: "try_webhook", webhook: id }).then(() => say("callout", "The test was delivered.")),
      (why) => say("problem", why),
    );
    await refresh();
  }
  async function remove() {
    const detail = "It gets no more announcements, not even those that are waiting.";
    if (!(await confirmed(`Remove the webhook at ${host}?`, detail, "Remove"))) return;
    await askAsPlayer({ t: "remove_webhook", webhook: id }).then(refresh);
  }

  const el = h(
    "article",
    "panel webhook",
    facts,
    failed,
    secret && secretField(secret),
    from_option &&
      h("p", "muted fine", "The operator set this with --webhook-url, and only they can remove it."),
    h("div", "act-buttons ruled", button("Send a test", test), !from_option && button("Remove", remove)),
    verdict,
  );
  /** @param {Webhook} latest */
  function update(latest) {
    drawFacts(latest);
    drawFailures(latest.failures);
  }
  return { el, update };
}
