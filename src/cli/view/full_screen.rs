//! The full-screen terminal view of a match, in which the arrow keys choose a cell.

use std::collections::VecDeque;
use std::io::{self, BufWriter};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::ExecutableCommand;
use ratatui::crossterm::event::{self, KeyCode, KeyEvent, KeyModifiers};
use ratatui::crossterm::terminal::{LeaveAlternateScreen, disable_raw_mode};
use ratatui::layout::{Constraint, Layout};
use ratatui::style::{Color, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Padding, Paragraph, Wrap};
use ratatui::{Frame, Terminal};

use super::{View, event_text, paper};
use crate::classroom::play::match_driver::MatchDriver;
use crate::classroom::{Action, Classroom, Key};
use crate::cli::Failure;
use crate::cli::console::print;
use crate::cli::language::{translate, translated};
use crate::cli::output_streams::Stream;
use crate::games::rules::{Cell, Mark};
use crate::robots::table::{Event, GameStage, MatchState, Role, Score, TimedEvent};
use crate::simulator::thymio::{Sound, Thymio};

const FRAME: Duration = Duration::from_millis(60);
/// The interval between redraws when nothing has changed. It applies to real robots, for which nothing on the screen
/// moves between events.
const IDLE_REDRAW_INTERVAL: Duration = Duration::from_millis(500);
const LOG_LINES: usize = 40;
/// Blue for the crosses and orange for the squares, as on the master and on the page.
const SIDE_COLOURS: [Color; 2] = [Color::LightBlue, Color::Indexed(208)];

pub struct Screen {
    /// This value is never dropped, because ratatui's destructor panics once the user has closed the terminal window.
    /// [`View::close`] shows the cursor again in the destructor's place.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<BufWriter<Stream>>>>,
    inputs: Receiver<io::Result<event::Event>>,
    panel: Panel,
    last_frame: Instant,
    is_stale: bool,
}

struct Panel {
    title: String,
    state: MatchState,
    /// The score of the current players. The score in `state`, which the robots count, may be higher.
    score: Score,
    is_ready: bool,
    /// The cell that Enter plays.
    cursor: Cell,
    /// The first key of a two-key command: a column's digit that waits for its row, or a key that must be pressed again
    /// to confirm.
    first_key: Option<char>,
    /// The descriptions of recent events, newest first.
    log: VecDeque<String>,
}

impl Screen {
    pub fn open(state: MatchState, title: String) -> io::Result<Self> {
        let panel = Panel {
            title,
            state,
            score: Score::default(),
            is_ready: false,
            cursor: cell_at(2, 2),
            first_key: None,
            log: VecDeque::new(),
        };
        // `try_init` is called only to switch to raw mode and the alternate screen. The `Terminal` that it returns is
        // discarded, because it would write directly to standard output and bypass `Stream`.
        ratatui::try_init()?;
        let terminal = Terminal::new(CrosstermBackend::new(BufWriter::new(Stream::Output)))?;
        Ok(Self {
            terminal: ManuallyDrop::new(terminal),
            inputs: read_terminal_inputs(),
            panel,
            last_frame: Instant::now(),
            is_stale: true,
        })
    }

    fn action_of(&mut self, key: KeyEvent, is_simulated: bool) -> Option<Action> {
        let first_key = self.panel.first_key.take();
        let is_playing = self.panel.state.stage == GameStage::Playing;
        // Between games, a simulated master's side buttons change the level. A real master's are pressed on the robot.
        let press = |button| is_simulated.then_some(Action::Press { button });
        match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => Some(Action::Leave),
            KeyCode::Char('q') => Some(Action::Leave),
            KeyCode::Left if !is_playing => press(Key::Left),
            KeyCode::Right if !is_playing => press(Key::Right),
            KeyCode::Left => self.move_cursor(-1, 0),
            KeyCode::Right => self.move_cursor(1, 0),
            KeyCode::Up => self.move_cursor(0, -1),
            KeyCode::Down => self.move_cursor(0, 1),
            KeyCode::Enter | KeyCode::Char(' ') if is_playing => Some(Action::Play {
                xy: self.panel.cursor,
                mark: None,
            }),
            KeyCode::Enter | KeyCode::Char(' ') => Some(Action::Press { button: Key::Center }),
            KeyCode::Char(digit @ '1'..='3') => match first_key {
                Some(column @ '1'..='3') => Some(Action::Play {
                    xy: format!("{column}{digit}").parse().ok()?,
                    mark: None,
                }),
                _ => self.await_second_key(digit),
            },
            KeyCode::Char(key @ ('a' | '0')) if first_key != Some(key) => self.await_second_key(key),
            KeyCode::Char('a') => Some(Action::Abandon),
            KeyCode::Char('0') => Some(Action::ResetScore),
            KeyCode::Char('x') => Some(Action::Swap(Mark::Cross)),
            KeyCode::Char('o') => Some(Action::Swap(Mark::Square)),
            KeyCode::Char('r') => Some(Action::Redraw),
            KeyCode::Char('y') => Some(Action::MarkIsThere),
            KeyCode::Char('p') => Some(Action::PutBack),
            _ => None,
        }
    }

    fn move_cursor(&mut self, right: i16, down: i16) -> Option<Action> {
        let cursor = self.panel.cursor;
        self.panel.cursor = cell_at(cursor.column() + right, cursor.row() + down);
        None
    }

    fn await_second_key(&mut self, first: char) -> Option<Action> {
        self.panel.first_key = Some(first);
        None
    }

    fn log(&mut self, line: String) {
        self.panel.log.push_front(line);
        self.panel.log.truncate(LOG_LINES);
        self.is_stale = true;
    }
}

