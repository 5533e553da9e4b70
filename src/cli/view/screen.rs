//! A match on a whole terminal, with the keyboard as the master's buttons.

use std::collections::VecDeque;
use std::io::{self, BufWriter};
use std::ops::ControlFlow;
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

use super::{View, paper, words};
use crate::cli::console::Stream;
use crate::cli::{Failure, advice, print};
use crate::game::{Cell, Mark};
use crate::host::rig::{LONG_PRESS, PRESS};
use crate::host::sitting::Sitting;
use crate::sim::thymio::{Button, Sound, Thymio};
use crate::table::{Choice, Event, Input, Record, Role, Stage, Timed};

const FRAME: Duration = Duration::from_millis(60);
/// With real robots nothing moves on the screen between events.
const STILL_FRAME: Duration = Duration::from_millis(500);
const LOG_LINES: usize = 40;

pub struct Screen {
    terminal: Terminal<CrosstermBackend<BufWriter<Stream>>>,
    page: Page,
    last_frame: Instant,
    is_stale: bool,
}

struct Page {
    title: String,
    record: Record,
    is_ready: bool,
    /// A column that awaits its row, or a key that must be pressed again.
    first_key: Option<char>,
    /// The latest first.
    log: VecDeque<String>,
}

impl Screen {
    pub fn open(record: Record, title: String) -> io::Result<Self> {
        let page = Page { title, record, is_ready: false, first_key: None, log: VecDeque::new() };
        // This prepares the terminal. The one that it returns would write straight to standard output.
        ratatui::try_init()?;
        let terminal = Terminal::new(CrosstermBackend::new(BufWriter::new(Stream::Output)))?;
        Ok(Self { terminal, page, last_frame: Instant::now(), is_stale: true })
    }

    fn key(&mut self, key: KeyEvent, sitting: &mut Sitting) -> ControlFlow<()> {
        let first_key = self.page.first_key.take();
        let is_playing = self.page.record.stage == Stage::Playing;
        let mut press = |button, length| {
            sitting.connection.rig().into_iter().for_each(|rig| rig.press(Role::Master, button, length))
        };
        match key.code {
            KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => return ControlFlow::Break(()),
            KeyCode::Char('q') => return ControlFlow::Break(()),
            KeyCode::Left => press(Button::Left, PRESS),
            KeyCode::Right => press(Button::Right, PRESS),
            KeyCode::Down => press(Button::Backward, PRESS),
            KeyCode::Up => press(Button::Forward, LONG_PRESS),
            KeyCode::Enter | KeyCode::Char(' ') if is_playing => press(Button::Center, PRESS),
            KeyCode::Enter | KeyCode::Char(' ') => sitting.begin_game(),
            KeyCode::Char(digit @ '1'..='3') => {
                match first_key.and_then(|column| format!("{column}{digit}").parse().ok()) {
                    Some(cell) if sitting.table.awaits_person() => sitting.script.moves = [cell].into(),
                    Some(_) => {}
                    None => self.page.first_key = Some(digit),
                }
            }
            KeyCode::Char('x') => sitting.table.input(Input::Swap(Mark::Cross)),
            KeyCode::Char('o') => sitting.table.input(Input::Swap(Mark::Square)),
            KeyCode::Char('r') => sitting.table.input(Input::DrawAgain),
            KeyCode::Char(key @ ('a' | '0')) if first_key != Some(key) => self.page.first_key = Some(key),
            KeyCode::Char('a') => sitting.table.input(Input::Abandon),
            KeyCode::Char('0') => sitting.table.input(Input::ResetScore),
            KeyCode::Char('y') => sitting.table.input(Input::MarkIsThere),
            KeyCode::Char('p') if sitting.table.stop().is_some() => {
                sitting.connection.rig().into_iter().for_each(|rig| rig.rescue_drawer())
            }
            _ => {}
        }
        ControlFlow::Continue(())
    }
}

impl View for Screen {
    fn update(&mut self, events: &[Timed], sitting: &mut Sitting) -> Result<ControlFlow<()>, Failure> {
        for Timed { event, .. } in events {
            self.page.record.apply(event);
            self.page.is_ready |= *event == Event::Ready;
            self.page.log.push_front(words::event(event));
            self.page.log.truncate(LOG_LINES);
            self.is_stale = true;
        }
        let waited = self.last_frame.elapsed();
        if waited < FRAME {
            return Ok(ControlFlow::Continue(()));
        }
        while event::poll(Duration::ZERO)? {
            self.is_stale = true;
            if event::read()?.as_key_press_event().is_some_and(|key| self.key(key, sitting).is_break()) {
                return Ok(ControlFlow::Break(()));
            }
        }
        if self.is_stale || waited > STILL_FRAME || sitting.connection.rig().is_some() {
            self.terminal.draw(|frame| self.page.render(frame, sitting))?;
            (self.last_frame, self.is_stale) = (Instant::now(), false);
        }
        Ok(ControlFlow::Continue(()))
    }

    fn close(self: Box<Self>) {
        // The terminal may be gone, which is one of the ways to end a match.
        let _ = disable_raw_mode();
        let _ = Stream::Output.execute(LeaveAlternateScreen);
        let _ = print(format_args!(
            "{}\nScore: {}.",
            words::board(&self.page.record).join("\n"),
            words::score(self.page.record.score)
        ));
    }
}

