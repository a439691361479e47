//! `classify --by URL`, against a mock for the failures and against llama.cpp.

use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::classify::{labelled, pair, predictions};
use crate::running::{Ran, Scratch, finish, lines, tool};

const KEY: &str = "sk-a-key-for-the-mock";

struct Mock {
    url: String,
    requests: Arc<Mutex<Vec<Value>>>,
    scratch: Scratch,
}

impl Mock {
    /// `answer` gets each request and its number, from 0, and gives a status and a body.
    fn new(answer: impl Fn(&Value, usize) -> (u16, Value) + Send + 'static) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let (url, requests) =
            (format!("http://{}", server.server_addr()), Arc::new(Mutex::new(Vec::new())));
        let seen = Arc::clone(&requests);
        std::thread::spawn(move || {
            for (number, mut request) in server.incoming_requests().enumerate() {
                let mut asked: Value = serde_json::from_reader(request.as_reader()).unwrap();
                let key = request.headers().iter().find(|it| it.field.equiv("Authorization"));
                asked["key"] = key.map(|it| it.value.as_str()).into();
                let (status, body) = answer(&asked, number);
                seen.lock().unwrap().push(asked);
                let wait = Header::from_bytes("Retry-After", body["wait"].as_str().unwrap_or("0"))
                    .unwrap();
                _ = request.respond(
                    Response::from_string(body.to_string())
                        .with_status_code(status)
                        .with_header(wait),
                );
            }
        });
        Self { url, requests, scratch: Scratch::new() }
    }

    fn classify(&self, flags: &[&str], texts: &[&str]) -> Ran {
        classify(&self.url, &self.scratch, flags, texts)
    }

    fn requests(&self) -> Vec<Value> {
        self.requests.lock().unwrap().clone()
    }
}

fn classify(url: &str, cache: &Scratch, flags: &[&str], texts: &[&str]) -> Ran {
    let mut command = tool("classify");
    command.args(["--by", url, "--model", "m"]).args(flags);
    command.env("OPENAI_API_KEY", KEY).env("XDG_CACHE_HOME", cache.path(""));
    let pairs: Vec<_> =
        texts.iter().map(|text| pair(text, "The Tenant shall pay the rent.")).collect();
    finish(&mut command, lines(&pairs))
}

fn saying(text: &str) -> (u16, Value) {
    (200, json!({"choices": [{"message": {"content": text}, "logprobs": null}]}))
}

fn prompt(request: &Value) -> &str {
    request["messages"][0]["content"].as_str().unwrap()
}

/// Replies with the first clause.
fn echo(request: &Value) -> (u16, Value) {
    saying(prompt(request).rsplit("<clause>").nth(1).unwrap().split('<').next().unwrap())
}

#[test]
fn an_unreadable_reply_is_recorded_and_gives_no_label() {
    let mock = Mock::new(|request, _| echo(request));
    let ran = mock.classify(&[], &["Yes", "It depends", "Not equivalent."]);
    assert!(ran.stderr.contains("1 left without a prediction"), "{}", ran.stderr);
    let found = ran.records();
    assert_eq!(predictions(&found), [Some(true), None, Some(false)]);
    assert_eq!(found[1]["unreadable"], "It depends");
    assert_eq!(mock.requests()[0]["key"], format!("Bearer {KEY}"));
}

#[test]
fn a_stopped_run_pays_nothing_twice() {
    let mock =
        Mock::new(|request, number| if number == 1 { (400, json!({})) } else { echo(request) });
    let texts = ["Yes", "No", "Yes", "Maybe"];
    mock.classify(&["--parallel", "1"], &texts).error();
    let resumed = mock.classify(&[], &texts).output();
    assert_eq!(mock.classify(&[], &texts).output(), resumed);
    assert_eq!(mock.requests().len(), 4);

    let kept = std::fs::read_dir(mock.scratch.path("clausekit/replies")).unwrap().next().unwrap();
    std::fs::write(kept.unwrap().path(), "damaged").unwrap();
    assert_eq!(mock.classify(&[], &texts).output(), resumed);
    assert_eq!(mock.requests().len(), 5);
}

