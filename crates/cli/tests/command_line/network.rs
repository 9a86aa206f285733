//! What only the simulated network does. `js-tests/net` holds what it shares with the real one.

use serde_json::{Value, json};

use crate::{Folder, run};

const WHY: &str = "(the network is simulated, and no server of this run listens on that host)";

#[test]
fn each_name_that_is_listened_on_is_a_host_of_its_own() {
    let code = "const serve = (text, ...host) => net.createServer((it) => it.end(text)).listen(443, ...host).unref();
        serve('api', 'api.example.com'), serve('cdn', 'CDN.example.com'), serve('here'), serve('ten', '10.0.0.5');
        (async () => {
          for (const host of ['API.example.com.', 'cdn.example.com', 'localhost', '::1', '10.0.0.5'])
            console.log(`${await net.connect(443, host).toArray()}`);
          await net.connect(80, 'api.example.com').toArray().catch((error) => console.log(error.message));
        })()";
    run(&["--virtual", "-e", code])
        .prints("api\ncdn\nhere\nhere\nten\nconnect ECONNREFUSED 198.18.0.2:80\n");
}

#[test]
fn a_host_that_nobody_serves_is_out_of_reach_and_the_message_says_why() {
    let code = "net.createServer().listen(80).unref();
        for (const host of ['192.0.2.1', 'nobody.invalid'])
          net.connect(80, host).on('error', (error) => console.log(error.message))";
    run(&["--virtual", "-e", code]).prints(&format!(
        "connect ENETUNREACH 192.0.2.1:80 {WHY}\ngetaddrinfo ENOTFOUND nobody.invalid {WHY}\n"
    ));
}

#[test]
fn nothing_reaches_a_real_listener() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let code = format!(
        "net.connect({port}, '127.0.0.1').on('error', (error) => {{
           console.log(error.code);
           net.createServer().listen({port}, '127.0.0.1', () => console.log('free')).unref();
         }})"
    );
    run(&["--virtual", "-e", &code]).prints("ECONNREFUSED\nfree\n");
}

const ECHO: &str = "const start = Date.now(), say = (what) => console.log(Date.now() - start, what);
    const server = net.createServer((peer) => (say('accepted'), peer.pipe(peer))).listen(80);
    const client = net.connect(80, '127.0.0.1', () => (say('connected'), client.write('a')));
    client.on('data', () => (say('echo'), client.end(), server.close())).on('close', () => say('closed'))";

#[test]
fn latency_is_the_time_of_each_hop() {
    run(&["--latency=20ms", "-e", ECHO]).prints("40 connected\n60 accepted\n80 echo\n120 closed\n");
    run(&["--virtual", "-e", ECHO]).prints("0 accepted\n0 connected\n0 echo\n0 closed\n");
}

#[test]
fn what_arrives_at_the_limit_still_runs() {
    run(&["--latency=20ms", "--until=80ms", "-e", ECHO])
        .prints("40 connected\n60 accepted\n80 echo\n");
    run(&["--latency=20ms", "--until=79ms", "-e", ECHO]).prints("40 connected\n60 accepted\n");
    run(&["--virtual", "--until=0ms", "-e", ECHO])
        .prints("0 accepted\n0 connected\n0 echo\n0 closed\n");
}

#[test]
fn latency_is_the_time_of_each_file_operation() {
    let code = "const start = Date.now(), say = (what) => () => console.log(Date.now() - start, what);
        fs.mkdir('made', say('mkdir')), fs.readFile('file', say('readFile')), fs.readFileSync('file');
        setTimeout(() => say(fs.existsSync('made'))(), 5), setTimeout(say('timer'), 25)";
    Folder::new()
        .with("file", "text")
        .run(&["--latency=10ms", "-e", code])
        .prints("5 false\n10 mkdir\n10 readFile\n25 timer\n");
}

#[test]
fn a_call_that_finds_the_backlog_full_is_repeated_after_a_second() {
    let code = "const start = Date.now();
        net.createServer((peer) => peer.end()).listen({ port: 80, backlog: 1 }).unref();
        for (let i = 0; i < 3; i++) net.connect(80, '127.0.0.1', () => console.log(Date.now() - start))";
    run(&["--virtual", "-e", code]).prints("0\n0\n1000\n");
}

#[test]
fn a_trace_has_each_change_of_a_sockets_status() {
    let trace = run(&["trace", "--format=json", "--latency=1ms", "-e", ECHO]).stdout;
    let events = trace.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let client = events.filter(|event| event["address"] == "127.0.0.1:32768 → 127.0.0.1:80");
    let states: Value = client.map(|event| json!([event["time"], event["state"]])).collect();
    let ending = "waiting for the peer to end";
    assert_eq!(
        states,
        json!([[0.0, "connecting"], [2.0, "open"], [4.0, ending], [6.0, "closing"]])
    );
}

const STUCK: &str = "net.createServer().listen('\\0name');
for (const size of [0, 0, 1e7]) net.connect('\\0name').write(Buffer.alloc(size))";

#[test]
fn why_groups_sockets_by_their_state() {
    let report = "jsrun: stopped by --until at 1000 ms.
Keeping the loop alive:
  [eval]:1  socket [..]name, listening
  [eval]:1  2 × socket, the first [..]name, open
  [eval]:2  2 × socket, the first [..]name, open
  [eval]:2  socket [..]name, waiting to write
  [eval]:2  socket write [..]name, waiting to write
";
    run(&["--virtual", "--why", "--until=1s", "-e", STUCK]).is(0, "", report);
}

#[test]
fn the_repl_lists_sockets_and_lets_them_run() {
    let typed = "void net.createServer((it) => it.end()).listen(80, 'a.test')
void net.connect(80, 'a.test').on('close', () => console.log('closed'))
.advance 20ms
.queues
.advance 20ms
";
    let shown = Folder::new().with("typed", typed).shell("jsrun -i --latency 10ms < typed").stdout;
    let (queues, rest) =
        shown.split_once("TCPSocketWrap 198.18.0.1:32768 → a.test:80, open\n").unwrap();
    assert!(
        queues.contains("TCPServerWrap a.test:80, listening\n") && rest.contains("closed\n"),
        "{shown}"
    );
}
