'use strict';

const { File, contents, labels } = require('internal/buffer/blob');
const { definePairs, demand, slotOf } = require('internal/fetch/idl');
const { defineInspection, defineInterface } = require('internal/web');

/** @typedef {[name: string, value: any]} Entry */

/** @type {import('internal/web').Slot<{ entries: Entry[] }>} */
const forms = slotOf('FormData');

/** @param {unknown} value */
const textOf = (value) => `${value}`.toWellFormed();

/** @type {(method: string, given: IArguments) => Entry} */
function entryOf(method, given) {
  demand(`FormData.${method}`, given, 2);
  const [name, value, filename] = given;
  const content = contents.find(value);
  if (!content && given.length > 2) {
    throw new TypeError(`FormData.${method}: Expected value ("${require('util').inspect(value)}") to be an instance of Blob.`);
  }
  if (!content) return [textOf(name), textOf(value)];
  const label = labels.find(value);
  if (label && filename === undefined) return [textOf(name), value];
  const options = { type: content.type, lastModified: label?.lastModified };
  return [textOf(name), new File([value], filename === undefined ? 'blob' : filename, options)];
}

/** @type {(form: unknown, method: string, given: IArguments) => Entry[]} */
function named(form, method, given) {
  demand(`FormData.${method}`, given, 1);
  const name = textOf(given[0]);
  return forms.of(form).entries.filter((entry) => entry[0] === name);
}

class FormData {
  constructor(form = undefined) {
    if (form !== undefined) throw new TypeError('FormData constructor: Argument 1 could not be converted to: undefined.');
    forms.set(this, { entries: [] });
  }

  /** @type {(name: unknown, value: unknown, filename?: unknown) => void} */
  append(_name, _value) {
    forms.of(this).entries.push(entryOf('append', arguments));
  }

  /** @param {unknown} name */
  delete(name) {
    demand('FormData.delete', arguments, 1);
    const [form, key] = [forms.of(this), textOf(name)];
    form.entries = form.entries.filter((entry) => entry[0] !== key);
  }

  /** @param {unknown} _name */
  get(_name) {
    return named(this, 'get', arguments)[0]?.[1] ?? null;
  }

  /** @param {unknown} _name */
  getAll(_name) {
    return named(this, 'getAll', arguments).map((entry) => entry[1]);
  }

  /** @param {unknown} _name */
  has(_name) {
    return named(this, 'has', arguments).length > 0;
  }

  /** @type {(name: unknown, value: unknown, filename?: unknown) => void} */
  set(_name, _value) {
    const [form, entry] = [forms.of(this), entryOf('set', arguments)];
    const first = form.entries.findIndex(([name]) => name === entry[0]);
    form.entries = form.entries.filter(([name]) => name !== entry[0]);
    form.entries.splice(first < 0 ? Infinity : first, 0, entry);
  }
}
definePairs(FormData, (form) => forms.of(form).entries);
defineInterface(FormData);
defineInspection(FormData, (form) => {
  const groups = Map.groupBy(forms.of(form).entries, ([name]) => name);
  return Object.fromEntries(Array.from(groups, ([name, all]) => [name, all.length > 1 ? all.map((it) => it[1]) : all[0][1]]));
});

/** @type {(entries: Entry[]) => FormData} */
const formOver = (entries) => forms.set(Object.create(FormData.prototype), { entries });

module.exports = { FormData, formOver, forms };
