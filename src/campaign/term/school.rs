//! Simulates a school's computer, robots and data folder through one term. It carries out the term's steps, and runs
//! the checks after each one.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::disk::SchoolDisk;
use super::host::{TEACHER, TermHost};
use super::offer_check::OfferCheck;
use super::saved_work_check::{SavedWorkCheck, with_edit_number};
use super::score_check::ScoreCheck;
use super::seat_check::{SeatCheck, player_source};
use super::step::{TermChange, TermStep};
use super::teacher::{self, Response};
use crate::campaign::invariant_checker::UmpireFinding;
use crate::campaign::robot_memory::RobotMemory;
use crate::campaign::virtual_computer::VirtualComputer;
use crate::classroom::play::match_options::SimulatorOptions;
use crate::classroom::storage::DataFolders;
use crate::classroom::storage::workshop::{ClassId, WorkshopFiles};
use crate::classroom::workshop::VisitorId;
use crate::classroom::{Action, MatchOptions};
use crate::games::players::Entrant;
use crate::games::players::aseba_script::Script;
use crate::robots::table::{Event, Programs, Role};
use crate::simulator::profile::Profile;
use crate::simulator::random::Random;
use crate::simulator::simulated_table::{SimulatedTable, TableSetup};
use crate::simulator::thymio::Button;

/// How often the simulated teacher checks the page.
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// How long the teacher follows the page before the term counts as hung. It is several times what it takes to set up
/// and play a whole game.
const PLAY_TIMEOUT: Duration = Duration::from_secs(400);
/// How long the teacher keeps trying while the disk is full. It is shorter than usual, since nothing may work then.
const FULL_DISK_TIMEOUT: Duration = Duration::from_secs(30);
const DAY: Duration = Duration::from_secs(24 * 3600);

pub struct School {
    computer: VirtualComputer,
    setup: TableSetup,
    disk: SchoolDisk,
    folders: DataFolders,
    memory: RobotMemory,
    /// The running Morpion process. It is `None` only during a restart.
    host: Option<TermHost>,
    rng: Random,
    day: u32,
    network: u8,
    /// The day and the network on which the teacher last opened the room to other devices, or `None` if she closed it.
    room_opened: Option<(u32, u8)>,
    last_edit: u64,
    moves_seen: u32,
    scores: ScoreCheck,
    offers: OfferCheck,
    seats: SeatCheck,
    saved_work: SavedWorkCheck,
}

impl School {
    pub fn new(seed: u64, rng: &mut Random) -> Self {
        let setup = TableSetup {
            radio_loss: rng.happens(25.0).then_some(0.0),
            ..TableSetup::new(seed, Profile::named("nominal").expect("the profile is built in"))
        };
        let disk = SchoolDisk::default();
        let mut school = Self {
            computer: VirtualComputer::new(SimulatedTable::new(&setup)),
            folders: DataFolders::new(Arc::new(disk.clone()), "data".into()),
            memory: RobotMemory::new(&Programs::built_in(), setup.firmware),
            setup,
            disk,
            host: None,
            rng: rng.split(),
            day: 0,
            network: 0,
            room_opened: None,
            last_edit: 0,
            moves_seen: 0,
            scores: ScoreCheck::default(),
            offers: OfferCheck::default(),
            seats: SeatCheck::default(),
            saved_work: SavedWorkCheck::default(),
        };
        school.start_host(false);
        school
    }

    /// Returns the state that the page shows, as JSON, or `None` while no host is running.
    pub fn state(&self) -> Option<Value> {
        self.host.as_ref().map(|host| json!(host.classroom.state()))
    }

    /// Carries one step out, and then checks every rule.
    pub fn take(&mut self, step: &TermStep) -> UmpireFinding {
        self.log(step);
        match *step {
            TermStep::PlayAMove => {
                let known = self.moves_seen;
                self.follow_the_page(false, |school, _| school.moves_seen > known)?;
            }
            TermStep::PlayToAResult => {
                let known = self.moves_seen;
                self.follow_the_page(false, |school, state| {
                    school.moves_seen > known && state["match"]["result"].is_string()
                })?;
            }
            TermStep::SetUp => self.follow_the_page(true, |_, state| state["stage"] == "ready")?,
            TermStep::Click(ref action) => self.click(action)?,
            TermStep::Workshop(visitor, ref action) => self.send_to_workshop(visitor, action)?,
            TermStep::Save {
                tablet,
                offset,
                hands_in,
            } => self.save(tablet, offset, hands_in)?,
            TermStep::LoadMatch { is_simulated } => self.load_match(is_simulated),
            TermStep::Wait { seconds } => self.wait(Duration::from_secs(seconds))?,
            TermStep::Restart {
                is_killed,
                ref changes,
                names_a_file,
            } => {
                self.end_host(is_killed)?;
                changes.iter().try_for_each(|change| self.change(*change))?;
                self.start_host(names_a_file);
            }
            TermStep::Change(change) => self.change(change)?,
        }
        self.tick()?;
        self.check_every_rule()
    }

