//! The endpoint `/ws`, which sends the classroom's state and takes actions.

use std::future::ready;

use axum::extract::ws::{Utf8Bytes, WebSocket};
use futures_util::StreamExt;
use futures_util::stream::{self, PollNext};
use tokio::sync::mpsc;

use super::shared::{ActionRequest, Shared};
use super::websocket;
use super::websocket::to_json;
use crate::classroom::play::scene::InkSent;
use crate::classroom::{Action, Hello, Refusal, Reply, why_this_move};
use crate::games::lab::view::LabViewer;

const MAX_WAITING_REPLIES: usize = 8;

/// The options that a WebSocket client has requested in its URL's query string.
#[derive(Clone, Copy)]
pub(super) struct Subscription {
    pub wants_scene: bool,
    /// The view of the lab that the client requests. The client gets that view only while it has the right to act, and
    /// otherwise gets an onlooker's.
    pub viewer: LabViewer,
}

pub(super) async fn serve(socket: WebSocket, shared: &Shared, may_act: impl Fn() -> bool, subscription: Subscription) {
    let Subscription { wants_scene, viewer } = subscription;
    let seat = match viewer {
        LabViewer::Remote(seat) => Some(seat),
        LabViewer::Onlooker | LabViewer::People => None,
    };
    let mut state_sent = None;
    let states = websocket::changes(shared.state.subscribe(), |state| {
        let is_granted = viewer != LabViewer::Onlooker && may_act();
        let latest = state.seen_by(if is_granted { viewer } else { LabViewer::Onlooker })?;
        // Sending the same state again would reveal that somebody has made a secret move.
        (state_sent.replace(latest.clone()).as_ref() != Some(&latest)).then_some(latest)
    });
    let (reply_to, replies) = mpsc::channel(MAX_WAITING_REPLIES);
    let states_first = |(): &mut ()| PollNext::Left;
    let news = stream::select_with_strategy(states.filter_map(ready), websocket::queued(replies), states_first);
    let messages = stream::iter([to_json(&Hello::new(may_act()))]).chain(news);

    let mut ink_sent = InkSent::default();
    let scenes = websocket::changes(shared.scene.subscribe(), |scene| {
        to_json(&scene.update_for(&mut ink_sent))
    });
    let frames = scenes.take(if wants_scene { usize::MAX } else { 0 });

    let (may_act, reply_to) = (&may_act, &reply_to);
    let handle = |text: Utf8Bytes| async move {
        match handle_action(&text, shared, may_act(), seat, reply_to).await {
            Ok(reply) => reply.as_ref().map(to_json),
            Err(refusal) => Some(to_json(&refusal)),
        }
    };
    websocket::serve(socket, messages, frames, handle).await;
}

async fn handle_action(
    typed: &str,
    shared: &Shared,
    may_act: bool,
    seat: Option<usize>,
    reply_to: &mpsc::Sender<Utf8Bytes>,
) -> Result<Option<Reply>, Refusal> {
    match serde_json::from_str(typed).map_err(Refusal::bad_message)? {
        // A whole class may ask at once, so the search runs on a helper thread and not on the match's thread.
        Action::Why(question) => {
            let answer = tokio::task::spawn_blocking(move || why_this_move::answer(question)).await;
            answer.map_err(|_| Refusal::not_now())?.map(Some)
        }
        _ if !may_act => Err(Refusal::not_allowed()),
        action => {
            shared
                .requests
                .try_send(ActionRequest {
                    action,
                    seat,
                    reply_to: reply_to.clone(),
                })
                .map_err(|_| Refusal::not_now())?;
            Ok(None)
        }
    }
}
