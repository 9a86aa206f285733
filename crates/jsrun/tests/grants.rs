//! What scripts can do with the files, sockets and environment that an embedder gives them, or does not.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jsrun::fs::Timestamp;
use jsrun::{
    Address, Builder, CapturedOutput, Clock, Disk, Entry, Error, NetworkUse, Overlay, Runtime,
    Stream,
};

fn run(builder: Builder, entry: &Entry) -> (String, Result<jsrun::Outcome, Error>) {
    let output = CapturedOutput::default();
    let outcome = builder.output(output.clone()).build().unwrap().run_main(entry, None);
    (output.take(Stream::Out), outcome)
}

fn on_overlay() -> Builder {
    let overlay = Overlay::new(Arc::new(Disk), Timestamp::default());
    Runtime::builder().clock(Clock::VIRTUAL).allow_environment().file_system(Arc::new(overlay))
}

/// `jsrun test` runs the same scripts on the disk.
#[test]
fn the_overlay_passes_the_golden_tests_of_files_and_modules() {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../js-tests");
    let entries =
        ["fs", "modules"].into_iter().flat_map(|area| fs::read_dir(tests.join(area)).unwrap());
    let paths = entries.map(|entry| entry.unwrap().path());
    let scripts: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|it| it == "js" || it == "mjs")).collect();
    assert!(scripts.len() > 10);
    for script in scripts {
        let expected = fs::read_to_string(script.with_extension("out")).unwrap();
        let (printed, outcome) = run(on_overlay(), &Entry::File(script.clone()));
        assert_eq!(printed, expected.rsplit_once("exit: ").unwrap().0, "{script:?} {outcome:?}");
    }
}

#[test]
fn the_overlay_shows_the_disk_and_leaves_it_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("old")).unwrap();
    fs::write(folder.path().join("old/kept"), "disk").unwrap();
    fs::write(folder.path().join("old/gone"), "").unwrap();
    std::os::unix::fs::symlink("new/kept", folder.path().join("link")).unwrap();
    let script = Entry::Eval(format!(
        "process.chdir({:?}); fs.renameSync('old', 'new'); fs.rmSync('new/gone');
         fs.appendFileSync('link', ' and memory'); fs.mkdtempSync('t');
         console.log(fs.readdirSync('.', {{ recursive: true }}).join(), fs.readFileSync('new/kept', 'utf8'))",
        folder.path()
    ));
    for _ in 0..2 {
        assert_eq!(run(on_overlay(), &script).0, "link,new,t000000,new/kept disk and memory\n");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(fs::read_dir(folder.path().join("old")).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("old/kept")).unwrap(), "disk");
}

/// Each route gives what it found, or the code of its error.
#[test]
fn without_a_grant_no_route_leads_out() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("there.js");
    fs::write(&file, "console.log('ran')").unwrap();
    let denied = [
        "require(file)",
        "require.resolve(file)",
        "require('some-package')",
        "require.extensions['.js'](module, file)",
        "new module.constructor('').load(file)",
        "import(file)",
        "import(`data:text/javascript,import 'file://${file}'`)",
        "fs.readFileSync(file)",
        "fs.readFileSync(0)",
        "fs.existsSync(file)",
        "util.promisify(fs.writeFile)(file, '')",
        "fs.promises.open(file)",
        "fs.promises.opendir('.')",
        "fs.cpSync(file, file + '2')",
        "fs.createReadStream(file).toArray()",
        "events.once(fs.createWriteStream(file), 'open')",
        "events.once(readline.createInterface({ input: fs.createReadStream(file) }), 'line')",
        "process.chdir('/')",
        "events.once(net.createServer().listen(0, '127.0.0.1'), 'listening')",
        "events.once(net.connect(file), 'connect')",
        "events.once(http.createServer().listen(0, '127.0.0.1'), 'listening')",
        "events.once(http.get({ socketPath: file }), 'response')",
        "events.once(https.createServer().listen(0, '127.0.0.1'), 'listening')",
        "events.once(https.get({ socketPath: file }), 'response')",
        "events.once(tls.connect(file), 'secureConnect')",
        "dns.promises.lookup('localhost')",
        "child_process.spawn('true')",
        "child_process.execSync('true')",
        "os.hostname()",
        "os.homedir()",
        "os.userInfo()",
        "process.getuid()",
        "process.umask()",
        "process.kill(process.pid, 'SIGWINCH')",
    ];
    let harmless = [
        ("Object.keys(process.env)", "[]"),
        ("process.argv", "[]"),
        ("[process.cwd(), path.resolve(), url.pathToFileURL('.').href].join()", "/,/,file:///"),
        ("tls.getCACertificates()", "[]"),
        ("zlib.gunzipSync(zlib.gzipSync(crypto.randomUUID())).length", "36"),
        ("os.tmpdir()", "/tmp"),
        ("process.stdin.toArray()", "[]"),
        ("Array.fromAsync(readline.createInterface({ input: process.stdin }))", "[]"),
        ("[0, 1, 2].some(tty.isatty)", "false"),
    ];
    for (route, expected) in denied.map(|it| (it, "ERR_ACCESS_DENIED")).into_iter().chain(harmless)
    {
        let code = format!(
            "const file = {file:?}; (async () => {route})().then(console.log, (error) => console.log(error.code))"
        );
        let (printed, outcome) = run(Runtime::builder(), &Entry::Eval(code));
        assert_eq!(printed.trim_end(), expected, "{route} {outcome:?}");
    }
    assert_eq!(run(Runtime::builder(), &Entry::File(file)).0, "ran\n");
}

