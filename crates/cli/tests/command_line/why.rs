//! What `--why` says of hangs that leave the loop nothing to do, of slow exits and of packages.

use crate::Folder;

const POOL: &str = "\
exports.later = (ms) => new Promise((done) => setTimeout(done, ms));
exports.poll = () => setTimeout(function again() { setTimeout(again, 400); }, 400);
exports.acquire = async function acquire() {
  await null;
  await new Promise(() => {});
};
exports.retry = (ms) => require('backoff')(ms);";
const BACKOFF: &str =
    "module.exports = (ms) => setTimeout(function pause() { setTimeout(pause, ms); }, ms);";

fn why(options: &[&str], source: &str) -> String {
    let folder =
        Folder::new().with("app.js", source).with("node_modules/@acme/pool/index.js", POOL);
    let folder = folder.with("node_modules/backoff/index.js", BACKOFF);
    folder.run(&[&["--why", "--virtual"], options, &["app.js"]].concat()).stderr
}

#[test]
fn each_link_of_a_deadlocked_chain_is_named_and_no_step_that_ran() {
    let source = "\
let tail = Promise.resolve();
const locked = (job) => (tail = tail.then(job));
locked(() => locked(() => console.log('inner')))
  .finally(() => console.log('over'))
  .catch(console.error);
Promise.race([new Promise(() => {}), 1]).then(() => new Promise(() => {}));";
    let expected = "\
jsrun: exited with code 0 at 0 ms.
Still waiting on a promise that can no longer settle:
  app.js:4  finally
  app.js:5  catch
  app.js:2  then
";
    assert_eq!(why(&[], source), expected);
}

#[test]
fn promises_that_wait_to_settle_each_other_are_named() {
    let source = "\
const [a, b] = [Promise.withResolvers(), Promise.withResolvers()];
a.promise.then(b.resolve);
b.promise.catch(a.reject);
Promise.any([a.promise, b.promise]);";
    let expected = "\
jsrun: exited with code 0 at 0 ms.
Still waiting on a promise that can no longer settle:
  app.js:2  then
  app.js:3  catch
";
    assert_eq!(why(&[], source), expected);
}

#[test]
fn a_stalled_pipe_of_web_streams_is_named() {
    let source = "\
ReadableStream.from([1]).pipeThrough(new TransformStream()).pipeTo(new WritableStream());
ReadableStream.from([1]).pipeTo(new WritableStream({ write: () => new Promise(() => {}) }));";
    let expected = "\
jsrun: exited with code 0 at 0 ms.
Streams that did not finish:
  app.js:2  pipeTo() or pipeThrough() that has not finished
";
    assert_eq!(why(&[], source), expected);
}

#[test]
fn a_slow_exit_names_a_browsers_delayed_task() {
    let report =
        why(&["--model=browser"], "scheduler.postTask(function later() {}, { delay: 500 })");
    assert!(
        report.ends_with("The exit waited for:\n  app.js:1  task later, for 500 ms\n"),
        "{report}"
    );
}

#[test]
fn watching_promises_changes_no_order() {
    let folder = Folder::new().with(
        "app.js",
        "const count = async (n) => { for (let i = 0; i < n; i++) console.log(await i); };
        Promise.resolve().finally(() => {}).then(() => console.log('finally'));
        (async () => Promise.resolve())().then(() => console.log('adopted'));
        Promise.all([1, count(2)]).then(() => console.log('all'));
        count(6);",
    );
    assert_eq!(folder.run(&["--why", "app.js"]).stdout, folder.run(&["app.js"]).stdout);
}

#[test]
fn the_stage_that_stalls_a_stream_is_named() {
    let source = "\
const { PassThrough, Readable, Transform, Writable, pipeline } = require('stream');
const sink = () => new Writable({ write: (chunk, _, done) => done() });
const stuck = new Transform({ transform() {} });
pipeline(Readable.from(['a', 'b']), stuck, sink(), () => {});
Readable.from(['a']).pipe(new Writable({ write() {} }));
new Readable({ read() {} }).pipe(sink());
new PassThrough().end(Buffer.alloc(1e6));
new Writable({ final() {} }).end();
pipeline(Readable.from(['a']), new PassThrough(), sink(), () => {});";
    let expected = "\
jsrun: exited with code 0 at 0 ms.
Streams that did not finish:
  app.js:3  stream whose transform() has not called back
  app.js:4  pipeline that has not finished
  app.js:5  stream whose write() has not called back
  app.js:6  stream that is read, and has not pushed more or null
  app.js:7  stream that is full, as nothing reads from it
  app.js:8  stream whose final() or flush() has not called back
";
    assert_eq!(why(&[], source), expected);
}

#[test]
fn a_slow_exit_names_the_timer_that_held_it_and_its_caller() {
    let source = "\
const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
setInterval(function beat() {}, 70).unref();
Promise.race([
  sleep(100),
  sleep(600),
]).then(() => console.log('done'));";
    let report = why(&[], source);
    let expected = "\
The exit waited for:
  app.js:1  timer (settles a promise), for 500 ms, called from app.js:5
";
    assert!(report.ends_with(expected), "{report}");
    assert!(!why(&[], &format!("{source} setTimeout(process.exit, 300)")).contains("exit waited"));
}

#[test]
fn work_inside_a_package_is_put_down_to_the_users_line() {
    let source = "\
const pool = require('@acme/pool');
pool.later(5000);
pool.poll();
pool.acquire();
pool.retry(600);";
    let expected = "\
jsrun: stopped by --until at 1000 ms.
Keeping the loop alive:
  app.js:2  timer (settles a promise), due at 5000 ms, in @acme/pool (node_modules/@acme/pool/index.js:1)
  app.js:3  timer again, due at 1200 ms, in @acme/pool (node_modules/@acme/pool/index.js:2)
  app.js:5  timer pause, due at 1200 ms, in @acme/pool (node_modules/backoff/index.js:1)
Waiting at an await:
  app.js:4  await in acquire, in @acme/pool (node_modules/@acme/pool/index.js:5)
";
    assert_eq!(why(&["--until=1s"], source), expected);
}

#[test]
fn a_stream_whose_end_is_awaited_in_vain_is_named() {
    let source = "\
const { Readable, Transform, Writable, finished } = require('stream');
class Stuck extends Transform { _transform() {} }
new Stuck().write('a');
require('fs').createReadStream(__filename).once('end', () => {});
new Writable().on('finish', () => {}).on('finish', () => {});
finished(new Writable(), () => {});
finished(new Writable(), () => {})();
Readable.from(['a']).on('end', () => {}).resume();";
    let expected = "\
jsrun: exited with code 0 at 0 ms.
Streams that did not finish:
  app.js:3  stream whose transform() has not called back
  app.js:4  stream that nothing reads, so its 'end' does not come
  app.js:5  stream that has not been ended, so its 'finish' does not come
  app.js:6  finished() that has not called back
";
    assert_eq!(why(&[], source), expected);
}