    /// Checks that a teacher who follows the page can still get one more move played, whatever has happened in the
    /// term.
    pub fn check_that_play_is_still_possible(&mut self) -> UmpireFinding {
        self.disk.set_free_bytes(None);
        self.take(&TermStep::PlayAMove)
    }

    fn start_host(&mut self, names_a_file: bool) {
        // The player's file deliberately has the same name as one of the workshop's teams.
        let file = Script::or_broken("Lions", &player_source(self.rng.below(9)));
        let options = MatchOptions {
            players: [None, names_a_file.then(|| Entrant::of_program(file, None))],
            simulator: SimulatorOptions {
                table: self.setup.clone(),
                speed: Some(1.0),
            },
            ..MatchOptions::default()
        };
        self.host = Some(TermHost::start(&self.computer, &self.folders, options, self.network));
        self.try_every_token();
    }

    /// Lets each tablet try the tokens that it has from all its classes.
    fn try_every_token(&mut self) {
        let now = self.computer.now();
        for ((tablet, _), token) in self.saved_work.tokens.clone() {
            self.host()
                .send_to_workshop(tablet, &json!({ "action": "enter", "token": token }), now);
        }
    }

    fn current_class(&self) -> Option<ClassId> {
        WorkshopFiles::new(&self.folders.real).class_list().ok()?.current
    }

    fn end_host(&mut self, is_killed: bool) -> UmpireFinding {
        if !is_killed {
            self.host().classroom.close();
            while !self.host().classroom.is_closed() {
                self.tick()?;
            }
            self.host().room.note_quitting();
            if self.host().workshop.save_everything().is_ok() {
                self.saved_work.note_everything_saved();
            }
        }
        self.host = None;
        self.saved_work.note_restart();
        self.observe(&Value::Null, &[])
    }

    fn host(&mut self) -> &mut TermHost {
        self.host.as_mut().expect("steps are taken while a host runs")
    }

    fn change(&mut self, change: TermChange) -> UmpireFinding {
        match change {
            TermChange::NextDay => {
                self.day += 1;
                self.computer.hardware().skipped_time += DAY;
            }
            TermChange::Network(network) => self.network = network,
            TermChange::SwitchOff(role) => self.computer.hardware().table.world.robots[role as usize]
                .thymio
                .switch_off(),
            TermChange::ReorderPorts { are_switched_off } => {
                self.computer.hardware().table.plug_all(false);
                for role in Role::BOTH.into_iter().filter(|_| are_switched_off) {
                    self.change(TermChange::SwitchOff(role))?;
                }
                self.wait(Duration::from_secs(3))?;
                self.computer.hardware().swap_cables();
            }
            TermChange::CopyDataFolder => self.disk.copy_with_new_times(&mut self.rng),
            TermChange::FillDisk { free_bytes } => self.disk.set_free_bytes(free_bytes),
        }
        if let Some(host) = &mut self.host {
            host.poll_network(self.network);
        }
        self.wait(Duration::from_millis(200))
    }

    /// Lets the simulated teacher do what the page asks until `is_done` returns true. A timeout is a violation, unless
    /// the disk is full.
    fn follow_the_page(&mut self, wants_real_robots: bool, is_done: impl Fn(&Self, &Value) -> bool) -> UmpireFinding {
        let is_disk_full = self.disk.is_nearly_full();
        let deadline = self.computer.now() + if is_disk_full { FULL_DISK_TIMEOUT } else { PLAY_TIMEOUT };
        let mut next_poll = Duration::ZERO;
        while self.computer.now() < deadline {
            if self.tick()?.is_some_and(|state| is_done(self, &state)) {
                return Ok(());
            }
            if self.computer.now() >= next_poll && self.computer.hardware().table.are_presses_done() {
                let state = self.state().unwrap_or_default();
                if is_done(self, &state) {
                    return Ok(());
                }
                self.respond_to(&state, wants_real_robots)?;
                next_poll = self.computer.now() + POLL_INTERVAL;
            }
        }
        if is_disk_full {
            return Ok(());
        }
        Err(format!(
            "hung: the teacher follows the page and gets no further than {}",
            self.state().unwrap_or_default()
        ))
    }

