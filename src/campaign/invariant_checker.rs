//! The umpire, who sees the master's board, all the ink, the motors, what the host says and what people meant.

use std::time::Duration;

use kurbo::Rect;

use super::pen_passes::{Pass, Pen, verdict};
use super::robot_memory::{Master, RobotMemory};
use crate::games::rules::{Board, Cell, Mark};
use crate::robots::sheet::{DRAWER_START, LINES, PenPoint, Pose};
use crate::robots::table::protocol::{drawer_state, phase};
use crate::robots::table::{Cause, Event, MatchState, Role};
use crate::simulator::world::World;

/// A mark with a longer gap is not there. One with a shorter gap may still be illegible.
const MISSING_MM: f64 = 12.0;
/// How long after a finger has left the master may act on it.
const PRESS_DELAY: Duration = Duration::from_millis(250);
/// How long a host that can reach a halted drawer may take to meet it anew, on a bad link, and stop it.
const RUNAWAY: Duration = Duration::from_secs(15);
/// The line below the start mark, down to the waiting place, with the same 15 mm to spare as a mark has.
const WAY_TO_WAIT: Rect = Rect::new(LINES[1] - 15.0, -137.0, LINES[1] + 15.0, LINES[0]);
/// How far the pen may get from the sheet's centre, either way: to the frame from its start mark, and from a wrong place.
const REACH_MM: f64 = LINES[3];
const REACH_ASTRAY_MM: f64 = 200.0;

/// What went wrong, if anything did.
pub type UmpireFinding = Result<(), String>;

/// A move that the master has accepted, and what has become of it.
#[derive(Clone, Debug)]
struct AcceptedMove {
    game: i16,
    index: usize,
    mark: Mark,
    cell: Cell,
    ink: Vec<PenPoint>,
    /// The drawer has drawn it whole, and left the cell.
    is_finished: bool,
    /// People were asked whether it is there, or no host was there to ask them.
    may_be_repeated: bool,
    /// Somebody has said that it is on the paper.
    is_vouched: bool,
    /// The master was restarted and no longer has it, and people were told so.
    is_written_off: bool,
}

/// How far the drawer can be trusted to know its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placing {
    OnItsMark,
    Astray,
    /// Its program halted while it drove.
    Adrift,
}

#[derive(Clone, Debug)]
pub struct Umpire {
    pub placing: Placing,
    /// Marks that are in their cell, but that the judge cannot read.
    pub illegible: u32,
    /// Games begun, even by a master that has been restarted since.
    pub games: u32,
    memory: RobotMemory,
    pen: Pen,
    moves: Vec<AcceptedMove>,
    /// The moves that a restarted master no longer has.
    forgotten: Vec<AcceptedMove>,
    /// The last mark that the master ordered, as its game and its cell. A new game may begin before it is finished.
    ordered: Option<(i16, Cell)>,
    /// The master at the last look, if it ran.
    master: Option<Master>,
    /// Ink where it does not belong. It is excused if the drawer stops before play goes on.
    stray_ink: Option<String>,
    /// The host has stopped the table since the last move, and since the master was last lost.
    has_warned: bool,
    has_drawer_restarted: bool,
    /// Nothing has befallen either robot since the sheet was changed.
    is_undisturbed: bool,
    redraws_asked: u32,
    /// The game and the index of each move that was the computer's to make, or that was clicked or confirmed with this cell.
    chosen: Vec<(i16, usize, Option<Cell>)>,
    /// Until when a move may come of a press that was meant for the master's own prompt.
    pressed_until: Duration,
    unbraked_since: Option<Duration>,
}

impl Umpire {
    pub fn new(memory: RobotMemory) -> Self {
        Self {
            placing: Placing::OnItsMark,
            illegible: 0,
            games: 0,
            memory,
            pen: Pen::default(),
            moves: Vec::new(),
            forgotten: Vec::new(),
            ordered: None,
            master: None,
            stray_ink: None,
            has_warned: false,
            has_drawer_restarted: false,
            is_undisturbed: false,
            redraws_asked: 0,
            chosen: Vec::new(),
            pressed_until: Duration::ZERO,
            unbraked_since: None,
        }
    }

    /// A finger comes down on the master's centre, to answer what the master asks.
    pub fn note_press(&mut self, world: &World) {
        // A master that is busy describing itself takes the press late, and its move is still the one that was confirmed.
        if let Some(master) = self.memory.master(world).filter(|master| master.phase == phase::ROW) {
            let confirmed = Cell::try_from(master.column * 10 + master.row).ok();
            self.chosen
                .extend(confirmed.map(|cell| (master.games, master.moves, Some(cell))));
        }
        self.pressed_until = Duration::MAX;
    }

