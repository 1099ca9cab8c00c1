//! Headless Chromium with no network, driven by its DevTools protocol through a pipe.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// The time limit for any wait. It is so long that only a hang reaches it.
const PATIENCE: Duration = Duration::from_secs(180);

pub(crate) fn program() -> Option<&'static str> {
    let runs = |name: &&str| Command::new(name).arg("--version").output().is_ok_and(|output| output.status.success());
    ["chromium", "google-chrome"].into_iter().find(runs).filter(|_| cfg!(unix))
}

/// Polls `answer` until it returns a value, and panics after [`PATIENCE`].
#[track_caller]
pub(crate) fn wait_for<T>(what: &str, mut answer: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(answer) = answer() {
            return answer;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(30));
    }
}

pub(crate) struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
}

impl Browser {
    /// Starts a browser with a phone's screen size. It keeps its user data in `home`, and saves files into `downloads`.
    pub(crate) fn start(home: &Path, downloads: &Path) -> Self {
        // Chromium reads commands from descriptor 3 and replies on 4. Its sandbox cannot run as root, or in most
        // containers.
        let script = r#"exec "$0" --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run \
            --disable-background-networking --host-resolver-rules="MAP * ~NOTFOUND" --no-proxy-server \
            --remote-debugging-pipe --user-data-dir="$1" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;
        let mut command = Command::new("sh");
        command.args(["-c", script, program().expect("neither chromium nor google-chrome is installed")]).arg(home);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, messages) = channel();
        let mut output = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        std::thread::spawn(move || output.try_for_each(|bytes| sender.send(serde_json::from_slice(&bytes).ok()?).ok()));

        let mut browser = Self { process, messages, session: None, calls: 0 };
        browser.call("Browser.setDownloadBehavior", json!({ "behavior": "allow", "downloadPath": downloads }));
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        let phone = json!({ "width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": true });
        browser.call("Emulation.setDeviceMetricsOverride", phone);
        browser
    }

    fn try_call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{request}\0").as_bytes()).unwrap();
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("the browser stopped answering");
            if message["id"] == self.calls {
                return message;
            }
        }
    }

    pub(crate) fn call(&mut self, method: &str, params: Value) -> Value {
        let mut reply = self.try_call(method, params);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].take()
    }

    /// Evaluates a JavaScript expression in the page. Returns null if the expression throws, or while a page loads.
    pub(crate) fn value(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "returnByValue": true });
        self.try_call("Runtime.evaluate", params)["result"]["result"]["value"].take()
    }

    /// Scrolls to an element, and returns the screen coordinates of its centre.
    fn middle(&mut self, selector: &str) -> [f64; 2] {
        let middle = self.value(&format!(
            "{{ const element = document.querySelector({selector:?}); element.scrollIntoView({{ block: 'nearest' }});
                const box = element.getBoundingClientRect(); [box.x + box.width / 2, box.y + box.height / 2] }}"
        ));
        serde_json::from_value(middle).unwrap_or_else(|_| panic!("the page has no {selector}"))
    }

    pub(crate) fn click(&mut self, selector: &str) {
        let [x, y] = self.middle(selector);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Returns the RGB colour that the screen shows at the centre of an element.
    pub(crate) fn colour(&mut self, selector: &str) -> [u8; 3] {
        let [x, y] = self.middle(selector);
        let shot = self.call("Page.captureScreenshot", json!({}));
        let png = BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        image::load_from_memory(&png).unwrap().into_rgb8().get_pixel(x as u32, y as u32).0
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium quits when its pipe is closed, and ends its child processes too.
        drop(self.process.stdin.take());
        while self.messages.recv_timeout(PATIENCE).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
