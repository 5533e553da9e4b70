//! Opening the classroom page, for the commands that serve it.

use serde_json::json;

use super::{Common, Failure, options, print, report, tell};
use crate::host::store::Store;
use crate::web::{Address, Classroom, Hub};

pub fn open(address: &Address, seed: Option<u64>, common: &Common) -> Result<Classroom, Failure> {
    let stores = Store::both(common.data_dir.as_deref())?;
    let findings = report::findings_without_robots(&stores[0]);
    let hub = Hub::open(address, stores).map_err(|error| {
        Failure::new(format!("cannot serve the page on {address}: {error}"))
            .then("Choose another place, as in --web 8080.")
    })?;
    match (common.json, hub.room()) {
        (true, room) => print(json!({ "event": "web", "url": hub.url, "room": room, "time": 0.0 }))?,
        (false, None) => print(format_args!("The page is at {}\nKeep this window open. Ctrl-C ends it.", hub.url))?,
        (false, Some(room)) => {
            print(format_args!("The teacher's secret link is {}\nThe class can watch at {room}", hub.url))?
        }
    }
    if common.opens_browser && open::that_detached(&hub.url).is_err() {
        tell("No browser could be started. Open that address in one.");
    }
    let classroom = Classroom::new(hub, common.catalogue.clone(), options::seed(seed));
    classroom.note_findings(findings);
    Ok(classroom)
}
