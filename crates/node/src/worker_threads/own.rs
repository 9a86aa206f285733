//! A runtime that is a worker.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Arc;

use boa_engine::{Context, JsResult, JsValue, js_string};
use jsrun_host::{State, bind};
use jsrun_world::threads::Contact;

use super::assignment::{Assignment, Program, Report};
use crate::messaging::{self, End, List, Queue, Serialised};
use crate::process::InWorker;

pub(super) struct Own {
    pub thread: u32,
    pub name: String,
    pub parent: Arc<Queue>,
    /// These two wait until a script asks for them.
    end: Cell<Option<End>>,
    unread: Cell<Serialised>,
    given: OnceCell<JsValue>,
}

impl Own {
    pub fn of(context: &Context) -> Option<Rc<Self>> {
        bind::existing(context)
    }

    pub fn install(assignment: Assignment, context: &mut Context) -> (Rc<Self>, Program) {
        let Assignment { thread, name, parent, end, given, family, .. } = assignment;
        let (end, unread) = (Cell::new(Some(end)), Cell::new(given));
        let own = Rc::new(Self { thread, name, parent, end, unread, given: OnceCell::new() });
        let parent = Arc::clone(&own.parent);
        context.insert_data(Rc::new(InWorker(Box::new(move |stream, bytes, context| {
            parent.send(
                Report::Output(stream, bytes.into()).into(),
                Contact::Print(stream),
                context,
            );
        }))));
        context.insert_data(Rc::clone(&own));
        assignment.environment.install(context);
        family.install(assignment.requests, context);
        (own, assignment.program)
    }

    pub fn parent_port(&self, context: &mut Context) -> JsResult<JsValue> {
        self.end.take().map_or(Ok(JsValue::null()), |end| Ok(messaging::open(end, context)?.into()))
    }

    /// One of the things that the parent gave it.
    pub fn given(&self, name: &str, context: &mut Context) -> JsResult<JsValue> {
        if self.given.get().is_none() {
            let (value, _) = messaging::deserialise(self.unread.take(), context)?;
            self.given.set(value).ok();
        }
        self.given
            .get()
            .cloned()
            .unwrap_or_default()
            .to_object(context)?
            .get(js_string!(name), context)
    }
}

/// Sends the exception that ends a worker to its parent.
pub(crate) fn report_failure(thrown: &JsValue, context: &mut Context) {
    let Some(own) = Own::of(context) else { return };
    let given = [thrown.clone()];
    let form = crate::call_export("internal/worker_threads/errors", "pack", &given, context)
        .and_then(|packed| messaging::serialise(&packed, &List::default(), context));
    // Scripts can spoil what packing needs, and the failure must still be told.
    if !State::of(context).interrupt.is_set() {
        own.parent.send(Report::Error(form.unwrap_or_default()).into(), Contact::Report, context);
    }
}