impl Page {
    fn render(&self, frame: &mut Frame<'_>, sitting: &mut Sitting) {
        let is_simulated = sitting.connection.rig().is_some();
        let [title, body, keys] =
            Layout::vertical([Constraint::Length(1), Constraint::Fill(1), Constraint::Length(2)]).areas(frame.area());
        let panel_width = if is_simulated { Constraint::Length(36) } else { Constraint::Percentage(100) };
        let [sheet, panel] = Layout::horizontal([Constraint::Fill(1), panel_width]).areas(body);
        frame.render_widget(Line::from(vec![" Morpion ".reversed(), format!(" {}", self.title).into()]), title);

        let mut lines = vec![Line::default()];
        lines.extend(self.board(sitting.table.choice()));
        lines.extend([Line::default(), Line::from(self.prompt(sitting, is_simulated)).bold(), Line::default()]);
        if let Some(rig) = sitting.connection.rig() {
            paper::render(frame, sheet, &rig.world);
            lines.extend(Role::BOTH.map(|role| lights(role, &rig.world.robots[role as usize].thymio)));
            lines.extend([sound(&rig.world.robots[Role::Master as usize].thymio), Line::default()]);
        }
        lines.extend(self.log.iter().map(|line| Line::from(line.as_str()).dim()));
        frame.render_widget(
            Paragraph::new(lines).wrap(Wrap { trim: false }).block(Block::new().padding(Padding::left(1))),
            panel,
        );

        let buttons = if is_simulated {
            "←/→ choose   Enter confirm   ↓ back   ↑ computer's side   or type a cell: 22"
        } else {
            "Enter begin   or type a cell: 22"
        };
        let more = "x/o swap a side   r draw again   a abandon   0 reset score   q quit";
        frame.render_widget(Paragraph::new(format!(" {buttons}\n {more}")).dim(), keys);
    }

    /// The board beside the score, with the cell that is being chosen lit.
    fn board(&self, choice: Option<Choice>) -> Vec<Line<'static>> {
        let (board, score) = (self.record.board(), self.record.score);
        let cell = |cell: Cell| {
            let colour = board.at(cell).map_or(Color::Reset, |mark| [Color::Green, Color::Red][mark as usize]);
            let span = format!(" {} ", words::symbol(board.at(cell))).fg(colour).bold();
            let is_chosen = choice
                .is_some_and(|choice| choice.column == cell.column() && (!choice.is_row || choice.row == cell.row()));
            if is_chosen { span.reversed() } else { span }
        };
        let [cross, square] = self.record.players;
        let tallies = [
            format!("{:>4} X {cross}", score.cross),
            format!("{:>4} O {square}", score.square),
            format!("{:>4} drawn", score.draws),
        ];
        let cells: Vec<Span> = Cell::all().map(cell).collect();
        cells.chunks(3).zip(tallies).map(|(row, tally)| row.iter().cloned().chain([tally.into()]).collect()).collect()
    }

    fn prompt(&self, sitting: &Sitting, is_simulated: bool) -> String {
        match self.first_key {
            Some('a') => return "Press a again to abandon the game.".to_owned(),
            Some('0') => return "Press 0 again to reset the score.".to_owned(),
            Some(column) => return format!("Column {column}: type the row."),
            None => {}
        }
        let mark = self.record.board().to_move();
        match (sitting.table.stop(), self.record.stage, sitting.table.choice()) {
            (Some(stop), ..) if is_simulated => {
                format!("Stopped: {}. Press p to put it back on its start mark.", advice::about_stop(stop))
            }
            (Some(stop), ..) => format!("Stopped: {}. {}", advice::about_stop(stop), advice::for_stop(stop)),
            _ if !self.is_ready => "Loading the robots' programs...".to_owned(),
            (_, Stage::Parked, _) if is_simulated => "Press Enter to begin a game.".to_owned(),
            (_, Stage::Parked, _) => words::BEGIN.to_owned(),
            (_, Stage::Ended, _) => "The drawer is going home.".to_owned(),
            (.., Some(Choice { is_row: false, .. })) => format!("Turn of {mark}: choose the column."),
            (.., Some(_)) => format!("Turn of {mark}: choose the row."),
            _ => "The drawer is at work.".to_owned(),
        }
    }
}

fn sound(thymio: &Thymio) -> Line<'static> {
    Line::from(match thymio.last_sound() {
        Some(Sound::System(number)) => format!("last sound: number {number}"),
        Some(Sound::Tone { hertz, .. }) => format!("last sound: {hertz} Hz"),
        None => String::new(),
    })
}

fn lights(role: Role, thymio: &Thymio) -> Line<'static> {
    let lights = thymio.lights();
    let lamp = |levels: &[i16]| match [0, 1, 2].map(|part| (levels[part].clamp(0, 32) * 255 / 32) as u8) {
        [0, 0, 0] => Span::from("○ "),
        [red, green, blue] => "● ".fg(Color::Rgb(red, green, blue)),
    };
    // From the back round by the left, so that the lights at the nose are in the middle.
    let circle: String = (4..12).map(|led| if lights.circle()[led % 8] > 0 { '●' } else { '·' }).collect();
    let name = format!("{role} top ").into();
    Line::from(vec![
        name,
        lamp(lights.top()),
        "below ".into(),
        lamp(lights.bottom_left()),
        lamp(lights.bottom_right()),
        circle.yellow(),
    ])
}
