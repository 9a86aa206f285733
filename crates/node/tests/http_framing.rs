//! Fuzzes the HTTP decoder with seeded messages, whole and damaged. `JSRUN_ROUNDS` makes it longer.

#[allow(dead_code, unused_imports, reason = "the rest is for the built-in")]
#[path = "../src/http/framing/mod.rs"]
mod framing;

use fastrand::Rng;
use framing::{Decoder, Event, Fault, Field, Head, Role, Rules};

#[derive(Debug, PartialEq)]
struct Message {
    head: Head,
    body: Vec<u8>,
    /// None if the message did not end.
    trailers: Option<Vec<Field>>,
}

type Outcome = (Vec<Message>, Option<Fault>);

fn seeds() -> impl Iterator<Item = (u64, Rng)> {
    let rounds = std::env::var("JSRUN_ROUNDS").map_or(500, |rounds| rounds.parse().unwrap());
    (0..rounds).map(|seed| (seed, Rng::with_seed(seed)))
}

fn rules(rng: &mut Rng) -> Rules {
    let role = if rng.bool() { Role::Server } else { Role::Client { asked: "GET" } };
    Rules { role, max_head_size: 1000, max_fields: 100, is_lenient: rng.u8(..4) == 0 }
}

/// Feeds `bytes` in pieces of at most `most`, and then the end.
fn decode(mut bytes: &[u8], rules: Rules, most: usize, rng: &mut Rng) -> Outcome {
    let (mut decoder, mut messages) = (Decoder::new(rules), Vec::<Message>::new());
    loop {
        let piece = bytes.split_off(..rng.usize(1..=most).min(bytes.len())).unwrap();
        if piece.is_empty() {
            decoder.finish()
        } else {
            decoder.push(piece)
        }
        loop {
            match decoder.next_event() {
                Ok(None) => break,
                Ok(Some(Event::Head(head))) => {
                    messages.push(Message { head, body: Vec::new(), trailers: None })
                }
                Ok(Some(Event::Body(body))) => messages.last_mut().unwrap().body.extend(body),
                Ok(Some(Event::End(fields))) => {
                    messages.last_mut().unwrap().trailers = Some(fields)
                }
                Err(fault) => {
                    assert!(decoder.unexamined() <= decoder.unread().len());
                    assert_eq!(decoder.next_event(), Err(fault), "a fault is final");
                    return (messages, Some(fault));
                }
            }
        }
        if piece.is_empty() {
            return (messages, None);
        }
    }
}

/// The outcome, which must be the same for the whole, for single bytes and for random pieces.
fn decode_any_way(bytes: &[u8], rules: Rules, rng: &mut Rng) -> Outcome {
    let whole = decode(bytes, rules, usize::MAX, rng);
    for most in [1, 7, 60] {
        assert_eq!(decode(bytes, rules, most, rng), whole, "{}", bytes.escape_ascii());
    }
    whole
}

/// Bytes that look as much like framing as they can.
fn tricky(rng: &mut Rng) -> &'static [u8] {
    #[rustfmt::skip]
    const PARTS: [&[u8]; 20] = [
        b"\r", b"\n", b"\r\n", b"\r\n\r\n", b" ", b"\t", b":", b";", b",", b"\0", b"\xff", b"0", b"+",
        b"ffffffffffffffff", b"0\r\n\r\n", b"GET / HTTP/1.1\r\n", b"HTTP/1.1 100 \r\n\r\n",
        b"Content-Length: 1\r\n", b"Transfer-Encoding: chunked\r\n", b"Connection: close\r\n",
    ];
    PARTS[rng.usize(..PARTS.len())]
}

fn head(role: Role, framing: &[String], rng: &mut Rng) -> Vec<u8> {
    let mut lines: Vec<_> =
        (0..rng.u8(..4)).map(|at| format!("X-{at}: {}", "é".repeat(rng.usize(..9)))).collect();
    lines.extend_from_slice(framing);
    rng.shuffle(&mut lines);
    let start = if role == Role::Server { "POST /a?b HTTP/1.1" } else { "HTTP/1.1 200 OK" };
    lines
        .iter()
        .fold(format!("{start}\r\n"), |text, line| text + line + "\r\n")
        .bytes()
        .chain(*b"\r\n")
        .collect()
}

