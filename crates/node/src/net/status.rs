//! A socket's address and state, for traces and other views. None of it is worked out until one asks.

use std::net::SocketAddr;

use boa_engine::{Context, Finalize, JsArgs, JsObject, JsResult, JsString, JsValue, Trace};
use jsrun_host::bind::Members;
use jsrun_host::{Callback, State, Status};

use super::handle::{Handle, Role, receiver};

/// So many characters of a request's path are shown.
const LONGEST_PATH: usize = 80;

/// What the script knows of a socket, and the system does not.
#[derive(Default, Trace, Finalize)]
#[boa_gc(unsafe_no_drop)]
pub(super) struct Labels {
    /// The name, address or path that it was asked to connect to or listen on.
    host: Option<JsString>,
    /// The port that it was asked to connect to.
    pub port: Option<u16>,
    /// The method, path and state of the HTTP request on it.
    request: Option<[JsString; 3]>,
}

impl Labels {
    fn name(&self, port: Option<u16>) -> Option<String> {
        let host = self.host.as_ref()?.to_std_string_lossy();
        Some(match port {
            Some(port) if host.contains(':') => format!("[{host}]:{port}"),
            Some(port) => format!("{host}:{port}"),
            None => host,
        })
    }
}

impl Handle {
    /// Tells a trace, if there is one, of any change.
    pub fn report(&self, state: &State) {
        state.probe.status(self.id, || self.status());
    }

    fn status(&self) -> Option<Status> {
        let labels = &self.labels;
        let spell = |address: Option<SocketAddr>| address.map(|address| address.to_string());
        let (address, state) = match &self.role {
            Role::None => return None,
            Role::Server(listener) => {
                let own = listener.local_address();
                (labels.name(own.map(|own| own.port())).or(spell(own))?, Some("listening"))
            }
            Role::Link(link) => {
                let peer = labels.name(labels.port).or(spell(link.connection.peer_address()));
                let ends = spell(link.connection.local_address()).into_iter().chain(peer);
                (ends.collect::<Vec<_>>().join(" → "), link.condition())
            }
        };
        let mut status = Status::new(address, state.unwrap_or("open"));
        if let Some([method, path, stage]) = &labels.request {
            let path: String = path.to_std_string_lossy().chars().take(LONGEST_PATH).collect();
            status.request = Some(format!("{} {path}", method.to_std_string_lossy()));
            status.state = state.map_or_else(|| stage.to_std_string_lossy(), String::from);
        }
        Some(status)
    }
}

/// Has views show the status of `handle` for the work that `callback` ends.
pub(super) fn shown_for(callback: Callback, handle: &JsObject<Handle>) -> Callback {
    let handle = handle.clone();
    callback.with_status(move || handle.try_borrow().ok()?.data().status())
}

pub(super) fn add(members: Members<'_>) -> Members<'_> {
    members
        .method("showHost", 1, |this, arguments, context| {
            label(this, context, |labels| labels.host = arguments.get_or_undefined(0).as_string())
        })
        .method("showRequest", 3, |this, arguments, context| {
            let text = |index| arguments.get_or_undefined(index).as_string();
            let request = || Some([text(0)?, text(1)?, text(2)?]);
            label(this, context, |labels| labels.request = request())
        })
}

fn label(
    this: &JsValue,
    context: &mut Context,
    edit: impl FnOnce(&mut Labels),
) -> JsResult<JsValue> {
    let handle = receiver(this, context)?;
    edit(&mut handle.borrow_mut().data_mut().labels);
    handle.borrow().data().report(&State::of(context));
    Ok(JsValue::undefined())
}
