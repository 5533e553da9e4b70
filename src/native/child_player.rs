//! `exec:COMMAND`: a player in any language, which answers a line of JSON with a line of JSON.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::interrupt;
use crate::classroom::storage::json_line;
use crate::games::players::{Answer, Program, ProgramSession, Question, excerpt};
use crate::message::{Text, text};

const MAX_LINE_BYTES: u64 = 64 * 1024;
/// How often a wait looks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// For a program to end by itself, once its input has.
const GRACE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug)]
pub struct TimeLimits {
    /// What a new process gets for starting, on top of the time for its first move.
    pub start: Duration,
    pub each_move: Duration,
}

#[derive(Debug)]
pub struct ChildPlayer {
    /// With `exec:`.
    typed: String,
    limits: TimeLimits,
    /// Whether any of the player's processes has ever answered.
    has_answered: AtomicBool,
    /// Whether any of them has used up the time for starting.
    has_missed_a_start: AtomicBool,
    /// Those that have finished a game. There is one for each game that is played at a time.
    idle: Mutex<Vec<Process>>,
}

#[derive(Debug)]
struct Process {
    child: Child,
    /// `None` once it is being ended.
    questions: Option<Sender<String>>,
    /// It closes when the program's output ends.
    lines: Receiver<String>,
    /// Until its first answer, the process has the time for starting too.
    is_starting: bool,
}

struct ChildSession {
    player: Arc<ChildPlayer>,
    /// `None` before the first question, and after a failure.
    process: Option<Process>,
    /// While an answer is awaited: by when, or why none will come.
    awaited: Option<Result<Instant, Text>>,
    /// A game's first question, while it is with a process from an earlier game, which may have ended since.
    first_question: Option<String>,
}

impl ChildPlayer {
    pub const PREFIX: &str = "exec:";

    /// Nothing runs until the first question.
    pub fn new(typed: &str, limits: TimeLimits) -> Self {
        Self {
            typed: typed.to_owned(),
            limits,
            has_answered: AtomicBool::new(false),
            has_missed_a_start: AtomicBool::new(false),
            idle: Mutex::default(),
        }
    }

    fn idle(&self) -> std::sync::MutexGuard<'_, Vec<Process>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start(&self) -> io::Result<Process> {
        let command = self.typed.trim_start_matches(Self::PREFIX);
        let mut child = shell(command).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = child.stdin.take().expect("it is piped");
        let output = child.stdout.take().expect("it is piped");
        let (questions, asked) = mpsc::channel();
        let (answered, lines) = mpsc::channel();
        // A pipe blocks for as long as the program likes, so a thread does the waiting.
        std::thread::spawn(move || converse(input, output, &asked, &answered));
        // A program that never answers is waited for once, and not again in each of its games.
        let seems_mute = self.has_missed_a_start.load(Ordering::Relaxed) && !self.has_answered.load(Ordering::Relaxed);
        Ok(Process {
            child,
            questions: Some(questions),
            lines,
            is_starting: !seems_mute,
        })
    }

    fn time_for_an_answer(&self, process: &Process) -> Duration {
        if process.is_starting {
            self.limits.start + self.limits.each_move
        } else {
            self.limits.each_move
        }
    }

    /// Notes that `process` has run out of time, and returns the reason for its forfeit.
    fn time_out(&self, process: &Process) -> Text {
        let [start, seconds] = [self.limits.start, self.limits.each_move].map(|time| time.as_secs_f64());
        if process.is_starting {
            self.has_missed_a_start.store(true, Ordering::Relaxed);
            return text!("child_player.no_first_answer", seconds, start);
        }
        text!("child_player.no_answer", seconds)
    }
}

/// In a group of its own, so that whatever it starts can be ended with it.
#[cfg(unix)]
fn shell(command: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(command).process_group(0);
    shell
}

#[cfg(windows)]
fn shell(command: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut shell = Command::new("cmd");
    shell.raw_arg(format!("/S /C \"{command}\""));
    shell
}

#[cfg(unix)]
fn kill_with_its_children(child: &Child) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // It fails if they have all ended.
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

#[cfg(windows)]
fn kill_with_its_children(child: &Child) {
    // It fails if they have all ended.
    let _ = Command::new("taskkill")
        .args(["/T", "/F", "/PID", &child.id().to_string()])
        .output();
}

