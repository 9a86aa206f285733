//! What to tell the author of a script that was written for another place than the model's.

use jsrun_loop::Model;

use crate::absent::subject_of;

const OF_THE_DOM: &str = "
    Audio DOMParser Document Element FileReader HTMLElement Image IntersectionObserver KeyboardEvent
    MouseEvent MutationObserver ResizeObserver alert confirm customElements document getComputedStyle
    history innerHeight innerWidth location matchMedia navigator prompt screen";
const OF_THE_BROWSER_MODEL: &str = "
    TaskController TaskSignal addEventListener cancelAnimationFrame cancelIdleCallback dispatchEvent
    postMessage removeEventListener reportError requestAnimationFrame requestIdleCallback scheduler
    self window";
const OF_NODE: &str = "
    Buffer __dirname __filename clearImmediate exports global module process require setImmediate";

/// A note for an uncaught error with this message.
pub(crate) fn advice(message: &str, model: Model) -> Option<String> {
    let name = subject_of(message)?;
    let is = |names: &str| names.split_whitespace().any(|known| known == name);
    Some(match model {
        _ if is(OF_THE_DOM) => {
            let hint = match name {
                "alert" => " Use console.log.",
                "MutationObserver" => " Its callback is a microtask, as that of queueMicrotask is.",
                _ => "",
            };
            format!(
                "`{name}` belongs to a web page, and jsrun has no DOM, even with --model browser.{hint}"
            )
        }
        Model::Browser if is(OF_NODE) => {
            format!(
                "`{name}` is Node's, and browsers lack it. To have it, leave out --model browser."
            )
        }
        Model::Node | Model::Node10 if is(OF_THE_BROWSER_MODEL) => {
            format!(
                "`{name}` is a browser's, and Node lacks it. To have it, run with --model browser."
            )
        }
        _ => return None,
    })
}