/// Some valid messages, and their bodies.
fn conversation(role: Role, rng: &mut Rng) -> (Vec<u8>, Vec<Vec<u8>>) {
    let (mut bytes, mut bodies) = (Vec::new(), Vec::new());
    for _ in 0..rng.u8(1..4) {
        let parts: Vec<_> = (0..rng.u8(..4)).map(|_| tricky(rng)).collect();
        let body = parts.concat();
        if rng.bool() {
            bytes.extend(head(role, &[format!("content-length: {}", body.len())], rng));
            bytes.extend(&body);
        } else {
            bytes.extend(head(role, &["Transfer-Encoding: gzip, Chunked".into()], rng));
            for part in parts {
                let extension = if rng.bool() { ";a=b" } else { "" };
                bytes.extend(
                    [format!("0{:X}{extension}\r\n", part.len()).as_bytes(), part, b"\r\n"]
                        .concat(),
                );
            }
            bytes.extend(if rng.bool() { "0\r\n\r\n" } else { "0\r\nSum: 1\r\n\r\n" }.bytes());
        }
        bodies.push(body);
    }
    (bytes, bodies)
}

#[test]
fn valid_messages_give_their_bodies_however_they_are_split() {
    for (seed, mut rng) in seeds() {
        let rules = rules(&mut rng);
        let (bytes, bodies) = conversation(rules.role, &mut rng);
        let (messages, fault) = decode_any_way(&bytes, rules, &mut rng);
        assert_eq!(fault, None, "seed {seed}");
        assert!(messages.iter().all(|message| message.trailers.is_some()), "seed {seed}");
        assert!(messages.iter().map(|message| &message.body).eq(&bodies), "seed {seed}");
    }
}

#[test]
fn damaged_messages_have_one_outcome_and_no_line_break_in_a_field() {
    for (seed, mut rng) in seeds() {
        let mut rules = rules(&mut rng);
        if rng.u8(..4) == 0 {
            (rules.max_head_size, rules.max_fields) = (rng.usize(..120), rng.usize(..6));
        }
        let (mut bytes, _) = conversation(rules.role, &mut rng);
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(..=bytes.len());
            let end = bytes.len().min(at + rng.usize(..3));
            let damage = if rng.bool() {
                tricky(&mut rng).to_vec()
            } else {
                vec![rng.u8(..); rng.usize(..2)]
            };
            bytes.splice(at..end, damage);
        }
        for message in decode_any_way(&bytes, rules, &mut rng).0 {
            for field in message.head.fields.iter().chain(message.trailers.iter().flatten()) {
                assert!(framing::is_token(&field.name), "seed {seed}");
                assert!(!field.value.iter().any(|byte| b"\r\n".contains(byte)), "seed {seed}");
            }
        }
    }
}

#[test]
fn ambiguous_lengths_are_refused() {
    let ambiguities: [&[&str]; 9] = [
        &["Content-Length: 5", "content-length: 5"],
        &["Content-Length: 0", "Content-Length: 5"],
        &["Content-Length: 5", "Transfer-Encoding: chunked"],
        &["Content-Length: 5", "Transfer-Encoding: identity"],
        &["Content-Length: 5, 5"],
        &["Content-Length: +5"],
        &["Content-Length: 0x5"],
        &["Content-Length : 5"],
        &["Content-Length: 18446744073709551621"],
    ];
    for (seed, mut rng) in seeds() {
        let rules = rules(&mut rng);
        let lines: Vec<_> =
            rng.choice(ambiguities).unwrap().iter().map(|&line| line.into()).collect();
        let bytes = [head(rules.role, &lines, &mut rng), b"0\r\n\r\n".into()].concat();
        let (messages, fault) = decode_any_way(&bytes, rules, &mut rng);
        assert!(
            messages.is_empty() && fault.is_some_and(|it| it != Fault::CutShort),
            "seed {seed}"
        );
    }
}

#[test]
fn an_endless_head_or_line_is_refused_before_it_takes_much_memory() {
    let rules = Rules {
        role: Role::Server,
        max_head_size: 16_384,
        max_fields: usize::MAX,
        is_lenient: false,
    };
    let chunked = "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n";
    for (start, repeated, expected) in [
        ("GET /", "a", Fault::HeadTooLarge),
        ("GET / HTTP/1.1\r\n", "a:\r\n", Fault::HeadTooLarge),
        ("GET / HTTP/1.1\r\na:", " ", Fault::HeadTooLarge),
        (chunked, "0", Fault::ChunkExtensionTooLarge),
        (&format!("{chunked}0\r\n"), "a:\r\n", Fault::HeadTooLarge),
    ] {
        let bytes = start.to_owned() + &repeated.repeat(20_000);
        assert_eq!(decode(bytes.as_bytes(), rules, 100, &mut Rng::with_seed(0)).1, Some(expected));
    }
}
