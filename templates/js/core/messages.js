/* exported message, messageParts */

/** Returns a message as a list of strings and values, so that a value may be an element. See messages.py. */
function messageParts(key, values = {}) {
  // The build starts each script with the entries that it names.
  const entry = window.flatwordsMessages[key];
  if (entry === undefined) throw new Error(`There is no message "${key}"`);
  const text = typeof entry === "string" ? entry : entry[values.count === 1 ? "one" : "other"];
  const shown = Number.isInteger(values.count) ? { ...values, count: values.count.toLocaleString("en") } : values;
  return text.split(/\{(\w+)\}/).map((part, index) => {
    if (index % 2 === 0) return part;
    if (shown[part] === undefined) throw new Error(`The message "${key}" needs a value for "${part}"`);
    return shown[part];
  });
}

/** Returns a message as plain text, with its placeholders filled. */
function message(key, values) {
  return messageParts(key, values).join("");
}
