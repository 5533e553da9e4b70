//! Who may connect, and who may act.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use subtle::ConstantTimeEq;

pub struct Guard {
    own: Vec<IpAddr>,
    name: Option<String>,
    /// `None` on loopback, where only this computer's users can connect.
    key: Option<String>,
}

/// What a request says of who sends it.
pub struct Credentials<'a> {
    pub keys: [Option<&'a str>; 2],
    pub is_browser: bool,
}

impl Guard {
    pub fn new(bound: IpAddr, mut own: Vec<IpAddr>, name: Option<&str>) -> Self {
        own.push(bound);
        Self {
            own,
            name: name.map(str::to_owned),
            key: (!bound.is_loopback()).then(|| hex::encode(secret())),
        }
    }

    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// While there is a class, pupils may be on this very computer, so loopback alone makes nobody the teacher.
    pub fn is_teacher(&self, shown: &Credentials<'_>, class_key: Option<&str>) -> bool {
        let is_shown = |key: &str| {
            shown
                .keys
                .iter()
                .flatten()
                .any(|shown| key.as_bytes().ct_eq(shown.as_bytes()).into())
        };
        let mut keys = self.key().into_iter().chain(class_key).peekable();
        keys.peek().is_none() || keys.any(is_shown)
    }

    /// At the table and in the lab. A program on this computer never needs a key for that.
    pub fn may_act(&self, shown: &Credentials<'_>, class_key: Option<&str>) -> bool {
        self.is_teacher(shown, class_key.filter(|_| shown.is_browser || self.key.is_some()))
    }

    /// Another site's page can reach this port through a name of its own, or directly. Host shows the one,
    /// Origin the other. Programs send no Origin.
    pub fn admits(&self, headers: &HeaderMap) -> bool {
        let Some(host) = headers
            .get(header::HOST)
            .and_then(|host| Authority::try_from(host.as_bytes()).ok())
        else {
            return false;
        };
        let name = host.host().trim_matches(['[', ']']).to_lowercase();
        let is_ours = name == "localhost"
            || self.name.as_ref() == Some(&name)
            || name.parse().is_ok_and(|ip| self.own.contains(&ip));
        is_ours
            && headers.get_all(header::ORIGIN).iter().all(|origin| {
                origin
                    .as_bytes()
                    .eq_ignore_ascii_case(format!("http://{host}").as_bytes())
            })
    }
}

pub fn secret() -> [u8; 16] {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("every system that Morpion runs on has a source of chance");
    bytes
}
