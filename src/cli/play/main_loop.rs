//! The main loop of `morpion play`. It steps the classroom, and connects it to the page, the terminal and Ctrl-C.

use std::io::IsTerminal;
use std::time::Duration;

use crate::classroom::problem::{CommandProblem, Problem};
use crate::classroom::{Classroom, MatchEnd, MatchStart, Output, SetupView, StageName};
use crate::cli::Failure;
use crate::cli::failure::{tell_error, tell_warning};
use crate::cli::language::translated;
use crate::cli::notices::tell_note;
use crate::cli::open_page::tell_news;
use crate::cli::output_streams::tell;
use crate::cli::paper_options::InkFiles;
use crate::cli::robot_prompts::Prompter;
use crate::cli::view::{Lines, Screen, View, event_text};
use crate::native::web::WebPage;
use crate::native::{self, interrupt};
use crate::robots::table::MatchState;

pub struct MainLoop<'a> {
    classroom: Classroom,
    page: Option<WebPage>,
    ink: &'a InkFiles,
    is_json: bool,
    /// The terminal's view of the match. It is `None` while the terminal does not show the match.
    view: Option<Box<dyn View>>,
    /// Whether the current match was started from the command line, so that the command ends when the match does.
    is_for_one_match: bool,
    /// Whether a teacher is using the page. If so, the page stays open after a problem.
    has_teacher: bool,
    /// Prints the prompts for finding the robots. It is only present while a match that was started from the command
    /// line is looking for them.
    prompter: Option<Prompter>,
    /// Whether the last match ended without confirmation that every robot's motors had stopped.
    may_robots_move: bool,
    /// The first fatal failure, which the command returns when it ends.
    failure: Option<Failure>,
}

impl<'a> MainLoop<'a> {
    pub fn new(classroom: Classroom, page: Option<WebPage>, ink: &'a InkFiles, is_json: bool) -> Self {
        Self {
            classroom,
            page,
            ink,
            is_json,
            view: Some(Box::new(Lines::new(is_json, MatchState::default()).without_prompts())),
            is_for_one_match: false,
            has_teacher: false,
            prompter: None,
            may_robots_move: false,
            failure: None,
        }
    }

    /// Starts the match that the command line describes, skipping the page's welcome screen.
    pub fn play_at_once(&mut self, has_teacher: bool) {
        self.is_for_one_match = true;
        self.has_teacher = has_teacher;
        let begun = self.classroom.play();
        if self.classroom.stage() == StageName::Finding {
            self.prompter = Some(Prompter::new());
        }
        self.end_on_failure(begun.map_err(Failure::from));
    }

    pub fn run(mut self) -> Result<(), Failure> {
        let mut wait = Duration::ZERO;
        loop {
            if interrupt::is_raised() {
                self.classroom.close();
            }
            let mut has_news = false;
            while let Some(output) = self.classroom.poll_output() {
                has_news = true;
                let taken = self.take(output);
                self.end_on_failure(taken);
            }
            if self.classroom.is_closed() {
                return self.conclude();
            }
            let served = self.serve_terminal();
            self.end_on_failure(served);
            if let Some(page) = &mut self.page {
                page.serve(&mut self.classroom, has_news, wait);
                let told = tell_news(page, self.is_json);
                self.end_on_failure(told);
            } else {
                std::thread::sleep(wait);
            }
            wait = self.classroom.step(native::clock());
        }
    }

    fn take(&mut self, output: Output) -> Result<(), Failure> {
        match output {
            Output::Event(event) => {
                if let Some(view) = &mut self.view {
                    view.show(&event)?;
                }
            }
            Output::Note(note) => tell_note(&note),
            Output::Examined(diagnosis) => {
                if let Some(page) = &self.page {
                    page.keep_for_the_report(&diagnosis, true);
                }
            }
            Output::MatchBegan(start) => {
                self.prompter = None;
                self.view = self.open_view(start)?;
            }
            Output::MatchEnded(end) => self.end_match(end),
            Output::Paper { paper, epoch } => {
                let saved = self.ink.save(&paper, epoch);
                if self.is_for_one_match {
                    saved?;
                } else if let Err(failure) = saved {
                    self.fail(failure);
                }
            }
            Output::ReopenRoom(address) => {
                if let Some(page) = &mut self.page {
                    page.reopen_room(&address);
                }
            }
            // Lab outputs are ignored here: the page shows the lab, and this terminal shows only the match.
            Output::LabMoved | Output::LabFailed(_) => {}
            // A problem in the lab is also shown on the page, and does not end the match.
            Output::Failed(problem @ Problem::Lab(_)) => tell_error(&problem),
            Output::Failed(problem) => self.fail(problem.into()),
        }
        Ok(())
    }