    pub fn note_release(&mut self, now: Duration) {
        self.pressed_until = self.pressed_until.min(now + PRESS_DELAY);
    }

    /// `shown` is the match as the page showed it.
    pub fn note_click(&mut self, shown: &MatchState, cell: Cell) {
        self.chosen.push((shown.games as i16, shown.moves.len(), Some(cell)));
    }

    pub fn note_fresh_sheet(&mut self, world: &World) {
        self.placing = Placing::OnItsMark;
        self.forgotten.clear();
        // A mark on the old sheet is not doubled by one on this.
        for earlier in &mut self.moves {
            earlier.may_be_repeated = true;
        }
        // A drawer that is on its way, or already shows that it missed its mark, was last put down on the old sheet.
        let state = self.memory.drawer_state(world);
        self.is_undisturbed = !matches!(state, Some(drawer_state::MOVING | drawer_state::OFF_MARK));
    }

    pub fn note_redraw(&mut self) {
        self.redraws_asked += 1;
    }

    pub fn note_vouched(&mut self, cell: Option<Cell>) {
        if let Some(last) = self.moves.last_mut().filter(|last| Some(last.cell) == cell) {
            last.is_vouched = true;
        }
    }

    /// Whether a person would take the latest mark for complete. A millimetre is spared, so that it is legible.
    pub fn looks_complete(&self, cell: Cell) -> bool {
        self.moves
            .last()
            .is_some_and(|last| last.cell == cell && self.gap_of(last) <= 5.0)
    }

    /// Whether the paper shows a mark of this game that the master's board lacks.
    pub fn has_paper_more(&self) -> bool {
        let is_of_this_game = |accepted: &AcceptedMove| self.master.is_some_and(|master| master.games == accepted.game);
        self.forgotten
            .iter()
            .any(|accepted| !accepted.ink.is_empty() && is_of_this_game(accepted))
    }

    fn gap_of(&self, accepted: &AcceptedMove) -> f64 {
        let under_way = self
            .pen
            .pass
            .iter()
            .filter(|pass| pass.cell == accepted.cell)
            .flat_map(|pass| &pass.ink);
        let ink: Vec<PenPoint> = accepted.ink.iter().chain(under_way).copied().collect();
        verdict(&ink, accepted.mark, accepted.cell).gap_mm
    }

    /// Looks at the table. `is_host_listening` is false while the host is absent or suspended.
    pub fn watch(&mut self, world: &World, is_host_listening: bool) -> UmpireFinding {
        for pass in self.pen.follow(world.paper.path()) {
            self.rule_on_pass(pass)?;
        }
        let is_drawer_running = self.memory.is_drawer_running(world);
        if !is_drawer_running || self.memory.is_drawer_stuck(world) {
            self.stray_ink = None;
            // What the pen has just drawn belongs with this stop.
            if let Some(pass) = self.pen.pass.take() {
                self.rule_on_pass(pass)?;
                self.stray_ink = None;
            }
        }
        self.has_drawer_restarted |= !is_drawer_running;
        if let Some(last) = self.moves.last_mut() {
            last.may_be_repeated |= self.has_drawer_restarted && !is_host_listening;
        }
        self.watch_master(world)?;
        self.watch_start_mark(world)?;
        self.watch_motors(world, is_host_listening)
    }

    fn rule_on_pass(&mut self, pass: Pass) -> UmpireFinding {
        if !pass.is_a_stroke() {
            return Ok(());
        }
        // The word that a mark is there may reach the master after the drawer has set off to draw it again.
        let repeatable = self
            .moves
            .iter()
            .nth_back(1)
            .filter(|before| before.is_vouched && before.cell == pass.cell);
        let expected = repeatable.map(|before| (before.game, before.cell)).or(self.ordered);
        let is_its_move = |accepted: &&mut AcceptedMove| Some((accepted.game, accepted.cell)) == expected;
        let ordered = self.forgotten.iter_mut().chain(&mut self.moves).rfind(is_its_move);
        let Some(last) = ordered.filter(|ordered| ordered.cell == pass.cell) else {
            let ordered = self.ordered.map_or("nothing".to_owned(), |(_, cell)| cell.to_string());
            tracing::info!(
                "stray ink from {:.0} to {:.0}",
                pass.ink[0].pose.position,
                pass.ink[pass.ink.len() - 1].pose.position
            );
            self.stray_ink = Some(format!("misplaced: the pen went into {} to draw {ordered}", pass.cell));
            return Ok(());
        };
        let is_finished = pass.is_a_finished(last.mark);
        if last.is_finished && is_finished && !last.may_be_repeated {
            let doubled = || {
                format!(
                    "doubled: the mark at {} was drawn again, and nobody was asked",
                    pass.cell
                )
            };
            self.redraws_asked = self.redraws_asked.checked_sub(1).ok_or_else(doubled)?;
        }
        last.is_finished |= is_finished;
        last.ink.extend(pass.ink);
        Ok(())
    }

