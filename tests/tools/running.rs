//! Runs a built tool and keeps what it printed.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn tools_folder() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_fuse")).parent().unwrap()
}

/// A tool to run from the repository's root.
pub fn tool(name: &str) -> Command {
    let mut command = Command::new(tools_folder().join(name));
    command.current_dir(repository());
    command
}

pub struct Ran {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

pub fn run<A: AsRef<OsStr>>(name: &str, args: &[A], stdin: impl AsRef<[u8]>) -> Ran {
    finish(tool(name).args(args), stdin)
}

/// The repository's Makefile, on the tools that are built already.
pub fn make_command() -> Command {
    let mut make = Command::new("make");
    make.current_dir(repository()).env_remove("MAKEFLAGS").env_remove("MAKELEVEL");
    make.arg(format!("BIN={}", tools_folder().display()));
    make
}

pub fn make(args: &[&str]) -> Ran {
    finish(make_command().args(args), "")
}

pub fn finish(command: &mut Command, stdin: impl AsRef<[u8]>) -> Ran {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let (mut pipe, stdin) = (child.stdin.take().unwrap(), stdin.as_ref());
    let output = std::thread::scope(|scope| {
        // A tool that stops at an error need not read the rest.
        scope.spawn(move || pipe.write_all(stdin));
        child.wait_with_output().unwrap()
    });
    let [stdout, stderr] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
    Ran { succeeded: output.status.success(), stdout, stderr }
}

impl Ran {
    /// The output of a run that must have succeeded.
    #[track_caller]
    pub fn output(self) -> String {
        assert!(self.succeeded, "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    pub fn records(self) -> Vec<Value> {
        parse_lines(&self.output())
    }

    /// The message of a run that must have failed.
    #[track_caller]
    pub fn error(self) -> String {
        assert!(!self.succeeded, "the run succeeded: {}", self.stderr);
        self.stderr
    }
}

pub fn parse_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn lines<'a>(records: impl IntoIterator<Item = &'a Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

/// A folder that goes away with the test.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    /// Gives a command an empty cache in this folder, and leaves the downloaded models where they are.
    pub fn own_cache<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env("HF_HOME", hf_hub::hf_home()).env("XDG_CACHE_HOME", self.path("cache"))
    }

    /// Writes a file, with its folders, and gives its path.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        let path = self.path(name);
        std::fs::create_dir_all(PathBuf::from(&path).parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }
}

/// The plain files at any depth, by name.
pub fn files_under(folder: &str) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// A shell's limits of 1.5 GB and ten seconds of CPU time.
#[cfg(target_os = "linux")]
pub const CAPS: &str = "ulimit -d 1500000 -t 10";
