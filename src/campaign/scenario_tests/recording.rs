//! Tests of replaying recorded traffic without robots. This is how a user's bug report can be turned into a test.

use super::*;
use crate::classroom::storage::in_memory::MemoryStorage;
use crate::classroom::storage::recording::{Recorder, RecordingHeader};
use crate::classroom::storage::recording_playback::PlaybackError;
use crate::classroom::storage::{DataFolder, recent_traffic, recording_playback};
use crate::robots::table::Input;

fn replay(recording: &[u8]) -> Result<Vec<Event>, PlaybackError> {
    let mut events = Vec::new();
    recording_playback::play(recording, |timed| events.push(timed.event))?;
    Ok(events)
}

#[test]
fn a_match_on_a_lossy_radio_replays_byte_for_byte_with_what_people_asked_for() {
    let settings = settings(both("negamax"));
    let folder = DataFolder {
        storage: std::sync::Arc::new(MemoryStorage::default()),
        path: "data".into(),
    };
    let simulation = SimulatedTable::new(&TableSetup {
        radio_loss: Some(20.0),
        ..setup("ideal", 5)
    });
    let mut scenario = Scenario::at(simulation, settings.clone(), &Programs::built_in());
    let header = RecordingHeader::new(&settings, &scenario.driver.connection.bus, None);
    scenario.driver.recorder = Some(Recorder::of_match(&folder, &header));
    scenario.driver.begin_game();
    scenario.until(|event| matches!(event, Event::Drawn { .. }));
    scenario.driver.table.input(Input::Abandon);
    scenario.until(|event| *event == Event::Parked);

    let mut recording = Vec::new();
    recent_traffic::join(
        &*folder.storage,
        &recent_traffic::parts(&folder).unwrap(),
        &mut recording,
    )
    .unwrap();
    assert_eq!(replay(&recording).unwrap(), scenario.events);
    let without_people = String::from_utf8(recording).unwrap().replace("\"abandon\"", "");
    assert!(matches!(
        replay(without_people.as_bytes()),
        Err(PlaybackError::Diverges { .. })
    ));
}
