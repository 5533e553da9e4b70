/**
 * The page's one state. `host` holds the latest message of each kind from Morpion, and `page` holds what only this page
 * knows. Views are functions of this state, and keep nothing of their own.
 */

import { loadSetting } from "./browser-storage.js";

/** @import * as Protocol from "./protocol.js" */

/**
 * @template {Protocol.Reply["type"]} Type
 * @typedef {Extract<Protocol.Reply, {type: Type}>} Reply
 */

/**
 * @typedef {"robots" | "team" | "class" | "lab" | "past" | "lesson"} Tab
 * @typedef {{robots: Protocol.RobotView[], pen: Protocol.PenView | null, points: (number[] | null)[], inkPath: string}} Scene
 *   A scene with all of its ink so far, both as points and as SVG path data.
 * @typedef {{first: Protocol.Mark, moves: number[], made: number}} Variation A sequence of moves, of which only the first
 *   `made` are on the board. The others can be redone.
 * @typedef {{text: string, label: string, onYes: () => void, otherwise?: {label: string, act: () => void}}} Question
 * @typedef {{name: string, text: string | null, isRefused: boolean}} FileResult `text` is null while the file is loading.
 * @typedef {"starting" | "other_tab" | "storage_forbidden" | "storage_full" | "failed"} SiteCondition
 * @typedef {{
 *   condition: SiteCondition | null, obstacle: "no_serial" | "insecure" | "firefox" | null,
 *   portFailure: "ports.none_chosen" | "ports.forbidden" | null, worksOffline: boolean, hasNewVersion: boolean
 * }} Site `obstacle` is the reason why this browser cannot reach real robots.
 * @typedef {typeof state} State
 */

/** @type {Scene} */
export const NO_SCENE = { robots: [], pen: null, points: [], inkPath: "" };

/** What this page knows about its team, before it has entered one. */
export function outsideATeam() {
  return {
    token: "",
    /** The token of the remembered team that the pupils have said they are not. */
    declinedToken: "",
    work: /** @type {Protocol.Work | null} */ (null),
    /** The latest version of the work that the host is known to have had, and that `work` builds on. */
    base: /** @type {Partial<Protocol.Work>} */ ({}),
    /** The versions that have been sent since `base`. */
    sent: /** @type {{edit: number, work: Protocol.Work}[]} */ ([]),
    /** The number of the latest edit, which increases with each change. It shows whether a report is for the current work. */
    edit: 0,
    /** The number of the latest edit that has come from the host. */
    receivedEdit: 0,
    /** Whether the team has yet to choose between this device's change and another device's. Nothing is sent meanwhile. */
    isInConflict: false,
    isLeaving: false,
    saveTimer: 0,
    /** How far a requested hand-in has got. It waits for the connection and for the grade. */
    handIn: /** @type {"waiting" | "sent" | null} */ (null),
    playerToHandIn: "",
    /** The editor that the team has chosen to look at. It does not decide which player the team has. */
    editor: /** @type {"cards" | "code" | null} */ (null),
    /** The most steps that the team has reached since it entered, or null before the first report. */
    bestSteps: /** @type {number | null} */ (null),
    /** A mark's first point. A single point is not a valid mark, so it is not sent to the host. */
    firstPoint: /** @type {[number, number] | null} */ (null),
    /** The marks that Undo brings back, with the latest last. */
    earlierMarks: /** @type {Protocol.TeamMark[]} */ ([]),
    /** The path of the pointer that is drawing the mark, in the units of the mark's grid. */
    stroke: /** @type {Protocol.TeamMark | null} */ (null),
    /** The lost game that is shown, and how many of its moves have been taken back. */
    lostGame: { moves: "", movesBack: 0 },
    studio: {
      /** The step whose task is shown, or null for the first that the team has not passed. */
      step: /** @type {Protocol.StudioStep | null} */ (null),
      /** The robot whose editor is shown, or null for the robot of the step. */
      editor: /** @type {Protocol.Role | null} */ (null),
      isChecking: false,
      /** The program for which a check was last asked, to notice that it has been edited since. */
      checked: /** @type {string | null} */ (null),
      report: /** @type {Protocol.CheckReport | null} */ (null),
      /** The moment of the report's replay that is shown, or null while the live table is shown. */
      moment: /** @type {number | null} */ (null),
      comparison: /** @type {Protocol.Comparison | "running" | null} */ (null),
      speed: 1,
      isImperfect: false,
      /** The programs that the live table runs, to notice that they have been edited since. */
      running: "",
      pressBegan: 0,
      soundsPlayed: 0,
      scene: NO_SCENE,
      table: /** @type {Protocol.LiveTableView | null} */ (null),
    },
    trial: { moves: /** @type {number[]} */ ([]), playerBegins: false, choice: /** @type {Protocol.ExplainedMove | null} */ (null) },
  };
}

