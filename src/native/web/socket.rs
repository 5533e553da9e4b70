//! One connection to the WebSocket.

use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, close_code};
use bytes::Bytes;
use serde::Serialize;
use tokio::sync::mpsc;
use tokio::time::{interval, sleep, timeout};

use super::rate_limit::Allowance;
use super::{ActionRequest, Shared, to_json};
use crate::classroom::play::scene::InkSent;
use crate::classroom::{Action, Hello, Refusal, Reply, why_request};
use crate::games::lab::view::LabViewer;

/// A viewer that takes no bytes for this long is dropped.
pub(super) const STALLED: Duration = Duration::from_secs(20);
pub(super) const PING: Duration = Duration::from_secs(20);
/// Closing at once, with bytes unread, would lose the reason on its way.
pub(super) const LINGER: Duration = Duration::from_secs(1);
const WAITING_REPLIES: usize = 8;

/// What a connection has asked for in its address.
#[derive(Clone, Copy)]
pub(super) struct Wishes {
    pub wants_scene: bool,
    /// It is granted only while the connection may act.
    pub viewer: LabViewer,
}

pub(super) async fn serve(mut socket: WebSocket, shared: &Shared, may_act: impl Fn() -> bool, wishes: Wishes) {
    let seat = match wishes.viewer {
        LabViewer::Remote(seat) => Some(seat),
        LabViewer::Onlooker | LabViewer::People => None,
    };
    let mut state = shared.state.subscribe();
    state.mark_changed();
    let mut state_sent = None;
    let mut scene = shared.scene.subscribe();
    scene.mark_changed();
    let mut ping = interval(PING);
    ping.reset();
    let (reply_to, mut replies) = mpsc::channel(WAITING_REPLIES);
    let mut allowance = Allowance::default();
    let mut ink_sent = InkSent::default();

    let mut message = text(&Hello::new(may_act()));
    loop {
        let is_last = matches!(message, Message::Close(_));
        let Ok(Ok(())) = timeout(STALLED, socket.send(message)).await else {
            return;
        };
        if is_last {
            return sleep(LINGER).await;
        }
        message = loop {
            tokio::select! {
                biased;
                Ok(()) = state.changed() => {
                    let is_granted = wishes.viewer != LabViewer::Onlooker && may_act();
                    let latest = state.borrow_and_update().seen_by(if is_granted { wishes.viewer } else { LabViewer::Onlooker });
                    // The same state again would tell that somebody has made a secret move.
                    if let Some(latest) = latest.filter(|latest| state_sent.as_ref() != Some(latest)) {
                        break Message::Text(state_sent.insert(latest).clone());
                    }
                }
                Some(reply) = replies.recv() => break Message::Text(reply),
                received = socket.recv() => match received {
                    None => return,
                    Some(Err(_)) => break close(close_code::SIZE, "the message is too large or malformed"),
                    Some(Ok(_)) if !allowance.take() => break close(close_code::POLICY, "too many messages"),
                    Some(Ok(Message::Text(typed))) => match obey(&typed, shared, may_act(), seat, &reply_to).await {
                        Ok(None) => {}
                        Ok(Some(reply)) => break text(&reply),
                        Err(refusal) => break text(&refusal),
                    },
                    Some(Ok(Message::Binary(_))) => break text(&Refusal::bad_message("send JSON as text")),
                    Some(Ok(_)) => {}
                },
                Ok(()) = scene.changed(), if wishes.wants_scene => {
                    break text(&scene.borrow_and_update().update_for(&mut ink_sent));
                }
                _ = ping.tick() => break Message::Ping(Bytes::new()),
            }
        };
    }
}

async fn obey(
    typed: &str,
    shared: &Shared,
    may_act: bool,
    seat: Option<usize>,
    reply_to: &mpsc::Sender<Utf8Bytes>,
) -> Result<Option<Reply>, Refusal> {
    match serde_json::from_str(typed).map_err(Refusal::bad_message)? {
        // A whole class may ask at once, so this is kept off the thread of the match.
        Action::Why(question) => {
            let answer = tokio::task::spawn_blocking(move || why_request::answer(question)).await;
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

fn text(message: &impl Serialize) -> Message {
    Message::Text(to_json(message))
}

pub(super) fn close(code: u16, reason: &'static str) -> Message {
    Message::Close(Some(CloseFrame {
        code,
        reason: reason.into(),
    }))
}
