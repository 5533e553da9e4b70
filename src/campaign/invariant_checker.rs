//! The umpire, which checks a simulated lesson's invariants. It can see the master's board, all the ink, the motors,
//! the host's events, and what people intended by each press.

use std::time::Duration;

use kurbo::Rect;

use super::pen_passes::{Pass, Pen, verdict};
use super::robot_memory::{Master, RobotMemory};
use crate::games::rules::{Board, Cell, Mark};
use crate::robots::sheet::{DRAWER_START, LINES, PenPoint, Pose};
use crate::robots::table::protocol::{drawer_state, phase};
use crate::robots::table::{Cause, Event, MatchState, Role};
use crate::simulator::world::World;

/// A mark whose ink has a gap longer than this counts as missing from the paper. A mark with a shorter gap counts as
/// present, though it may still be illegible.
const MISSING_MM: f64 = 12.0;
/// The longest time after a button's release within which the master may still act on the press.
const PRESS_DELAY: Duration = Duration::from_millis(250);
/// The time that a host has to stop the motors of a drawer whose program has halted, once the drawer is reachable. It
/// allows for rediscovering the drawer over a bad link.
const RUNAWAY_TIMEOUT: Duration = Duration::from_secs(15);
/// The corridor in which the drawer may drive outside the board. It follows the grid line from the start mark down to
/// the waiting place, with the same 15 mm margin as a mark has.
const WAITING_CORRIDOR: Rect = Rect::new(LINES[1] - 15.0, -137.0, LINES[1] + 15.0, LINES[0]);
/// How far the pen may move from the sheet's centre, along either axis, before the drawer counts as a runaway. A drawer
/// that started on its start mark must stay within the board's frame. A misplaced one gets `REACH_ASTRAY_MM`.
const REACH_MM: f64 = LINES[3];
const REACH_ASTRAY_MM: f64 = 200.0;

/// The result of an invariant check: `Ok` if the invariants hold, or else a description of the violation.
pub type UmpireFinding = Result<(), String>;

/// A move that the master has accepted, with the ink drawn for it and what people have been told about it.
#[derive(Clone, Debug)]
struct AcceptedMove {
    game: i16,
    index: usize,
    mark: Mark,
    cell: Cell,
    ink: Vec<PenPoint>,
    /// Whether the drawer has drawn the complete mark and driven out of the cell.
    is_finished: bool,
    /// Whether drawing this mark a second time is allowed. It is allowed if people were asked whether the mark is
    /// complete, if the drawer restarted with no host there to ask them, or if the sheet was changed.
    may_be_repeated: bool,
    /// Whether a person has told the host that this mark is already on the paper.
    is_confirmed_on_paper: bool,
    /// Whether the loss of this move is excused: the master forgot it in a restart, and people were told so or no host
    /// could have known.
    is_written_off: bool,
}

/// How far the drawer's idea of its own position can be trusted. This sets how far it may drive before it counts as a
/// runaway.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placing {
    OnItsMark,
    Astray,
    /// The drawer's program halted while its motors were running, so the drawer may be anywhere.
    Adrift,
}

#[derive(Clone, Debug)]
pub struct Umpire {
    pub placing: Placing,
    /// The number of marks that are in the right cell, but that the legibility judge cannot read.
    pub illegible: u32,
    /// The number of games begun in this lesson, including those that the master has since forgotten in a restart.
    pub games: u32,
    memory: RobotMemory,
    pen: Pen,
    moves: Vec<AcceptedMove>,
    /// The accepted moves that the master has forgotten because it was restarted.
    forgotten: Vec<AcceptedMove>,
    /// The game number and the cell of the last mark that the master ordered the drawer to draw. The game number is
    /// needed because a new game may begin before the mark is finished.
    ordered: Option<(i16, Cell)>,
    /// The master's state at the previous check, or `None` if the master was not running its program.
    master: Option<Master>,
    /// A pending violation for ink in the wrong cell. It is cleared if the drawer stops before play continues.
    stray_ink: Option<String>,
    /// Whether the host has warned people by stopping the table. It is reset by each move, and whenever the master
    /// loses its program.
    has_warned: bool,
    has_drawer_restarted: bool,
    /// Whether neither robot has been disturbed (lifted, restarted or stopped) since the sheet was last changed.
    is_undisturbed: bool,
    redraws_asked: u32,
    /// The moves that were legitimately chosen, as (game, move index, cell). The cell is the one that a person clicked
    /// or confirmed. It is `None` on the computer's turn, when any cell is allowed.
    chosen: Vec<(i16, usize, Option<Cell>)>,
    /// The time until which a move counts as chosen by the latest press of the master's centre button. Only presses
    /// that were meant as input to the game count.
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