export const state = {
  language: "en",
  languages: /** @type {{tag: string, name: string}[]} */ ([]),
  /** The catalogue of the chosen language. */
  words: /** @type {Record<string, string>} */ ({}),
  /** What is particular to the static site. It is null if a host serves the page. */
  site: /** @type {Site | null} */ (null),
  /** The simulated world of `sim --web`. It is null on the classroom's page. */
  world: /** @type {import("./world/view.js").World | null} */ (null),

  host: {
    isOffline: false,
    mayAct: false,
    geometry: /** @type {Protocol.Geometry | null} */ (null),
    classroom: /** @type {Protocol.state | null} */ (null),
    scene: NO_SCENE,
    /** The answers to "why", by position and path. A question that is not yet answered has an empty list. */
    branches: /** @type {Map<string, Protocol.Branch[]>} */ (new Map()),
    past: /** @type {Reply<"matches"> | null} */ (null),
    replay: /** @type {Reply<"replay" | "lab_replay"> | null} */ (null),
    class: /** @type {Protocol.ClassView | null} */ (null),
    team: /** @type {Protocol.TeamView | null} */ (null),
    practiceScene: NO_SCENE,
    /** The names that a Thymio's program can use without declaring them. Null until the studio has asked for them. */
    thymioNames: /** @type {string[] | null} */ (null),
    tournamentGames: /** @type {Protocol.ReplayedGame[]} */ ([]),
  },

  page: {
    /** Whether this is the page at /join, which has only a team's rights. */
    isForATeam: location.pathname === "/join",
    isOnTheHost: ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname),
    tab: /** @type {Tab} */ ("robots"),
    /** The view that is open within each tab. The page's address is made of the tab and its part. */
    parts: /** @type {Record<Tab, string>} */ ({ robots: "", team: "", class: "", lab: "", past: "", lesson: "" }),
    dialog: /** @type {"menu" | "room" | "classes" | "erase" | "hand-ins" | null} */ (null),
    question: /** @type {Question | null} */ (null),
    toast: { text: "", timer: 0 },
    isFullScreen: false,
    isMuted: true,
    /** Whether the room's QR code is to be shown as soon as the room is open. */
    wantsRoomCode: false,
    /** What has been typed or chosen in each form field, by the field's id. */
    fields: /** @type {Record<string, string | undefined>} */ ({}),
    /** Whether each collapsible section is open, by its id, once it has been clicked. */
    sections: /** @type {Record<string, boolean | undefined>} */ ({}),
    /** The index of the cell that is in the Tab order, by the id of its grid. */
    cursors: /** @type {Record<string, number | undefined>} */ ({}),
    /** Whether a move has been sent and the host has not answered yet. Another click would be for an unseen position. */
    isSendingMove: false,
    fileResults: /** @type {FileResult[]} */ ([]),

    /**
     * The teacher's progress in setting up. `hasCalibration` is true once she has chosen this drawer's calibration
     * values: those of the stored `calibration`, or else those of an average robot.
     * @type {{stage: string, calibration?: string, hasCalibration?: boolean}}
     */
    setup: JSON.parse(loadSetting("set-up") ?? '{"stage": ""}'),
    /** The message ids of the prompt that is shown during the search for robots, and of the one that will replace it. */
    searchPrompt: { shown: "find.checking", next: "find.checking", timer: 0 },
    /** The player that has been chosen in the list with the id `field`, until the host has answered. */
    seatChoice: { field: "", player: "", isByKeys: false, timer: 0 },
    why: {
      looksBack: false,
      /** The moves that the class is trying, or null while the board follows the game. */
      whatIf: /** @type {Variation | null} */ (null),
      showsValues: false,
      /** The moves that lead from the board's position to the open node of the search tree. */
      path: /** @type {number[]} */ ([]),
    },
    /** The index of the exchange that "What did the robots say?" shows, or null for the latest. */
    exchange: /** @type {number | null} */ (null),
    past: { page: 0, step: 0, requested: "" },
    lab: {
      /** The game and the players that are chosen for the next game. They never affect the present one. */
      next: { game: "", players: /** @type {string[]} */ ([]) },
      isCurtainOpen: false,
    },

    /** Whether the person at the static site has said that she is the teacher. A host checks a key instead. */
    isTeacherOnTheSite: loadSetting("is teacher") !== null,
    team: outsideATeam(),
    /** The teams of the current class that this device has been in, or null until the host has answered. */
    knownTeams: /** @type {Protocol.RecognizedTeam[] | null} */ (null),
    /** Whether this device waits for the host to accept or reject its token. */
    isEntering: false,
    /** The card that is being dragged, and the place among the team's rules at which it would be dropped. */
    drag: /** @type {{card: Protocol.Card, from: number[], at: number[] | null, place: number | null} | null} */ (null),
    /** The caret's position in each code editor, by the editor's id. */
    carets: /** @type {Record<string, number | undefined>} */ ({}),
    lastEditorKey: "",
    celebration: { text: "", count: 0, timer: 0 },
    class: {
      /** The team whose dialog is open, with its invitation code and its program if the teacher has asked for them. */
      opened: /** @type {{id: number, code?: string, source?: {text: string, version: string}} | null} */ (null),
      invitations: /** @type {Protocol.Invitation[] | null} */ (null),
      opensRoom: false,
      savedBeforeErasing: false,
      /** The id and the name of the class that is shown. */
      shownClass: "",
      /** Identifies the tournament that is shown, and its verdict. */
      shownTournament: "",
      /** `requested` identifies the tournament and the teams whose games were asked for. With `made` null, the game plays by itself. */
      replay: { requested: "", game: 0, made: /** @type {number | null} */ (null) },
    },
  },
};

/** The sheet's measurements. No view that needs them is drawn before the host has sent them. */
export function geometry() {
  return /** @type {Protocol.Geometry} */ (state.host.geometry);
}
