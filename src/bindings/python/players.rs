//! Python bindings for the searchers, the solver and the arena. Results are returned to Python as JSON text.

use std::ffi::CString;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::{Py, PyAny, PyErr, PyResult, Python, pyfunction};
use serde_json::json;

use super::game::{Game, IllegalMove, UnknownName};
use crate::games::contests::arena::{Arena, Tally};
use crate::games::contests::{export, single_game};
use crate::games::players::{Answer, Entrant, Program, ProgramSession, Question};
use crate::games::runtime_game::schedule::{Pairing, Schedule};
use crate::games::runtime_game::{Position, PositionEvaluator, Record};
use crate::games::search::solve::{Solving, Task};
use crate::games::search::{AgentError, Control, DEFAULT_MEBIBYTES, seeded_rng};
use crate::message::Text;

const SIGNAL_POLL_INTERVAL: Duration = Duration::from_millis(50);

/// Cancels a search or an arena when Python raises an exception. The first exception sets `stop` and is stored, and is
/// raised again once the work has ended.
#[derive(Debug, Default)]
struct Cancellation {
    stop: AtomicBool,
    exception: Mutex<Option<PyErr>>,
}

/// A player implemented by a Python function, which takes a question in JSON and the legal moves' numbers, and returns
/// the name of a move.
#[derive(Debug)]
struct PythonPlayer {
    name: String,
    function: Py<PyAny>,
    halt: Arc<Cancellation>,
}

struct PythonSession {
    player: Arc<PythonPlayer>,
    answer: Option<Answer>,
}

fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

fn to_python(error: AgentError) -> PyErr {
    match error {
        AgentError::Name(words) => UnknownName::new_err(words.english()),
        AgentError::GameOver => IllegalMove::new_err(error.to_string()),
        AgentError::TooDeep(_) => PyValueError::new_err(error.to_string()),
    }
}

/// The name of the searcher that actually plays when `name` is requested for this game. Issues a Python warning if the
/// game substitutes a different searcher.
fn actual_searcher(python: Python<'_>, name: &str, game: &dyn Position) -> PyResult<String> {
    let Some(substitute) = game.supported_searchers().substitute_for(name) else {
        return Ok(name.to_owned());
    };
    let message = CString::new(format!("in {}, {name} plays as {substitute}", game.kind()))?;
    PyErr::warn(python, &python.get_type::<PyUserWarning>(), &message, 2)?;
    Ok(substitute)
}

