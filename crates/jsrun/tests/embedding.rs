//! The library as an embedder uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use std::{io, thread};

use jsrun::{CapturedOutput, Clock, Error, Outcome, Output, Runtime, Stream, Value};
use serde::{Deserialize, Serialize};

fn runtime(clock: Clock) -> (Runtime, CapturedOutput) {
    let printed = CapturedOutput::default();
    (Runtime::builder().clock(clock).output(printed.clone()).build().unwrap(), printed)
}

/// Lets scripts interrupt themselves with `stop()`.
fn offer_stop(runtime: &mut Runtime) {
    let handle = runtime.handle();
    let stop = move |()| {
        handle.interrupt();
        Ok::<_, String>(())
    };
    runtime.register("stop", stop).unwrap();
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
        thrown(runtime.eval::<serde_json::Value>("const loop = []; loop[0] = loop")).name.unwrap(),
        "TypeError"
    );
}

#[test]
fn values_that_json_lacks_keep_their_meaning() {
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    let code = "[new Map([[1, 'a']]), { '-2': 'b' }, new Set('ba'), new Int16Array([-1]), -(2n ** 70n), 1 / 0]";
    type Ids = BTreeMap<i8, String>;
    let read: (Ids, Ids, BTreeSet<char>, Vec<i16>, i128, f64) = runtime.eval(code).unwrap();
    let ids = |id, name: &str| Ids::from([(id, name.into())]);
    assert_eq!(
        read,
        (ids(1, "a"), ids(-2, "b"), ['a', 'b'].into(), vec![-1], -1 << 70, f64::INFINITY)
    );
    assert!(matches!(runtime.eval::<(u8,)>("[1, 2]"), Err(Error::Conversion(_))));
    assert!(matches!(runtime.eval::<u8>("1.5"), Err(Error::Conversion(_))));
}

#[test]
fn enums_and_json_values_read_as_from_json() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Retry {
        Never,
        After(u32),
        Backoff { factor: f32 },
    }
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    let all: Vec<Retry> =
        runtime.eval("['Never', { After: 5 }, { Backoff: { factor: 2 } }]").unwrap();
    assert_eq!(all, [Retry::Never, Retry::After(5), Retry::Backoff { factor: 2.0 }]);

    let code =
        "({ z: [undefined, NaN, -0, 1e21, Object('s')], no() {}, u: undefined, 1: new Date(NaN) })";
    let read: serde_json::Value = runtime.eval(code).unwrap();
    assert_eq!(read, serde_json::json!({ "1": null, "z": [null, null, 0, 1e21, "s"] }));
}

#[test]
fn only_what_the_type_asks_for_is_read() {
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    runtime.exec("tamper.js", "JSON.stringify = null").unwrap();
    runtime.eval::<()>("setInterval(() => {}, 1)").unwrap();
    let job: Job = runtime.eval("({ name: 'a', tries: 1, global: globalThis })").unwrap();
    assert_eq!(job, Job { name: "a".into(), tries: 1, due: None });
    let failing = runtime.eval::<Job>("({ get name() { throw new Error('getter') } })");
    assert_eq!(thrown(failing).message, "getter");
}

#[test]
fn lexical_globals_and_loose_functions_can_be_called() {
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    runtime.exec("scale.js", "let factor = 2; const scaled = (n) => n * factor").unwrap();
    let global = runtime.global();
    runtime.set_global("factor", 5).unwrap();
    assert_eq!(runtime.call::<u8>(&global, "scaled", (3,)).unwrap(), 15);
    let scaled = runtime.get(&global, "scaled").unwrap();
    assert_eq!(runtime.apply::<u8>(&scaled, (4,)).unwrap(), 20);
    assert_eq!(runtime.get::<Option<u8>>(&global, "not a name").unwrap(), None);
    assert_eq!(
        thrown(runtime.call::<()>(&global, "absent", ())).message,
        "absent is not a function"
    );
}