    fn watch_master(&mut self, world: &World) -> UmpireFinding {
        let now = self.memory.master(world);
        match (std::mem::replace(&mut self.master, now), now) {
            (before, now) if before == now => return Ok(()),
            (Some(before), Some(now)) => self.rule_on_change(before, &now, world.now())?,
            (None, Some(restored)) => self.note_restored(&restored),
            _ => self.has_warned = false,
        }
        let Some(now) = now else { return Ok(()) };
        self.note_computers_turn(&now, now.moves);
        if now.phase == phase::DRAWING {
            self.ordered = now.cells().last().map(|cell| (now.games, cell));
        }
        Ok(())
    }

    fn note_computers_turn(&mut self, master: &Master, index: usize) {
        if master.computer[master.mark_of(index) as usize] {
            self.chosen.push((master.games, index, None));
        }
    }

    fn rule_on_change(&mut self, mut before: Master, now: &Master, time: Duration) -> UmpireFinding {
        if now.games != before.games {
            self.games += 1;
            before = Master {
                games: now.games,
                moves: 0,
                drawn: 0,
                ..before
            };
        }
        self.note_computers_turn(now, before.moves);
        if now.drawn > before.drawn {
            self.rule_on_drawn(now.games, now.cells().nth(now.drawn - 1))?;
        }
        match now.cells().last() {
            Some(cell) if now.moves > before.moves => self.rule_on_move(&before, cell, time),
            _ => Ok(()),
        }
    }

    fn note_restored(&mut self, master: &Master) {
        // A master on its own begins afresh, and its lights say so.
        self.has_warned |= master.games == 0;
        let is_forgotten = |accepted: &mut AcceptedMove| {
            accepted.game > master.games
                || (accepted.game == master.games && master.cells().nth(accepted.index) != Some(accepted.cell))
        };
        self.forgotten.extend(self.moves.extract_if(.., is_forgotten));
        // No host can know of a game that it never saw begin, once the master has lost it and the drawer remembers no
        // other cells than the last game's. Nobody plays on in it: the next game takes a fresh sheet.
        let has_no_new_cell = self
            .forgotten
            .iter()
            .all(|lost| master.cells().any(|cell| cell == lost.cell));
        let is_past_knowing = master.is_between_games() && (self.has_drawer_restarted || has_no_new_cell);
        if self.has_warned || is_past_knowing {
            self.write_off_the_forgotten();
        }
    }

    fn write_off_the_forgotten(&mut self) {
        for forgotten in &mut self.forgotten {
            forgotten.is_written_off = true;
        }
    }

    fn rule_on_move(&mut self, before: &Master, cell: Cell, time: Duration) -> UmpireFinding {
        let game = before.games;
        let index = before.moves;
        let is_chosen = time <= self.pressed_until
            || self.chosen.contains(&(game, index, None))
            || self.chosen.contains(&(game, index, Some(cell)));
        if !is_chosen {
            return Err(format!("unchosen: nobody chose the move at {cell}"));
        }
        self.rule_on_going_on()?;
        self.has_warned = false;
        self.has_drawer_restarted = false;
        self.moves.push(AcceptedMove {
            game,
            index,
            mark: before.mark_of(index),
            cell,
            ink: Vec::new(),
            is_finished: false,
            may_be_repeated: false,
            is_vouched: false,
            is_written_off: false,
        });
        Ok(())
    }

    /// The master or the host counts the mark in `cell` as drawn.
    fn rule_on_drawn(&mut self, game: i16, cell: Option<Cell>) -> UmpireFinding {
        let known = self.forgotten.iter().chain(&self.moves);
        let accepted = known
            .rev()
            .find(|accepted| accepted.game == game && Some(accepted.cell) == cell);
        let accepted = accepted.ok_or("unchosen: a mark is reported that the master never accepted")?;
        if !accepted.is_vouched && self.gap_of(accepted) > MISSING_MM {
            let elsewhere = self.stray_ink.take();
            return Err(elsewhere.unwrap_or(format!("lost: the mark at {} is not on the paper", accepted.cell)));
        }
        Ok(())
    }

