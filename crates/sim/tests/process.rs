//! The made-up process, on a system that only takes notes.

use std::any::Any;
use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::sync::Arc;

use jsrun_loop::{Id, Remote};
use jsrun_sim::MadeUpProcess;
use jsrun_world::{Identity, Part, Signals};

#[derive(Default)]
struct Notes(RefCell<Vec<String>>);

impl Signals for Notes {
    fn catch(&self, _: i32, _: Id, _: Arc<dyn Remote>) -> io::Result<Box<dyn Any>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn raise(&self, signal: i32) -> io::Result<()> {
        self.0.borrow_mut().push(format!("raise {signal}"));
        Ok(())
    }

    fn send(&self, process: i32, signal: i32) -> Part<io::Result<()>> {
        self.0.borrow_mut().push(format!("kill {process} {signal}"));
        Ok(Ok(()))
    }
}

#[test]
fn no_made_up_id_reaches_the_system() {
    let system = Rc::new(Notes::default());
    let (signals, Identity { id, parent }) =
        (MadeUpProcess(system.clone()), MadeUpProcess::IDENTITY);
    for others in [-id, parent, -parent] {
        assert!(signals.send(others, 15).is_err(), "{others}");
        assert!(matches!(signals.send(others, 0), Ok(Ok(()))), "{others}");
    }
    for real in [id, 4321, -4321] {
        assert!(matches!(signals.send(real, 15), Ok(Ok(()))), "{real}");
    }
    assert_eq!(*system.0.borrow(), ["raise 15", "kill 4321 15", "kill -4321 15"]);
}
