/** Which stage a room is at for its viewer. The lobbies run at once, and the rest when they are needed. */

import { loadInBackground, loadModule, reloadIfUpgraded } from "../net/modules.js";
import { inviteControl } from "../online/invite.js";
import { lobbyStage } from "../room/lobby.js";
import { quickCalledOff, quickLobby } from "../room/quick.js";
import { trialOf } from "../room/way-back.js";
import { button } from "../ui/controls.js";
import { loading, notice } from "../ui/layout.js";

/**
 * @import { Room } from "../state/room.js"
 * @import { Stage } from "./room.js"
 */

const [RACE, WATCH, RESULTS] = ["room/race.js", "room/watch.js", "room/results.js"];
const [PLAY_OUT, GAME, TRY] = ["room/play-out.js", "tournament/game-room.js", "trial/try-room.js"];

/** @type {Stage} */
const invitingLobby = (room, chat, signal) => lobbyStage(room, chat, signal, inviteControl(room, signal));

/** @type {Stage} */
const loadingStage = () => ({ el: loading("Loading…"), update() {} });

/** @type {Stage} */
function reloadStage() {
  const reload = button("Reload", () => location.reload(), { kind: "primary" });
  return {
    el: notice("This page needs a reload", "You keep your seat and your moves.", reload),
    update() {},
  };
}

/** @param {Room} room @param {() => void} changed Called when a stage that was waited for has loaded. */
export function roomStages(room, changed) {
  /** By name. Null while it loads. @type {Map<string, any>} */
  const modules = new Map();
  let hasFailed = false;

  /** @param {string} name @param {(module: any) => Stage} pick @returns {Stage} */
  function from(name, pick) {
    if (!modules.has(name)) {
      modules.set(name, null);
      loadModule(name)
        .catch(() => loadInBackground(name))
        .then((module) => modules.set(name, module))
        .catch((error) => (hasFailed = !reloadIfUpgraded(error)))
        .then(changed);
    }
    const module = modules.get(name);
    if (module) return pick(module);
    return hasFailed ? reloadStage : loadingStage;
  }

  /** @returns {Stage} */
  function current() {
    const { info, me } = room;
    if (room.playOut?.isShown) return from(PLAY_OUT, (module) => module.playOutStage);
    if (trialOf(info)) return from(TRY, (module) => module.tryStageOf(info));
    if (info.phase === "open") {
      if (info.fixture) return from(GAME, (module) => module.gameLobby);
      return info.quick ? quickLobby : invitingLobby;
    }
    if (info.phase === "finished") {
      if (info.fixture) return from(GAME, (module) => module.gameResults);
      return from(RESULTS, (module) => module.resultsStage);
    }
    if (info.phase === "cancelled") {
      if (info.fixture) return from(GAME, (module) => module.gameCalledOff);
      return info.quick ? quickCalledOff : from(RESULTS, (module) => module.cancelledStage);
    }
    if (me?.status === "waiting" || me?.status === "racing") return from(RACE, (module) => module.raceStage);
    return from(WATCH, (module) => module.watchStage);
  }

  /** Load the stages still to come, so that neither a start nor an end waits for the network. */
  async function loadAhead() {
    const names = room.isOver ? [] : room.me ? [RACE, WATCH, RESULTS] : [WATCH, RACE, RESULTS];
    for (const name of [...names, PLAY_OUT]) {
      const module = await loadInBackground(name).catch(() => null);
      if (!module) return;
      modules.set(name, module);
    }
  }

  return { current, loadAhead };
}
