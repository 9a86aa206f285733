//! What `jsrun explore` does to the simulated network.

use serde_json::Value;

use crate::run;

/// The reason of each output, once its schedule has been seen to give that output again.
fn reasons(search: &[&str], shared: &[&str], code: &str) -> Vec<(String, String)> {
    let ran = run(&[&["explore", "--json"], search, shared, &["-e", code]].concat());
    let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    assert_eq!(report["complete"], false);
    assert!(report["unvaried"][0].as_str().unwrap().contains("uses the network"));
    let outcomes = report["outcomes"].as_array().unwrap().iter().map(|outcome| {
        let [stdout, schedule, reason] =
            ["stdout", "schedule", "reason"].map(|key| outcome[key].as_str().unwrap());
        run(&[shared, &["--replay", schedule, "-e", code]].concat()).prints(stdout);
        (stdout.trim_end().into(), reason.into())
    });
    outcomes.collect()
}

#[track_caller]
fn expect(found: &[(String, String)], expected: &[(&str, &str)]) {
    let has = |&(output, reason)| found.iter().any(|it| it.0 == output && it.1.starts_with(reason));
    assert!(found.len() == expected.len() && expected.iter().all(has), "{found:#?}");
}

const PLAIN: &str = "Nothing was delayed.";

#[test]
fn either_connection_may_be_first() {
    let code = "const seen = [];
        net.createServer((peer) => peer.on('data', (name) => (seen.push(name), peer.end()))).listen(80).unref();
        for (const name of 'ab') net.connect(80, '127.0.0.1').write(name);
        process.on('exit', () => console.log(seen.join('')))";
    let found = reasons(&["--max-runs=20"], &[], code);
    expect(&found, &[("ab", PLAIN), ("ba", "The connection to 127.0.0.1:80 arrived 1 ms late")]);
}

#[test]
fn a_write_may_be_cut_inside_a_character() {
    let code = "let text = '';
        net.createServer((peer) => peer.on('data', (bytes) => text += bytes)).listen(80).unref();
        net.connect(80, '127.0.0.1').end('the café is open today');
        process.on('exit', () => console.log(text.length))";
    let cut = "\"the caf…\" to 127.0.0.1:80 arrived in pieces, cut after byte 8 of 23";
    expect(&reasons(&["--max-runs=40"], &[], code), &[("22", PLAIN), ("23", cut)]);
}

const ASK: &str = "net.createServer((peer) => peer.on('error', () => {}).on('data', () => peer.end('pong'))).listen(80, 'db.test', ask).unref();
    function ask() {
      const socket = net.connect(80, 'db.test').setTimeout(1000), say = (what) => (console.log(what), process.exit());
      socket.on('data', (text) => say(`${text}`)).on('error', (error) => say(error.code)).on('timeout', () => say('timeout'));
      socket.write('ping');
    }";

#[test]
fn each_fault_is_named_and_replays() {
    expect(&reasons(&["--jitter=0ms"], &[], ASK), &[("pong", PLAIN)]);
    expect(
        &reasons(&["--jitter=0ms", "--faults=1"], &[], ASK),
        &[
            ("pong", PLAIN),
            ("ECONNREFUSED", "The connection to db.test:80 was refused"),
            ("timeout", "The connection to db.test:80 stalled for 3 s"),
            ("ECONNRESET", "\"ping\" to db.test:80 was lost in a reset of its connection"),
        ],
    );
    let trace = run(&["trace", "--replay=v1,j0,x1=1", "-e", ASK]).stdout;
    assert!(trace.contains("» \"pong\" from db.test:80 (answering \"ping\") was lost"), "{trace}");
    run(&["--replay=v1,j0,x2=1", "-e", &ASK.replace("process.exit()", "socket.destroy()")])
        .fails(2, "never offers the choice x2=1");
}

#[test]
fn a_reason_tells_one_request_from_another() {
    let http =
        "(path) => events.once(http.get(url + path), 'response').then(([it]) => it.toArray())";
    for client in ["(path) => fetch(url + path).then((it) => it.text())", http] {
        let code = format!(
            "const url = 'http://a.test', ask = {client}, seen = [];
             http.createServer((_, it) => it.end()).listen(80, 'a.test', async () => {{
               for (const turn of [1, 2]) await ask('/pay').catch(({{ cause, code }}) => seen.push(turn, code ?? cause.code));
               console.log(seen.join());
               process.exit();
             }}).on('request', () => seen.push('paid'))"
        );
        let found = reasons(&["--jitter=0ms", "--faults=1", "--max-runs=40"], &[], &code);
        let request = r#""GET /pay HTTP/1.1""#;
        for (output, subject) in [
            ("1,ECONNRESET,paid", format!("{request} to a.test:80")),
            ("paid,2,ECONNRESET", format!("The 2nd {request} to a.test:80")),
            (
                "paid,paid,2,ECONNRESET",
                format!(r#""HTTP/1.1 200 OK" from a.test:80 (answering the 2nd {request})"#),
            ),
        ] {
            let reason = format!("{subject} was lost in a reset of its connection.");
            assert!(found.contains(&(output.into(), reason)), "{output}: {found:#?}");
        }
    }
}

#[test]
fn a_run_has_no_more_faults_than_asked_for() {
    let code = "net.createServer().listen(80).unref();
        (function dial(tries) {
          net.connect(80, '127.0.0.1', () => (console.log(tries), process.exit())).on('error', () => dial(tries + 1))
        })(1)";
    let found = reasons(&["--jitter=0ms", "--faults=2"], &[], code);
    assert_eq!(found.iter().map(|it| &*it.0).collect::<Vec<_>>(), ["1", "2", "3"]);
}

#[test]
fn jitter_comes_on_top_of_latency() {
    let code = "let order = '';
        net.createServer().listen(80).unref();
        net.connect(80, '127.0.0.1', () => order += 'c').unref();
        fs.stat('.', () => order += 'f');
        setTimeout(() => order += 't', 10), setTimeout(() => order += 'T', 41);
        process.on('exit', () => console.log(order))";
    let found = reasons(&["--jitter=2ms", "--max-runs=60"], &["--latency=20ms"], code);
    expect(&found, &[("tfcT", PLAIN), ("tfTc", "")]);
}

#[test]
fn a_server_that_nobody_closes_never_ends() {
    for server in ["net", "http"] {
        let code = format!("{server}.createServer().listen(80, () => console.log('up'))");
        let ran = run(&["explore", "--json", "--jitter=0ms", "-e", &code]);
        assert!(ran.stdout.contains(r#""stdout":"up\n","exit":"never""#), "{ran:?}");
    }
}
