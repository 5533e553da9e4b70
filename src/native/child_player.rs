//! The player `exec:COMMAND`: a child process, written in any language, that answers each line of JSON on its standard
//! input with a line of JSON on its standard output.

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
use crate::message::decode;
use crate::message::{Text, text};

const MAX_LINE_BYTES: u64 = 64 * 1024;
/// How often to check for Ctrl-C while waiting for a program's answer.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a program gets to exit by itself after its standard input is closed.
const EXIT_GRACE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug)]
pub struct TimeLimits {
    /// The extra time that a new process gets for starting up, on top of the time for its first move.
    pub start: Duration,
    pub each_move: Duration,
}

#[derive(Debug)]
pub struct ChildPlayer {
    /// The player as the user typed it: the command with its `exec:` prefix.
    typed: String,
    limits: TimeLimits,
    /// Whether any of the player's processes has ever answered.
    has_answered: AtomicBool,
    /// Whether any of the player's processes has timed out before its first answer.
    has_missed_a_start: AtomicBool,
    /// The pool of processes that have finished a game and can be reused. The player has one process for each game that
    /// runs concurrently.
    idle: Mutex<Vec<Process>>,
}

#[derive(Debug)]
struct Process {
    child: Child,
    /// The channel to the thread that writes to the program's standard input. `None` once the process is being shut
    /// down.
    questions: Option<Sender<String>>,
    /// The lines of the program's standard output. The channel closes when that output ends.
    lines: Receiver<String>,
    /// Whether the process still gets the extra start-up time, which lasts until its first answer.
    is_starting: bool,
}

struct ChildSession {
    player: Arc<ChildPlayer>,
    /// The process that plays this game. `None` before the first question, and after a failure.
    process: Option<Process>,
    /// While a question is unanswered: the deadline for the answer, or the reason why no answer will come.
    awaited: Option<Result<Instant, Text>>,
    /// A copy of the game's first question, if it was sent to a process from an earlier game. If that process turns out
    /// to have exited, the question is sent again to a new one.
    first_question: Option<String>,
}

impl ChildPlayer {
    pub const PREFIX: &str = "exec:";

    /// Creates the player. No process is started until the first question.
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
        // Reading or writing a pipe can block indefinitely, so a thread does both.
        std::thread::spawn(move || relay_pipes(input, output, &asked, &answered));
        // A program that has never answered gets the start-up time only until it first times out, and not again in each
        // game.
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

/// Builds the command that runs `command` in a shell. The shell gets its own process group, so that its children can be
/// killed with it.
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
    // The error is ignored: the call fails if all the processes have already exited.
    let _ = kill_process_group(Pid::from_child(child), Signal::KILL);
}

#[cfg(windows)]
fn kill_with_its_children(child: &Child) {
    // The error is ignored: the call fails if all the processes have already exited.
    let _ = Command::new("taskkill")
        .args(["/T", "/F", "/PID", &child.id().to_string()])
        .output();
}

fn relay_pipes(mut input: ChildStdin, output: ChildStdout, asked: &Receiver<String>, answered: &Sender<String>) {
    let mut output = BufReader::new(output);
    for question in asked {
        // A write error is ignored, since a program may have written its answer and exited without reading the
        // question.
        let _ = input.write_all(question.as_bytes());
        let mut line = Vec::new();
        let mut limited = output.by_ref().take(MAX_LINE_BYTES);
        while line.trim_ascii().is_empty() {
            if !matches!(limited.read_until(b'\n', &mut line), Ok(1..)) {
                return;
            }
        }
        if answered.send(decode(&line)).is_err() {
            return;
        }
    }
}

impl Process {
    /// Closes the program's standard input, and waits briefly for the program to exit. Returns its exit status if it
    /// did.
    fn end(&mut self) -> Option<std::process::ExitStatus> {
        self.questions = None;
        let deadline = Instant::now() + EXIT_GRACE;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(EXIT_GRACE / 100);
        }
        self.child.try_wait().ok().flatten()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        kill_with_its_children(&self.child);
        // The errors are ignored: these calls fail if the child has already been reaped.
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
                    // If the pipe thread has ended, `receive` finds the output channel closed and reports that.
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
                    return Some(parse_answer(&line));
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
            // A move was taken back while the program was thinking. The process is killed, so that its late answer is
            // not mistaken for the answer to this question.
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
            // The process is killed, since any further output would be mistaken for its answers in the next game.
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

fn parse_answer(line: &str) -> Answer {
    match serde_json::from_str::<Value>(line).map(|answer| answer["move"].clone()) {
        Ok(Value::String(name)) => Ok(name),
        Ok(Value::Number(name)) => Ok(name.to_string()),
        _ => {
            let line = excerpt(line);
            Err(text!("child_player.bad_answer", line))
        }
    }
}
