'use strict';

const { defineInterface, invalidThis } = require('internal/web');

/** The legacy constants, for codes 1 to 25, each with the name that has that code today. */
const LEGACY = [
  ['INDEX_SIZE_ERR', 'IndexSizeError'],
  ['DOMSTRING_SIZE_ERR', 'DOMStringSizeError'],
  ['HIERARCHY_REQUEST_ERR', 'HierarchyRequestError'],
  ['WRONG_DOCUMENT_ERR', 'WrongDocumentError'],
  ['INVALID_CHARACTER_ERR', 'InvalidCharacterError'],
  ['NO_DATA_ALLOWED_ERR', 'NoDataAllowedError'],
  ['NO_MODIFICATION_ALLOWED_ERR', 'NoModificationAllowedError'],
  ['NOT_FOUND_ERR', 'NotFoundError'],
  ['NOT_SUPPORTED_ERR', 'NotSupportedError'],
  ['INUSE_ATTRIBUTE_ERR', 'InUseAttributeError'],
  ['INVALID_STATE_ERR', 'InvalidStateError'],
  ['SYNTAX_ERR', 'SyntaxError'],
  ['INVALID_MODIFICATION_ERR', 'InvalidModificationError'],
  ['NAMESPACE_ERR', 'NamespaceError'],
  ['INVALID_ACCESS_ERR', 'InvalidAccessError'],
  ['VALIDATION_ERR', 'ValidationError'],
  ['TYPE_MISMATCH_ERR', 'TypeMismatchError'],
  ['SECURITY_ERR', 'SecurityError'],
  ['NETWORK_ERR', 'NetworkError'],
  ['ABORT_ERR', 'AbortError'],
  ['URL_MISMATCH_ERR', 'URLMismatchError'],
  ['QUOTA_EXCEEDED_ERR', 'QuotaExceededError'],
  ['TIMEOUT_ERR', 'TimeoutError'],
  ['INVALID_NODE_TYPE_ERR', 'InvalidNodeTypeError'],
  ['DATA_CLONE_ERR', 'DataCloneError'],
];

class DOMException extends Error {
  #fields;

  /** @param {string | { name?: string, cause?: unknown }} options */
  constructor(message = '', options = 'Error') {
    super();
    const given = typeof options === 'object' && options !== null ? options : { name: `${options}` };
    this.#fields = { message: `${message}`, name: 'name' in given ? `${given.name}` : 'Error' };
    if ('cause' in given) {
      Object.defineProperty(this, 'cause', { value: given.cause, writable: true, configurable: true });
    }
  }

  /** @param {object} exception */
  static #fieldsOf(exception) {
    if (!(#fields in Object(exception))) throw invalidThis('DOMException');
    return /** @type {DOMException} */ (exception).#fields;
  }

  get name() {
    return DOMException.#fieldsOf(this).name;
  }

  get message() {
    return DOMException.#fieldsOf(this).message;
  }

  get code() {
    const { name } = DOMException.#fieldsOf(this);
    return LEGACY.findIndex((entry) => entry[1] === name) + 1;
  }
}

defineInterface(DOMException, Object.fromEntries(LEGACY.map(([name], index) => [name, index + 1])));

module.exports = { DOMException };