    fn respond_to(&mut self, state: &Value, wants_real_robots: bool) -> UmpireFinding {
        let is_on = |role: Role| {
            self.computer.hardware().table.world.robots[role as usize]
                .thymio
                .is_on()
        };
        let robots_off: Vec<Role> = Role::BOTH.into_iter().filter(|role| !is_on(*role)).collect();
        let Some(response) = teacher::respond(state, robots_off.is_empty(), wants_real_robots, &mut self.rng) else {
            return Ok(());
        };
        self.log(&response);
        match response {
            Response::Click(action) => return self.click(&action),
            Response::OnAFreshSheet(action) => {
                if state["match"]["simulated"] != true {
                    self.computer.hardware().table.change_sheet();
                }
                return self.click(&action);
            }
            Response::SwitchRobotsOn => self.computer.hardware().table.switch_on(self.rng.pick(&robots_off)),
            Response::PressTheMaster => {
                self.computer
                    .hardware()
                    .table
                    .press(Role::Master, Button::Center, Duration::from_secs(1));
            }
            Response::PutDrawerBack => self.computer.hardware().table.put_drawer_back(),
        }
        Ok(())
    }

    fn click(&mut self, typed: &Value) -> UmpireFinding {
        self.wait_while_busy()?;
        let before = self.state().unwrap_or_default();
        let Ok(action) = serde_json::from_value(typed.clone()) else {
            return Ok(());
        };
        if self.host().send(action).is_none() {
            return Ok(());
        }
        match typed["action"].as_str().unwrap_or_default() {
            "open_room" => self.room_opened = Some((self.day, self.network)),
            "close_room" => self.room_opened = None,
            "keep_score" => self.scores.note_kept_score(&before),
            "team" | "seat" | "seat_both" => self.seats.note_change(),
            "play" => self.seats.note_move_request(&before),
            "press" => {
                self.seats.note_change();
                self.seats.note_move_request(&before);
            }
            "leave" if before["stage"] == "match" => {
                self.wait_while_busy()?;
                self.offers.note_ended(&before);
            }
            "flash" => return self.check_flashing(),
            "calibrate" => {
                self.computer.hardware().table.change_sheet();
                self.wait(self.rng.clone().pick(&[
                    Duration::from_secs(5),
                    Duration::from_secs(90),
                    Duration::from_secs(90),
                ]))?;
            }
            _ => {}
        }
        self.tick().map(drop)
    }

    /// Checks that a failed attempt to flash has changed neither robot's stored program. That program cannot be read
    /// back, so Morpion must not overwrite it unless both robots are present.
    fn check_flashing(&mut self) -> UmpireFinding {
        let stored_programs = |school: &Self| {
            let robots = &school.computer.hardware().table.world.robots;
            robots
                .iter()
                .map(|robot| robot.thymio.stored_bytecode().to_vec())
                .collect::<Vec<_>>()
        };
        let before = stored_programs(self);
        self.wait_while_busy()?;
        if self.state().unwrap_or_default()["setup"]["last_flash"].is_null() && stored_programs(self) != before {
            return Err("replaced: storing the programs failed, and has still replaced a robot's own".to_owned());
        }
        Ok(())
    }

    fn send_to_workshop(&mut self, visitor: VisitorId, action: &Value) -> UmpireFinding {
        // The messages that are still waiting belong to the class that is current before this action.
        self.tick()?;
        let (now, class) = (self.computer.now(), self.current_class());
        self.host().send_to_workshop(visitor, action, now);
        if self.current_class() != class {
            self.try_every_token();
        }
        self.wait(Duration::from_millis(200))?;
        if visitor == TEACHER {
            self.saved_work.note_teachers_action(action, class);
        }
        Ok(())
    }

