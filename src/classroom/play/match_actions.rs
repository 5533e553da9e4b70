//! What each action does to a match, and when it is refused.

use super::match_driver::MatchDriver;
use crate::classroom::{Action, Key, Refusal};
use crate::games::rules::{Cell, Mark};
use crate::robots::table::{Cursor, GameStage, Input, Role};
use crate::simulator::simulated_table::{LONG_PRESS, PRESS, SimulatedTable};
use crate::simulator::thymio::Button;

/// Applies an action to the match, or refuses it. `choice` is the cursor of the on-screen buttons that stand in for a
/// real master's buttons.
pub fn apply(action: &Action, driver: &mut MatchDriver, choice: &mut Option<Cursor>) -> Result<(), Refusal> {
    let to_move = driver.table.state().board().to_move();
    let is_between_games = driver.table.state().stage != GameStage::Playing;
    let is_going_home = driver.table.state().stage == GameStage::Ended;
    let is_stopped = driver.table.stop().is_some();
    let is_hosted = !driver.table.is_watching();
    match *action {
        // Refuse to begin a game while a real drawer is still driving home, since nobody can have changed the sheet
        // yet.
        Action::Press { button: Key::Center } if is_going_home && !driver.is_simulated() => {
            return Err(Refusal::not_now());
        }
        Action::Begin | Action::Press { button: Key::Center } if is_between_games => driver.begin_game(),
        Action::Play { xy, mark } if driver.awaits_move() && mark.is_none_or(|mark| mark == to_move) => {
            driver.script.moves.push_back(xy);
        }
        Action::QueueMove(cell) => driver.script.moves.push_back(cell),
        Action::EndOfMoves => driver.script.is_complete = true,
        Action::Press { button: Key::Forward } if is_hosted => driver.table.input(Input::Swap(side_to_swap(driver))),
        Action::Press { button } => match driver.connection.simulation_mut() {
            Some(simulation) => press_simulated_button(button, simulation)?,
            None => press_pictured_button(button, driver, choice)?,
        },
        Action::Swap(mark) => driver.table.input(Input::Swap(mark)),
        Action::Pause { paused } if is_hosted => driver.table.input(Input::Pause(paused)),
        Action::Step if driver.table.awaits_step() => driver.table.input(Input::Step),
        Action::Redraw => driver.table.input(Input::DrawAgain),
        Action::Abandon => driver.table.input(Input::Abandon),
        Action::ResetScore => driver.table.input(Input::ResetScore),
        Action::MarkIsThere if is_stopped => driver.table.input(Input::MarkIsThere),
        Action::PutBack if is_stopped => driver
            .connection
            .simulation_mut()
            .ok_or_else(Refusal::not_now)?
            .put_drawer_back(),
        _ => return Err(Refusal::not_now()),
    }
    Ok(())
}

/// The side that a long press on the forward button swaps. If the computer plays a side, that side goes back to a
/// person, whoever is to move. Otherwise the computer takes the side to move.
fn side_to_swap(driver: &MatchDriver) -> Mark {
    let state = driver.table.state();
    let to_move = state.board().to_move();
    let is_computers = |mark: &Mark| !state.players[*mark as usize].is_person();
    std::iter::once(to_move)
        .chain(Mark::BOTH)
        .find(is_computers)
        .unwrap_or(to_move)
}

fn press_simulated_button(key: Key, simulation: &mut SimulatedTable) -> Result<(), Refusal> {
    if !simulation.can_queue_press() {
        return Err(Refusal::not_now());
    }
    let (button, length) = match key {
        Key::Left => (Button::Left, PRESS),
        Key::Right => (Button::Right, PRESS),
        Key::Center => (Button::Center, PRESS),
        Key::Backward => (Button::Backward, PRESS),
        Key::Forward => (Button::Forward, LONG_PRESS),
    };
    simulation.press(Role::Master, button, length);
    Ok(())
}

/// Handles a press on the on-screen picture of a real master's buttons. The page cannot press the real buttons, so the
/// cursor is kept here and the chosen cell is sent as a move.
fn press_pictured_button(key: Key, driver: &mut MatchDriver, choice: &mut Option<Cursor>) -> Result<(), Refusal> {
    if driver.table.state().stage != GameStage::Playing {
        let steps = match key {
            Key::Left => -1,
            Key::Right => 1,
            _ => return Err(Refusal::not_now()),
        };
        driver.table.input(Input::ChangeLevel(steps));
        return Ok(());
    }
    if !driver.awaits_move() {
        return Err(Refusal::not_now());
    }
    let choice = choice.get_or_insert(driver.table.choice().ok_or_else(Refusal::not_now)?);
    let number = if choice.is_row {
        &mut choice.row
    } else {
        &mut choice.column
    };
    match key {
        Key::Left => *number = (*number - 1).max(1),
        Key::Right => *number = (*number + 1).min(3),
        Key::Center if choice.is_row => driver
            .script
            .moves
            .extend(Cell::try_from(choice.column * 10 + choice.row)),
        Key::Center => choice.is_row = true,
        Key::Backward => choice.is_row = false,
        Key::Forward => return Err(Refusal::not_now()),
    }
    Ok(())
}