#[test]
fn every_error_from_running_code_has_its_frames() {
    fn sendable(error: Error) -> Box<dyn std::error::Error + Send + Sync> {
        error.into()
    }
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    let place = |error: Error| error.frames()[0].to_string();
    runtime.eval::<()>("function plain() { throw 'text' }").unwrap();
    runtime
        .exec("late.js", "async function late() {\n  await 0; throw new Error('late') }")
        .unwrap();
    let error = runtime.eval::<()>("plain()").unwrap_err();
    assert!(sendable(error.clone()).to_string().starts_with("[eval]:1\nfunction plain()"));
    assert_eq!(place(error), "plain ([eval]:1:20)");

    let promise = runtime.eval("(async function outer() { await late() })()").unwrap();
    let error = runtime.run_until_settled::<()>(&promise).unwrap_err();
    assert!(error.exception().unwrap().stack.as_ref().unwrap().contains("at async outer"));
    assert_eq!(place(error), "late (late.js:2:18)");
    assert_eq!(place(runtime.eval_module("/bad.mjs", "\nlet a = ;").unwrap_err()), "/bad.mjs:2:9");
    runtime.exec("start.js", "setTimeout(late)").unwrap();
    assert_eq!(place(runtime.run().unwrap_err()), "late (late.js:2:18)");
}

#[test]
fn a_handle_posts_in_order_from_anywhere() {
    for clock in [Clock::Real, Clock::VIRTUAL] {
        let (mut runtime, printed) = runtime(clock);
        let code = "const say = (text) => { queueMicrotask(() => console.log('then')); console.log(text) }";
        runtime.exec("say.js", code).unwrap();
        let [early, last, late] = [(); 3].map(|()| runtime.handle());
        thread::spawn(move || ["a", "b"].map(|text| early.post("say", (text,)).unwrap()))
            .join()
            .unwrap();
        assert_eq!(runtime.run().unwrap(), Outcome::Idle);
        assert_eq!(printed.take(Stream::Out), "a\nthen\nb\nthen\n");

        runtime.register("echo", move |()| last.post("say", ("c",))).unwrap();
        runtime.exec("last.js", "setImmediate(echo)").unwrap();
        assert_eq!(runtime.run().unwrap(), Outcome::Idle);
        assert_eq!(printed.take(Stream::Out), "c\nthen\n");
        drop(runtime);
        assert!(matches!(late.post("say", ()), Err(Error::Dropped)));
    }
}