    fn save(&mut self, tablet: VisitorId, offset: usize, hands_in: bool) -> UmpireFinding {
        self.last_edit += 1;
        let name = ["Lions", "Owls", "Zèbres"][tablet as usize - 1];
        let work = json!({ "uses_code": true, "code": with_edit_number(self.last_edit, &player_source(offset)) });
        self.send_to_workshop(TEACHER, &json!({ "action": "open" }))?;
        self.send_to_workshop(tablet, &json!({ "action": "join", "name": name }))?;
        self.saved_work.note_save(tablet, self.last_edit, self.current_class());
        self.send_to_workshop(
            tablet,
            &json!({ "action": "save", "work": work, "edit": self.last_edit }),
        )?;
        if hands_in {
            self.send_to_workshop(tablet, &json!({ "action": "hand_in" }))?;
        }
        Ok(())
    }

    fn load_match(&mut self, is_simulated: bool) {
        let targets: &[&str] = if is_simulated {
            &[]
        } else {
            &["ser:usb8#1", "ser:usb9#1"]
        };
        let match_id = 1 + self.rng.below(30_000);
        let lines = [
            json!({ "format": 1, "match_id": match_id, "began": "2026-12-26T02:08:15Z", "seed": 3, "games": null, "targets": targets }),
            json!({ "event": "new_game", "game": 1, "time": 1.0 }),
            json!({ "event": "move", "mark": "cross", "xy": 13, "time": 2.0 }),
        ];
        let bytes = lines.map(|line| line.to_string()).join("\n").into_bytes();
        self.host().send(Action::Load {
            name: "saved.jsonl".to_owned(),
            bytes,
        });
    }

    fn wait(&mut self, length: Duration) -> UmpireFinding {
        let end = self.computer.now() + length;
        while self.computer.now() < end {
            self.tick()?;
        }
        Ok(())
    }

    fn wait_while_busy(&mut self) -> UmpireFinding {
        while self.host().classroom.is_busy() {
            self.tick()?;
        }
        Ok(())
    }

    /// Advances the simulation by up to 50 ms. Returns the page's state if that may have changed, or an error if a rule
    /// was broken.
    fn tick(&mut self) -> Result<Option<Value>, String> {
        let before = self.computer.now();
        let output = self.host.as_mut().map(|host| host.step(before)).unwrap_or_default();
        // The host's exchanges with real robots advance the virtual clock. If there were none, advance it here.
        if self.computer.now() == before {
            self.computer.wait();
        }
        for (visitor, message) in output.workshop_messages {
            self.saved_work
                .observe_message(visitor, message, self.current_class())?;
        }
        self.check_roles()?;
        let state = output.has_news.then(|| self.state()).flatten();
        if let Some(state) = &state {
            self.observe(state, &output.events)?;
        }
        Ok(state)
    }

    fn observe(&mut self, state: &Value, events: &[Event]) -> UmpireFinding {
        for event in events {
            self.log(event);
            self.moves_seen += u32::from(matches!(event, Event::Move { .. }));
        }
        self.scores.observe(state);
        self.offers.observe(state, self.disk.is_nearly_full());
        self.seats.observe(state, events)?;
        if self.disk.is_nearly_full() {
            self.seats.note_change();
        }
        Ok(())
    }

    fn check_roles(&self) -> UmpireFinding {
        let world = &self.computer.hardware().table.world;
        let does_master_drive = world.robots[Role::Master as usize].thymio.motor_targets() != [0, 0];
        if does_master_drive || self.memory.does_drawer_run_masters_program(world) {
            return Err("role: the robots have changed roles, and nobody was asked".to_owned());
        }
        Ok(())
    }

    fn check_every_rule(&mut self) -> UmpireFinding {
        let state = self.state().unwrap_or_default();
        self.observe(&state, &[])?;
        let listed = self.host().send(Action::Matches { page: 0 }).unwrap_or_default();
        let past_matches = listed["matches"].as_array().map_or(&[][..], Vec::as_slice);
        self.scores.check(&state, past_matches)?;
        self.offers.check(&state, past_matches, &self.folders)?;
        self.saved_work.check(&self.folders.real)?;
        if state["room"].is_string() && self.room_opened != Some((self.day, self.network)) {
            return Err("room: it is open, though the teacher has not opened it on this network today".to_owned());
        }
        Ok(())
    }

    fn log(&self, what: &impl std::fmt::Debug) {
        tracing::info!("{:8.2} {what:?}", self.computer.now().as_secs_f64());
    }
}
