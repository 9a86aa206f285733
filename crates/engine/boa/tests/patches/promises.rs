use std::path::Path;
use std::rc::Rc;

use boa_engine::job::{Job, JobDescription, JobExecutor, PromiseJob, PromiseQueue};
use boa_engine::{Context, JsArgs, JsObject, JsResult, JsValue, NativeFunction, Source, js_string};

use crate::support::{assert_matches_node, assert_matches_node_in, eval_in};

#[test]
fn jobs_run_in_the_specified_order() {
    assert_matches_node("promise-order");
}

#[test]
fn a_wrapping_await_takes_three_jobs() {
    let context = &mut Context::default();
    context.wrap_awaited_promises();
    eval_in(
        context,
        "var seen = [], done = Promise.resolve(), see = (name) => () => seen.push(name);
         (async () => { await done; seen.push('await'); })();
         (async function* () {})().return(done).then(see('return'));
         (async () => { for await (const each of [done]) seen.push('for await'); })();
         done.then(see(1)).then(see(2)).then(see(3)).then(see(4)).then(see(5));",
    );
    assert_eq!(eval_in(context, "seen"), "1,2,await,3,return,4,for await,5");
}

#[test]
fn generators_keep_their_values_across_resumptions() {
    assert_matches_node("generator-frames");
}

#[test]
fn async_context_is_the_one_at_registration() {
    let context = &mut Context::default();
    let enter = NativeFunction::from_fn_ptr(|_, args, context| {
        context.replace_async_context(args.get_or_undefined(0).as_object());
        Ok(JsValue::undefined())
    });
    let current = NativeFunction::from_fn_ptr(|_, _, context| {
        Ok(context.async_context().cloned().map_or_else(JsValue::undefined, JsValue::from))
    });
    context.register_global_builtin_callable(js_string!("enter"), 1, enter).unwrap();
    context.register_global_builtin_callable(js_string!("current"), 0, current).unwrap();
    eval_in(
        context,
        "var seen = [], see = () => seen.push(current() ?? 'none');
         var { promise, resolve } = Promise.withResolvers();
         enter(['then']); promise.then(() => { see(); enter(['leak']); });
         enter(['await']); (async () => { await promise; see(); await 0; see(); })();
         enter(); promise.then(see);
         enter(['thenable']); resolve({ then(done) { see(); done(); } });
         enter();",
    );
    assert_eq!(eval_in(context, "seen"), "thenable,then,await,none,await");
    assert!(context.async_context().is_none());
}

#[derive(Default)]
struct Queue(Rc<PromiseQueue>);

impl JobExecutor for Queue {
    fn enqueue_job(self: Rc<Self>, job: Job, _: &mut Context) {
        let Job::PromiseJob(job) = job else { panic!("not a promise job") };
        self.0.jobs.borrow_mut().push_back(job);
    }

    fn promise_queue(&self) -> Option<Rc<PromiseQueue>> {
        self.0.is_draining.set(true);
        Some(self.0.clone())
    }

    fn run_jobs(self: Rc<Self>, context: &mut Context) -> JsResult<()> {
        loop {
            let Some(job) = self.0.jobs.borrow_mut().pop_front() else { return Ok(()) };
            job.call(context)?;
        }
    }
}

#[test]
fn skipping_jobs_changes_no_order() {
    for script in ["promise-order", "lone-awaits"] {
        let context = Context::builder().job_executor(Rc::new(Queue::default())).build();
        assert_matches_node_in(&mut context.unwrap(), script);
    }
}

#[test]
fn jobs_describe_themselves() {
    let queue = Rc::new(Queue::default());
    let context = &mut Context::builder().job_executor(queue.clone()).build().unwrap();
    let source = "Promise.resolve().then(function handler() {});
(async function waits() {
  await 0;
})();
Promise.resolve({ then() {} });
Promise.resolve().catch(function skipped() {});
Promise.reject().then(function skipped() {});
Promise.all([1]);";
    context.eval(Source::from_bytes(source).with_path(Path::new("test.js"))).unwrap();
    let mut name = |function: JsObject| {
        function.get(js_string!("name"), context).unwrap().display().to_string()
    };
    let describe = |job: &PromiseJob| match job.describe() {
        JobDescription::Reaction(function) => format!("reaction {}", name(function)),
        JobDescription::Thenable(function) => format!("thenable {}", name(function)),
        JobDescription::Await(at) => {
            let (name, position) = (at.function_name.display_escaped(), at.position.unwrap());
            format!("{name} {}:{}:{}", at.path, position.line_number(), position.column_number())
        }
        other => format!("{other:?}"),
    };
    assert_eq!(
        queue.0.jobs.borrow().iter().map(describe).collect::<Vec<_>>(),
        [
            "reaction \"handler\"",
            "waits test.js:3:3",
            "thenable \"then\"",
            "PassThrough(Value)",
            "PassThrough(Rejection)",
            "PassThrough(Element)"
        ]
    );
}

#[test]
fn suspended_awaits_outlive_their_promises() {
    let context = &mut Context::default();
    context.track_suspended_awaits();
    eval_in(
        context,
        "(async function finishes() { await 0; })();
         (async function hangs() { await 0;
             await new Promise(() => {}); })();",
    );
    boa_engine::gc::force_collect();
    let waiting = context
        .suspended_awaits()
        .map(|at| (at.function_name.to_std_string_escaped(), at.position.unwrap().line_number()));
    assert_eq!(waiting.collect::<Vec<_>>(), [("hangs".to_owned(), 3)]);
}