impl View for Screen {
    fn show(&mut self, timed: &TimedEvent) -> Result<(), Failure> {
        self.panel.state.apply(&timed.event);
        self.panel.is_ready |= timed.event == Event::Ready;
        self.log(event_text::event(&timed.event, &self.panel.state));
        Ok(())
    }

    fn serve(&mut self, classroom: &mut Classroom) -> Result<(), Failure> {
        let waited = self.last_frame.elapsed();
        if waited < FRAME {
            return Ok(());
        }
        let is_simulated = classroom.match_driver().is_some_and(MatchDriver::is_simulated);
        while let Ok(input) = self.inputs.try_recv() {
            self.is_stale = true;
            if let Some(key) = input?.as_key_press_event()
                && let Some(action) = self.action_of(key, is_simulated)
                && classroom.handle(action).is_err()
            {
                self.log(translate!("page.refusal.not_now"));
            }
        }
        let is_due = self.is_stale || is_simulated || waited > IDLE_REDRAW_INTERVAL;
        if is_due && let Some(driver) = classroom.match_driver() {
            self.panel.score = classroom.state().table.map(|view| view.game.score).unwrap_or_default();
            self.terminal.draw(|frame| self.panel.render(frame, driver))?;
            self.last_frame = Instant::now();
            self.is_stale = false;
        }
        Ok(())
    }

    fn close(&mut self) {
        // Errors are ignored, because closing the terminal is one of the ways to end a match.
        let _ = self.terminal.show_cursor();
        let _ = disable_raw_mode();
        let _ = Stream::Output.execute(LeaveAlternateScreen);
        let _ = print(format_args!(
            "{}\n{}",
            event_text::board(&self.panel.state).join("\n"),
            translate!(
                "event.score",
                score = event_text::score(self.panel.state.decided_score())
            )
        ));
    }
}

