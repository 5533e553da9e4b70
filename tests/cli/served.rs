//! Test helpers that run `morpion sim` as a child process, and connect to it with fake cables that can be unplugged.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use nix::fcntl::OFlag;
use nix::pty::{grantpt, posix_openpt, ptsname_r, unlockpt};
use nix::sys::signal::{Signal, kill};
use nix::sys::termios::{SetArg, cfmakeraw, tcgetattr, tcsetattr};

use super::*;

/// A running `morpion` child process, whose JSON output is read line by line. It is killed when dropped.
pub struct Running {
    child: Child,
    out: BufReader<ChildStdout>,
}

impl Running {
    pub fn start(folder: &Folder, arguments: &str) -> Self {
        let mut command = folder.command(&format!("{arguments} --json"));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        Self {
            out: BufReader::new(child.stdout.take().unwrap()),
            child,
        }
    }

    pub fn next(&mut self) -> Option<Value> {
        (&mut self.out)
            .lines()
            .next()
            .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }

    pub fn until(&mut self, event: &str) -> Value {
        std::iter::from_fn(|| self.next())
            .find(|line| line["event"] == event)
            .expect(event)
    }

    pub fn say(&mut self, line: &str) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn signal(&mut self, signal: Signal) -> Option<i32> {
        kill(nix::unistd::Pid::from_raw(self.child.id() as i32), signal).unwrap();
        self.child.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

pub struct Served {
    pub process: Running,
    pub master: String,
    pub drawer: String,
    /// The address of the simulator's page, if it was started with `--web`.
    url: Option<String>,
}

impl Served {
    pub fn start(folder: &Folder, options: &str) -> Self {
        let ports = if options.contains("--pty") {
            ""
        } else {
            "--master-port 0 --drawer-port 0"
        };
        // At ten times real speed the host's answers come too late, so the drawer stops and starts all the time, and
        // noisy robots then draw badly. Tests of the links therefore use robots without noise, unless they name a profile.
        let profile = if options.contains("--profile") {
            ""
        } else {
            "--profile nominal"
        };
        let mut process = Running::start(
            folder,
            &format!("sim --seed 1 --trace pen.csv {ports} {profile} {options}"),
        );
        let targets = process.next().unwrap();
        let [master, drawer] = ["master", "drawer"].map(|role| targets[role].as_str().unwrap().to_owned());
        Self {
            process,
            master,
            drawer,
            url: targets["url"].as_str().map(str::to_owned),
        }
    }

    pub fn targets(&self) -> String {
        format!("--master {} --drawer {}", self.master, self.drawer)
    }

    /// Waits until the simulator's own clock has advanced by `seconds`, however slow the machine is. The simulator must
    /// have been started with `--web`.
    pub fn wait(&self, seconds: f64) {
        let address = self.url.as_ref().unwrap().replacen("http", "ws", 1) + "ws";
        let (mut socket, _) = tungstenite::connect(address).unwrap();
        let messages = std::iter::repeat_with(|| socket.read().unwrap().into_text().unwrap());
        let mut times = messages.filter_map(|text| serde_json::from_str::<Value>(&text).ok()?["seconds"].as_f64());
        let end = times.next().unwrap() + seconds;
        times.find(|time| *time >= end);
    }

    /// Stops the simulator, and returns whether these moves are drawn legibly on its sheet.
    pub fn shows(mut self, folder: &Folder, moves: &str) -> bool {
        assert_eq!(self.process.signal(Signal::SIGINT), Some(0));
        folder.json(&format!("judge pen.csv --moves {moves}"))[0]["legible"] == true
    }
}

/// A fake USB cable: a pseudo-terminal at a fixed path, whose bytes are forwarded to a TCP port. Dropping it unplugs
/// it.
pub struct Cable {
    name: PathBuf,
    is_pulled: Arc<AtomicBool>,
    carrier: Option<JoinHandle<()>>,
}

impl Cable {
    pub fn plug(name: PathBuf, target: &str) -> Self {
        // Use `O_CLOEXEC`: a child process that inherited this end would keep it open, and the cable could not be
        // unplugged.
        let mut ours = posix_openpt(OFlag::O_RDWR | OFlag::O_NOCTTY | OFlag::O_CLOEXEC | OFlag::O_NONBLOCK).unwrap();
        grantpt(&ours).and_then(|()| unlockpt(&ours)).unwrap();
        let mut modes = tcgetattr(&ours).unwrap();
        cfmakeraw(&mut modes);
        tcsetattr(&ours, SetArg::TCSANOW, &modes).unwrap();
        std::os::unix::fs::symlink(ptsname_r(&ours).unwrap(), &name).unwrap();
        let mut socket = TcpStream::connect(target.trim_start_matches("tcp:")).unwrap();
        socket
            .set_read_timeout(Some(Duration::from_millis(2)))
            .and_then(|()| socket.set_nodelay(true))
            .unwrap();
        let is_pulled = Arc::new(AtomicBool::new(false));
        let flag = is_pulled.clone();
        let carrier = std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while !flag.load(Ordering::Relaxed) {
                let _ = ours
                    .read(&mut bytes)
                    .and_then(|count| socket.write_all(&bytes[..count]));
                let _ = socket
                    .read(&mut bytes)
                    .and_then(|count| ours.write_all(&bytes[..count]));
            }
        });
        Self {
            name,
            is_pulled,
            carrier: Some(carrier),
        }
    }
}

impl Drop for Cable {
    fn drop(&mut self) {
        std::fs::remove_file(&self.name).unwrap();
        self.is_pulled.store(true, Ordering::Relaxed);
        self.carrier.take().unwrap().join().unwrap();
    }
}
