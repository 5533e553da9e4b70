//! Turns the players that are named on the command line into entrants. This is the only place where a file's path or an
//! `exec:` command becomes a runnable player.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::failure::{Failure, tell_warning, warning};
use super::hand_ins::{HandInEntry, is_command, is_file};
use super::language::{translate, translated};
use super::output_streams::tell;
use super::{hand_ins, options};
use crate::aseba::aesl::{ProgramError, ProgramFile};
use crate::classroom::problem::{LabProblem, Problem};
use crate::classroom::storage::{FileAction, failed_to};
use crate::games::players::aseba_script::{BrokenScript, Script};
use crate::games::players::team_mark::TeamMark;
use crate::games::players::{Entrant, Player, Program, hand_in};
use crate::games::runtime_game::Position;
use crate::games::search::AgentError;
use crate::message::Text;
use crate::native::child_player::{ChildPlayer, TimeLimits};
use crate::native::{input_files, interrupt};

const USUAL_START_TIME: Duration = Duration::from_secs(30);
const USUAL_MOVE_TIME: Duration = Duration::from_secs(5);

#[derive(clap::Args, Default)]
pub struct PlayerOptions {
    /// How long an exec: player may take for a move [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    move_time: Option<Duration>,
    /// How long an exec: player may take to start, on top of the time for its first move [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = time_limit)]
    start_time: Option<Duration>,
}

fn time_limit(text: &str) -> Result<Duration, &'static str> {
    let allowed = Duration::from_millis(1)..=Duration::from_secs(3600);
    let time = options::seconds(text).ok().filter(|time| allowed.contains(time));
    time.ok_or("give from 0.001 to 3600 seconds")
}

/// Validates the player that `--cross` or `--square` names. It is a clap value parser, so that a wrong name is reported
/// like any other usage error.
pub fn at_the_table(typed: &str) -> Result<String, AgentError> {
    if !is_command(typed) && !is_file(typed) {
        typed.parse::<Player>()?;
    }
    Ok(typed.to_owned())
}

/// Reads and compiles a player's script. The outer error means that the file cannot be opened, and the inner error that
/// the program in it is invalid.
pub fn read_script(entry: &HandInEntry) -> Result<Result<Script, ProgramError>, Failure> {
    let path = Path::new(&entry.typed);
    let opened = input_files::open(path).map_err(failed_to(FileAction::Read, path))?;
    let file = ProgramFile::read(path, Ok(opened), None).map(|file| match hand_in::code_of_bare_cards(file.source()) {
        Some(code) => ProgramFile::plain(file.name(), &code),
        None => file,
    });
    Ok(file.and_then(|file| Script::compile(&entry.name, file).map_err(|failure| failure.error)))
}

impl PlayerOptions {
    /// Creates the entrant that `entry` names for `game`. If another searcher is substituted for the named one in this
    /// game, the entrant takes the substitute's name, and the user is told.
    pub fn entrant_for(&self, entry: &HandInEntry, game: &dyn Position) -> Result<Entrant, Failure> {
        if let Some(program) = self.program(entry)? {
            return Ok(Entrant::of_program(program, None));
        }
        let entrant = Entrant::for_the_lab(&entry.typed, game)?;
        if entrant.name != entry.typed {
            tell(translate!(
                "note.substitute_searcher",
                game = game.kind(),
                typed = entry.typed,
                substitute = entrant.name
            ));
        }
        Ok(entrant)
    }

    /// Creates the player's program for an `exec:` command or a script's file. Returns `None` if the entry is neither.
    fn program(&self, entry: &HandInEntry) -> Result<Option<Arc<dyn Program>>, Failure> {
        let typed = &entry.typed;
        if let Some(command) = typed.strip_prefix(ChildPlayer::PREFIX) {
            // Catch signals, so that Morpion can end the child process itself. The child runs in its own process group,
            // so a signal that killed Morpion would not reach it.
            interrupt::catch()?;
            for word in command.split(['"', '\'']).chain(command.split_whitespace()) {
                input_files::add(Path::new(word));
            }
            let limits = TimeLimits {
                start: self.start_time.unwrap_or(USUAL_START_TIME),
                each_move: self.move_time.unwrap_or(USUAL_MOVE_TIME),
            };
            Ok(Some(Arc::new(ChildPlayer::new(typed, limits))))
        } else if is_file(typed) {
            let script = read_script(entry)?.map_err(LabProblem::Script)?;
            Ok(Some(Arc::new(script)))
        } else {
            Ok(None)
        }
    }

    /// Creates an entrant for each of the typed players, in the order of the seats of `game`.
    pub fn entrants_for(&self, typed: &[String], game: &dyn Position) -> Result<Vec<Entrant>, Failure> {
        let entries = hand_ins::named(typed);
        entries.iter().map(|entry| self.entrant_for(entry, game)).collect()
    }

    /// Like [`Self::entrant_for`], but a script that does not compile gives a warning and a placeholder entrant, so
    /// that one broken file does not cancel a whole class's tournament.
    pub fn entrant_even_if_broken(&self, entry: &HandInEntry, game: &dyn Position) -> Result<Entrant, Failure> {
        if !is_file(&entry.typed) {
            return self.entrant_for(entry, game);
        }
        let program: Arc<dyn Program> = match read_script(entry)? {
            Ok(script) => Arc::new(script),
            Err(error) => {
                let broken = BrokenScript::new(&entry.name, error.cause());
                tell_warning(&Problem::Lab(LabProblem::Script(error)));
                Arc::new(broken)
            }
        };
        Ok(Entrant::of_program(program, None))
    }

    pub fn entrant_at_the_table(&self, typed: &str) -> Result<Entrant, Failure> {
        Ok(match self.program(&HandInEntry::of_argument(typed))? {
            None => Entrant::of(typed.parse()?),
            Some(program) => Entrant::of_program(program, mark_of(typed)?),
        })
    }
}

/// Returns the team's own mark, if `typed` is a player's file that defines one in a comment. An invalid mark gives a
/// warning and is ignored.
fn mark_of(typed: &str) -> Result<Option<TeamMark>, Failure> {
    if !is_file(typed) {
        return Ok(None);
    }
    let path = Path::new(typed);
    let file = ProgramFile::read(path, input_files::open(path), None).map_err(LabProblem::Script)?;
    Ok(hand_in::mark_in(file.source()).transpose().unwrap_or_else(|error| {
        tell(translated(
            &warning().colon(&Text::verbatim(format!("{typed}: {error}"))),
        ));
        None
    }))
}
