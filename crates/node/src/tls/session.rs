//! One end of a TLS connection. It takes bytes and gives bytes, and touches no socket.

use std::io::{self, Read, Write};
use std::mem;

use rustls::server::{Accepted, AcceptedAlert, Acceptor};
use rustls::{Connection, Error};

use super::config::Settings;
use super::fault::Fault;

#[derive(Default)]
enum Stage {
    /// A server waits for the client's hello.
    Listening(Box<Acceptor>),
    /// It has that, and waits for the script to choose a certificate.
    Greeted(Box<Accepted>),
    Talking(Box<Connection>),
    #[default]
    Failed,
}

#[derive(Default)]
pub(super) struct Session {
    stage: Stage,
    /// What came after a hello that is not yet answered.
    unread: Vec<u8>,
}

/// What came of some bytes from the peer.
#[derive(Default)]
pub(super) struct News {
    pub outgoing: Vec<u8>,
    pub plain: Vec<u8>,
    /// Whether the peer will send no more.
    pub ended: bool,
    pub fault: Option<Fault>,
}

impl News {
    fn refuse(&mut self, (error, mut alert): (Error, AcceptedAlert)) -> Fault {
        alert.write_all(&mut self.outgoing).expect(IN_MEMORY);
        error.into()
    }
}

const IN_MEMORY: &str = "writing to memory does not fail";

impl Session {
    pub fn server() -> Self {
        Self { stage: Stage::Listening(Box::default()), ..Self::default() }
    }

    pub fn client(settings: Settings, name: String) -> Result<Self, Error> {
        Ok(Self { stage: talking(settings.client(name)?.into()), ..Self::default() })
    }

    pub fn connection(&self) -> Option<&Connection> {
        if let Stage::Talking(connection) = &self.stage { Some(connection) } else { None }
    }

    pub fn greeting(&self) -> Option<&Accepted> {
        if let Stage::Greeted(accepted) = &self.stage { Some(accepted) } else { None }
    }

    /// Answers the client's hello.
    pub fn accept(&mut self, settings: Settings) -> News {
        let mut news = News::default();
        let Stage::Greeted(accepted) = mem::take(&mut self.stage) else { return news };
        let answered = settings.server().map_err(Fault::from).and_then(|config| {
            accepted.into_connection(config).map_err(|refusal| news.refuse(refusal))
        });
        match answered {
            Ok(connection) => self.stage = talking(connection.into()),
            Err(fault) => return News { fault: Some(fault), ..news },
        }
        let unread = mem::take(&mut self.unread);
        self.receive(&unread)
    }

    pub fn receive(&mut self, input: &[u8]) -> News {
        let mut news = News::default();
        news.fault = self.advance(input, &mut news).err();
        news.outgoing.extend(self.outgoing());
        if news.fault.is_some() {
            self.stage = Stage::Failed;
        }
        news
    }

    /// rustls takes a few kilobytes at a time.
    fn advance(&mut self, mut input: &[u8], news: &mut News) -> Result<(), Fault> {
        let oversized =
            |error: io::Error| Fault::new("ERR_SSL_EXCESSIVE_MESSAGE_SIZE", error.to_string());
        loop {
            match &mut self.stage {
                Stage::Listening(_) if input.is_empty() => return Ok(()),
                Stage::Listening(acceptor) => {
                    let methods: [&[u8]; 4] = [b"GET ", b"HEAD ", b"POST ", b"PUT "];
                    let is_http = methods.iter().any(|method| input.starts_with(method));
                    acceptor.read_tls(&mut input).map_err(oversized)?;
                    match acceptor.accept() {
                        Ok(Some(accepted)) => self.stage = Stage::Greeted(Box::new(accepted)),
                        Ok(None) => {}
                        Err(_) if is_http => {
                            return Err(Fault::new(
                                "ERR_SSL_HTTP_REQUEST",
                                "the peer speaks plain HTTP",
                            ));
                        }
                        Err(refusal) => return Err(news.refuse(refusal)),
                    }
                }
                Stage::Talking(connection) => {
                    // To rustls, an empty read is the end of the connection.
                    if !input.is_empty() {
                        connection.read_tls(&mut input).map_err(oversized)?;
                    }
                    let processed = connection.process_new_packets();
                    // Short of the end this fails, having read all that there is.
                    news.ended = connection.reader().read_to_end(&mut news.plain).is_ok();
                    processed?;
                    if input.is_empty() || news.ended {
                        return Ok(());
                    }
                }
                Stage::Greeted(_) => {
                    self.unread.extend(input);
                    return Ok(());
                }
                Stage::Failed => return Ok(()),
            }
        }
    }

    /// The records for some data, or without any for the end.
    pub fn seal(&mut self, plain: Option<&[u8]>) -> Vec<u8> {
        if let Stage::Talking(connection) = &mut self.stage {
            match plain {
                // It takes less only when it has run out of record numbers, and has said goodbye.
                Some(plain) => _ = connection.writer().write_all(plain),
                None => connection.send_close_notify(),
            }
        }
        self.outgoing()
    }

    fn outgoing(&mut self) -> Vec<u8> {
        let mut records = Vec::new();
        if let Stage::Talking(connection) = &mut self.stage {
            while connection.wants_write() {
                connection.write_tls(&mut records).expect(IN_MEMORY);
            }
        }
        records
    }
}

fn talking(mut connection: Connection) -> Stage {
    // The socket's stream bounds what is written.
    connection.set_buffer_limit(None);
    Stage::Talking(Box::new(connection))
}