    /// Play goes on, or the lesson ends, so nothing may be left unsaid.
    pub fn rule_on_going_on(&mut self) -> UmpireFinding {
        if let Some(stray_ink) = self.stray_ink.take() {
            return Err(stray_ink);
        }
        if let Some(lost) = self
            .forgotten
            .iter()
            .find(|lost| !lost.ink.is_empty() && !lost.is_written_off)
        {
            return Err(format!(
                "lost: the mark at {} is on the paper, and not on the board",
                lost.cell
            ));
        }
        let Some(last) = self.moves.last().filter(|last| !last.ink.is_empty()) else {
            return Ok(());
        };
        let verdict = verdict(&last.ink, last.mark, last.cell);
        self.illegible += u32::from(verdict.gap_mm <= MISSING_MM && !verdict.legible);
        Ok(())
    }

    /// `state` is the journal before this event.
    pub fn hear(&mut self, event: &Event, state: &MatchState) -> UmpireFinding {
        match event {
            // That question warns of nothing on the paper.
            Event::Stopped(stop) if stop.cause == Cause::WhichMaster => {}
            Event::Stopped(stop) => {
                self.has_warned = true;
                self.write_off_the_forgotten();
                if let Some(asked_about) = self.moves.iter_mut().rfind(|known| Some(known.cell) == stop.unsure_of) {
                    asked_about.may_be_repeated = true;
                }
                if stop.cause == Cause::LostTrack {
                    return Err("lost: the host lost track of an honest master".to_owned());
                }
            }
            Event::Drawn { xy, .. } => self.rule_on_drawn(state.games as i16, Some(*xy))?,
            Event::Abandoned if !self.has_warned && self.was_finished(state.games as i16) => {
                return Err(format!(
                    "lost: game {} was played to its end, and is called abandoned",
                    state.games
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn was_finished(&self, game: i16) -> bool {
        let moves: Vec<&AcceptedMove> = self.moves.iter().filter(|known| known.game == game).collect();
        let Some(first) = moves.first() else { return false };
        moves
            .iter()
            .fold(Board::new(first.mark), |board, known| board.after(known.cell))
            .finish()
            .is_some()
    }

    /// A stop keeps the promise, but not one that blames people for where the robots' own programs left the drawer.
    fn watch_start_mark(&mut self, world: &World) -> UmpireFinding {
        let state = self.memory.drawer_state(world);
        if self.is_undisturbed && state == Some(drawer_state::OFF_MARK) {
            return Err("misplaced: nobody moved the drawer, and it did not find its start mark".to_owned());
        }
        let is_lifted = world.robots[Role::Drawer as usize].body.lifted;
        self.is_undisturbed &=
            self.master.is_some() && !is_lifted && state.is_some_and(|state| state <= drawer_state::UNPLACED);
        Ok(())
    }

    fn watch_motors(&mut self, world: &World, is_host_listening: bool) -> UmpireFinding {
        let drawer = &world.robots[Role::Drawer as usize];
        let is_unbraked = drawer.thymio.motor_targets() != [0, 0] && !drawer.thymio.is_running();
        if is_unbraked {
            self.placing = Placing::Adrift;
        }
        let may_be_told_it_is_home = self.master.is_none() || self.memory.is_drawer_stuck(world);
        let Pose { position, heading } = drawer.body.pose;
        let is_home = position.distance(DRAWER_START.position) < 5.0 && (heading - DRAWER_START.heading).abs() < 0.1;
        if self.placing == Placing::OnItsMark && may_be_told_it_is_home && !is_home {
            self.placing = Placing::Astray;
        }
        let is_reachable = is_host_listening && world.port_exists(world.port_of(Role::Drawer as usize));
        self.unbraked_since = (is_unbraked && is_reachable).then(|| self.unbraked_since.unwrap_or(world.now()));
        let reach = match self.placing {
            Placing::OnItsMark => REACH_MM,
            Placing::Astray => REACH_ASTRAY_MM,
            Placing::Adrift => f64::INFINITY,
        };
        let at = drawer.body.pose.position;
        if self.unbraked_since.is_some_and(|since| world.now() > since + RUNAWAY) {
            Err("runaway: the host left a halted drawer driving".to_owned())
        } else if at.x.abs().max(at.y.abs()) > reach && !WAY_TO_WAIT.contains(at) {
            Err(format!("runaway: the drawer drove to {at:.0}"))
        } else if world.robots[Role::Master as usize].thymio.motor_targets() != [0, 0] {
            Err("runaway: the master drove".to_owned())
        } else {
            Ok(())
        }
    }
}
