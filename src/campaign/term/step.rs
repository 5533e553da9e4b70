//! The steps that can happen during a simulated school term, and how they are chosen at random.

use serde_json::{Value, json};

use super::host::{TABLETS, TEACHER};
use crate::classroom::workshop::VisitorId;
use crate::games::rules::Cell;
use crate::robots::table::Role;
use crate::simulator::random::Random;

const NAMES: [&str; 4] = ["Lions", "Owls", "Zèbres", ""];
/// The names that the teacher gives to classes and to teams. One of them is also the name of a tablet's team.
const CLASSES: [&str; 4] = ["Class 1", "8B", "Lions", ""];
const PLAYERS: [&str; 7] = ["human", "random", "negamax:1", "negamax", "master", "team:1", "team:2"];
const SIDES: [&str; 2] = ["cross", "square"];

#[derive(Debug)]
pub enum TermStep {
    /// The teacher does what the page asks, until the next move is accepted.
    PlayAMove,
    /// The teacher does what the page asks, until a game's result appears.
    PlayToAResult,
    /// The teacher does what the page asks, until the page shows the last step of setting up real robots.
    SetUp,
    /// The teacher's page sends this JSON action to the classroom.
    Click(Value),
    /// This visitor (the teacher or a tablet) sends this JSON action to the workshop.
    Workshop(VisitorId, Value),
    /// A tablet joins the class if necessary, and saves a program that plays the first free cell from `offset` on. With
    /// `hands_in`, it then hands the program in.
    Save {
        tablet: VisitorId,
        offset: usize,
        hands_in: bool,
    },
    /// The teacher loads the journal file of a match that was interrupted on another computer.
    LoadMatch {
        is_simulated: bool,
    },
    Wait {
        seconds: u64,
    },
    /// Morpion is killed or closed cleanly, then `changes` are applied, and then Morpion starts again. With
    /// `names_a_file`, it is started with a program file as the squares' player.
    Restart {
        is_killed: bool,
        changes: Vec<TermChange>,
        names_a_file: bool,
    },
    Change(TermChange),
}

/// A change in the host's environment. It may happen while the host is running, or during a restart.
#[derive(Clone, Copy, Debug)]
pub enum TermChange {
    NextDay,
    /// The computer moves to the network with this id. All networks give the computer the same IP address.
    Network(u8),
    SwitchOff(Role),
    /// Both robots are unplugged, and come back under each other's port names.
    ReorderPorts {
        are_switched_off: bool,
    },
    CopyDataFolder,
    /// Leaves only `free_bytes` of space on the disk. `None` removes the limit.
    FillDisk {
        free_bytes: Option<usize>,
    },
}

impl TermStep {
    /// Picks a random step. `state` is what the page shows. Most steps suit the page's current stage, but some send an
    /// action that belongs to any stage.
    pub fn random(state: Option<&Value>, rng: &mut Random) -> Self {
        let stage = state.and_then(|state| state["stage"].as_str());
        match (rng.below(100), stage) {
            (0..14, _) | (_, None) => Self::Restart {
                is_killed: rng.happens(50.0),
                changes: (0..rng.below(3)).map(|_| TermChange::random(rng)).collect(),
                names_a_file: rng.happens(20.0),
            },
            (14..22, _) => Self::Change(TermChange::random(rng)),
            (22..29, _) => Self::Save {
                tablet: rng.pick(&TABLETS),
                offset: rng.below(9),
                hands_in: rng.happens(80.0),
            },
            (29..33 | 97.., _) => Self::Workshop(TEACHER, teachers_action(rng)),
            (33..35, _) => Self::Workshop(rng.pick(&TABLETS), teams_action(rng)),
            (35..37, _) => Self::LoadMatch {
                is_simulated: rng.happens(50.0),
            },
            (37..39, _) => Self::Wait {
                seconds: rng.pick(&[1, 8, 20]),
            },
            (39..46, _) => Self::Click(action_at_any_stage(rng)),
            (46..47, _) => Self::Click(setup_action(rng)),
            (47..48, _) => Self::Click(match_action(rng)),
            (48..66, Some("match")) => Self::Click(match_action(rng)),
            (48..70, Some("welcome" | "finding")) => Self::Click(welcome_action(rng)),
            (70..78, Some("welcome" | "finding")) => Self::SetUp,
            (48..88, Some("ready")) => Self::Click(setup_action(rng)),
            (88.., _) => Self::PlayToAResult,
            _ => Self::PlayAMove,
        }
    }
}

impl TermChange {
    fn random(rng: &mut Random) -> Self {
        match rng.below(10) {
            0 => Self::NextDay,
            1 => Self::Network(rng.below(2) as u8),
            2 | 3 => Self::SwitchOff(rng.pick(&Role::BOTH)),
            4 | 5 => Self::ReorderPorts {
                are_switched_off: rng.happens(60.0),
            },
            6 => Self::CopyDataFolder,
            7 => Self::FillDisk {
                free_bytes: Some(rng.pick(&[0, 0, 100, 1000, 100_000])),
            },
            _ => Self::FillDisk { free_bytes: None },
        }
    }
}