#[test]
fn a_rule_picks_the_sockets_that_a_script_may_have() {
    let folder = tempfile::tempdir().unwrap();
    let open = folder.path().join("open");
    let is_open = move |address: &Address| matches!(address, Address::Path(path) if *path == open);
    let builder = Runtime::builder().allow_files().allow_network_if(move |wanted| match wanted {
        NetworkUse::Bind(address) => matches!(address, Address::Path(_)),
        NetworkUse::Connect(address) => is_open(address),
        _ => false,
    });
    let script = Entry::Eval(format!(
        "const [open, shut] = ['open', 'shut'].map((name) => path.join({:?}, name));
         const listen = (...at) => events.once(net.createServer((it) => it.destroy()).listen(...at).unref(), 'listening');
         const connect = (to) => events.once(net.connect(to).resume(), 'connect');
         (async () => {{
           for (const use of [() => listen(open), () => listen(shut), () => connect(open), () => connect(shut),
                              () => listen(0, '127.0.0.1'), () => listen(0, 'localhost')])
             console.log(await use().then(() => 'ok', (error) => error.code))
         }})()",
        folder.path()
    ));
    assert_eq!(run(builder, &script).0, "ok\nok\nok\nEACCES\nEACCES\nENOTFOUND\n");
}

/// The grant of the network is all that its clients need, and its rule holds for each of them.
#[test]
fn a_rule_covers_every_protocol() {
    let pem = |name| {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../js-tests/tls/certificates");
        fs::read_to_string(folder.join(name)).unwrap()
    };
    let script = Entry::Eval(format!(
        "const [key, cert, ca, host] = [{:?}, {:?}, {:?}, '127.0.0.1'];
         const listen = async (server) => {{
           await events.once(server.on('request', (_, it) => it.end()).listen(0, host).unref(), 'listening');
           return {{ host, port: server.address().port, ca }};
         }};
         (async () => {{
           const [plain, secure] = [await listen(http.createServer()), await listen(https.createServer({{ key, cert }}))];
           for (const use of [
             async () => (await events.once(http.get(plain), 'response'))[0].toArray(),
             async () => (await events.once(https.get(secure), 'response'))[0].toArray(),
             () => fetch(`http://${{host}}:${{plain.port}}`).catch(({{ cause }}) => Promise.reject(cause)),
             () => tls.connect(secure).end().toArray(),
             () => dns.promises.lookup('localhost'),
           ]) console.log(await use().then(() => 'ok', (error) => error.code));
           process.exit();
         }})()",
        pem("key.pem"),
        pem("server.pem") + &pem("middle.pem"),
        pem("root.pem"),
    ));
    for clock in [Clock::Real, Clock::VIRTUAL] {
        let builder = || Runtime::builder().clock(clock);
        assert_eq!(run(builder().allow_network(), &script).0, "ok\n".repeat(5));
        let listens = builder().allow_network_if(|wanted| matches!(wanted, NetworkUse::Bind(_)));
        assert_eq!(run(listens, &script).0, "EACCES\n".repeat(4) + "ENOTFOUND\n");
    }
}

