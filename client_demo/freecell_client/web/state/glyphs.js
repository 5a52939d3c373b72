/** Cutting a name without cutting a flag, an emoji or an accent in two. */

// Firefox has `Intl.Segmenter` only from version 125.
const GLYPH = /\p{RI}{2}|.(?:\p{M}|\p{Emoji_Modifier}|[\u{e0020}-\u{e007f}]|\u200d.)*/gsu;

/** What a reader takes for the characters of `text`. @param {string} text @returns {string[]} */
export const glyphs = (text) => text.match(GLYPH) ?? [];
