//! Tests of the master's buttons, and of the lights and sounds with which it responds.

use std::collections::HashSet;

use super::*;
use crate::games::search::Plan;
use crate::robots::table::Score;
use crate::simulator::thymio::Sound;

fn choice(scenario: &Scenario) -> (i16, Option<i16>) {
    let choice = scenario.driver.table.choice().unwrap();
    (choice.column, choice.is_row.then_some(choice.row))
}

fn last_sound(scenario: &mut Scenario) -> Sound {
    scenario.robot(Role::Master).thymio.last_sound().unwrap()
}

#[test]
fn short_long_and_bouncing_presses_each_count_once() {
    // Each list gives the seconds for which the button is down, then up, then down, and so on. The firmware itself
    // filters out bounces shorter than 80 ms.
    let touches: [&[f64]; 4] = [
        &[0.1],
        &[1.5],
        &[0.01, 0.01, 0.2, 0.01, 0.01],
        &[0.1, 0.03, 0.1, 0.06, 0.1, 0.1, 0.1],
    ];
    for (touch, seed) in touches
        .into_iter()
        .flat_map(|touch| (1..6).map(move |seed| (touch, seed)))
    {
        let mut scenario = Scenario::begun_in(&setup("ideal", seed));
        scenario.press(Button::Left);
        for (button, expected) in [(Button::Right, (2, None)), (Button::Center, (2, Some(2)))] {
            for (index, seconds) in touch.iter().enumerate() {
                scenario.robot(Role::Master).thymio.touch(button, index % 2 == 0);
                scenario.unwatched(*seconds);
            }
            scenario.robot(Role::Master).thymio.touch(button, false);
            scenario.wait(0.6);
            assert_eq!(choice(&scenario), expected, "{touch:?}");
        }
    }
}

#[test]
fn the_choice_stops_at_the_ends_and_backward_returns_to_the_column() {
    let mut scenario = Scenario::begun();
    scenario.press_each(&[Button::Right, Button::Right, Button::Center, Button::Left, Button::Left]);
    assert_eq!(choice(&scenario), (3, Some(1)));
    scenario.press(Button::Backward);
    assert_eq!(choice(&scenario), (3, None));
}

#[test]
fn the_lights_show_the_player_the_step_and_the_value() {
    let mut scenario = Scenario::begun();
    let shown = |scenario: &mut Scenario| {
        let lights = scenario.robot(Role::Master).thymio.lights();
        assert_eq!(lights.top(), lights.bottom_right());
        let lit = lights.circle().iter().filter(|level| **level > 0).count();
        (lights.top().to_vec(), lights.bottom_left().to_vec(), lit)
    };
    let green = vec![0, 32, 0];
    let blue = vec![0, 0, 32];
    let orange = vec![32, 12, 0];
    let violet = vec![20, 0, 32];
    assert_eq!(shown(&mut scenario), (blue.clone(), green.clone(), 2));
    scenario.press_each(&[Button::Center, Button::Right]);
    assert_eq!(shown(&mut scenario), (blue, violet, 3));
    scenario.press(Button::Center);
    scenario.until_drawn();
    scenario.press(Button::Left);
    assert_eq!(shown(&mut scenario), (orange, green, 1));
}

#[test]
fn confirming_refusing_winning_drawing_and_handing_over_sound_different() {
    let mut scenario = Scenario::begun();
    scenario.press(Button::Center);
    let mut sounds = vec![last_sound(&mut scenario)];
    scenario.press(Button::Backward);
    scenario.play(&[11]);
    assert_eq!(scenario.enter(11), Event::Refused { xy: cell(11) });
    sounds.push(last_sound(&mut scenario));
    scenario.play(&[12, 21, 22, 31]);
    sounds.push(last_sound(&mut scenario));
    scenario.begin();
    scenario.play(&[22, 11, 21, 23, 12, 32, 31, 13, 33]);
    sounds.push(last_sound(&mut scenario));
    scenario.begin();
    scenario
        .simulation_mut()
        .press(Role::Master, Button::Forward, Duration::from_secs(2));
    while last_sound(&mut scenario) == Sound::System(0) {
        scenario.step();
    }
    sounds.push(last_sound(&mut scenario));
    assert_eq!(sounds.iter().collect::<HashSet<_>>().len(), 5, "{sounds:?}");
    assert_eq!(
        scenario.driver.table.state().score,
        Score {
            cross: 1,
            square: 0,
            draws: 1
        }
    );
}

#[test]
fn a_side_passes_to_the_computer_and_back_in_mid_game() {
    let mut scenario = Scenario::begun();
    scenario.play(&[11]);
    scenario.hold(Button::Forward, 0.5);
    assert_eq!(scenario.driver.table.state().players, Player::PEOPLE);
    scenario.hold(Button::Forward, 1.3);
    scenario.wait(0.5);
    assert_eq!(
        scenario.driver.table.state().players[1],
        Player::Computer(Plan::PERFECT)
    );
    assert_eq!(scenario.driver.table.state().moves[1], (Mark::Square, cell(22)));
    scenario.hold(Button::Forward, 1.3);
    scenario.until_drawn();
    scenario.wait(0.5);
    scenario.play(&[21, 33]);
    assert_eq!(scenario.driver.table.state().players, Player::PEOPLE);
}

#[test]
fn squares_begin_the_second_game() {
    let mut scenario = Scenario::begun();
    scenario.play(&[11, 12, 21, 22, 31]);
    scenario.begin();
    assert_eq!(
        scenario.enter(22),
        Event::Move {
            mark: Mark::Square,
            xy: cell(22)
        }
    );
    scenario.until_drawn();
    assert!(scenario.verdict().legible);
}