fn match_name(rng: &mut Random) -> String {
    format!("{}{}", rng.pick(&["", "sim-"]), 1 + rng.below(3))
}

fn cell(rng: &mut Random) -> i16 {
    rng.pick(&Cell::all().collect::<Vec<_>>()).xy()
}

fn welcome_action(rng: &mut Random) -> Value {
    let actions = [
        json!({ "action": "simulate" }),
        json!({ "action": "find" }),
        json!({ "action": "leave" }),
        json!({ "action": "carry_on", "match": match_name(rng) }),
        json!({ "action": "carry_on", "match": "1" }),
        json!({ "action": "seat_both", "cross": "team:1", "square": rng.pick(&PLAYERS) }),
    ];
    rng.pick(&actions)
}

fn setup_action(rng: &mut Random) -> Value {
    let actions = [
        json!({ "action": "calibrate", "name": "drawer" }),
        json!({ "action": "flash", "erase": rng.happens(30.0) }),
        json!({ "action": "start", "calibration": rng.pick(&[None, Some("drawer")]) }),
        json!({ "action": "start", "resume": true, "calibration": rng.pick(&[None, Some("drawer")]) }),
        json!({ "action": "start", "match": match_name(rng) }),
        json!({ "action": "leave" }),
    ];
    rng.pick(&actions)
}

fn match_action(rng: &mut Random) -> Value {
    let buttons = ["left", "right", "center", "backward", "forward"];
    match rng.below(10) {
        0 | 1 => json!({ "action": "team", "mark": rng.pick(&SIDES), "name": rng.pick(&NAMES) }),
        2 | 3 => json!({ "action": "seat", "mark": rng.pick(&SIDES), "player": rng.pick(&PLAYERS) }),
        4 => json!({ "action": "seat_both", "cross": rng.pick(&PLAYERS), "square": rng.pick(&PLAYERS) }),
        5 => json!({ "action": rng.pick(&["leave", "reset_score"]) }),
        6 => json!({ "action": "press", "button": rng.pick(&buttons) }),
        7 => json!({ "action": rng.pick(&["play", "pause"]), "xy": cell(rng), "paused": rng.happens(50.0) }),
        8 => json!({ "action": rng.pick(&["keep_score", "set_up", "abandon"]) }),
        _ => json!({ "action": rng.pick(&["begin", "step", "redraw", "mark_is_there", "put_back", "dismiss"]) }),
    }
}

fn action_at_any_stage(rng: &mut Random) -> Value {
    let lab_actions = [
        "lab_play",
        "lab_seat",
        "lab_take_back",
        "lab_pause",
        "lab_step",
        "lab_pace",
        "lab_close",
        "lab_replay",
    ];
    match rng.below(8) {
        0..4 => json!({ "action": "open_room" }),
        4 => json!({ "action": rng.pick(&["close_room", "why"]), "first": "cross", "moves": [22, 11, 21, 23] }),
        5 => {
            json!({ "action": rng.pick(&["replay", "save_match", "save_calibration"]), "match": match_name(rng), "name": "drawer" })
        }
        6 => json!({ "action": "lab_start", "game": "tictactoe", "players": ["human", "random"] }),
        _ => json!({
            "action": rng.pick(&lab_actions), "move": cell(rng).to_string(), "seat": 0, "player": "human",
            "paused": rng.happens(50.0), "seconds": 0, "number": 1,
        }),
    }
}

/// Returns a random workshop action of the teacher. The JSON always has the fields of every such action, and the
/// workshop ignores those that it does not need.
fn teachers_action(rng: &mut Random) -> Value {
    let actions = [
        "open",
        "new_class",
        "new_class",
        "switch_class",
        "switch_class",
        "switch_class",
        "rename_class",
        "save_class",
        "invite_all",
        "show_tournament",
        "draw_lots",
        "take_hand_ins",
        "rename",
        "remove",
        "remove_empty",
        "invite",
        "read",
        "import",
        "tournament",
        "games",
        "no_such_action",
        "save_results",
        "erase",
    ];
    json!({
        "action": rng.pick(&actions), "open": rng.happens(50.0), "team": 1 + rng.below(3), "teams": [1, 2],
        "name": rng.pick(&CLASSES), "number": 1 + rng.below(2), "text": super::seat_check::player_source(rng.below(9)),
    })
}

fn teams_action(rng: &mut Random) -> Value {
    let actions = [
        "join",
        "redeem",
        "exit",
        "ask",
        "practice_begin",
        "practice_play",
        "practice_end",
        "hand_in",
        "open_hand_in",
        "save_file",
    ];
    json!({
        "action": rng.pick(&actions), "name": rng.pick(&NAMES), "code": "ABCD2345", "moves": [cell(rng)],
        "player_begins": rng.happens(50.0), "xy": cell(rng), "number": rng.below(3),
    })
}
