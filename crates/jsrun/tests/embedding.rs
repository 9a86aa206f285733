//! The library as an embedder uses it.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;
use std::{io, thread};

use jsrun::{Clock, Error, Outcome, Output, Runtime, Stream, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default)]
struct Printed(Rc<RefCell<String>>);

impl Output for Printed {
    fn write(&self, _: Stream, bytes: &[u8]) -> io::Result<()> {
        self.0.borrow_mut().push_str(&String::from_utf8_lossy(bytes));
        Ok(())
    }
}

fn runtime(clock: Clock) -> (Runtime, Printed) {
    let printed = Printed::default();
    (Runtime::builder().clock(clock).output(printed.clone()).build().unwrap(), printed)
}

fn thrown<T: std::fmt::Debug>(result: Result<T, Error>) -> jsrun::Exception {
    match result {
        Err(Error::Thrown(exception)) => *exception,
        other => panic!("{other:?}"),
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Job {
    name: String,
    tries: u64,
    due: Option<String>,
}

#[test]
fn typed_values_cross_both_ways() {
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    let code = "export const again = (job, more) => ({ ...job, tries: job.tries + more, due: new Date() })";
    let module = runtime.eval_module("jobs.mjs", code).unwrap();
    let job = Job { name: "同步".into(), tries: 1 << 40, due: None };
    let due = Some("2025-01-01T00:00:00.000Z".into());
    assert_eq!(
        runtime.call::<Job>(&module, "again", (&job, 2)).unwrap(),
        Job { tries: (1 << 40) + 2, due, ..job }
    );

    runtime.set_global("list", [1.5, 2.5]).unwrap();
    assert_eq!(runtime.eval::<u8>("list[0] + list[1]").unwrap(), 4);
    assert!(matches!(runtime.eval::<u8>("'text'"), Err(Error::Conversion(_))));
    assert_eq!(
        thrown(runtime.eval::<()>("const loop = []; loop[0] = loop")).name.unwrap(),
        "TypeError"
    );
}

#[test]
fn an_exception_carries_its_stack_and_the_runtime_goes_on() {
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    runtime.exec("fail.js", "function fail() {\n  throw new RangeError('too far');\n}").unwrap();
    let exception = thrown(runtime.call::<()>(&runtime.global(), "fail", ()));
    assert_eq!((exception.name.as_deref(), &*exception.message), (Some("RangeError"), "too far"));
    let frame = &exception.frames[0];
    assert_eq!((&*frame.function, frame.path.to_str(), frame.line), ("fail", Some("fail.js"), 2));
    assert_eq!(thrown(runtime.exec("broken.js", "let let")).name.unwrap(), "SyntaxError");
    assert_eq!(runtime.eval::<u8>("1").unwrap(), 1);
}

#[test]
fn an_uncaught_exception_or_an_exit_ends_the_program_but_not_the_process() {
    let (mut failing, _) = runtime(Clock::VIRTUAL);
    failing.exec("late.js", "setTimeout(() => { throw new Error('late') })").unwrap();
    assert!(
        matches!(failing.run(), Err(Error::Uncaught { exit_code: 1, exception }) if exception.message == "late")
    );

    let (mut exiting, printed) = runtime(Clock::VIRTUAL);
    let code = "setTimeout(() => { try { process.exit(3) } finally { console.log('never') } }); setTimeout(console.log, 5)";
    exiting.exec("exit.js", code).unwrap();
    assert_eq!(
        (exiting.run().unwrap(), exiting.run().unwrap()),
        (Outcome::Exited(3), Outcome::Exited(3))
    );
    assert!(matches!(exiting.eval::<u8>("1"), Err(Error::Exited(3))));
    assert_eq!(printed.0.take(), "");
}

#[test]
fn scripts_get_no_files_sockets_or_environment_by_default() {
    let (mut runtime, _) = runtime(Clock::Real);
    assert_eq!(runtime.eval::<Vec<String>>("Object.keys(process.env)").unwrap(), [""; 0]);
    for code in [
        "process.getBuiltinModule('fs').readFileSync('Cargo.toml')",
        "process.getBuiltinModule('module').createRequire('/')('./x.js')",
        "process.getBuiltinModule('net').createServer().listen(0, '127.0.0.1')",
    ] {
        assert_eq!(
            thrown(runtime.exec("probe.js", code)).code.unwrap(),
            "ERR_ACCESS_DENIED",
            "{code}"
        );
    }
}

#[test]
fn registered_functions_take_arguments_as_javascript_passes_them() {
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    let pad = |(text, width): (String, Option<usize>)| {
        Ok::<_, String>(format!("{text:.<0$}", width.unwrap_or(3)))
    };
    runtime.register("pad", pad).unwrap();
    runtime
        .register("total", |numbers: Vec<u32>| {
            numbers.into_iter().reduce(|a, b| a + b).ok_or("empty")
        })
        .unwrap();
    let all =
        runtime.eval::<(String, String, u32)>("[pad('a'), pad('a', 2, 'extra'), total([1, 2])]");
    assert_eq!(all.unwrap(), ("a..".into(), "a.".into(), 3));
    assert_eq!(thrown(runtime.eval::<()>("total([])")).message, "empty");
    assert!(thrown(runtime.eval::<()>("pad(1)")).message.starts_with("pad: invalid type"));
}

#[test]
fn an_async_function_keeps_the_loop_alive_and_holds_the_virtual_clock() {
    let (mut runtime, printed) = runtime(Clock::VIRTUAL);
    let slow = |fails: bool| async move {
        let (sender, receiver) = tokio::sync::oneshot::channel();
        thread::spawn(move || (thread::sleep(Duration::from_millis(20)), sender.send(())));
        receiver.await.unwrap();
        if fails { Err("failed") } else { Ok("done") }
    };
    runtime.register_async("slow", slow).unwrap();
    let code = "const start = Date.now(), log = (text) => console.log(text, Date.now() - start);
        setTimeout(() => slow(true).catch((error) => log(error.message)), 5);
        slow(false).then(log)";
    runtime.exec("slow.js", code).unwrap();
    assert_eq!(runtime.run().unwrap(), Outcome::Idle);
    assert_eq!(printed.0.take(), "done 0\nfailed 5\n");
}

#[test]
fn run_until_a_time_or_a_promise_leaves_the_rest_pending() {
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    runtime.exec("beat.js", "var beats = 0, beat = setInterval(() => beats++, 1000)").unwrap();
    let next = Some(Duration::from_millis(500));
    assert_eq!(runtime.run_until(Duration::from_millis(3500)).unwrap(), Outcome::Pending { next });
    let later: Value =
        runtime.eval("new Promise((resolve) => setTimeout(() => resolve(beats), 2000))").unwrap();
    assert_eq!(runtime.run_until_settled::<u32>(&later).unwrap(), 5);

    let rejected = runtime.eval("Promise.reject(new Error('no'))").unwrap();
    assert_eq!(thrown(runtime.run_until_settled::<()>(&rejected)).message, "no");
    let stuck = runtime.eval("clearInterval(beat); new Promise(() => {})").unwrap();
    assert!(matches!(runtime.run_until_settled::<()>(&stuck), Err(Error::Unsettled)));
}

#[test]
fn a_tick_does_not_wait_and_says_when_the_next_is_due() {
    let (mut runtime, printed) = runtime(Clock::Real);
    let code = "setTimeout(console.log, 3_600_000); setImmediate(() => setImmediate(console.log, 'second'))";
    runtime.exec("tick.js", code).unwrap();
    assert_eq!(runtime.tick().unwrap(), Outcome::Pending { next: Some(Duration::ZERO) });
    let Outcome::Pending { next: Some(next) } = runtime.tick().unwrap() else { panic!() };
    assert!((3000..=3600).contains(&next.as_secs()));
    assert_eq!(printed.0.take(), "second\n");
}

#[tokio::test]
async fn as_a_future_it_sleeps_between_callbacks_on_either_clock() {
    for clock in [Clock::Real, Clock::VIRTUAL] {
        let (mut runtime, printed) = runtime(clock);
        let nap = |()| async {
            tokio::time::sleep(Duration::from_millis(20)).await;
            Ok::<_, String>("woke")
        };
        runtime.register_async("nap", nap).unwrap();
        runtime
            .exec(
                "nap.js",
                "setTimeout(() => nap().then((text) => setTimeout(console.log, 20, text)), 20)",
            )
            .unwrap();
        let (mut run, mut polls) = (std::pin::pin!(runtime.run_async()), 0);
        let outcome = std::future::poll_fn(|task| {
            polls += 1;
            run.as_mut().poll(task)
        });
        assert_eq!(outcome.await.unwrap(), Outcome::Idle);
        assert_eq!(printed.0.take(), "woke\n");
        assert!(polls < 20, "{polls} polls");
    }
}

#[test]
fn an_interrupt_stops_endless_code_and_keeps_the_variables() {
    let (mut runtime, _) = runtime(Clock::Real);
    let handle = runtime.handle();
    runtime
        .register("started", move |()| {
            Ok::<_, String>(thread::scope(|scope| {
                scope.spawn(|| handle.interrupt()).join().is_ok()
            }))
        })
        .unwrap();
    runtime
        .exec("spin.js", "var kept = 7; setImmediate(function spin() { started(); for (;;); })")
        .unwrap();
    let Outcome::Interrupted(frames) = runtime.run().unwrap() else { panic!() };
    assert_eq!(frames[0].function, "spin");
    assert!(matches!(runtime.exec("again.js", "started(); for (;;);"), Err(Error::Interrupted(_))));
    assert_eq!(runtime.eval::<u8>("kept").unwrap(), 7);
}

#[test]
fn the_depth_of_calls_can_be_limited() {
    let mut runtime = Runtime::builder().max_call_depth(50).build().unwrap();
    let depth: u32 = runtime
        .eval("let depth = 0; try { (function dive() { depth++; dive() })() } catch {} depth")
        .unwrap();
    assert!((45..=50).contains(&depth), "{depth}");
}

#[test]
fn runtimes_work_side_by_side_on_many_threads() {
    let total = |step: u64| {
        let (mut runtime, _) = runtime(Clock::VIRTUAL);
        runtime.set_global("step", step).unwrap();
        runtime.exec("count.js", "var total = 0; setInterval(() => total += step, 10)").unwrap();
        runtime.run_until(Duration::from_secs(10)).unwrap();
        runtime.eval::<u64>("total").unwrap()
    };
    let threads: Vec<_> = (1..=8).map(|step| thread::spawn(move || total(step))).collect();
    assert!(
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .eq((1..=8).map(|step| step * 1000))
    );
}
