// Characters that a reader cannot see, or that move the text around them.

// Tabs, line feeds and the two selectors that emoji use are harmless.
const UNSEEN =
  /((?![\t\n\ufe0e\ufe0f])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}])/gu;
const NAMES = { "\x07": "BEL", "\b": "BS", "\r": "CR", "\x1b": "ESC" };

const hex = (code) => code.toString(16).padStart(4, "0");

export const nameOf = (character) =>
  NAMES[character] ?? `U+${hex(character.codePointAt(0)).toUpperCase()}`;

/** Ordinary text at the even places, and one unseen character at each odd one. */
export const pieces = (text) => text.split(UNSEEN);

/** For places that hold no elements: attributes, options, titles and SVG. */
export const spelled = (text) => text.replace(UNSEEN, (character) => `‹${nameOf(character)}›`);

/** For JSON text, whose meaning this keeps. */
export const escaped = (json) =>
  json.replace(UNSEEN, (character) =>
    character
      .split("")
      .map((unit) => `\\u${hex(unit.charCodeAt(0))}`)
      .join(""),
  );
