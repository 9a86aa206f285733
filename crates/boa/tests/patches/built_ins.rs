use std::rc::Rc;

use boa_engine::Context;
use boa_engine::context::HostHooks;

use crate::support::{assert_matches_node, eval_in};

#[test]
fn bytes_convert_to_and_from_text() {
    assert_matches_node("byte-text");
}

#[test]
fn proposals_can_be_left_out() {
    struct Settled;
    impl HostHooks for Settled {
        fn enable_proposals(&self) -> bool {
            false
        }
    }
    let present =
        "[Promise.allKeyed, Math.sumPrecise, Iterator.prototype.includes, Array.fromAsync]
        .map(Boolean)";
    assert_eq!(eval_in(&mut Context::default(), present), "true,true,true,true");
    let context = &mut Context::builder().host_hooks(Rc::new(Settled)).build().unwrap();
    assert_eq!(eval_in(context, present), "false,false,false,true");
}
