//! What `fetch` does over minutes, and with hosts that only the simulated network has.

use crate::run;

/// `report` prints when a fetch failed, and why.
const REPORT: &str =
    "const report = (url) => fetch(url).then((it) => it.text()).catch(({ message, cause }) =>
    console.log(Math.round(performance.now() / 1000), message, cause.code));";

fn simulate(script: &str) -> crate::Ran {
    run(&["--virtual", "-e", &format!("{REPORT}\n{script}")])
}

#[test]
fn a_named_host_is_reached_with_and_without_tls() {
    simulate(
        "const answer = (request, response) => response.end(request.headers.host + request.url);
         https.createServer(answer).listen(443, 'api.example.com').unref();
         http.createServer(answer).listen(80, 'api.example.com').unref();
         report('https://api.example.com/a').then(console.log)
           .then(() => report('http://api.example.com/b')).then(console.log)
           .then(() => report('https://other.example.com'))",
    )
    .prints("api.example.com/a\napi.example.com/b\n0 fetch failed ENOTFOUND\n");
}

#[test]
fn five_minutes_of_silence_end_a_request() {
    for (answer, expected) in [
        ("", "300 fetch failed UND_ERR_HEADERS_TIMEOUT\n"),
        ("response.write('a')", "300 terminated UND_ERR_BODY_TIMEOUT\n"),
        (
            "response.write('a'); setTimeout(() => response.write('b'), 200_000)",
            "500 terminated UND_ERR_BODY_TIMEOUT\n",
        ),
    ] {
        simulate(&format!(
            "http.createServer((_, response) => {{ {answer} }}).listen(80, 'a.test').unref();
             report('http://a.test')"
        ))
        .prints(expected);
    }
}

#[test]
fn a_slow_reader_is_no_timeout() {
    simulate(
        "http.createServer((_, response) => response.end(Buffer.alloc(1e7))).listen(80, 'a.test').unref();
         fetch('http://a.test').then((it) => setTimeout(async () => console.log((await it.bytes()).length), 1e6))",
    )
    .prints("10000000\n");
}

#[test]
fn connecting_may_take_ten_seconds() {
    let script = format!(
        "{REPORT} net.createServer().listen(80, 'a.test').unref(); report('http://a.test')"
    );
    run(&["--latency", "6s", "-e", &script]).prints("10 fetch failed UND_ERR_CONNECT_TIMEOUT\n");
}

#[test]
fn an_idle_connection_is_closed_before_the_server_would() {
    for (header, seconds) in [("", "4\n"), (r"Keep-Alive: timeout=30\r\n", "28\n")] {
        simulate(&format!(
            r"const server = net.createServer((socket) => socket
                .on('data', () => socket.write('HTTP/1.1 204 Empty\r\n{header}\r\n'))
                .on('end', () => server.close(() => console.log(Math.round(performance.now() / 1000)))));
              server.listen(80, 'a.test', () => report('http://a.test'))"
        ))
        .prints(seconds);
    }
}
