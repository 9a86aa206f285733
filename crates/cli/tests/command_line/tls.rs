//! What TLS takes from the environment, and what it does on the simulated network.

use crate::{Folder, run};

const TESTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../js-tests/tls");

/// Prints whether a server with a certificate from the tests' own root is trusted.
fn visit(setting: &str) -> crate::Ran {
    let script = format!(
        "const {{ identity, listen }} = require('{TESTS}/fixtures.cjs');
         const tls = require('tls'), server = tls.createServer(identity('server', 'middle'), (it) => it.end());
         listen(server.unref()).then((at) => {{
           const socket = tls.connect(at, () => console.log(socket.authorized));
           socket.resume().on('error', (error) => console.log(error.code));
         }});"
    );
    let root = std::fs::read(format!("{TESTS}/certificates/root.pem")).unwrap();
    let folder = Folder::new().with("visit.js", script).with("root.pem", root);
    folder.shell(&format!("export {setting}; jsrun visit.js"))
}

#[test]
fn the_environment_says_whom_to_trust() {
    let unknown = "UNABLE_TO_GET_ISSUER_CERT_LOCALLY\n";
    visit("NODE_EXTRA_CA_CERTS=").prints(unknown);
    visit("NODE_EXTRA_CA_CERTS=root.pem").prints("true\n");
    visit("SSL_CERT_FILE=root.pem").prints("true\n");
    for (setting, printed, warning) in [
        ("NODE_EXTRA_CA_CERTS=absent.pem", unknown, "Ignoring extra certs from `absent.pem`"),
        ("NODE_TLS_REJECT_UNAUTHORIZED=0", "false\n", "lets anyone pose as the server"),
    ] {
        let ran = visit(setting);
        ran.fails(0, warning);
        assert_eq!(ran.stdout, printed);
    }
}

#[test]
fn a_simulated_host_needs_no_certificate() {
    let script = "
        const ask = (port) => {
          const socket = tls.connect(port, 'api.example.com').end('ping').setEncoding('utf8');
          socket.on('data', (reply) => console.log(port, reply, socket.authorized, socket.getPeerCertificate()));
        };
        tls.createServer((it) => it.pipe(it)).listen(443, 'api.example.com', () => ask(443)).unref();
        net.createServer((it) => it.pipe(it)).listen(80, 'api.example.com', () => setTimeout(ask, 9, 80)).unref();";
    run(&["--virtual", "-e", script]).prints("443 ping true {}\n80 ping true {}\n");
}

#[test]
fn https_reaches_either_kind_of_simulated_server() {
    for kind in ["http", "https"] {
        let script = format!(
            "{kind}.createServer((request, response) => response.end(request.headers.host))
               .listen(443, 'api.example.com').unref();
             https.get('https://api.example.com', (response) => response.pipe(process.stdout));"
        );
        run(&["--virtual", "-e", &script]).prints("api.example.com");
    }
}

#[test]
fn a_handshake_over_a_stream_goes_by_the_virtual_date() {
    let script = format!(
        "const {{ identity, pem }} = require('{TESTS}/fixtures.cjs'), [near, far] = stream.duplexPair();
         tls.createServer(identity('expired')).emit('connection', far);
         tls.connect({{ socket: near, ca: pem('root') }}, () => console.log('trusted'))
           .on('error', (error) => console.log(error.code));"
    );
    run(&["--now", "1990-06-01T00:00:00Z", "-e", &script]).prints("trusted\n");
    run(&["--now", "1992-06-01T00:00:00Z", "-e", &script]).prints("CERT_HAS_EXPIRED\n");
}
