//! HTTP with a deadline and a size limit, that follows no redirect and keeps local requests from any proxy.

use std::io::{self, ErrorKind, Read};
use std::time::Instant;

use serde::Serialize;
use serde_json::Value;
use ureq::http::{Request, Response};
use url::Url;

use crate::opencode::models::is_local;
use crate::source::Node;

pub const MOST_BYTES: u64 = 8 << 20;

/// Why there is no usable answer. It never holds the server's or the library's own words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    Unresolved,
    Refused,
    Timeout,
    Tls,
    NotHttp,
    Redirect,
    TooLarge,
    Status(u16),
    /// It answers, but not with the JSON that was asked for.
    WrongContent,
}

impl Failure {
    /// Completes "the server …".
    pub fn phrase(self) -> String {
        match self {
            Self::Unresolved => "has a name that does not resolve".to_owned(),
            Self::Refused => "is not running".to_owned(),
            Self::Timeout => "does not answer in time".to_owned(),
            Self::Tls => "fails the TLS handshake".to_owned(),
            Self::NotHttp => "does not speak HTTP".to_owned(),
            Self::Redirect => "answers with a redirect".to_owned(),
            Self::TooLarge => "sends more than 8 MiB".to_owned(),
            Self::Status(status) => format!("answers with status {status}"),
            Self::WrongContent => "answers with something other than the expected JSON".to_owned(),
        }
    }
}

impl From<ureq::Error> for Failure {
    fn from(error: ureq::Error) -> Self {
        match error {
            ureq::Error::Timeout(_) => Self::Timeout,
            ureq::Error::HostNotFound => Self::Unresolved,
            ureq::Error::ConnectionFailed | ureq::Error::ConnectProxyFailed(_) => Self::Refused,
            ureq::Error::Io(error) => match error.kind() {
                ErrorKind::TimedOut | ErrorKind::WouldBlock => Self::Timeout,
                ErrorKind::ConnectionRefused
                | ErrorKind::AddrNotAvailable
                | ErrorKind::HostUnreachable
                | ErrorKind::NetworkUnreachable => Self::Refused,
                ErrorKind::InvalidData => Self::Tls,
                ErrorKind::UnexpectedEof
                | ErrorKind::ConnectionReset
                | ErrorKind::ConnectionAborted
                | ErrorKind::BrokenPipe => Self::NotHttp,
                // The standard library gives a failed lookup no kind of its own.
                _ => Self::Unresolved,
            },
            ureq::Error::Protocol(_)
            | ureq::Error::LargeResponseHeader(..)
            | ureq::Error::Http(_)
            | ureq::Error::BadUri(_) => Self::NotHttp,
            _ => Self::Tls,
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        ureq::Error::from(error).into()
    }
}

pub type Headers = Vec<(String, String)>;

/// A table of headers or variables as names and values.
pub fn pairs(table: Option<&Node>) -> Headers {
    table
        .into_iter()
        .flat_map(Node::members)
        .filter_map(|(name, value)| Some((name.to_owned(), value.as_str()?.to_owned())))
        .collect()
}

/// `base` with `path` after its own.
pub fn below(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}/{path}", base.path().trim_end_matches('/')));
    url
}

/// `url` without the parts that can hold a credential.
pub fn bare(url: &Url) -> Url {
    let mut url = url.clone();
    let _ = (url.set_username(""), url.set_password(None));
    url.set_query(None);
    url.set_fragment(None);
    url
}

pub fn send(
    method: &str,
    url: &Url,
    headers: &Headers,
    body: Option<&Value>,
    deadline: Instant,
) -> Result<Response<ureq::Body>, Failure> {
    let left = deadline.checked_duration_since(Instant::now()).ok_or(Failure::Timeout)?;
    let tls = ureq::tls::TlsConfig::builder().root_certs(ureq::tls::RootCerts::PlatformVerifier);
    #[cfg(windows)]
    let tls = tls.provider(ureq::tls::TlsProvider::NativeTls);
    let config = ureq::Agent::config_builder()
        .timeout_global(Some(left))
        .max_redirects(0)
        .http_status_as_error(false)
        .tls_config(tls.build())
        .user_agent("ocdoctor");
    let agent = ureq::Agent::from(if is_local(url) { config.proxy(None) } else { config }.build());
    let request = headers.iter().fold(Request::builder().method(method).uri(url.as_str()), |request, (name, value)| {
        request.header(name, value)
    });
    let response = match body {
        Some(body) => agent
            .run(request.header("Content-Type", "application/json").body(body.to_string()).map_err(ureq::Error::from)?),
        None => agent.run(request.body(()).map_err(ureq::Error::from)?),
    }?;
    match response.status().as_u16() {
        200..300 => Ok(response),
        300..400 => Err(Failure::Redirect),
        status => Err(Failure::Status(status)),
    }
}

pub fn read_json(response: Response<ureq::Body>) -> Result<Value, Failure> {
    let mut bytes = Vec::new();
    response.into_body().into_reader().take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES {
        Err(Failure::TooLarge)
    } else {
        serde_json::from_slice(&bytes).map_err(|_| Failure::WrongContent)
    }
}

/// A GET, or with a body a POST, whose answer is JSON.
pub fn json(url: &Url, headers: &Headers, body: Option<&Value>, deadline: Instant) -> Result<Value, Failure> {
    read_json(send(if body.is_some() { "POST" } else { "GET" }, url, headers, body, deadline)?)
}
