//! Who may connect, and who may act.

use std::io;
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

impl Guard {
    pub fn new(bound: IpAddr, mut own: Vec<IpAddr>, name: Option<&str>) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        own.push(bound);
        Ok(Self {
            own,
            name: name.map(str::to_owned),
            key: (!bound.is_loopback()).then(|| hex::encode(secret)),
        })
    }

    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    pub fn may_act(&self, shown: Option<&str>) -> bool {
        self.key()
            .is_none_or(|key| key.as_bytes().ct_eq(shown.unwrap_or_default().as_bytes()).into())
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
