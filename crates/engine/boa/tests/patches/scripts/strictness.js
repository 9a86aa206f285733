const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
show(() => { 'use strict'; const f = 'outer'; return (() => { { function f() {} } return f; })(); });
show(() => { const f = 'outer'; return new class { m() { { function f() {} } return f; } }().m(); });
show(() => { 'use strict'; (function own() { own = 1; })(); });
show(() => (function own() { (() => { 'use strict'; own = 1; })(); })());
show(() => (function own() { own = 1; return typeof own; })());
