// JSON whose numbers keep their digits. As a double, 9007199254740993 is another account.

import { escaped } from "./text.js";

/** A number that JavaScript would write differently. Arithmetic sees the nearest double. */
class Digits {
  #source;
  constructor(source) {
    this.#source = source;
  }
  valueOf() {
    return Number(this.#source);
  }
  toString() {
    return this.#source;
  }
  toJSON() {
    return JSON.rawJSON(this.#source);
  }
}

export const parse = (text) =>
  JSON.parse(text, (_, value, { source }) =>
    typeof value === "number" && String(value) !== source ? new Digits(source) : value,
  );

export const pretty = (value) => escaped(JSON.stringify(value, null, 2));

export const isObject = (value) =>
  value != null && Object.getPrototypeOf(value) === Object.prototype;

const sorted = (_, value) =>
  isObject(value)
    ? Object.fromEntries(
        Object.keys(value)
          .sort()
          .map((name) => [name, value[name]]),
      )
    : value;

export const same = (one, other) => JSON.stringify(one, sorted) === JSON.stringify(other, sorted);
