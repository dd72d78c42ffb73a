// Which rows fit what is typed, by the rules of mailbot/web/search.py.

/**
 * A note comes with its row if a word was found in it.
 * @param {Lists} lists
 * @param {string} query
 * @returns {Entry[]}
 */
export function search({ rows, search: { letters, labels } }, query) {
  const typed = bareWords(query, letters);
  const telling = typed.filter((word) => !labels.includes(word));
  const words = telling.length ? telling : typed;
  return rows
    .filter((row) => words.every((word) => row.words.includes(word) || row.note_words.includes(word)))
    .map((row) => ({ row, note: words.some((word) => row.note_words.includes(word)) ? row.note : null }));
}

/** @param {string} text @param {Record<string, string>} letters */
function bareWords(text, letters) {
  const plain = [...text.normalize("NFKD").toLowerCase()].map((letter) => letters[letter] ?? letter).join("");
  return plain.split(/[\s#:]/).flatMap((word) => word.replace(/[^\p{L}\p{N}]/gu, "") || []);
}
