//! The web server's access control: which requests are accepted, and which clients have the teacher's rights.

use std::net::IpAddr;

use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use subtle::ConstantTimeEq;

pub struct Guard {
    own: Vec<IpAddr>,
    name: Option<String>,
    /// The secret key that gives a client the teacher's rights. `None` if the listener is on loopback, where only this
    /// computer's users can connect.
    key: Option<String>,
}

/// The keys that a request presents, and whether the request comes from a browser.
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

    /// Whether a request has the teacher's rights: it presents the listener's key or `class_key`, or neither key
    /// exists. While the workshop has a class, pupils may be using this same computer, so a connection over loopback
    /// needs the key too.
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

    /// Whether a request may send actions to the table and the lab. This takes the teacher's rights, except that a
    /// program other than a browser needs no key on a loopback listener.
    pub fn may_act(&self, shown: &Credentials<'_>, class_key: Option<&str>) -> bool {
        self.is_teacher(shown, class_key.filter(|_| shown.is_browser || self.key.is_some()))
    }

    /// Checks a request's `Host` and `Origin` headers, to keep other sites' pages out. `Host` reveals a page that
    /// reaches this port through its own domain name (DNS rebinding), and `Origin` reveals a direct cross-site request.
    /// Programs send no `Origin`, so a request without one is accepted.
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
