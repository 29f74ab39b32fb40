//! An HTTP server on a loopback port that answers, or misbehaves, as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

#[derive(Clone)]
pub enum Reply {
    /// A status, further header lines, and a body.
    With(u16, String, String),
    Hang,
    Drip,
    Endless,
    NotHttp,
}

impl Reply {
    pub fn json(body: Value) -> Self {
        Self::With(200, "Content-Type: application/json\r\n".to_owned(), body.to_string())
    }

    pub fn status(status: u16) -> Self {
        Self::With(status, String::new(), String::new())
    }

    fn send(self, stream: &mut TcpStream) -> std::io::Result<()> {
        let (chunk, pause) = match self {
            Self::With(status, headers, body) => {
                return write!(
                    stream,
                    "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n{body}",
                    body.len()
                );
            }
            Self::NotHttp => return stream.write_all(b"SSH-2.0-something\r\n"),
            Self::Hang => return stream.read(&mut [0]).map(drop),
            Self::Drip => (vec![b' '], 100),
            Self::Endless => (vec![b' '; 1 << 20], 0),
        };
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 1073741824\r\n\r\n")?;
        loop {
            stream.write_all(&chunk)?;
            std::thread::sleep(Duration::from_millis(pause));
        }
    }
}

pub struct Server {
    pub port: u16,
    requests: Arc<Mutex<Vec<String>>>,
}

fn request(stream: &TcpStream) -> std::io::Result<String> {
    let (mut reader, mut text) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut text)? > 2 {}
    let length = text.to_lowercase().lines().find_map(|line| line.strip_prefix("content-length:")?.trim().parse().ok());
    reader.take(length.unwrap_or(0)).read_to_string(&mut text)?;
    Ok(text)
}

impl Server {
    /// `answer` gets each whole request.
    pub fn start(answer: impl Fn(&str) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let (requests, answer) = (server.requests.clone(), Arc::new(answer));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (requests, answer) = (requests.clone(), answer.clone());
                std::thread::spawn(move || {
                    let text = request(&stream)?;
                    requests.lock().unwrap().push(text.clone());
                    answer(&text).send(&mut stream)
                });
            }
        });
        server
    }

    /// An OpenAI-compatible server with these models.
    pub fn serving(models: &'static [&'static str]) -> Self {
        Self::start(move |request| match request.starts_with("GET /v1/models ") {
            true => Reply::json(json!({"data": models.iter().map(|id| json!({"id": id})).collect::<Vec<_>>()})),
            false => Reply::status(404),
        })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/v1", self.port)
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// A config whose default model is `model` of a provider at `url`.
pub fn provider_config(id: &str, url: &str, model: &str) -> String {
    let block = json!({"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": url}, "models": {model: {}}});
    format!("{:#}\n", json!({"model": format!("{id}/{model}"), "provider": {id: block}}))
}
