//! Opening the classroom page, for the commands that serve it.

use serde_json::json;

use super::Failure;
use super::common_options::Common;
use super::console::print;
use super::failure::{tell_warning, warning};
use super::language::{translate, translated};
use super::output_streams::tell;
use crate::classroom::problem::CommandProblem;
use crate::classroom::setup::diagnosis::examine_computer;
use crate::classroom::storage::DataFolders;
use crate::message::text;
use crate::native::ThisComputer;
use crate::native::web::{ListenAddress, PageEvent, WebPage};

pub fn open(address: &ListenAddress, folders: &DataFolders, common: &Common) -> Result<WebPage, Failure> {
    let page = WebPage::open(address, folders.clone()).map_err(|error| CommandProblem::CannotServePage {
        address: address.to_string(),
        error,
    })?;
    page.keep_for_the_report(&examine_computer(&[], &folders.real, &ThisComputer), false);
    let url = page.url();
    match page.room() {
        room if common.json => print(json!({ "event": "web", "url": url, "room": room, "time": 0.0 }))?,
        None => print(translate!("terminal.page_address", url))?,
        Some(room) => print(translate!("terminal.page_and_room_addresses", url, room))?,
    }
    if common.opens_browser && open::that_detached(url).is_err() {
        tell(translate!("terminal.no_browser"));
    }
    Ok(page)
}

pub fn tell_news(page: &mut WebPage, is_json: bool) -> Result<(), Failure> {
    while let Some(news) = page.poll_news() {
        match news {
            // Print the link, because a teacher needs it to open the workshop in another browser.
            PageEvent::TeachersLink(link) => tell(translate!("terminal.workshop_link", link)),
            PageEvent::Room(room) => {
                if is_json {
                    print(json!({ "event": "web", "url": page.url(), "room": room, "time": 0.0 }))?;
                }
                tell(translated(&match room {
                    Some(room) => text!("terminal.room_opened", room),
                    None => text!("terminal.room_closed"),
                }));
            }
            PageEvent::RoomFailed(problem) => tell_warning(&problem),
            PageEvent::CannotSave(words) => tell(translated(
                &warning().colon(&words.cause.then(&words.detail).then(&words.cure)),
            )),
        }
    }
    Ok(())
}
