//! Panics that end the process. Each test runs itself again in a child.

use seam::Target;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

const SECRET: &str = "q8Zr41xKpw7TmA2c";
const CONFIGURED_SECRET: &str = "hdrQ7xK29mPw4Lt";
const INPUT: &str = "seam 1\nroot.bump(by: 7)\n";
const SIGABRT: i32 = 6;

/// Answers every request, but first calls `fail` on the one in `INPUT`.
fn target(fail: fn()) -> Target {
    let handle = move |(): &mut (), request: &[u8]| {
        let request = String::from_utf8_lossy(request);
        if request.contains(r#""by":7"#) {
            fail();
        }
        let id = request.split_once(r#""id":"#)?.1.split([',', '}']).next()?;
        Some(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":0}}"#))
    };
    Target::function("tests/files/private.lua", || (), handle)
}

fn last_words(test: &str, work: impl FnOnce()) -> String {
    if std::env::var_os("IS_CHILD").is_some() {
        work();
        std::process::exit(0);
    }
    let child = Command::new(std::env::current_exe().unwrap())
        .args([test, "--exact", "--nocapture"])
        .envs([("IS_CHILD", "1"), ("SHOP_TOKEN", SECRET)])
        .env_remove("RUST_BACKTRACE")
        .env_remove("RUST_LIB_BACKTRACE")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&child.stderr).into_owned();
    assert_eq!(child.status.signal(), Some(SIGABRT), "{said}");
    said
}

#[test]
fn a_fuzz_target_prints_no_secret_and_no_command() {
    extern "C" fn keep_bytes(_: *mut u8, size: usize, _: usize) -> usize {
        size
    }
    let said = last_words("a_fuzz_target_prints_no_secret_and_no_command", || {
        let in_thread = || {
            drop(
                std::thread::spawn(|| panic!("{SECRET} {CONFIGURED_SECRET}\x1b[2J\n::error::x"))
                    .join(),
            )
        };
        // SAFETY: nothing is mutated.
        unsafe { seam::__private::start(target(in_thread), ".", keep_bytes) };
        seam::__private::play(INPUT.as_bytes());
    });
    let start = "seam: crash: panic: *** ***\\x1b[2J\n  \\x3a:error::x (tests/fatal_panics.rs:";
    assert!(said.starts_with(start) && said.contains(INPUT), "{said}");
}

#[test]
fn a_panic_that_cannot_unwind_is_shown_before_the_abort() {
    extern "C" fn barrier() {
        panic!("refused {CONFIGURED_SECRET}");
    }
    let said = last_words(
        "a_panic_that_cannot_unwind_is_shown_before_the_abort",
        || {
            drop(target(|| barrier()).open().unwrap().play(INPUT.as_bytes()));
        },
    );
    let start = "seam: crash: panic: refused *** (tests/fatal_panics.rs:";
    assert!(said.starts_with(start), "{said}");
}
