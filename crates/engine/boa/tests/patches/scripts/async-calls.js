function async(...values) { return `called with ${values}`; }
console.log(async(), async(1, 2), async (3), `${async(4)}`, [...async(5)].length);
async(function* () { yield /\)/; });
let a = 1, arrow = async (b) => b, text = 'async(1)', pattern = /async(1)/;
console.log(async(a), async(async(a)), async(a = 2 > 1 ? '(' : ')') , text, pattern.source);
const object = { async(b) { return b; }, async other() {} };
console.log(object.async(6), Object.keys(object), arrow(1) instanceof Promise, () => async(7));
try { ((async) => async(1))(0); } catch (error) { console.log(error); }
try { eval('async(1); 1 +* 2'); } catch (error) { console.log(error); }
console.log(eval('async(8)'), Function('async', 'return async(9)')(async));