#[test]
fn a_post_ends_the_wait_of_a_sleeping_loop() {
    let (mut runtime, _) = runtime(Clock::Real);
    let handle = runtime.handle();
    let send = move |()| {
        let handle = handle.clone();
        thread::Builder::new().spawn(move || handle.post("answer", (42,))).map(drop)
    };
    runtime.register("ask", send).unwrap();
    let code = "setTimeout(() => {}, 2e9); setImmediate(ask); new Promise((done) => globalThis.answer = done)";
    let promise = runtime.eval(code).unwrap();
    assert_eq!(runtime.run_until_settled::<u8>(&promise).unwrap(), 42);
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
    assert_eq!(printed.take(Stream::Out), "");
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
    assert_eq!(printed.take(Stream::Out), "done 0\nfailed 5\n");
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
    assert_eq!(printed.take(Stream::Out), "second\n");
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
        assert_eq!(printed.take(Stream::Out), "woke\n");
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

#[test]
fn an_interrupt_stops_a_built_in_that_walks_endless_data() {
    for walk in ["util.isDeepStrictEqual(tree(), tree())", "util.inspect(tree(), { depth: null })"]
    {
        let (mut runtime, _) = runtime(Clock::VIRTUAL);
        offer_stop(&mut runtime);
        let code = "const util = process.getBuiltinModule('util');
            const leaf = () => Object.defineProperty({}, Symbol.toStringTag, { get: stop });
            const tree = (depth = 60, below = depth ? tree(depth - 1) : leaf()) => [below, below]";
        runtime.exec("tree.js", code).unwrap();
        assert!(matches!(runtime.exec("walk.js", walk), Err(Error::Interrupted(_))), "{walk}");
    }
}

#[test]
fn what_a_script_printed_goes_out_before_a_rust_function_runs() {
    struct Buffered(CapturedOutput);
    impl Output for Buffered {
        fn write(&self, _: Stream, bytes: &[u8]) -> io::Result<()> {
            self.0.write(Stream::Err, bytes)
        }

        fn flush(&self) -> io::Result<()> {
            self.0.write(Stream::Out, self.0.take(Stream::Err).as_bytes())
        }
    }
    let sent = CapturedOutput::default();
    let mut runtime = Runtime::builder().output(Buffered(sent.clone())).build().unwrap();
    runtime.register("sent", move |()| Ok::<_, String>(sent.take(Stream::Out))).unwrap();
    assert_eq!(runtime.eval::<String>("console.log('first'); sent()").unwrap(), "first\n");
}

#[test]
fn a_failed_future_blames_its_caller_and_a_promise_is_no_value() {
    let (mut runtime, _) = runtime(Clock::VIRTUAL);
    let refuse = |()| async {
        tokio::task::yield_now().await;
        Err::<(), _>("refused")
    };
    runtime.register_async("refuse", refuse).unwrap();
    let promise = runtime.eval("(function ask() { return refuse() })()").unwrap();
    let exception = thrown(runtime.run_until_settled::<()>(&promise));
    assert_eq!((&*exception.message, &*exception.frames[0].function), ("refused", "ask"));
    assert!(exception.stack.unwrap().starts_with("Error: refused\n"));
    let early = runtime.eval::<u8>("Promise.resolve(1)").unwrap_err();
    assert!(early.to_string().contains("run_until_settled"));
}

#[tokio::test]
async fn as_a_future_it_hears_posts_and_interrupts() {
    for clock in [Clock::Real, Clock::VIRTUAL] {
        let (mut runtime, printed) = runtime(clock);
        let mailbox = runtime.mailbox();
        offer_stop(&mut runtime);
        runtime.exec("say.js", "const say = console.log").unwrap();
        let send = async {
            tokio::task::yield_now().await;
            mailbox.post("say", ("hello",)).and_then(|()| mailbox.post("stop", ()))
        };
        let (outcome, sent) = tokio::join!(runtime.run_async(), send);
        assert!(matches!((outcome, sent), (Ok(Outcome::Interrupted(_)), Ok(()))));
        assert_eq!(printed.take(Stream::Out), "hello\n");
        drop(mailbox);
        assert_eq!(runtime.run_async().await.unwrap(), Outcome::Idle);
    }
}

#[test]
fn a_rust_function_can_run_another_runtime() {
    let (mut outer, _) = runtime(Clock::VIRTUAL);
    let nested = |code: String| {
        let (mut inner, _) = runtime(Clock::VIRTUAL);
        let promise = inner.eval(&code)?;
        inner.run_until_settled::<u32>(&promise)
    };
    outer.register("nested", nested).unwrap();
    let code = "[nested('new Promise((done) => setTimeout(done, 50, 7))'), performance.now()]";
    assert_eq!(outer.eval::<(u32, u32)>(code).unwrap(), (7, 1));
}

#[test]
fn a_memory_limit_ends_only_the_runtimes_that_were_there_when_it_was_passed() {
    let limit = jsrun::MemoryLimit::unwatched(Some(1));
    let build = || Runtime::builder().memory_limit(limit.clone()).build().unwrap();
    let (mut first, watched) = (build(), limit.clone());
    // The watcher is held at its second look, as if memory had fallen again.
    let (passed, was_passed) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        watched.watch(|_| {
            passed.send(()).unwrap();
            loop {
                std::thread::park();
            }
        })
    });
    while was_passed.try_recv().is_err() {}
    assert!(matches!(first.eval::<u32>("1"), Err(Error::MemoryLimit { limit: 1, .. })));
    assert_eq!(build().eval::<u32>("1").unwrap(), 1);
}
