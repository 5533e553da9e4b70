//! Serves one WebSocket connection: its limits, its pings and its closing. All three endpoints use this.

use std::pin::pin;
use std::time::Duration;

use axum::extract::ws::{CloseFrame, Message, Utf8Bytes, WebSocket, close_code};
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use serde::Serialize;
use tokio::sync::{mpsc, watch};
use tokio::time::{interval, sleep, timeout};

use super::rate_limit::TokenBucket;
use crate::classroom::Refusal;

/// A client that accepts no bytes for this long is dropped.
const SEND_TIMEOUT: Duration = Duration::from_secs(20);
const PING_INTERVAL: Duration = Duration::from_secs(20);
/// How long to keep the TCP connection after sending a close frame. Closing at once, with bytes unread, could lose the
/// frame and its reason.
const CLOSE_DELAY: Duration = Duration::from_secs(1);

/// Serves a WebSocket until the client disconnects, stalls or exceeds a limit.
///
/// All waiting `messages` are sent before the client's next message is read, and the connection closes if that stream
/// ends. `frames` are sent only when there is nothing to read, so that an animation cannot hold up a slow client's
/// actions. `handle` gets each text that the client sends, and may return a reply.
pub(super) async fn serve<Reply: Future<Output = Option<Utf8Bytes>>>(
    mut socket: WebSocket,
    messages: impl Stream<Item = Utf8Bytes>,
    frames: impl Stream<Item = Utf8Bytes>,
    handle: impl Fn(Utf8Bytes) -> Reply,
) {
    let (mut messages, mut frames) = (pin!(messages), pin!(frames.fuse()));
    let mut token_bucket = TokenBucket::default();
    let mut ping = interval(PING_INTERVAL);
    ping.reset();
    loop {
        let outgoing = tokio::select! {
            biased;
            message = messages.next() => message.map_or_else(|| close(close_code::AGAIN, "too slow"), Message::Text),
            received = socket.recv() => match received {
                None => return,
                Some(Err(_)) => close(close_code::SIZE, "the message is too large or malformed"),
                Some(Ok(_)) if !token_bucket.take() => close(close_code::POLICY, "too many messages"),
                Some(Ok(Message::Text(text))) => match handle(text).await {
                    Some(reply) => Message::Text(reply),
                    None => continue,
                },
                Some(Ok(Message::Binary(_))) => Message::Text(to_json(&Refusal::bad_message("send JSON as text"))),
                Some(Ok(_)) => continue,
            },
            Some(frame) = frames.next() => Message::Text(frame),
            _ = ping.tick() => Message::Ping(Bytes::new()),
        };
        let is_last = matches!(outgoing, Message::Close(_));
        let Ok(Ok(())) = timeout(SEND_TIMEOUT, socket.send(outgoing)).await else {
            return;
        };
        if is_last {
            return sleep(CLOSE_DELAY).await;
        }
    }
}

/// Turns a watch channel into a stream. It yields the result of `view` for the current value, and then for the latest
/// value after each change.
pub(super) fn changes<T, V>(mut receiver: watch::Receiver<T>, view: impl FnMut(&T) -> V) -> impl Stream<Item = V> {
    receiver.mark_changed();
    stream::unfold((receiver, view), |(mut receiver, mut view)| async move {
        receiver.changed().await.ok()?;
        let item = view(&receiver.borrow_and_update());
        Some((item, (receiver, view)))
    })
}

pub(super) fn queued<T>(mut receiver: mpsc::Receiver<T>) -> impl Stream<Item = T> {
    stream::poll_fn(move |context| receiver.poll_recv(context))
}

fn close(code: u16, reason: &'static str) -> Message {
    Message::Close(Some(CloseFrame {
        code,
        reason: reason.into(),
    }))
}

pub(super) fn to_json(message: &impl Serialize) -> Utf8Bytes {
    serde_json::to_string(message).expect("its keys are all text").into()
}
