//! An embeddable JavaScript runtime: Boa on a Node-identical event loop.