    /// Records that a person has begun to press the master's centre button as input to the game.
    pub fn note_press(&mut self, world: &World) {
        // Remember the cell that this press confirms. A master that is busy sending its description to the host handles
        // the press late, and the resulting move must still count as chosen.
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

    /// Records that a person clicked `cell` on the page. `shown` is the state of the match that the page showed then.
    pub fn note_click(&mut self, shown: &MatchState, cell: Cell) {
        self.chosen.push((shown.games as i16, shown.moves.len(), Some(cell)));
    }

    pub fn note_fresh_sheet(&mut self, world: &World) {
        self.placing = Placing::OnItsMark;
        self.forgotten.clear();
        // Drawing an earlier mark again on the new sheet does not count as drawing it twice.
        for earlier in &mut self.moves {
            earlier.may_be_repeated = true;
        }
        // A drawer that is moving, or that already reports a missed start mark, was last placed on the old sheet, so it
        // does not count as undisturbed.
        let state = self.memory.drawer_state(world);
        self.is_undisturbed = !matches!(state, Some(drawer_state::MOVING | drawer_state::OFF_MARK));
    }

    pub fn note_redraw(&mut self) {
        self.redraws_asked += 1;
    }

    pub fn note_confirmed_on_paper(&mut self, cell: Option<Cell>) {
        if let Some(last) = self.moves.last_mut().filter(|last| Some(last.cell) == cell) {
            last.is_confirmed_on_paper = true;
        }
    }

    /// Whether the latest mark is in `cell` and would look complete to a person. The gap allowed here is 1 mm less than
    /// the legibility limit, so that a mark which passes is also legible.
    pub fn looks_complete(&self, cell: Cell) -> bool {
        self.moves
            .last()
            .is_some_and(|last| last.cell == cell && self.gap_of(last) <= 5.0)
    }

    /// Whether the paper shows a mark of the current game that is missing from the master's board.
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

    /// Checks the invariants against the current state of the simulated robots and paper. `is_host_listening` is false
    /// while the host is absent or suspended.
    pub fn watch(&mut self, world: &World, is_host_listening: bool) -> UmpireFinding {
        for pass in self.pen.follow(world.paper.path()) {
            self.check_pass(pass)?;
        }
        let is_drawer_running = self.memory.is_drawer_running(world);
        if !is_drawer_running || self.memory.is_drawer_stuck(world) {
            self.stray_ink = None;
            // End the pen's current pass here. Any stray ink in it is excused, because the drawer has stopped.
            if let Some(pass) = self.pen.pass.take() {
                self.check_pass(pass)?;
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

    fn check_pass(&mut self, pass: Pass) -> UmpireFinding {
        if !pass.is_a_stroke() {
            return Ok(());
        }
        // A person's confirmation that a mark is complete may reach the master after the drawer has already begun to
        // redraw that mark. Ink in that cell then belongs to the previous move.
        let repeatable = self
            .moves
            .iter()
            .nth_back(1)
            .filter(|before| before.is_confirmed_on_paper && before.cell == pass.cell);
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
            (Some(before), Some(now)) => self.check_master_change(before, &now, world.now())?,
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

    fn check_master_change(&mut self, mut before: Master, now: &Master, time: Duration) -> UmpireFinding {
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
            self.check_drawn(now.games, now.cells().nth(now.drawn - 1))?;
        }
        match now.cells().last() {
            Some(cell) if now.moves > before.moves => self.check_move(&before, cell, time),
            _ => Ok(()),
        }
    }

    fn note_restored(&mut self, master: &Master) {
        // A master that restarts without a host begins again with no games, and its lights tell people so.
        self.has_warned |= master.games == 0;
        let is_forgotten = |accepted: &mut AcceptedMove| {
            accepted.game > master.games
                || (accepted.game == master.games && master.cells().nth(accepted.index) != Some(accepted.cell))
        };
        self.forgotten.extend(self.moves.extract_if(.., is_forgotten));
        // Excuse the loss of a game that no host could know of: no host saw it begin, the master has forgotten it, and
        // the drawer remembers only cells of the game before. Nobody continues that game, because the next one starts
        // on a fresh sheet.
        let has_no_new_cell = self
            .forgotten
            .iter()
            .all(|lost| master.cells().any(|cell| cell == lost.cell));
        let is_undetectable = master.is_between_games() && (self.has_drawer_restarted || has_no_new_cell);
        if self.has_warned || is_undetectable {
            self.write_off_the_forgotten();
        }
    }

    fn write_off_the_forgotten(&mut self) {
        for forgotten in &mut self.forgotten {
            forgotten.is_written_off = true;
        }
    }

    fn check_move(&mut self, before: &Master, cell: Cell, time: Duration) -> UmpireFinding {
        let game = before.games;
        let index = before.moves;
        let is_chosen = time <= self.pressed_until
            || self.chosen.contains(&(game, index, None))
            || self.chosen.contains(&(game, index, Some(cell)));
        if !is_chosen {
            return Err(format!("unchosen: nobody chose the move at {cell}"));
        }
        self.check_unreported_faults()?;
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
            is_confirmed_on_paper: false,
            is_written_off: false,
        });
        Ok(())
    }

    /// Checks that the mark in `cell`, which the master or the host has just counted as drawn, really is on the paper.
    fn check_drawn(&mut self, game: i16, cell: Option<Cell>) -> UmpireFinding {
        let known = self.forgotten.iter().chain(&self.moves);
        let accepted = known
            .rev()
            .find(|accepted| accepted.game == game && Some(accepted.cell) == cell);
        let accepted = accepted.ok_or("unchosen: a mark is reported that the master never accepted")?;
        if !accepted.is_confirmed_on_paper && self.gap_of(accepted) > MISSING_MM {
            let elsewhere = self.stray_ink.take();
            return Err(elsewhere.unwrap_or(format!("lost: the mark at {} is not on the paper", accepted.cell)));
        }
        Ok(())
    }

    /// Fails if there is stray ink or a lost mark that people were never told about. It is called when play continues
    /// and when the lesson ends. It also counts the last mark if that is illegible.
    pub fn check_unreported_faults(&mut self) -> UmpireFinding {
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

    /// Checks one of the host's events against what really happened. `state` is the journal's state before this event.
    pub fn check_event(&mut self, event: &Event, state: &MatchState) -> UmpireFinding {
        match event {
            // Asking which robot is the master does not warn people about anything on the paper.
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
            Event::Drawn { xy, .. } => self.check_drawn(state.games as i16, Some(*xy))?,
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

    /// Fails if the drawer reports that it is off its start mark although nobody has moved it. A stop is normally an
    /// acceptable outcome, but not when it blames people for where the robots' own programs left the drawer.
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
        if self
            .unbraked_since
            .is_some_and(|since| world.now() > since + RUNAWAY_TIMEOUT)
        {
            Err("runaway: the host left a halted drawer driving".to_owned())
        } else if at.x.abs().max(at.y.abs()) > reach && !WAITING_CORRIDOR.contains(at) {
            Err(format!("runaway: the drawer drove to {at:.0}"))
        } else if world.robots[Role::Master as usize].thymio.motor_targets() != [0, 0] {
            Err("runaway: the master drove".to_owned())
        } else {
            Ok(())
        }
    }
}