#[test]
fn a_script_with_only_files_has_a_working_directory_of_its_own() {
    let (folder, before) = (tempfile::tempdir().unwrap(), std::env::current_dir().unwrap());
    let root = folder.path().canonicalize().unwrap();
    let script = Entry::Eval(format!(
        "process.chdir({root:?}); fs.writeFileSync('file', ''); process.chdir(fs.mkdtempSync('t'));
         try {{ process.chdir('../file') }} catch (error) {{ console.log(error.code) }}
         console.log(fs.mkdtempSync('t').length, fs.existsSync(''), path.dirname(process.cwd()))"
    ));
    let printed = run(Runtime::builder().allow_files(), &script).0;
    assert_eq!(printed, format!("ENOTDIR\n7 false {}\n", root.display()));
    assert!(root.join("file").exists());
    assert_eq!(std::env::current_dir().unwrap(), before);
}

#[test]
fn a_missing_built_in_points_to_the_compatibility_page() {
    let error = run(Runtime::builder(), &Entry::Eval("require('dgram').createSocket()".into()))
        .1
        .unwrap_err();
    let Error::Uncaught { exception, .. } = error else { panic!("{error}") };
    assert_eq!(
        exception.message,
        "jsrun does not support dgram.createSocket. See docs/compatibility.md"
    );
}

#[test]
fn an_entry_that_is_no_script_gets_one_line_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name, bytes: &[u8]| -> PathBuf {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name)
    };
    let huge = file("huge.js", b"");
    fs::File::options().write(true).open(&huge).unwrap().set_len(1 << 30).unwrap();
    for (path, cause) in [
        (folder.path().join("absent.js"), "there is no such file"),
        (folder.path().to_owned(), "it is a folder with no index.js"),
        (file("wide.js", b"\xFF\xFE1\0"), "it is saved as UTF-16; save it as UTF-8"),
        (file("unmarked.js", b"1\0;\0"), "it is saved as UTF-16; save it as UTF-8"),
        (file("image.js", b"\x89PNG\r\n\x1A\n\0"), "it is a binary file, not text"),
        (huge, "it is larger than the limit of 64 MiB"),
    ] {
        let error =
            run(Runtime::builder().allow_files(), &Entry::File(path.clone())).1.unwrap_err();
        assert_eq!(error.to_string(), format!("cannot run {}: {cause}", path.display()));
    }
}

#[test]
fn children_need_no_other_grant_and_inherit_the_runtimes_output() {
    let code = "child_process.execSync('echo blocking', { stdio: 'inherit' });
        child_process.execFile('/usr/bin/env', (_, variables) => {
          console.log([variables]);
          child_process.spawn('/bin/echo', ['later'], { stdio: 'inherit' });
        })";
    let (printed, _) = run(Runtime::builder().allow_children(), &Entry::Eval(code.into()));
    assert_eq!(printed, "blocking\n[ '' ]\nlater\n");
}

#[test]
fn the_child_of_a_dropped_runtime_is_reaped() {
    let mut runtime = Runtime::builder().allow_children().build().unwrap();
    let code = "process.getBuiltinModule('child_process').spawn('/bin/cat').pid";
    let id: i32 = runtime.eval(code).unwrap();
    drop(runtime);
    // A zombie still takes signals.
    let is_gone = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        jsrun_os::signals::send(id, 0).is_err()
    };
    assert!((0..6000).any(is_gone));
}

#[test]
fn a_worker_needs_a_grant_and_has_no_more_than_its_parent() {
    let code = "const work = `try { require('fs').readdirSync('/') } catch ({ code }) { console.log(code) }`;
        try { new worker_threads.Worker(work, { eval: true }) } catch ({ code }) { console.log('no', code) }";
    let printed = |builder| run(builder, &Entry::Eval(code.into())).0;
    assert_eq!(printed(Runtime::builder().allow_children()), "no ERR_ACCESS_DENIED\n");
    assert_eq!(printed(Runtime::builder().allow_threads()), "ERR_ACCESS_DENIED\n");
    assert_eq!(printed(Runtime::builder().allow_threads().allow_files()), "");
}
