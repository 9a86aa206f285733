'use strict';
module.exports = class EventEmitter {
  on(name, listener) { ((this._events ??= {})[name] ??= []).push(listener); return this; }
  emit(name, ...args) { const all = [...this._events?.[name] ?? []]; for (const f of all) f.apply(this, args); return all.length > 0; }
};
