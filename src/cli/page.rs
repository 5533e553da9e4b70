//! Opening the classroom page, for the commands that serve it.

use serde_json::json;

use super::failure::tell_warning;
use super::{Common, Failure, print, tell};
use crate::classroom::examination::examine_computer;
use crate::platform::ThisComputer;
use crate::problem::{CommandProblem, Problem};
use crate::storage::DataFolders;
use crate::web::{Address, WebPage};

pub fn open(address: &Address, folders: &DataFolders, common: &Common) -> Result<WebPage, Failure> {
    let mut page = WebPage::open(address, folders.clone()).map_err(|error| CommandProblem::CannotServePage {
        address: address.to_string(),
        error,
    })?;
    if address.name().is_none()
        && let Err(error) = page.reopen_the_workshops_room()
    {
        tell_warning(&Problem::NoRoom(error));
    }
    page.keep_for_the_report(&examine_computer(&[], &folders.real, &ThisComputer), false);
    let url = page.url();
    match page.room() {
        room if common.json => print(json!({ "event": "web", "url": url, "room": room, "time": 0.0 }))?,
        None => print(format_args!(
            "The page is at {url}\nKeep this window open. Ctrl-C ends it."
        ))?,
        Some(room) => print(format_args!(
            "The teacher's secret link is {url}\nThe class can watch at {room}"
        ))?,
    }
    if common.opens_browser && open::that_detached(url).is_err() {
        tell("No browser could be started. Open that address in one.");
    }
    Ok(page)
}

/// A teacher who changes browsers needs it.
pub fn tell_new_link(page: &mut WebPage) {
    if let Some(link) = page.take_new_link() {
        tell(format_args!(
            "The workshop is open. The teacher's secret link is now {link}"
        ));
    }
}