fn converse(mut input: ChildStdin, output: ChildStdout, asked: &Receiver<String>, answered: &Sender<String>) {
    let mut output = BufReader::new(output);
    for question in asked {
        // A program that has answered without reading, and ended, has still answered.
        let _ = input.write_all(question.as_bytes());
        let mut line = Vec::new();
        let mut limited = output.by_ref().take(MAX_LINE_BYTES);
        while line.trim_ascii().is_empty() {
            if !matches!(limited.read_until(b'\n', &mut line), Ok(1..)) {
                return;
            }
        }
        if answered.send(encoding_rs::UTF_8.decode(&line).0.into_owned()).is_err() {
            return;
        }
    }
}

impl Process {
    /// Gives it a moment to end by itself.
    fn end(&mut self) -> Option<std::process::ExitStatus> {
        self.questions = None;
        let deadline = Instant::now() + GRACE;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(GRACE / 100);
        }
        self.child.try_wait().ok().flatten()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill_with_its_children(&self.child);
        // These fail if it has been waited for.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for ChildPlayer {
    fn drop(&mut self) {
        for process in self.idle().iter_mut() {
            process.end();
        }
    }
}

impl Program for ChildPlayer {
    fn name(&self) -> &str {
        &self.typed
    }

    fn label(&self) -> String {
        self.typed.clone()
    }

    fn plays(&self, _: &str) -> bool {
        true
    }

    fn new_session(self: Arc<Self>) -> Box<dyn ProgramSession> {
        Box::new(ChildSession {
            player: self,
            process: None,
            awaited: None,
            first_question: None,
        })
    }
}

impl ChildSession {
    fn send(&mut self, question: String) {
        let running = self.process.take().map_or_else(|| self.player.start(), Ok);
        self.awaited = Some(match running {
            Ok(process) => {
                let time = self.player.time_for_an_answer(&process);
                if let Some(questions) = &self.process.insert(process).questions {
                    // If the thread has ended, the closed output says so.
                    let _ = questions.send(question);
                }
                Ok(Instant::now() + time)
            }
            Err(error) => Err(text!("child_player.cannot_start", error)),
        });
    }

    fn receive(&mut self, deadline: Instant, waits: bool) -> Option<Answer> {
        let process = self.process.as_mut()?;
        loop {
            match process
                .lines
                .recv_timeout(if waits { POLL_INTERVAL } else { Duration::ZERO })
            {
                Ok(line) => {
                    process.is_starting = false;
                    self.player.has_answered.store(true, Ordering::Relaxed);
                    return Some(move_in(&line));
                }
                Err(RecvTimeoutError::Disconnected) => {
                    if let Some(question) = self.first_question.take() {
                        self.process = None;
                        self.send(question);
                        return self.answer(waits);
                    }
                    let status = process.end().map(|status| format!(" ({status})")).unwrap_or_default();
                    return Some(Err(text!("child_player.ended", status)));
                }
                Err(RecvTimeoutError::Timeout) if Instant::now() >= deadline || (waits && interrupt::is_raised()) => {
                    return Some(Err(self.player.time_out(process)));
                }
                Err(RecvTimeoutError::Timeout) if waits => {}
                Err(RecvTimeoutError::Timeout) => return None,
            }
        }
    }
}

impl ProgramSession for ChildSession {
    fn ask(&mut self, question: &Question) {
        let question = json_line(question);
        self.first_question = None;
        if self.awaited.is_some() {
            // A move was taken back while it thought, and its late answer must not be taken for this one.
            self.process = None;
        }
        if self.process.is_none() {
            self.process = self.player.idle().pop();
            self.first_question = self.process.is_some().then(|| question.clone());
        }
        self.send(question);
    }

    fn answer(&mut self, waits: bool) -> Option<Answer> {
        let answer = match self.awaited.clone()? {
            Ok(deadline) => self.receive(deadline, waits)?,
            Err(reason) => Err(reason),
        };
        self.awaited = None;
        if answer.is_err() {
            // What it still writes would be taken for its answers in the next game.
            self.process = None;
        }
        Some(answer)
    }
}

impl Drop for ChildSession {
    fn drop(&mut self) {
        if self.awaited.is_none() {
            self.player.idle().extend(self.process.take());
        }
    }
}

fn move_in(line: &str) -> Answer {
    match serde_json::from_str::<Value>(line).map(|answer| answer["move"].clone()) {
        Ok(Value::String(name)) => Ok(name),
        Ok(Value::Number(name)) => Ok(name.to_string()),
        _ => {
            let line = excerpt(line);
            Err(text!("child_player.bad_answer", line))
        }
    }
}