#[test]
fn passing_failures_are_tried_again() {
    let failures = [408, 409, 429, 500, 503];
    let mock = Mock::new(move |_, number| {
        failures.get(number).map_or(saying("No"), |&it| (it, json!({})))
    });
    assert_eq!(predictions(&mock.classify(&[], &["x"]).records()), [Some(false)]);
    assert!(
        Mock::new(|_, _| (502, json!({}))).classify(&[], &["x"]).error().contains("tried 6 times")
    );
}

#[test]
fn lasting_failures_stop_at_once_and_never_show_the_key() {
    let failures = [
        (
            429,
            json!({"error": {"message": "Pay.", "code": "insufficient_quota"}}),
            "insufficient_quota",
        ),
        (429, json!({"wait": "86400"}), "a wait of 86400 s"),
        (401, json!({"error": {"message": format!("Wrong key {KEY}")}}), "OPENAI_API_KEY"),
        (307, json!({}), "redirects are not followed"),
        (200, json!({"choices": []}), "holds no message"),
    ];
    for (status, body, cause) in failures {
        let mock = Mock::new(move |_, _| (status, body.clone()));
        let error = mock.classify(&[], &["x"]).error();
        assert!(error.contains(cause) && !error.contains(KEY), "{error}");
        assert_eq!(mock.requests().len(), 1);
    }
}

#[test]
fn settings_that_a_model_refuses_are_left_out() {
    let mock = Mock::new(|request, _| {
        match ["max_tokens", "temperature", "logprobs"].iter().find(|it| request.get(it).is_some())
        {
            Some(name) => (400, json!({"error": {"message": format!("Unsupported: {name}")}})),
            None => saying("Yes"),
        }
    });
    mock.classify(&["--parallel", "1"], &["x", "y"]).output();
    assert_eq!(mock.requests().len(), 5);
    assert_eq!(mock.requests()[4]["max_completion_tokens"], 1024);
}

#[test]
fn examples_come_from_train_and_a_file_replaces_the_prompt() {
    let mock = Mock::new(|_, _| saying("Yes"));
    let examples =
        lines(&[labelled("one", "1", true), labelled("two", "3", false), pair("u", "v")]);
    let template =
        "{% for it in examples %}{{ it.first }} {% endfor %}| {{ first }} | {{ second }}";
    let [train, dev, template] =
        [("train.jsonl", &*examples), ("dev.jsonl", &examples), ("mine", template)]
            .map(|(name, content)| mock.scratch.write(name, content));
    mock.classify(&["--prompt", &template, "--train", &train, "--shots", "2"], &["x"]).output();
    assert_eq!(prompt(&mock.requests()[0]), "one two | x | The Tenant shall pay the rent.");
    let error = mock.classify(&["--prompt", "few-shot", "--train", &dev], &["x"]).error();
    assert!(error.contains("name the train split"), "{error}");
}

struct Llama(Child);

impl Drop for Llama {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs llama-server on PATH, and in SMOLLM_GGUF the file that scripts/smollm_gguf.py writes"]
fn llama_cpp_answers_every_prompt() {
    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut command = Command::new("llama-server");
    command.args([
        "-m",
        &std::env::var("SMOLLM_GGUF").unwrap(),
        "--port",
        &address.port().to_string(),
    ]);
    let _llama =
        Llama(command.args(["-t", "1", "-c", "2048"]).stderr(Stdio::null()).spawn().unwrap());
    let listening = |_| {
        std::net::TcpStream::connect(address)
            .inspect_err(|_| std::thread::sleep(Duration::from_millis(100)))
            .is_ok()
    };
    assert!((0..600).any(listening));
    let (url, cache) = (format!("http://{address}"), Scratch::new());
    let ask = |prompt| {
        let flags = ["--prompt", prompt, "--max-tokens", "16"];
        classify(&url, &cache, &flags, &["The Lessee must pay the rent."]).records().remove(0)
    };
    for found in [ask("zero-shot"), ask("few-shot")] {
        assert_eq!(found["predicted"], found["probability"].as_f64().unwrap() > 0.5, "{found}");
    }
    let reasoned = ask("cot");
    assert!(reasoned["predicted"].is_boolean() != reasoned["unreadable"].is_string(), "{reasoned}");
}
