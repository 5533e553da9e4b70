//! Playing a recording again, with no robots: the way to turn a report into a test.

use super::*;
use crate::agent::Agent;
use crate::host::playback::{self, PlaybackError};
use crate::host::recent;
use crate::host::recording::{Opening, Recorder};
use crate::host::store::Store;
use crate::table::Input;

fn replay(recording: &[u8]) -> Result<Vec<Event>, PlaybackError> {
    let mut events = Vec::new();
    playback::play(recording, |timed| events.push(timed.event))?;
    Ok(events)
}

#[test]
fn a_match_on_a_lossy_radio_replays_byte_for_byte_with_what_people_asked_for() {
    let (folder, settings) = (tempfile::tempdir().unwrap(), settings([Player::Computer(Agent::PERFECT); 2]));
    let store = Store::new(Some(folder.path()), true).unwrap();
    let rig = Rig::new(&Scene { radio_loss: Some(20.0), ..scene("ideal", 5) });
    let mut story = Story::at(rig, settings.clone(), &Programs::built_in());
    let opening = Opening::new(&settings, &story.sitting.connection.bus, None);
    story.sitting.connection.recorder = Some(Recorder::of_match(&store, &opening));
    story.sitting.begin_game();
    story.until(|event| matches!(event, Event::Drawn { .. }));
    story.sitting.table.input(Input::Abandon);
    story.until(|event| *event == Event::Parked);

    let mut recording = Vec::new();
    recent::join(&recent::parts(&store).unwrap(), &mut recording).unwrap();
    assert_eq!(replay(&recording).unwrap(), story.events);
    let without_people = String::from_utf8(recording).unwrap().replace("\"abandon\"", "");
    assert!(matches!(replay(without_people.as_bytes()), Err(PlaybackError::Diverges { .. })));
}