impl Panel {
    fn render(&self, frame: &mut Frame<'_>, driver: &MatchDriver) {
        let is_simulated = driver.is_simulated();
        let [title, body, keys] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(2)]).areas(frame.area());
        let panel_width = if is_simulated {
            Constraint::Length(36)
        } else {
            Constraint::Percentage(100)
        };
        let [sheet, panel] = Layout::horizontal([Constraint::Fill(1), panel_width]).areas(body);
        frame.render_widget(
            Line::from(vec![" Morpion ".reversed(), format!(" {}", self.title).into()]),
            title,
        );

        let mut lines = vec![Line::default()];
        lines.extend(self.board(driver.table.choice().is_some()));
        lines.extend([
            Line::default(),
            Line::from(self.prompt(driver, is_simulated)).bold(),
            Line::default(),
        ]);
        if let Some(simulation) = driver.connection.simulation() {
            paper::render(frame, sheet, &simulation.world);
            lines.extend(Role::BOTH.map(|role| lights(role, &simulation.world.robots[role as usize].thymio)));
            lines.extend([
                sound(&simulation.world.robots[Role::Master as usize].thymio),
                Line::default(),
            ]);
        }
        lines.extend(self.log.iter().map(|line| Line::from(line.as_str()).dim()));
        frame.render_widget(
            Paragraph::new(lines)
                .wrap(Wrap { trim: false })
                .block(Block::new().padding(Padding::left(1))),
            panel,
        );

        let buttons = translate!("screen.keys");
        let more = translate!("screen.keys.more");
        frame.render_widget(Paragraph::new(format!(" {buttons}\n {more}")).dim(), keys);
    }

    /// Renders the board with the score beside it, and shows the cursor while a person is to move.
    fn board(&self, awaits_person: bool) -> Vec<Line<'static>> {
        let board = self.state.board();
        let score = self.score;
        let cell = |cell: Cell| {
            let colour = board.at(cell).map_or(Color::Reset, |mark| SIDE_COLOURS[mark as usize]);
            let symbol = event_text::symbol(board.at(cell));
            // The brackets show the cursor on a terminal that has no reverse video.
            if awaits_person && cell == self.cursor {
                format!("[{symbol}]").fg(colour).bold().reversed()
            } else {
                format!(" {symbol} ").fg(colour).bold()
            }
        };
        let [cross, square] = self
            .state
            .players
            .each_ref()
            .map(|player| translated(&event_text::player_name(player)).to_owned());
        let tallies = [
            format!("{:>4} X {cross}", score.cross),
            format!("{:>4} O {square}", score.square),
            translate!("screen.draws", count = format!("{:>4}", score.draws)),
        ];
        let cells: Vec<Span> = Cell::all().map(cell).collect();
        cells
            .chunks(3)
            .zip(tallies)
            .map(|(row, tally)| row.iter().cloned().chain([tally.into()]).collect())
            .collect()
    }

    fn prompt(&self, driver: &MatchDriver, is_simulated: bool) -> String {
        match self.first_key {
            Some('a') => return translate!("screen.confirm_abandon"),
            Some('0') => return translate!("screen.confirm_reset"),
            Some(column) => return translate!("screen.type_row", column),
            None => {}
        }
        let mark = event_text::mark_name(self.state.board().to_move());
        match (driver.table.stop(), self.state.stage, driver.table.choice()) {
            (Some(stop), ..) => format!("{} {}", event_text::stopped(stop), event_text::cure(stop, is_simulated)),
            _ if !self.is_ready => translate!("screen.loading"),
            (_, GameStage::Parked, _) if is_simulated => translate!("screen.begin"),
            (_, GameStage::Parked, _) => translate!("prompt.begin"),
            (_, GameStage::Ended, _) => translate!("screen.going_home"),
            (.., Some(_)) => translate!("screen.choose_cell", mark),
            _ => translate!("screen.drawing"),
        }
    }
}

/// The cell that is nearest to this column and row.
fn cell_at(column: i16, row: i16) -> Cell {
    let is_there = |cell: &Cell| (cell.column(), cell.row()) == (column.clamp(1, 3), row.clamp(1, 3));
    Cell::all()
        .find(is_there)
        .expect("the column and the row are on the board")
}

fn sound(thymio: &Thymio) -> Line<'static> {
    Line::from(match thymio.last_sound() {
        Some(Sound::System(number)) => translate!("screen.system_sound", number),
        Some(Sound::Tone { hertz, .. }) => translate!("screen.tone", hertz),
        None => String::new(),
    })
}

fn lights(role: Role, thymio: &Thymio) -> Line<'static> {
    let lights = thymio.lights();
    let lamp = |levels: &[i16]| match [0, 1, 2].map(|part| (levels[part].clamp(0, 32) * 255 / 32) as u8) {
        [0, 0, 0] => Span::from("○ "),
        [red, green, blue] => "● ".fg(Color::Rgb(red, green, blue)),
    };
    // The circle's LEDs are listed from the back round the left side, so that the front ones are in the middle of the
    // row.
    let circle: String = (4..12)
        .map(|led| if lights.circle()[led % 8] > 0 { '●' } else { '·' })
        .collect();
    let name = match role {
        Role::Master => translate!("screen.master_light"),
        Role::Drawer => translate!("screen.drawer_light"),
    };
    Line::from(vec![
        name.into(),
        lamp(lights.top()),
        translate!("screen.lower_lights").into(),
        lamp(lights.bottom_left()),
        lamp(lights.bottom_right()),
        circle.yellow(),
    ])
}

/// Reads keys and resizes on a thread of their own. Once the terminal has been closed, crossterm's read never returns,
/// and the main loop must still be able to stop the motors and exit.
fn read_terminal_inputs() -> Receiver<io::Result<event::Event>> {
    let (sender, receiver) = mpsc::sync_channel(64);
    std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
    receiver
}