impl Cancellation {
    fn control(&self) -> Control<'_> {
        Control {
            stop: &self.stop,
            clock,
        }
    }

    /// Runs `call` with the Python interpreter attached. If `call` raises an exception, this stores the exception,
    /// cancels the work and returns `None`. Once the work is cancelled, it returns `None` without running `call`.
    fn attempt<T>(&self, call: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if self.control().is_stopped() {
            return None;
        }
        let keep = |error| {
            *self.exception.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
            self.stop.store(true, Ordering::Relaxed);
        };
        Python::attach(call).map_err(keep).ok()
    }

    fn raise(&self) -> PyResult<()> {
        let exception = self.exception.lock().unwrap_or_else(PoisonError::into_inner).take();
        exception.map_or(Ok(()), Err)
    }

    /// Runs `work` on another thread, with the interpreter lock (GIL) released. Meanwhile the calling thread polls for
    /// signals, so that Ctrl-C cancels the work.
    fn run_interruptibly<T: Send>(&self, python: Python<'_>, work: impl FnOnce() -> T + Send) -> T {
        python.detach(|| {
            std::thread::scope(|scope| {
                let (is_running, ended) = mpsc::channel::<()>();
                let worker = scope.spawn(move || {
                    let _until_the_end = is_running;
                    work()
                });
                while ended.recv_timeout(SIGNAL_POLL_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout) {
                    self.attempt(|python| python.check_signals());
                }
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn judge<'a>(&'a self, evaluator: &'a Py<PyAny>) -> impl Fn(Box<dyn Position>, usize) -> f64 + 'a {
        move |position, seat| {
            let game = Game(Record::new(position));
            let value = self.attempt(|python| evaluator.call1(python, (game, seat))?.extract(python));
            value.unwrap_or(0.0)
        }
    }
}

impl Program for PythonPlayer {
    fn name(&self) -> &str {
        &self.name
    }

    fn plays(&self, _: &str) -> bool {
        true
    }

    fn new_session(self: Arc<Self>) -> Box<dyn ProgramSession> {
        Box::new(PythonSession {
            player: self,
            answer: None,
        })
    }
}

impl ProgramSession for PythonSession {
    fn ask(&mut self, question: &Question) {
        let arguments = (json!(question).to_string(), question.legal_moves.clone());
        let PythonPlayer { function, halt, .. } = &*self.player;
        let name = halt.attempt(|python| function.call1(python, arguments)?.extract(python));
        self.answer = Some(name.ok_or_else(|| Text::verbatim("it raised an exception")));
    }

    fn answer(&mut self, _: bool) -> Option<Answer> {
        self.answer.take()
    }
}

/// Searches for a move for `seat`, and returns the result as JSON. A search with a Python evaluator runs on the
/// caller's thread, because the evaluator may use a library that has thread-local settings.
#[pyfunction]
pub fn search(
    python: Python<'_>,
    game: &Game,
    seat: usize,
    agent: &str,
    seed: u64,
    evaluator: Option<Py<PyAny>>,
) -> PyResult<String> {
    let position = game.position();
    let agent = actual_searcher(python, agent, position)?;
    let plan = position.supported_searchers().read(&agent).map_err(to_python)?;
    if !position.awaits(seat) {
        return Err(IllegalMove::new_err("it is not that seat's turn"));
    }
    let halt = Cancellation::default();
    let think = |judge: Option<PositionEvaluator<'_>>| {
        position.think(plan, seat, &mut seeded_rng(seed, 0), halt.control(), judge)
    };
    let choice = match &evaluator {
        Some(evaluator) => think(Some(&halt.judge(evaluator))),
        None if plan.is_random() => think(None),
        None => halt.run_interruptibly(python, || think(None)),
    };
    halt.raise()?;
    Ok(json!(choice.map_err(to_python)?).to_string())
}

#[pyfunction]
pub fn solve(python: Python<'_>, game: &Game, wants_every_move: bool, seconds: Option<f64>) -> PyResult<String> {
    let time = seconds.map(super::simulator::duration).transpose()?;
    let task = Task {
        depth: None,
        evaluator: None,
        time: time.unwrap_or(Duration::MAX),
        mebibytes: DEFAULT_MEBIBYTES,
        wants_every_move,
    };
    let position = game.position();
    let halt = Cancellation::default();
    let solution = halt.run_interruptibly(python, || position.solve(&mut Solving::new(&task, halt.control())));
    halt.raise()?;
    let solution = solution.map_err(|error| PyValueError::new_err(format!("this cannot be solved: {error}")))?;
    Ok(json!([
        solution.best,
        solution.outcome,
        solution.score,
        solution.every_move,
        solution.nodes
    ])
    .to_string())
}

/// A player as Python passes it to the arena: a name, an optional function that chooses moves, and an optional function
/// that evaluates positions. At most one of the two functions is set.
type PlayerOfPython = (String, Option<Py<PyAny>>, Option<Py<PyAny>>);

/// Plays `games` games between the players, and returns the results as lines of JSON. If any player uses a Python
/// function, the games are played one at a time on the caller's thread.
#[pyfunction]
pub fn arena(
    python: Python<'_>,
    game: &Game,
    players: Vec<PlayerOfPython>,
    games: u64,
    schedule: (u64, bool, u32),
    keeps_games: bool,
) -> PyResult<String> {
    let (seed, alternates, opening) = schedule;
    let start = game.position();
    let halt = Arc::new(Cancellation::default());
    let entrant = |(name, function, _): &PlayerOfPython| match function {
        None => {
            actual_searcher(python, name, start).and_then(|name| Entrant::searcher(&name, start).map_err(to_python))
        }
        Some(function) => Ok(Entrant::of_program(
            Arc::new(PythonPlayer {
                name: name.clone(),
                function: function.clone_ref(python),
                halt: halt.clone(),
            }),
            None,
        )),
    };
    let contest = Arena {
        players: players.iter().map(entrant).collect::<PyResult<_>>()?,
        schedule: Schedule {
            seed,
            pairing: Pairing::of_arena(alternates),
            opening,
        },
        keeps_games,
    };
    single_game::check_seats(players.len(), start).map_err(|error| PyValueError::new_err(error.to_string()))?;
    let tally = if players
        .iter()
        .all(|(_, function, evaluator)| function.is_none() && evaluator.is_none())
    {
        halt.run_interruptibly(python, || contest.hold(start, 0..games, halt.control(), &drop))
    } else {
        let judges: Vec<_> = players
            .iter()
            .map(|(_, _, evaluator)| Some(halt.judge(evaluator.as_ref()?)))
            .collect();
        let judges: Vec<_> = judges
            .iter()
            .map(|judge| Some(judge.as_ref()? as PositionEvaluator<'_>))
            .collect();
        let mut tally = Tally::new(players.len());
        let mut numbers = (0..games).take_while(|_| !halt.control().is_stopped());
        numbers
            .try_for_each(|number| contest.play(start, number, halt.control(), &judges, &mut tally))
            .map(|()| tally)
    };
    halt.raise()?;
    let tally = tally.map_err(to_python)?;
    let wins = &tally.totals.wins;
    let result = json!({
        "wins": wins,
        "draws": tally.totals.draws,
        "void": tally.totals.void,
        "intervals": wins.iter().map(|wins| tally.interval(*wins)).collect::<Vec<_>>(),
        "forfeits": tally.forfeits.iter().map(|(count, _)| count).collect::<Vec<_>>(),
        "forfeit_reasons": tally.forfeits.iter().map(|(_, reason)| Some(reason.as_ref()?.english())).collect::<Vec<_>>(),
    });
    let lines = tally.games.iter().map(|game| export::exported(game, &contest, start));
    Ok([result]
        .into_iter()
        .chain(lines)
        .map(|line| format!("{line}\n"))
        .collect())
}
