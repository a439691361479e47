//! Downloads that go wrong, from a mock of the hub that serves one of tests/models.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use crate::running::{Ran, Scratch, files_under, finish, repository, tool};

const MODEL: &str = "tests/models/t5-gated";
const CLAUSES: &str = "{\"text\":\"the tenant shall pay\"}\n{\"text\":\"notice\"}\n";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    Cut,
    /// With no length in the reply, only the file's announced size shows the cut.
    CutUnseen,
    Stall,
    Refuse,
}

#[derive(Default)]
struct State {
    fault: Option<(&'static str, Fault)>,
    requests: Vec<String>,
}

struct Hub {
    url: String,
    state: Arc<Mutex<State>>,
    scratch: Scratch,
}

impl Hub {
    fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let state = Arc::<Mutex<State>>::default();
        let shared = Arc::clone(&state);
        std::thread::spawn(move || {
            listener.incoming().for_each(|stream| _ = answer(&stream.unwrap(), &shared))
        });
        let scratch = Scratch::new();
        scratch.write("A.jsonl", CLAUSES);
        Self { url, state, scratch }
    }

    fn command(&self, model: &str) -> Command {
        let mut command = tool("retrieve");
        command.args(["--corpus", &self.scratch.path("A.jsonl"), "--query", "pay", "--by", model]);
        command.env("HF_ENDPOINT", &self.url).env("NO_PROXY", "127.0.0.1").env_remove("HF_TOKEN");
        command
            .env("HF_HOME", self.scratch.path("home"))
            .env("HF_HUB_CACHE", self.scratch.path("hub"));
        command.env("XDG_CACHE_HOME", self.scratch.path("cache")).env_remove("HF_HUB_OFFLINE");
        command
    }

    fn retrieve(&self) -> Ran {
        finish(&mut self.command("mock/model"), "")
    }

    #[track_caller]
    fn assert_as_from_the_folder(&self, output: String) {
        assert_eq!(
            output.replace("mock/model", MODEL),
            finish(&mut self.command(MODEL), "").output()
        );
    }

    fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

fn answer(mut stream: &TcpStream, state: &Mutex<State>) -> io::Result<()> {
    let head =
        BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let head = head.collect_vec().join("\n");
    let Some((method, path)) = head.split(' ').next_tuple() else { return Ok(()) };
    let name = path.trim_start_matches("/mock/model/resolve/main/");
    let fault = {
        let mut state = state.lock().unwrap();
        state.requests.push(format!("{method} {name}"));
        state.fault.filter(|(file, _)| *file == name).map(|(_, fault)| fault)
    };
    let file = fs::read(repository().join(MODEL).join(name));
    let status = if fault == Some(Fault::Refuse) {
        403
    } else if file.is_ok() {
        200
    } else {
        404
    };
    let (bytes, tag, commit) = (file.unwrap_or_default(), name.replace('/', "-"), "0".repeat(40));
    write!(
        stream,
        "HTTP/1.1 {status} -\r\nConnection: close\r\nETag: \"{tag}\"\r\nX-Repo-Commit: {commit}\r\n"
    )?;
    if (method, fault) != ("GET", Some(Fault::CutUnseen)) {
        write!(stream, "Content-Length: {}\r\n", bytes.len())?;
    }
    stream.write_all(b"\r\n")?;
    if method == "GET" {
        stream.write_all(&bytes[..bytes.len() / if fault.is_some() { 2 } else { 1 }])?;
        if fault == Some(Fault::Stall) {
            io::copy(&mut stream, &mut io::sink())?;
        }
    }
    Ok(())
}

#[test]
fn a_failed_download_is_named_and_the_next_run_is_clean() {
    let files =
        ["modules.json", "2_Dense/model.safetensors", "tokenizer.json", "model.safetensors"];
    let faults = files.into_iter().cartesian_product([Fault::Cut, Fault::CutUnseen, Fault::Refuse]);
    for (file, fault) in faults.chain([("model.safetensors", Fault::Stall)]) {
        let hub = Hub::new();
        hub.state.lock().unwrap().fault = Some((file, fault));
        let mut command = hub.command("mock/model");
        command.env("HF_HUB_DOWNLOAD_TIMEOUT", if fault == Fault::Stall { "2" } else { "60" });
        let error = finish(&mut command, "").error();
        assert!(
            error.contains(&format!("model mock/model: cannot download {file}")),
            "{fault:?}: {error}"
        );
        hub.state.lock().unwrap().fault = None;
        hub.assert_as_from_the_folder(hub.retrieve().output());
    }
}

#[test]
fn a_file_that_fails_is_not_taken_for_absent() {
    let hub = Hub::new();
    hub.retrieve().output();
    fs::remove_file(hub.scratch.path("hub/models--mock--model/blobs/modules.json")).unwrap();
    hub.state.lock().unwrap().fault = Some(("modules.json", Fault::Cut));
    assert!(hub.retrieve().error().contains("cannot download modules.json"));
}

#[test]
fn a_damaged_file_is_downloaded_again() {
    let hub = Hub::new();
    hub.retrieve().output();
    for file in files_under(&hub.scratch.path("hub/models--mock--model")) {
        let bytes = fs::read(&file).unwrap();
        fs::write(&file, &bytes[..bytes.len() / 2]).unwrap();
        hub.assert_as_from_the_folder(hub.retrieve().output());
    }
}

#[test]
fn jobs_side_by_side_download_each_file_once_and_later_ones_ask_nothing() {
    let hub = Hub::new();
    let start =
        |_| hub.command("mock/model").arg("--quiet").stdout(Stdio::piped()).spawn().unwrap();
    for job in [(); 4].map(start) {
        hub.assert_as_from_the_folder(
            String::from_utf8(job.wait_with_output().unwrap().stdout).unwrap(),
        );
    }
    let requests = hub.take_requests();
    assert!(
        requests.iter().all_unique() && requests.contains(&"GET model.safetensors".into()),
        "{requests:?}"
    );
    hub.retrieve().output();
    assert_eq!(hub.take_requests(), [""; 0]);
}
