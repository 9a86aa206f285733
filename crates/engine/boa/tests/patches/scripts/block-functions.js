const show = (run) => { try { console.log(run()); } catch (error) { console.log(error); } };
show(() => { { function f() { return 1; } } { let f; } return f(); });
show(() => { { function f() { return 1; } } { let f; { function f() { return 2; } } } return f(); });
show(() => { { function f() { return 1; } } for (const f of []); try {} catch ({ f }) {} return f(); });
show(() => { for (const f of [1]) { function f() {} } return typeof f; });
show(() => { try { throw 1; } catch (f) { { function f() {} } } return typeof f; });
show(() => { switch (1) { default: function f() {} } if (true) function g() {} return [typeof f, typeof g]; });
show(() => { eval('{ function f() { return 1; } } { let f; { function f() { return 2; } } }'); return f(); });
