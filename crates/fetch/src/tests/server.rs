//! A small HTTP server on loopback that records what it is asked.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub(super) struct Request {
    pub(super) method: String,
    pub(super) target: String,
    pub(super) headers: HashMap<String, String>,
    pub(super) body: Vec<u8>,
}

pub(super) struct Answer {
    status: u16,
    headers: String,
    pub(super) body: Vec<u8>,
}

impl Answer {
    pub(super) fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        let body = body.into();
        Self { status, headers: format!("Content-Length: {}\r\n", body.len()), body }
    }

    pub(super) fn with(mut self, name: &str, value: impl std::fmt::Display) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }
}

pub(super) struct Server {
    pub(super) url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub(super) fn start(mut answer: impl FnMut(&Request) -> Answer + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        let mut serve = move |mut stream: TcpStream| -> io::Result<()> {
            let request = read_request(&mut BufReader::new(&stream))?;
            log.lock().unwrap().push(request.clone());
            let Answer { status, headers, body } = answer(&request);
            let head = format!("HTTP/1.1 {status} X\r\nConnection: close\r\n{headers}\r\n");
            let body = if request.method == "HEAD" { &[] } else { &body[..] };
            stream.write_all(&[head.as_bytes(), body].concat())
        };
        std::thread::spawn(move || listener.incoming().flatten().for_each(|it| drop(serve(it))));
        Self { url, requests }
    }

    /// The requests since the last call.
    pub(super) fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn read_request(input: &mut impl BufRead) -> io::Result<Request> {
    let first = line(input)?;
    let mut words = first.split(' ').map(str::to_owned);
    let (method, target) = words.next().zip(words.next()).ok_or(io::ErrorKind::UnexpectedEof)?;
    let mut headers = HashMap::new();
    while let Some((name, value)) = line(input)?.split_once(": ") {
        headers.insert(name.to_lowercase(), value.to_owned());
    }
    let mut body = Vec::new();
    let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
    input.take(length).read_to_end(&mut body)?;
    Ok(Request { method, target, headers, body })
}

fn line(input: &mut impl BufRead) -> io::Result<String> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    Ok(line.trim_end().to_owned())
}