    fn open_view(&self, start: MatchStart) -> Result<Option<Box<dyn View>>, Failure> {
        let has_terminal = !self.is_json && std::io::stdout().is_terminal() && std::io::stdin().is_terminal();
        let title = translated(&start.title);
        if has_terminal && self.page.is_none() {
            let title = event_text::teams(&start.teams).map_or(title.to_owned(), |teams| format!("{teams}. {title}"));
            return Ok(Some(Box::new(Screen::open(start.state, title)?)));
        }
        tell(title);
        if let Some(teams) = event_text::teams(&start.teams) {
            tell(teams);
        }
        if has_terminal {
            // The page shows the match, so print nothing more. Selecting text in a Windows console, for instance to
            // copy the page's link, blocks any process that prints to it.
            return Ok(None);
        }
        let mut lines = Lines::new(self.is_json, start.state);
        if self.page.is_some() || !start.is_attended {
            lines = lines.without_prompts();
        }
        if self.page.is_none() && (start.is_attended || start.needs_moves) {
            lines = lines.with_typing();
        }
        Ok(Some(Box::new(lines)))
    }

    fn serve_terminal(&mut self) -> Result<(), Failure> {
        if let Some(prompter) = &mut self.prompter
            && let Some(SetupView::Finding {
                robots,
                has_master,
                has_ports,
                ..
            }) = self.classroom.state().setup
        {
            prompter.prompt_for_two(robots, has_master, has_ports);
        }
        match &mut self.view {
            Some(view) if !self.classroom.is_busy() => view.serve(&mut self.classroom),
            _ => Ok(()),
        }
    }

    fn end_match(&mut self, end: MatchEnd) {
        if let Some(view) = &mut self.view {
            view.close();
        }
        for problem in &end.running_motors {
            tell_warning(problem);
        }
        // A simulated match on the page must not clear the warning that real robots of an earlier match may still be
        // moving.
        if !end.is_simulated || self.page.is_none() {
            self.may_robots_move = !end.running_motors.is_empty();
        }
        if let Some(problem) = end.failure {
            self.fail(problem.into());
        } else if end.was_left && self.page.is_some() {
            self.is_for_one_match = false;
        } else if self.is_for_one_match {
            self.classroom.close();
        }
    }

    /// Handles a failure. If a teacher is in control on the page, the problem is printed, the page goes back a step and
    /// the command keeps running. Otherwise the command ends.
    fn fail(&mut self, failure: Failure) {
        match failure {
            Failure::Problem(problem) if self.has_teacher || !self.is_for_one_match => {
                self.is_for_one_match = false;
                tell_error(&problem);
            }
            failure => self.end_on_failure(Err(failure)),
        }
    }

    fn end_on_failure(&mut self, result: Result<(), Failure>) {
        if let Err(failure) = result {
            self.failure.get_or_insert(failure);
            self.classroom.close();
        }
    }

    fn conclude(mut self) -> Result<(), Failure> {
        // Publish the final state only if robots may still be moving. Otherwise the page should keep showing the
        // match's last state, and not the welcome screen that follows it.
        if self.may_robots_move
            && let Some(page) = &mut self.page
        {
            page.publish_state(&self.classroom);
        }
        if let Some(Err(unsaved)) = self.page.take().map(WebPage::close) {
            match self.failure {
                Some(_) => tell_error(&unsaved),
                None => self.failure = Some(unsaved.into()),
            }
        }
        match self.failure {
            Some(failure) => Err(failure),
            None if self.prompter.is_some() => Err(CommandProblem::NoRobotsChosen.into()),
            None if self.may_robots_move => Err(CommandProblem::StopUnconfirmed.into()),
            None => Ok(()),
        }
    }
}
