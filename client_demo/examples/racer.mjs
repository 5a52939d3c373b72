// A bot that races by asking for hints, in a room that allows them: node racer.mjs URL CODE NAME
/* global console, process */
import { randomUUID } from "node:crypto";
import { decode, encode } from "@msgpack/msgpack";
import WebSocket from "ws";

const [url, code, name] = process.argv.slice(2);
const socket = new WebSocket(`${url.replace(/^http/, "ws")}/ws/rooms/${code}`, "freecell.v1");
const send = (message) => socket.send(encode(message));
let seat, epoch, phase;

function fail(why) {
  console.error(why);
  process.exit(1);
}

socket.on("open", () => {
  // The first hello takes the name. To use it again, give the same token.
  send({ t: "hello", name, token: process.env.TOKEN ?? randomUUID(), bot: true });
  send({ t: "join", client: randomUUID().slice(0, 8) });
  send({ t: "ready" });
});

socket.on("message", (frame) => {
  const message = decode(frame);
  if (message.t === "seat") {
    ({ seat, epoch } = message);
  } else if (message.t === "snapshot" && message.room.phase !== phase) {
    phase = message.room.phase;
    if (phase === "running") send({ t: "hint" });
    if (phase === "finished") for (const racer of message.racers) console.log(racer.place, racer.name);
    if (phase === "finished" || phase === "cancelled") socket.close();
  } else if (message.t === "hint") {
    send(message.move ? { t: "act", epoch, n: message.after + 1, action: message.move } : { t: "forfeit" });
  } else if (message.t === "m" && message.s === seat && message.h < 52) {
    send({ t: "hint" });
  } else if (message.t === "error" && message.code !== "wrong_phase") {
    fail(message.message); // A wrong phase only means that the race ended first.
  }
});

socket.on("error", (error) => fail(error.message));
socket.on("close", () => phase === "finished" || fail("The race was cancelled, or the connection was lost."));
