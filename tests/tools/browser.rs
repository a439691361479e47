//! A real Chromium, driven through chromedriver's WebDriver API.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use reqwest::blocking::Client;
use serde_json::{Value, json};

/// WebDriver's codes for keys that type nothing.
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const HOME: &str = "\u{e011}";

/// A process that ends with the test.
pub struct Background(pub Child);

impl Drop for Background {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// What follows `marker` on the first line that has it. The rest of the stream is drained.
pub fn announced(stream: impl Read + Send + 'static, marker: &str) -> String {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let mut said = String::new();
    let line = lines.by_ref().inspect(|line| said += line).find(|line| line.contains(marker));
    let line = line.unwrap_or_else(|| panic!("the process ended with: {said}"));
    std::thread::spawn(move || lines.count());
    line.split_once(marker).unwrap().1.to_owned()
}

pub fn client() -> Client {
    Client::builder().no_proxy().timeout(Duration::from_secs(180)).build().unwrap()
}

pub struct Browser {
    client: Client,
    session: String,
    _driver: Background,
}

impl Browser {
    /// None without chromedriver on PATH, which under CI is a failure.
    pub fn start() -> Option<Self> {
        let driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let Ok(mut driver) = driver.map(Background) else {
            assert!(std::env::var_os("CI").is_none(), "CI needs chromedriver on PATH");
            // Straight to stderr, because the harness hides what a passing test prints.
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            _ = writeln!(std::io::stderr(), "skipped {test}: no chromedriver on PATH");
            return None;
        };
        let port = announced(driver.0.stdout.take().unwrap(), "successfully on port ");
        let session = format!("http://127.0.0.1:{}/session", port.trim_end_matches('.'));
        let mut browser = Self { client: client(), session, _driver: driver };
        let args =
            ["--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1300,900"];
        let options = json!({"goog:chromeOptions": {"args": args}, "goog:loggingPrefs": {"browser": "SEVERE"}});
        let started = browser.post("", json!({"capabilities": {"alwaysMatch": options}}));
        browser.session = format!("{}/{}", browser.session, started["sessionId"].as_str().unwrap());
        Some(browser)
    }

    /// A URL, or the path of a file.
    pub fn open(&self, place: &str) {
        let url = if place.starts_with('/') { format!("file://{place}") } else { place.into() };
        self.post("/url", json!({"url": url}));
    }

    pub fn evaluate(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    /// The text of each visible element that fits the selector.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let found = format!("[...document.querySelectorAll({})]", json!(selector));
        let texts = self.evaluate(&format!(
            "{found}.filter(e => e.checkVisibility()).map(e => e.textContent.trim())"
        ));
        serde_json::from_value(texts).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&self, selector: &str, text: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !self.texts(selector).iter().any(|shown| shown.contains(text)) {
            assert!(Instant::now() < deadline, "no {text:?} in {:?}", self.texts(selector));
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    pub fn click(&self, selector: &str) {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        self.post(&format!("/element/{id}/click"), json!({}));
    }

    /// Types wherever the focus is.
    pub fn press(&self, keys: &str) {
        let stroke =
            |key: char| ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
        let strokes: Vec<_> = keys.chars().flat_map(stroke).collect();
        self.post(
            "/actions",
            json!({"actions": [{"type": "key", "id": "keys", "actions": strokes}]}),
        );
    }

    /// Errors of scripts, and anything that the page tried to load and was refused.
    #[track_caller]
    pub fn assert_no_errors(&self) {
        assert_eq!(self.post("/se/log", json!({"type": "browser"})), json!([]));
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let response =
            self.client.post(format!("{}{path}", self.session)).json(&body).send().unwrap();
        let (succeeded, mut reply) =
            (response.status().is_success(), response.json::<Value>().unwrap());
        assert!(succeeded, "{path}: {}", reply["value"]["message"]);
        reply["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.client.delete(&self.session).send();
    }
}
