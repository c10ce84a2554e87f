// Names and numbers, as people read them.

/**
 * Replaces the characters that could break a line or reverse the text around them.
 * @param {string} text
 */
export const printable = (text) => text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu, "\uFFFD");

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/**
 * Makes a sentence of an error's message.
 * @param {string} message
 */
export const sentence = (message) => printable(message.charAt(0).toUpperCase() + message.slice(1)).replace(/\.?$/, ".");

/**
 * Says why a grid cannot have this name, or returns "" if it can.
 * @param {string} name
 */
export function faultOfName(name) {
  if (name === "") return "Type a name first.";
  if (name === "." || name === "..")
    return "A browser cannot ask for a name that is only one or two dots. Choose another.";
  if (/[\0\p{Cs}]/u.test(name)) return "This name has a character that cannot be sent. Choose another.";
  if (new TextEncoder().encode(name).length > 1024) return "A name may have at most 1,024 bytes. Choose a shorter one.";
  return "";
}
