//! Opening the classroom page, for the commands that serve it.

use serde_json::json;

use super::failure::{tell_warning, warning};
use super::language::translated;
use super::{Common, Failure, print, tell};
use crate::classroom::problem::CommandProblem;
use crate::classroom::setup::doctor::examine_computer;
use crate::classroom::storage::DataFolders;
use crate::message::text;
use crate::native::ThisComputer;
use crate::native::web::{Address, PageNews, WebPage};

pub fn open(address: &Address, folders: &DataFolders, common: &Common) -> Result<WebPage, Failure> {
    let page = WebPage::open(address, folders.clone()).map_err(|error| CommandProblem::CannotServePage {
        address: address.to_string(),
        error,
    })?;
    page.keep_for_the_report(&examine_computer(&[], &folders.real, &ThisComputer), false);
    let url = page.url();
    match page.room() {
        room if common.json => print(json!({ "event": "web", "url": url, "room": room, "time": 0.0 }))?,
        None => print(format_args!(
            "The page is at {url}\nKeep this window open. Ctrl-C ends it."
        ))?,
        Some(room) => print(format_args!(
            "The teacher's secret link is {url}\nThe page is open to this network, and the class can watch at {room}"
        ))?,
    }
    if common.opens_browser && open::that_detached(url).is_err() {
        tell("No browser could be started. Open that address in one.");
    }
    Ok(page)
}

pub fn tell_news(page: &mut WebPage, is_json: bool) -> Result<(), Failure> {
    while let Some(news) = page.poll_news() {
        match news {
            // A teacher who changes browsers needs it.
            PageNews::TeachersLink(link) => tell(format_args!(
                "The workshop is open. The teacher's secret link is now {link}"
            )),
            PageNews::Room(room) => {
                if is_json {
                    print(json!({ "event": "web", "url": page.url(), "room": room, "time": 0.0 }))?;
                }
                tell(translated(&match room {
                    Some(room) => text!(
                        en: "The page is now open to this network, at {room}",
                        fr: "La page est maintenant ouverte à ce réseau, à l’adresse {room}",
                        de: "Die Seite ist jetzt für dieses Netz geöffnet, unter {room}",
                    ),
                    None => text!(
                        en: "The page is no longer open to the network.",
                        fr: "La page n’est plus ouverte au réseau.",
                        de: "Die Seite ist nicht mehr für das Netz geöffnet.",
                    ),
                }));
            }
            PageNews::RoomFailed(problem) => tell_warning(&problem),
            PageNews::CannotSave(words) => tell(translated(
                &warning().colon(&words.cause.then(&words.detail).then(&words.cure)),
            )),
        }
    }
    Ok(())
}
