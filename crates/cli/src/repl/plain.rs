//! Reads input without an editor: from a pipe, or from a terminal that cannot move its cursor.

use std::io::{self, BufRead, IsTerminal};

use super::commands;
use super::link::Link;

pub(super) fn read(link: &Link) {
    let typed = io::stdin().is_terminal();
    let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok).fuse();
    while let Some(mut prompt) = link.prompt() {
        let mut text = String::new();
        while text.is_empty() || commands::is_incomplete(&text) {
            if typed {
                eprint!("{}", std::mem::replace(&mut prompt, "| "));
            }
            let Some(line) = lines.next() else { break };
            text.extend([&String::from_utf8_lossy(&line), "\n"]);
        }
        if text.is_empty() {
            return link.leave();
        }
        link.run(text);
    }
}
