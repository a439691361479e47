//! Sends requests, several at a time, and sends them again when a failure may pass.

use std::fmt;
use std::io::Read;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Error, Result, ensure};
use rayon::prelude::*;
use reqwest::StatusCode;
use reqwest::blocking::Client;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::address::Address;
use crate::retry;

const KEY_VARIABLE: &str = "OPENAI_API_KEY";
const TIMEOUT: Duration = Duration::from_secs(600);
const LARGEST_REPLY: u64 = 64 << 20;

pub struct Server {
    pub(crate) address: Address,
    key: Option<String>,
    http: Client,
    senders: rayon::ThreadPool,
    /// A server that has never been reached is more likely misnamed than restarting.
    reached: AtomicBool,
}

/// An answer other than success.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub status: StatusCode,
    pub body: String,
    wait: Option<Duration>,
}

impl Server {
    pub const DEFAULT_PARALLEL: usize = 4;

    /// Sends up to `parallel` requests at a time, with the key in `OPENAI_API_KEY` if there is one.
    pub fn new(url: &str, parallel: usize) -> Result<Self> {
        let address = Address::parse(url)?;
        // Contracts go to the server that the user named, and not to where it points.
        let http = Client::builder().timeout(TIMEOUT).redirect(reqwest::redirect::Policy::none());
        let http = if address.is_this_machine() { http.no_proxy() } else { http }.build()?;
        let key = std::env::var(KEY_VARIABLE).ok().map(|key| key.trim().to_owned());
        let key = key.filter(|key| !key.is_empty());
        let senders = rayon::ThreadPoolBuilder::new().num_threads(parallel).build()?;
        Ok(Self { address, key, http, senders, reached: AtomicBool::new(false) })
    }

    /// Results in the order of `jobs`. No job starts after one has failed.
    pub(crate) fn in_parallel<J: Sync, T: Send>(
        &self,
        jobs: &[J],
        run: impl Fn(&J) -> Result<T> + Send + Sync,
    ) -> Result<Vec<T>> {
        self.senders.install(|| jobs.par_iter().with_max_len(1).map(run).collect())
    }

    pub(crate) fn post<T: DeserializeOwned>(&self, endpoint: &str, request: &Value) -> Result<T> {
        let address = self.address.endpoint(endpoint);
        let mut attempt = 1;
        let body = loop {
            match self.send(&address, request) {
                Ok(body) => break body,
                Err(error) => match self.wait_after(&error, attempt) {
                    Some(wait) => std::thread::sleep(wait),
                    None if attempt == 1 => return Err(error.context(address.to_string())),
                    None => return Err(error.context(format!("{address}, tried {attempt} times"))),
                },
            }
            attempt += 1;
        };
        let strange = || format!("{address}: not an OpenAI-style reply ({:?})", excerpt(&body));
        serde_json::from_str(&body).with_context(strange)
    }

    fn wait_after(&self, error: &Error, attempt: u32) -> Option<Duration> {
        let wait = match error.downcast_ref::<Refusal>() {
            Some(refusal) if !retry::may_pass(refusal.status, &refusal.body) => return None,
            Some(refusal) => refusal.wait,
            None if attempt > 1 && !self.reached.load(Relaxed) => return None,
            None => None,
        };
        let wait = wait.unwrap_or(retry::backoff(attempt));
        (attempt < retry::ATTEMPTS && wait <= retry::LONGEST_WAIT).then_some(wait)
    }

    fn send(&self, address: &Address, request: &Value) -> Result<String> {
        let mut request = self.http.post(address.0.clone()).json(request);
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        let response = request.send().map_err(reqwest::Error::without_url);
        let response = response.context("no answer (is the server running there?)")?;
        self.reached.store(true, Relaxed);
        let (status, wait) = (response.status(), retry::asked_wait(response.headers()));
        let mut bytes = Vec::new();
        response.take(LARGEST_REPLY + 1).read_to_end(&mut bytes).context("the reply broke off")?;
        ensure!(bytes.len() as u64 <= LARGEST_REPLY, "the reply is over the limit of 64 MiB");
        let body = self.without_key(String::from_utf8_lossy(&bytes).into_owned(), status);
        if status.is_success() { Ok(body) } else { Err(Refusal { status, body, wait }.into()) }
    }

    /// Servers quote a wrong key back. A placeholder such as "none" may be a word of a good reply.
    fn without_key(&self, body: String, status: StatusCode) -> String {
        match &self.key {
            Some(key) if key.len() >= 12 || !status.is_success() => body.replace(key, "[key]"),
            _ => body,
        }
    }
}

fn excerpt(body: &str) -> String {
    body.trim().chars().filter(|sign| !sign.is_control()).take(300).collect()
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let json: Value = serde_json::from_str(&self.body).unwrap_or_default();
        let message = json["error"]["message"].as_str().unwrap_or(&self.body);
        write!(f, "{}: {}", self.status, excerpt(message))?;
        match (self.status.as_u16(), self.wait) {
            (401 | 403, _) => write!(f, " (the key comes from {KEY_VARIABLE})"),
            (404, _) => write!(f, " (check the URL and the model's name)"),
            (300..=399, _) => write!(f, " (redirects are not followed: name the final URL)"),
            _ if self.body.contains("insufficient_quota") => write!(f, " (insufficient_quota)"),
            (_, Some(wait)) => write!(f, " (it asks for a wait of {} s)", wait.as_secs()),
            _ => Ok(()),
        }
    }
}

impl std::error::Error for Refusal {}
