/* global format */
/* exported message, messageParts */

/** Returns a form of a noun: its own, or its gender's, or else the pattern for any noun. See catalogues.py. */
function nounForm(noun, form) {
  const entries = window.flatwordsMessages;
  const names = (key) => /^noun\..*\.singular$/.test(key) && entries[key] === noun;
  const singular = `noun.${noun}.singular`;
  const found = singular in entries ? singular : (Object.keys(entries).find(names) ?? "noun.any.singular");
  const key = found.replace(/\.singular$/, "");
  const vowel = key === "noun.any" && /^[aeio]/i.test(noun) ? "_before_vowel" : "";
  const gender = entries[`${key}.gender`];
  const text = entries[`${key}.${form}${vowel}`] ?? entries[`${key}.${form}`] ?? entries[`gender.${gender}.${form}`];
  return (text ?? entries[found]).split("{name}").join(noun);
}

const pluralRules = {};

function pluralForm(forms, count) {
  if (!Number.isInteger(count)) return forms.other;
  const { tag } = window.flatwordsLocale;
  pluralRules[tag] ??= new Intl.PluralRules(tag);
  return forms[`=${count}`] || forms[pluralRules[tag].select(count)] || forms.other;
}

/** Returns a message as a list of strings and values, so that a value may be an element. See messages.py. */
function messageParts(key, values = {}) {
  // The build starts each script with the entries that it names, which here are the tables "noun." and "gender.".
  const entry = window.flatwordsMessages[key];
  if (entry === undefined) throw new Error(`There is no message "${key}"`);
  const text = typeof entry === "string" ? entry : pluralForm(entry, values.count);
  return text.split(/\{([^{}]+)\}/).flatMap((part, index) => {
    if (index % 2 === 0) return part;
    const [name, form = "singular"] = part.split(".");
    const value = values[name === "Noun" ? "noun" : name];
    if (value === undefined) throw new Error(`The message "${key}" needs a value for "${name}"`);
    if (name === "noun") return nounForm(value, form);
    if (name === "Noun") return nounForm(value, form).replace(/^./u, (first) => first.toUpperCase());
    const shown = name === "count" && Number.isInteger(value) ? format.number(value, 0) : value;
    // Isolated, so that a value that runs the other way does not reorder the words around it.
    return window.flatwordsLocale.direction === "rtl" ? ["\u2068", shown, "\u2069"] : [shown];
  });
}

/** Returns a message as plain text, with its placeholders filled. */
function message(key, values) {
  return messageParts(key, values).join("");
}
